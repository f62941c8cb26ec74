// Package archive finds the plain files in folders, gzip, zip and tar. A format is
// recognized by its first bytes, never by a name, and nothing is unpacked to disk.
package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

// File is one file, on disk or in an archive.
type File struct {
	// Tree starts the name of each file of one folder or archive, and Path is the
	// rest, with slashes. Path is empty for a file that the user named.
	Tree, Path string
}

// Name is what messages call the file.
func (f File) Name() string { return f.Tree + f.Path }

// Turn says when a file of a folder or archive is read. A tar can only be read in its own order.
type Turn int

// The turns.
const (
	Never Turn = iota
	First
	Middle
	Last
	// Unlikely comes after Last. Such a file is not unpacked, and is left out if it cannot be opened.
	Unlikely
)

// Walker gives files to Read. Its limits hold for all that it walks together.
type Walker struct {
	// TurnOf is asked anew before each turn, so it may go by what was read before.
	TurnOf func(File) Turn
	Read   func(File, *bufio.Reader) error
	// SkippedLinks collects the links to folders that were skipped.
	SkippedLinks []string

	entries  int
	unpacked int64
}

var (
	errEntries  = limit.Count("entries", limit.Entries)
	errUnpacked = limit.Size("the unpacked input", limit.UnpackedBytes)
)

// Stream walks a file or an archive that is already open.
func (w *Walker) Stream(name string, content io.Reader) error {
	return w.open(File{Tree: name}, content, 0)
}

func (w *Walker) open(file File, content io.Reader, depth int) error {
	if depth > limit.ArchiveNesting {
		return Named(file.Name(), limit.Count("archives inside each other", limit.ArchiveNesting))
	}
	buffered := bufio.NewReaderSize(content, 64<<10)
	head, err := buffered.Peek(512)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = w.walkGzip(file, buffered, depth)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		err = w.walkZip(file, content, buffered, depth)
	case isTar(head):
		err = w.walkTar(file, buffered, depth)
	default:
		err = w.Read(file, buffered)
	}
	return Named(file.Name(), err)
}

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) > magicAt && bytes.HasPrefix(head[magicAt:], []byte("ustar")) && slices.Contains(head, 0)
}

func (w *Walker) walkGzip(file File, compressed io.Reader, depth int) error {
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	content := metered{unzipped, &w.unpacked}
	if err := w.open(file, content, depth+1); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content) // a tar ends before the checksum is reached
	return err
}

func (w *Walker) walkTar(outer File, content io.Reader, depth int) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // names are never used as paths
			return err
		case header.Size > limit.UnpackedBytes:
			return errUnpacked
		}
		if err := w.countEntries(1); err != nil {
			return err
		}
		file := File{Tree: outer.Name() + ":", Path: header.Name}
		if header.Typeflag != tar.TypeReg || isInHiddenFolder(file.Path) {
			continue
		}
		switch w.TurnOf(file) {
		case Never:
		case Unlikely:
			err = w.readAsItIs(file, archive)
		default:
			err = w.open(file, archive, depth+1)
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
	}
}

// entry is a file that can be opened at any time.
type entry struct {
	File
	open func() (io.ReadCloser, error)
}

func (w *Walker) walkInTurns(entries []entry, depth int) error {
	for _, turn := range []Turn{First, Middle, Last, Unlikely} {
		for _, entry := range entries {
			if w.TurnOf(entry.File) != turn {
				continue
			}
			if err := w.openEntry(entry, turn, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Walker) openEntry(entry entry, turn Turn, depth int) error {
	content, err := entry.open()
	if err != nil && turn == Unlikely {
		return nil
	}
	if err != nil {
		return Named(entry.Name(), err)
	}
	defer content.Close() //nolint:errcheck // it was only read
	if turn == Unlikely {
		return w.readAsItIs(entry.File, content)
	}
	return w.open(entry.File, content, depth)
}

func (w *Walker) readAsItIs(file File, content io.Reader) error {
	return Named(file.Name(), w.Read(file, bufio.NewReader(content)))
}

func (w *Walker) countEntries(more int) error {
	w.entries += more
	if w.entries > limit.Entries {
		return errEntries
	}
	return nil
}

func isInHiddenFolder(file string) bool { return isHidden(path.Dir(file)) }

func isHidden(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "__MACOSX" || strings.HasPrefix(part, ".") && part != "." && part != ".." {
			return true
		}
	}
	return false
}

// metered counts what is decompressed against a budget that all inputs share.
type metered struct {
	io.ReadCloser
	used *int64
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	*m.used += int64(n)
	if *m.used > limit.UnpackedBytes {
		return 0, errUnpacked
	}
	return n, err
}

type namedError struct{ error }

func (e namedError) Unwrap() error { return e.error }

// Named starts an error with the name of its file, unless it already names one.
func Named(name string, err error) error {
	if _, named := errors.AsType[namedError](err); named || err == nil {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the input is cut short: %w", err)
	}
	return namedError{fmt.Errorf("%s: %w", name, err)}
}
