package main

import (
	"os"
	"runtime"
)

// heapFloor is never touched, so it takes no memory, but it spaces out garbage
// collections. The live heap is so small that under load there would be dozens
// a second, and a higher GOGC would multiply a large heap too.
var heapFloor []byte //nolint:unused // Being reachable is its use.

// tuneRuntime sets the Go runtime up for serving.
func tuneRuntime(onSQLite bool) {
	heapFloor = make([]byte, 16<<20)
	// Every request waits for SQLite's one writer. With no processor to spare, the
	// writer would queue behind those requests each time that it came back from the disk.
	if onSQLite && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	}
}
