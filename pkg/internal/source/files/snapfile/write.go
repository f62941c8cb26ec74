package snapfile

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// Write writes a snapshot as JSON, an object a line, and returns how many there are.
func Write(out io.Writer, contents snapshot.Contents) (int, error) {
	return writeList(out, contents, false)
}

// WriteFile writes a snapshot whole or not at all. The name decides the form:
// YAML for .yaml and .yml, else JSON, and gzipped if it ends in .gz.
func WriteFile(path string, contents snapshot.Contents) (objects int, err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return 0, archive.Named(path, errors.New("is not a regular file; use - for standard output"))
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return 0, archive.Named(path, err)
	}
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	asYAML := strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
	if zipped {
		compressor := gzip.NewWriter(file)
		objects, err = writeList(compressor, contents, asYAML)
		err = errors.Join(err, compressor.Close())
	} else {
		objects, err = writeList(file, contents, asYAML)
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return 0, archive.Named(path, errors.Join(err, os.Remove(file.Name())))
	}
	return objects, nil
}

func writeList(out io.Writer, contents snapshot.Contents, asYAML bool) (int, error) {
	snap := snapshot.New(contents)
	holder, err := holderOf(snap)
	if err != nil {
		return 0, err
	}
	items := []snapshot.Object{holder}
	for _, kind := range snap.Kinds() {
		items = append(items, snapshot.List[snapshot.Object](snap, kind, "")...)
	}
	start, between, end := `{"apiVersion":"v1","kind":"List","items":[`+"\n", ",\n", "\n]}\n"
	encode := json.Marshal
	if asYAML { // kind comes last, so that a file that was cut short can be told
		start, between, end = "apiVersion: v1\nitems:\n", "", "kind: List\n"
		encode = func(object any) ([]byte, error) { return yaml.Marshal([]any{object}) }
	}
	buffered, separator := bufio.NewWriter(out), start
	for _, object := range items {
		fields, err := ingest.Shareable(object)
		if err != nil {
			return 0, err
		}
		calls.KeepOnlyServices(snap, object.GetNamespace(), fields)
		data, err := encode(fields)
		if err == nil {
			_, err = buffered.Write(append([]byte(separator), data...))
		}
		if err != nil {
			return 0, err
		}
		separator = between
	}
	_, err = buffered.WriteString(end)
	return len(items) - 1, errors.Join(err, buffered.Flush())
}
