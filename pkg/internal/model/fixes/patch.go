package fixes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Patch is a change to one object.
type Patch struct {
	// Type is a value of kubectl patch --type.
	Type string
	Body json.RawMessage
	// Field is the path that it changes, for someone who edits a file.
	Field string
}

// nested returns a value inside the objects that lead to it by a path.
func nested(value any, path ...string) any {
	for _, key := range slices.Backward(path) {
		value = map[string]any{key: value}
	}
	return value
}

// Merge returns the patch that sets a value at a path.
func Merge(value any, path ...string) Patch {
	return Patch{"merge", encode(nested(value, path...)), strings.Join(path, ".")}
}

// Operation is one step of a JSON patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// Test returns the step that makes a patch fail unless a path still has a value.
func Test(path string, value any) Operation { return Operation{"test", path, value} }

// Add returns the step that sets a value at a path.
func Add(path string, value any) Operation { return Operation{"add", path, value} }

// Replace returns the step that changes the value at a path, which must exist.
func Replace(path string, value any) Operation { return Operation{"replace", path, value} }

// JSON returns the JSON patch with these steps. field names what they change.
func JSON(field string, operations []Operation) Patch {
	return Patch{"json", encode(operations), field}
}

// Apply returns a copy of an object with the same bytes applied that the user would send.
func Apply[T any](object *T, p Patch) (*T, error) {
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

func (p Patch) applyTo(document []byte) ([]byte, error) {
	if p.Type == "merge" {
		return jsonpatch.MergePatch(document, p.Body)
	}
	operations, err := jsonpatch.DecodePatch(p.Body)
	if err != nil {
		return nil, err
	}
	return operations.Apply(document)
}

// InEntry returns the patch that sets a value at a path inside one entry of a list. A merge patch would
// replace the whole list, and we have only a part of it. The patch fails if the name at that index has
// changed, so it cannot change the wrong entry.
func InEntry(list []string, index int, entry map[string]any, value any, path ...string) Patch {
	start := fmt.Sprintf("/%s/%d/", strings.Join(list, "/"), index)
	depth := len(path) // down to the first field that is absent
	for depth > 1 && snapshot.Field(entry, path[:depth-1]...) == nil {
		depth--
	}
	pointer := start + strings.Join(path[:depth], "/")
	change := Operation{Op: "remove", Path: pointer}
	if value != nil {
		change = Add(pointer, nested(value, path[depth:]...))
	}
	field := fmt.Sprintf("%s[%d].%s", strings.Join(list, "."), index, strings.Join(path, "."))
	return JSON(field, []Operation{Test(start+"name", entry["name"]), change})
}

// Append returns the patch that adds an entry to a list, which need not exist.
func Append(object map[string]any, list []string, entry any) Patch {
	if snapshot.Field(object, list...) == nil {
		return Merge([]any{entry}, list...)
	}
	return AppendTo(list, entry)
}

// AppendTo returns the patch that adds an entry to a list that exists.
func AppendTo(list []string, entry any) Patch {
	return JSON(strings.Join(list, "."), []Operation{Add("/"+strings.Join(list, "/")+"/-", entry)})
}

func encode(body any) json.RawMessage {
	encoded, _ := json.Marshal(body) // it holds only what came from JSON
	return encoded
}
