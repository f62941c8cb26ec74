package snapfile

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
)

var (
	errNotRegular  = errors.New("this is not a regular file; use - for standard output")
	errNotSnapshot = errors.New("this file exists and is not a snapshot, so it is not replaced; " +
		"give the name of a new file to write")
)

// WriteFile writes a snapshot whole or not at all, where CheckTarget allows it. The name decides
// the form: YAML for .yaml and .yml, else JSON, and gzipped if it ends in .gz.
func WriteFile(ctx context.Context, path string, contents snapshot.Contents) (objects int, err error) {
	target, err := CheckTarget(path)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return 0, err
	}
	part, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return 0, archive.Named(path, err)
	}
	discard := func() {
		_ = part.Close()           // it may be closed already
		_ = os.Remove(part.Name()) // it may have been renamed already
	}
	defer discard()
	// After an interrupt, the program does not wait for a slow disk.
	defer context.AfterFunc(ctx, discard)()

	objects, err = writeByName(part, path, contents)
	err = errors.Join(err, part.Sync(), part.Close(), ctx.Err())
	if err == nil {
		err = os.Rename(part.Name(), target)
	}
	return objects, archive.Named(path, err)
}

func writeByName(out io.Writer, path string, contents snapshot.Contents) (objects int, err error) {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	asYAML := strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
	if !zipped {
		return writeList(out, contents, asYAML)
	}
	compressor := gzip.NewWriter(out)
	objects, err = writeList(compressor, contents, asYAML)
	return objects, errors.Join(err, compressor.Close())
}

// CheckTarget returns the file that a path leads to, if a snapshot may be written there.
// Only an earlier snapshot or an empty file may be replaced.
func CheckTarget(path string) (target string, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	target = path
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, info, err = followLink(path)
	}
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errNotRegular
	case info.Size() > 0:
		err = checkIsSnapshot(target)
	}
	return target, archive.Named(path, err)
}

// followLink refuses a link such as /dev/stdout. It stands for an open stream, even if that goes to a file.
func followLink(path string) (target string, info fs.FileInfo, err error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	if strings.HasPrefix(absolute, "/dev/") || strings.HasPrefix(absolute, "/proc/") {
		return "", nil, errNotRegular
	}
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, errNotRegular
	}
	info, err = os.Stat(target)
	return target, info, err
}

func checkIsSnapshot(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var content io.Reader = file
	if unzipped, err := gzip.NewReader(file); err == nil {
		content = unzipped
	} else if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if !startsWithRecord(content) {
		return errNotSnapshot
	}
	return nil
}

// startsWithRecord reports whether a text starts as writeList starts it, with the record as the first item.
func startsWithRecord(content io.Reader) bool {
	const longestRecord = 4 << 20
	head, _ := io.ReadAll(io.LimitReader(content, longestRecord)) // what is broken further on may be replaced
	var first metav1.PartialObjectMetadata
	if items, isJSON := strings.CutPrefix(string(head), jsonStart); isJSON {
		return json.NewDecoder(strings.NewReader(items)).Decode(&first) == nil && first.Name == RecordName
	}
	items, isYAML := strings.CutPrefix(string(head), yamlStart+"- ")
	item, _, _ := strings.Cut(items, "\n- ")
	item, _, _ = strings.Cut(item, "\n"+yamlEnd)
	return isYAML && yaml.Unmarshal([]byte("  "+item), &first) == nil && first.Name == RecordName
}
