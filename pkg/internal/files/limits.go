package files

import (
	"fmt"
	"io"
)

// The limits on input. Each is far above real use; docs/inputs.md repeats them.
const (
	mebibyte = 1 << 20

	// maxObjectBytes bounds one object, also after its aliases are expanded. etcd stores at most 1.5 MiB.
	maxObjectBytes = 16 * mebibyte
	// maxObjectValues bounds the values in one object, since each costs far more memory than text.
	maxObjectValues = 200_000
	maxNesting      = 200
	// maxListNesting bounds Lists inside Lists, and maxWrappers compression inside compression.
	maxListNesting = 8
	maxWrappers    = 4
	// maxHeldBytes bounds what cannot be streamed: a zip that is no plain file,
	// and the items of a list that names their kind only at its end.
	maxHeldBytes     = 128 * mebibyte
	maxUnpackedBytes = 4096 * mebibyte
	maxEntries       = 200_000
	maxObjects       = 1_000_000
)

// limitError reports input that is past a limit.
type limitError string

func (e limitError) Error() string { return string(e) }

func sizeLimit(what string, bytes int64) limitError {
	return limitError(fmt.Sprintf("%s is larger than the limit of %d MiB", what, bytes/mebibyte))
}

func countLimit(what string, count int) limitError {
	return limitError(fmt.Sprintf("more than the limit of %d %s", count, what))
}

var (
	errObjectSize = sizeLimit("one object", maxObjectBytes)
	errValues     = countLimit("values in one object", maxObjectValues)
	errNesting    = countLimit("levels of nesting", maxNesting)
	errUnpacked   = sizeLimit("the unpacked input", maxUnpackedBytes)
)

// metered counts what is decompressed against a budget that all inputs share.
type metered struct {
	io.Reader
	used *int64
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if *m.used += int64(n); *m.used > maxUnpackedBytes {
		return 0, errUnpacked
	}
	return n, err
}
