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

// A larger heap would outlast the pause, and keep the next job waiting.
const maxBytesInPause = 64 << 20

// collectIfDue is for a pause. With one thread, Go itself collects only in the midst of the work that is awaited.
//
//go:wasmexport collectIfDue
func collectIfDue() {
	live := metric("/gc/heap/live:bytes")
	halfway := (live + metric("/gc/heap/goal:bytes")) / 2
	if used := metric("/memory/classes/heap/objects:bytes"); used > halfway && used < maxBytesInPause {
		runtime.GC()
	}
}
