package plugin

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// paceCollector suits the garbage collector to reading files, when most of what is made is kept.
// Go lets a heap double between collections. That is too often for a small input, and too much for a large one.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		setPace()
	}
})

// setPace lets the heap grow by 128 MiB, or by a sixth if that is more, and runs again after the next collection.
func setPace() {
	const leastGrowth, leastPercent = 128 << 20, 16
	const leastHeap = 4 << 20 // the collector takes any heap to be at least this large
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * leastGrowth / max(live[0].Value.Uint64(), leastHeap)
	debug.SetGCPercent(int(max(percent, leastPercent)))
	runtime.AddCleanup(new(*byte), func(struct{}) { setPace() }, struct{}{})
}
