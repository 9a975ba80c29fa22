// Package migrations embeds the schema, in a folder per engine. The two folders
// hold the same tables and differ only in types and in how the audit trail is
// guarded. It is the service's own.
package migrations

import "embed"

// Files holds the folders "sqlite" and "postgres".
//
//go:embed sqlite/*.sql postgres/*.sql
var Files embed.FS
