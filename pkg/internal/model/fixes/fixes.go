// Package fixes turns a patch into a fix, for whoever owns the object: a file,
// a deployment tool, an operator, or nobody.
package fixes

import (
	"fmt"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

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

// Create returns a fix that creates an object with a spec. It has a command only if what needs the object is deployed.
func (w Writer) Create(summary string, target report.Object, spec any, isDeployed bool) *report.Fix {
	manifest, _ := yaml.Marshal(map[string]any{ // a spec holds only what JSON can
		"apiVersion": target.APIVersion, "kind": target.Kind,
		"metadata": map[string]any{"name": target.Name, "namespace": target.Namespace}, "spec": spec,
	})
	fix := &report.Fix{Summary: summary, Target: &target, Manifest: string(manifest)}
	if isDeployed {
		fix.CommandLine = w.Commands.Create(target.Namespace, fix.Manifest)
		fix.Warnings = w.Commands.Warnings()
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
