package plugin

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// pace is how far the heap may grow between collections: by some bytes, or by a share if that is more.
// Go lets it double. As most of what is made is kept, that is too often for a small input,
// and too much for a large one.
type pace struct{ bytes, percent uint64 }

var (
	filePace    = pace{bytes: 128 << 20, percent: 8}
	clusterPace = pace{bytes: 16 << 20, percent: 40}
)

var pacing sync.Once

// paceCollector sets the pace of the garbage collector, unless the user or an earlier call has.
func paceCollector(p pace) {
	if os.Getenv("GOGC") == "" {
		pacing.Do(p.set)
	}
}

// set runs again after the next collection.
func (p pace) set() {
	const leastHeap = 4 << 20 // the collector takes any heap to be at least this large
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	heap := max(live[0].Value.Uint64(), leastHeap)
	// The larger the heap, the more memory matters and the less time does.
	const shrink = 8
	percent := 100 * (p.bytes - min(p.bytes, heap/shrink)) / heap
	debug.SetGCPercent(int(max(percent, p.percent)))
	runtime.AddCleanup(new(*byte), pace.set, p)
}
