package diagnose

import (
	"encoding/json"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

// This file writes a patch to any object, for whoever owns that object.

type fields = map[string]any

// patch is a change to one object.
type patch struct {
	kind string // a value of kubectl patch --type
	body any
	// field is the path that it changes, for someone who edits a file.
	field string
}

// mergePatch sets a value at a path.
func mergePatch(value any, path ...string) patch {
	return patch{"merge", fixes.Nested(value, path...), strings.Join(path, ".")}
}

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

func (p patch) bytes() []byte {
	encoded, _ := json.Marshal(p.body) // it holds only what came from JSON
	return encoded
}

func (p patch) applyTo(document []byte) ([]byte, error) {
	if p.kind == "merge" {
		return jsonpatch.MergePatch(document, p.bytes())
	}
	operations, err := jsonpatch.DecodePatch(p.bytes())
	if err != nil {
		return nil, err
	}
	return operations.Apply(document)
}

// applied returns a copy of an object with the very bytes applied that the user would send.
func applied[T any](object *T, p patch) (*T, error) {
	document, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	document, err = p.applyTo(document)
	if err != nil {
		return nil, err
	}
	patched := new(T)
	return patched, json.Unmarshal(document, patched)
}

func (p patch) encoded() fixes.Patch {
	return fixes.Patch{Type: p.kind, Body: p.bytes(), Field: p.field}
}

func (d *Checker) fixes() fixes.Writer { return fixes.Writer{Snap: d.snap, Commands: d.commands} }

// patchObject returns a fix that patches an object, or advice if an operator would undo that.
func patchObject(d *Checker, summary string, object snapshot.Object, p patch) *report.Fix {
	return d.fixes().Patch(summary, object, p.encoded())
}

func operatorOf(object snapshot.Object) string { return fixes.OperatorOf(object) }
