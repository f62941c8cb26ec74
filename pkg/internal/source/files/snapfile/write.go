package snapfile

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// How a list starts and ends. In YAML the kind comes last, so that a file that was cut short is noticed.
const (
	jsonStart, jsonEnd = `{"apiVersion":"v1","kind":"List","items":[` + "\n", "\n]}\n"
	yamlStart, yamlEnd = "apiVersion: v1\nitems:\n", "kind: List\n"
)

// Write writes a snapshot as JSON, an object a line, and returns how many there are.
func Write(out io.Writer, contents snapshot.Contents) (int, error) {
	return writeList(out, contents, false)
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
	start, between, end := jsonStart, ",\n", jsonEnd
	encode := json.Marshal
	if asYAML {
		start, between, end = yamlStart, "", yamlEnd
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
