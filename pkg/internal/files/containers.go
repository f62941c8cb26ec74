package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// source is one stream of text.
type source struct {
	name string
	// entry is the path inside a folder or archive. It is empty for a file that
	// the user named, of which more is expected.
	entry string
}

func (c *collector) readFile(from source, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fileError(from.name, err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	return c.readContent(from, file, 0)
}

// readContent goes by the first bytes, never by the name.
func (c *collector) readContent(from source, content io.Reader, wrappers int) error {
	if wrappers > maxWrappers {
		return fileError(from.name, countLimit("archives inside each other", maxWrappers))
	}
	if content == nil {
		content = bytes.NewReader(nil)
	}
	buffered := bufio.NewReaderSize(content, bufferSize)
	head, err := buffered.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return fileError(from.name, err)
	}
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = c.readGzip(from, buffered, wrappers)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		err = c.readZip(from, content, buffered, wrappers)
	case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && bytes.IndexByte(head, 0) >= 0:
		err = c.readTar(from, buffered, wrappers)
	default:
		err = c.readText(from, buffered, head)
	}
	return fileError(from.name, err)
}

func (c *collector) readGzip(from source, compressed io.Reader, wrappers int) error {
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	content := metered{unzipped, &c.unpacked}
	if err := c.readContent(from, content, wrappers+1); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content) // a tar ends before the checksum is reached
	return err
}

func (c *collector) readZip(from source, original io.Reader, buffered io.Reader, wrappers int) error {
	archive, err := openZip(original, buffered)
	if err != nil {
		return err
	}
	if len(archive.File) > maxEntries {
		return countLimit("entries", maxEntries)
	}
	var declared uint64
	for _, file := range archive.File {
		if isWanted(file.Name) {
			if declared += min(file.UncompressedSize64, maxUnpackedBytes+1); declared > maxUnpackedBytes {
				return errUnpacked
			}
		}
	}
	tree := c.newTree(from.name + ":")
	for _, file := range archive.File {
		err := tree.visit(strings.ReplaceAll(file.Name, `\`, "/"), file.Mode().IsRegular(), func(entry source) error {
			content, err := file.Open()
			if err != nil {
				return fileError(entry.name, err)
			}
			defer content.Close() //nolint:errcheck // it was only read
			return c.readContent(entry, metered{content, &c.unpacked}, wrappers+1)
		})
		if err != nil {
			return err
		}
	}
	return tree.close()
}

// openZip reads a file in place. A zip's index is at its end, so a stream must be held.
func openZip(original, buffered io.Reader) (*zip.Reader, error) {
	var content io.ReaderAt
	var size int64
	if file, ok := original.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			content, size = file, info.Size()
		}
	}
	if content == nil {
		held, err := io.ReadAll(io.LimitReader(buffered, maxHeldBytes+1))
		if err != nil {
			return nil, err
		}
		if len(held) > maxHeldBytes {
			return nil, sizeLimit("a zip that is piped or packed, and not a file of its own,", maxHeldBytes)
		}
		content, size = bytes.NewReader(held), int64(len(held))
	}
	// The index is loaded whole, so it is cut off where no allowed number of entries could reach.
	index := &cappedReader{ReaderAt: content, left: maxEntries * 256}
	archive, err := zip.NewReader(index, size)
	if index.left < 0 {
		return nil, countLimit("entries", maxEntries)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used as paths
		return nil, fmt.Errorf("the zip is cut short or corrupt: %w", err)
	}
	index.left = 1 << 62
	return archive, nil
}

type cappedReader struct {
	io.ReaderAt
	left int64
}

func (r *cappedReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, io.ErrShortBuffer
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func (c *collector) readTar(from source, content io.Reader, wrappers int) error {
	archive, tree := tar.NewReader(content), c.newTree(from.name+":")
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return tree.close()
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Size > maxUnpackedBytes:
			return errUnpacked
		}
		err = tree.visit(header.Name, header.Typeflag == tar.TypeReg, func(entry source) error { return c.readContent(entry, archive, wrappers+1) })
		if err != nil {
			return err
		}
	}
}

func (c *collector) readFolder(root string) error {
	tree := c.newTree(strings.TrimSuffix(root, string(filepath.Separator)) + string(filepath.Separator))
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(root, name)
		switch {
		case err != nil:
			return fileError(full, err)
		case entry.IsDir() && name != "." && isHidden(name):
			return fs.SkipDir
		}
		regular := entry.Type().IsRegular()
		if entry.Type()&fs.ModeSymlink != 0 { // to a file; one to a folder could loop
			target, err := os.Stat(full)
			regular = err != nil || target.Mode().IsRegular()
		}
		return tree.visit(name, regular, func(from source) error { return c.readFile(from, full) })
	})
	if err != nil {
		return fileError(root, err)
	}
	return tree.close()
}

// tree is a folder or an archive that is being walked.
type tree struct {
	*collector
	prefix string
	// excusable is the first error in a place where eck-diagnostics keeps JSON that is not Kubernetes'.
	excusable error
}

func (c *collector) newTree(prefix string) *tree { return &tree{collector: c, prefix: prefix} }

var productDiagnostics = regexp.MustCompile(`(^|/)(elasticsearch|kibana|logstash|agent)/[^/]+/`)

func (t *tree) visit(name string, regular bool, read func(source) error) error {
	if t.entries++; t.entries > maxEntries {
		return countLimit("entries", maxEntries)
	}
	foreign := productDiagnostics.MatchString(name)
	if !regular || !isWanted(name) || foreign && t.diagnostics && strings.Count(name, "/") > 2 {
		return nil
	}
	err := read(source{name: t.prefix + name, entry: name})
	if err != nil && foreign && !errors.Is(err, errUnpacked) {
		if t.excusable == nil {
			t.excusable = err
		}
		return nil
	}
	return err
}

// close waits until the end to judge, since the files that mark a diagnostics archive may come last.
func (t *tree) close() error {
	if t.diagnostics {
		return nil
	}
	return t.excusable
}

func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "__MACOSX" || strings.HasPrefix(part, ".") && part != "." && part != ".."
	})
}

func isWanted(name string) bool {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return slices.Contains([]string{".yaml", ".yml", ".json", ".manifest"}, extension) && !isHidden(name)
}
