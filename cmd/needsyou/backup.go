package main

import (
	"context"
	"fmt"
)

type backupCommand struct {
	databaseFlags
	File string `arg:"" help:"Where to write the copy. It must not exist."`
}

func (c backupCommand) Run(ctx context.Context) error {
	db, err := c.inspect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // Nothing was written to it.
	if err := db.Backup(ctx, c.File); err != nil {
		return err
	}
	fmt.Printf("Wrote %s. A server that starts on it treats it as a restored copy.\n", c.File)
	return nil
}
