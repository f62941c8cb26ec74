package plugin

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// heapGrowth is how much the heap may grow between two garbage collections. By default Go lets it double. We keep
// most of what we allocate, so that default collects too often for a small input, and uses too much memory for
// a large one.
type heapGrowth struct {
	// bytes is the growth of an empty heap. The larger the heap, the more memory matters, so this growth
	// shrinks evenly until it is zero for a heap of the size until.
	bytes, until uint64
	// percent is the least growth of any heap.
	percent uint64
}

const mebibyte = 1 << 20

var (
	growthForFiles   = heapGrowth{bytes: 160 * mebibyte, until: 1024 * mebibyte, percent: 35}
	growthForCluster = heapGrowth{bytes: 38 * mebibyte, until: 38 * mebibyte, percent: 18}
)

const (
	// softLimit keeps the process, with the program itself, under 1 GiB. Only near it does the collector run
	// more often than heapGrowth says.
	softLimit = 930 * mebibyte
	// fitsLimit is the largest heap that leaves room to work under softLimit. The limit rises for a larger one.
	fitsLimit = 740 * mebibyte
)

var gcTuning sync.Once

// tuneGC tunes the garbage collector, unless the user has set GOGC or GOMEMLIMIT, or it was tuned already.
func tuneGC(growth heapGrowth) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		gcTuning.Do(growth.set)
	}
}

// set tunes the garbage collector, and arranges to run again after the next collection.
func (g heapGrowth) set() {
	const leastHeap = 4 * mebibyte // the collector takes any heap to be at least this large
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	heap := max(live[0].Value.Uint64(), leastHeap)
	bytes := g.bytes * (g.until - min(heap, g.until)) / g.until
	debug.SetGCPercent(int(max(100*bytes/heap, g.percent)))
	debug.SetMemoryLimit(int64(softLimit + 2*(heap-min(heap, fitsLimit))))
	runtime.AddCleanup(new(*byte), heapGrowth.set, g)
}
