// Package fixes turns a patch into a fix, for whoever owns the object: a file,
// a deployment tool, an operator, or nobody.
package fixes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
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
	Value any    `json:"value"`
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
	type operation = map[string]any
	start := fmt.Sprintf("/%s/%d/", strings.Join(list, "/"), index)
	operations := []operation{{"op": "test", "path": start + "name", "value": entry["name"]}}
	depth := len(path) // down to the first field that is absent
	for depth > 1 && snapshot.Field(entry, path[:depth-1]...) == nil {
		depth--
	}
	pointer := start + strings.Join(path[:depth], "/")
	if value == nil {
		operations = append(operations, operation{"op": "remove", "path": pointer})
	} else {
		added := nested(value, path[depth:]...)
		operations = append(operations, operation{"op": "add", "path": pointer, "value": added})
	}
	field := fmt.Sprintf("%s[%d].%s", strings.Join(list, "."), index, strings.Join(path, "."))
	return Patch{"json", encode(operations), field}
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

// Writer writes fixes to the objects of one snapshot.
type Writer struct {
	Snap     *snapshot.Snapshot
	Commands kubectl.Writer
}

// Patch returns a fix that patches an object, or advice if an operator would undo that.
func (w Writer) Patch(summary string, object snapshot.Object, p Patch) *report.Fix {
	if operator := OperatorOf(object); operator != "" {
		return &report.Fix{Summary: fmt.Sprintf("%s %s manages %s and would undo a patch, so make the change there.",
			summary, operator, snapshot.Ref(object))}
	}
	return w.InPlace(summary, object, p)
}

// InPlace is Patch for a change that no operator undoes.
func (w Writer) InPlace(summary string, object snapshot.Object, p Patch) *report.Fix {
	fix := w.unread(summary, snapshot.Ref(object), p)
	file, undeployed := w.Snap.Undeployed[snapshot.KeyOf(object)]
	if undeployed {
		fix.CommandLine = report.CommandLine{}
		fix.File = file
		if overlay := w.Snap.PatchedBy[snapshot.KeyOf(object)]; overlay != "" {
			file += ", or where " + overlay + " changes it"
		}
		fix.Warnings = []string{fmt.Sprintf("It is not deployed: change %s of %s in %s.", p.Field, fix.Target, file)}
	} else {
		fix.Warnings = append(fix.Warnings, SourceWarnings(object)...)
	}
	return fix
}

// Resource is Patch for an ECK resource, which need not have been read.
func (w Writer) Resource(summary string, id eck.ID, p Patch) *report.Fix {
	resource := eck.Read(w.Snap, id)
	if resource == nil {
		return w.unread(summary, id.Ref(), p)
	}
	fix := w.Patch(summary, resource.Object, p)
	if resource.IsUnmanaged() {
		warning := "ECK will not act on it while the resource is annotated " + resource.PausedBy() + "."
		fix.Warnings = append(fix.Warnings, warning)
	}
	return fix
}

func (w Writer) unread(summary string, target report.Object, p Patch) *report.Fix {
	fix := &report.Fix{Summary: summary, Target: &target, PatchType: p.Type, Patch: p.Body}
	if w.Snap.Proposed {
		fix.Warnings = []string{fmt.Sprintf("Add it to the change: %s of %s. "+
			"Made before the rest, it could break what works now.", p.Field, target)}
		return fix
	}
	fix.CommandLine = w.Commands.On("patch", target, "--type", p.Type, "-p", string(p.Body))
	fix.Warnings = w.Commands.Warnings()
	return fix
}

// SourceWarnings says that a patch will not last, if a tool applies the object from a source.
func SourceWarnings(object snapshot.Object) []string {
	if tool := deployerOf(object); tool != "" {
		return []string{tool + " manages it: change the source too, or the fix will be undone."}
	}
	return nil
}

// OperatorOf names the operator that made an object, or returns "".
func OperatorOf(object snapshot.Object) string {
	for _, owner := range object.GetOwnerReferences() {
		// A built-in owner only ties the object's life to its own.
		if strings.Contains(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group, ".") {
			return owner.Kind + "/" + owner.Name
		}
	}
	manager := object.GetLabels()["app.kubernetes.io/managed-by"]
	if strings.Contains(strings.ToLower(manager), "operator") {
		return manager
	}
	return ""
}

// deployerOf names the tool that applies an object from a source, or returns "".
func deployerOf(object snapshot.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	manager := cmp.Or(labels["app.kubernetes.io/managed-by"], labels["heritage"])
	switch {
	case annotations[kinds.ArgoTrackingID] != "" || labels[kinds.ArgoInstance] != "":
		return "Argo CD"
	case labels[kinds.FluxName] != "":
		return "Flux"
	case annotations[kinds.HelmRelease] != "":
		return "Helm release " + annotations[kinds.HelmRelease]
	case manager == "Helm" || manager == "Tiller":
		return "Helm"
	}
	return ""
}
