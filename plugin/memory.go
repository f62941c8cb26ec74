package plugin

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// heapGrowth is how much the heap may grow between two garbage collections: by some bytes, or by a percentage if
// that is more. By default Go lets it double. We keep most of what we allocate, so that default collects too
// often for a small input, and uses too much memory for a large one.
type heapGrowth struct{ bytes, percent uint64 }

var (
	growthForFiles   = heapGrowth{bytes: 160 << 20, percent: 12}
	growthForCluster = heapGrowth{bytes: 16 << 20, percent: 40}
)

var gcTuning sync.Once

// tuneGC tunes the garbage collector, unless the user has set GOGC or it was tuned already.
func tuneGC(growth heapGrowth) {
	if os.Getenv("GOGC") == "" {
		gcTuning.Do(growth.set)
	}
}

// set tunes the garbage collector, and arranges to run again after the next collection.
func (g heapGrowth) set() {
	const leastHeap = 4 << 20 // the collector takes any heap to be at least this large
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	heap := max(live[0].Value.Uint64(), leastHeap)
	// The larger the heap, the more memory matters and the less time does.
	const shrink = 8
	percent := 100 * (g.bytes - min(g.bytes, heap/shrink)) / heap
	debug.SetGCPercent(int(max(percent, g.percent)))
	runtime.AddCleanup(new(*byte), heapGrowth.set, g)
}
