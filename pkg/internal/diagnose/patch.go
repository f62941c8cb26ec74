package diagnose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/snapshot"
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
	for _, key := range slices.Backward(path) {
		value = fields{key: value}
	}
	return patch{"merge", value, strings.Join(path, ".")}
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

// patchObject returns a fix that patches an object, or advice if an operator would undo that.
func patchObject(d *Doctor, summary string, object snapshot.Object, p patch) *report.Fix {
	if operator := operatorOf(object); operator != "" {
		return advice(fmt.Sprintf("%s %s manages %s and would undo a patch, so make the change there.",
			summary, operator, snapshot.Ref(object)))
	}
	return patchInPlace(d, summary, object, p)
}

// patchInPlace is patchObject for a change that no operator undoes.
func patchInPlace(d *Doctor, summary string, object snapshot.Object, p patch) *report.Fix {
	fix := patchRef(d, summary, snapshot.Ref(object), p)
	file, undeployed := d.snap.Undeployed[snapshot.KeyOf(object)]
	if undeployed {
		fix.CommandLine = report.CommandLine{}
		fix.File = file
		fix.Warnings = []string{fmt.Sprintf("It is not deployed: change %s of %s in %s.", p.field, fix.Target, file)}
	} else if tool := deployerOf(object); tool != "" {
		fix.Warnings = append(fix.Warnings, tool+" manages it: change the source too, or the fix will be undone.")
	}
	return fix
}

// patchRef returns a fix that patches an object that was not read.
func patchRef(d *Doctor, summary string, target report.Object, p patch) *report.Fix {
	return &report.Fix{
		Summary: summary, Target: &target, PatchType: p.kind, Patch: p.bytes(),
		CommandLine: d.commands.On("patch", target, "--type", p.kind, "-p", string(p.bytes())),
		Warnings:    d.commands.Warnings(),
	}
}

// operatorOf names the operator that made an object, or returns "".
func operatorOf(object snapshot.Object) string {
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
	case annotations["argocd.argoproj.io/tracking-id"] != "" || labels["argocd.argoproj.io/instance"] != "":
		return "Argo CD"
	case labels["kustomize.toolkit.fluxcd.io/name"] != "":
		return "Flux"
	case annotations["meta.helm.sh/release-name"] != "" || manager == "Helm" || manager == "Tiller":
		return "Helm"
	}
	return ""
}
