// Package limit holds the limits on input. Each is far above real use; docs/inputs.md repeats them.
package limit

import "fmt"

// The limits.
const (
	Mebibyte = 1 << 20

	// ObjectBytes bounds one object, also after its aliases are expanded. etcd stores at most 1.5 MiB.
	ObjectBytes = 16 * Mebibyte
	// ObjectValues bounds the values in one object, since each costs far more memory than text.
	ObjectValues = 200_000
	Nesting      = 200
	// ListNesting bounds Lists inside Lists, and ArchiveNesting compression inside compression.
	ListNesting    = 8
	ArchiveNesting = 4
	// HeldBytes bounds each thing that cannot be streamed: a zip that is not a plain file,
	// the items of a list that names their kind only at its end, and the ends of logs.
	HeldBytes     = 128 * Mebibyte
	UnpackedBytes = 4096 * Mebibyte
	Entries       = 200_000
	Objects       = 1_000_000
	// LogBytes is how much of the end of a log is kept.
	LogBytes = 64 << 10
)

// Size reports that something is too large.
func Size(what string, bytes int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, bytes/Mebibyte)
}

// Count reports that there are too many of something.
func Count(what string, count int) error {
	return fmt.Errorf("more than the limit of %d %s", count, what)
}
