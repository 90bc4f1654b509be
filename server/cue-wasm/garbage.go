//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
)

// collectGarbageAt stands in for GOGC and GOMEMLIMIT, which Go reads only as it starts: at build time.
//
//go:wasmexport collectGarbageAt
func collectGarbageAt(percent, bytes int32) {
	debug.SetGCPercent(int(percent))
	debug.SetMemoryLimit(int64(bytes))
}

// collectIfDue is for a pause. With one thread, Go itself collects only in the midst of the work that is awaited.
//
//go:wasmexport collectIfDue
func collectIfDue() {
	halfway := (metric("/gc/heap/live:bytes") + metric("/gc/heap/goal:bytes")) / 2
	if metric("/memory/classes/heap/objects:bytes") > halfway {
		runtime.GC()
	}
}
