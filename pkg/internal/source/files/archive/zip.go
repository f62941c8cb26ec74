package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

func (w *Walker) walkZip(outer File, original, buffered io.Reader, depth int) error {
	archive, err := openZip(original, buffered)
	if err != nil {
		return err
	}
	if err := w.countEntries(len(archive.File)); err != nil {
		return err
	}
	var entries []entry
	var declared uint64
	for _, packed := range archive.File {
		file := File{Tree: outer.Name() + ":", Path: strings.ReplaceAll(packed.Name, `\`, "/")}
		if !packed.Mode().IsRegular() || isInHiddenFolder(file.Path) {
			continue
		}
		if w.TurnOf(file) == Middle {
			declared += min(packed.UncompressedSize64, limit.UnpackedBytes+1)
		}
		entries = append(entries, entry{file, func() (io.ReadCloser, error) {
			content, err := packed.Open()
			return metered{content, &w.unpacked}, err
		}})
	}
	if declared > limit.UnpackedBytes {
		return errUnpacked
	}
	return w.walkInTurns(entries, depth+1)
}

func openZip(original, buffered io.Reader) (*zip.Reader, error) {
	content, size, err := randomAccess(original, buffered)
	if err != nil {
		return nil, err
	}
	// The index is loaded whole, so it is cut off where no allowed number of entries could reach.
	const bytesPerEntry = 256
	capped := &cappedReader{ReaderAt: content, left: limit.Entries * bytesPerEntry}
	archive, err := zip.NewReader(capped, size)
	if capped.left < 0 {
		return nil, errEntries
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used as paths
		return nil, fmt.Errorf("the zip is cut short or corrupt: %w", err)
	}
	capped.left = math.MaxInt64
	return archive, nil
}

// randomAccess reads a file in place. A zip's index is at its end, so a stream must be held.
func randomAccess(original, buffered io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := original.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	held, err := io.ReadAll(io.LimitReader(buffered, limit.HeldBytes+1))
	if len(held) > limit.HeldBytes {
		err = limit.Size("a zip that is piped or packed, and not a file of its own,", limit.HeldBytes)
	}
	return bytes.NewReader(held), int64(len(held)), err
}

type cappedReader struct {
	io.ReaderAt
	left int64
}

func (r *cappedReader) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= int64(len(p))
	if r.left < 0 {
		return 0, io.ErrShortBuffer
	}
	return r.ReaderAt.ReadAt(p, offset)
}
