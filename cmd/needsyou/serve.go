package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/needsyou/needsyou/internal/store"
)

type serveCommand struct {
	configFlags
	logFlags
	Restored bool `help:"The database was restored from a copy: repeat nothing that may have left since it was made."`
}

func (c serveCommand) Run(ctx context.Context) error {
	// Before anything slow, since a SIGHUP that nobody listens for ends the process.
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	log, err := c.logger()
	if err != nil {
		return err
	}
	s, err := openService(ctx, c.options(), c.Restored, log)
	if err != nil {
		return err
	}
	tuneRuntime(!store.IsURL(string(s.config.Load().Database)))
	return errors.Join(s.run(ctx, reloads), s.close())
}
