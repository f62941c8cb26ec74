package files

import (
	"cmp"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// fileReader takes the documents of one file.
type fileReader struct {
	*collector
	file archive.File
	name string
	// hasOtherName is true of a file in a folder that is read only because it starts as a manifest.
	hasOtherName bool
	// hadObjects is true once the file has proved to hold Kubernetes objects.
	hadObjects bool
	// logOfPath is what the file's path says about the marked logs in it.
	logOfPath  snapshot.Question
	inTemplate bool
	// isBuilt is true of what a kustomization made of the file. patchedBy names that if it changed the spec.
	isBuilt   bool
	patchedBy string
}

// Decode does the work on a document that needs no other. The step that it returns takes the result.
func (r *fileReader) Decode(doc stream.Document) inorder.Step {
	if doc.Kind == "" && doc.APIVersion == "" {
		doc.TypeMeta = r.typeByPath()
	}
	var result decoded
	if doc.Kind != "" && doc.APIVersion != "" {
		result = decodeObject(doc, &r.options)
	}
	return func() error { return r.takeDocument(doc, result) }
}

// Name starts an error with the name of the file.
func (r *fileReader) Name(err error) error { return archive.Named(r.name, err) }

func (r *fileReader) takeDocument(doc stream.Document, result decoded) error {
	r.seen++
	switch {
	case r.seen > limit.Objects:
		return limit.Count("objects", limit.Objects)
	case doc.Kind == "" || doc.APIVersion == "":
		return r.takeUntyped(doc)
	case doc.Kind == "Table" && doc.GroupVersionKind().Group == metav1.GroupName:
		return stream.ErrTable
	case isKustomization(doc) && r.file.Path == "":
		return errUnbuilt
	case isOpenShiftTemplate(doc):
		return r.takeTemplate(doc)
	}
	if err := r.takeObject(doc, result); err != nil {
		return r.refuseObject(doc, err)
	}
	r.recognized++
	r.hadObjects = true
	return nil
}

func (r *fileReader) takeObject(doc stream.Document, d decoded) error {
	if d.isRecord {
		return r.takeRecord(doc.JSON)
	}
	r.keepOriginal(doc, d)
	switch {
	case d.api != nil && r.hasOnlyNames(d.api.Kind):
		return nil
	case d.api != nil && d.api.Retired(doc.GroupVersionKind().GroupVersion()):
		r.Note("retired", fmt.Sprintf("apiVersion %s is retired for %s; it was read as far as its shape allows.",
			doc.APIVersion, doc.Kind))
	}
	if d.object == nil {
		return d.err
	}
	// What a snapshot holds was accepted once, and must open whatever later builds refuse.
	if d.invalid != nil && !r.isSnapshot() {
		return d.invalid
	}
	for _, note := range d.unknown.notes {
		r.Note("field", note)
	}
	for _, field := range d.unknown.ofOtherRelease {
		r.notes.addNewerField(field)
	}
	if d.noNamespace && d.object.GetNamespace() == metav1.NamespaceDefault {
		r.noNamespace[snapshot.KeyOf(d.object)] = true
	}
	return r.keep(d.object, d.deployed, doc.Line)
}

// typeByPath is for the older troubleshoot.sh bundles, whose lists are arrays of items without a kind.
func (r *fileReader) typeByPath() metav1.TypeMeta {
	if !bundleList.MatchString(fullPath(r.file)) {
		return metav1.TypeMeta{}
	}
	scope, named := scopeOfFile(r.file)
	if !named {
		return metav1.TypeMeta{}
	}
	apiVersion, kind := scope.Kind.WithVersion(ingest.APIOf(scope.Kind).Versions[0]).ToAPIVersionAndKind()
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}

func (r *fileReader) takeUntyped(doc stream.Document) error {
	if string(doc.JSON) == "null" {
		return nil
	}
	name := headerOf(doc).name()
	switch {
	case name != nil && (r.file.Path == "" || isMeantForKubernetes(doc)):
		return stream.AtLine(doc.Line,
			fmt.Errorf("object %v lacks apiVersion or kind; both are needed, in exactly that spelling", name))
	case r.readDiagnosticsFile(doc.JSON):
	case r.file.Path == "":
		r.Note("skipped", fmt.Sprintf("line %d: skipped a document that is not a Kubernetes object.", doc.Line))
	default:
		r.notes.addUnrelated(r.name)
	}
	return nil
}

// refuseObject returns the error for an object that could not be taken, or nil if it may be skipped.
func (r *fileReader) refuseObject(doc stream.Document, cause error) error {
	if _, conflict := errors.AsType[conflictError](cause); conflict {
		return cause
	}
	h := headerOf(doc)
	if h.Sops != nil && mayMatter(doc.Kind) {
		err := stream.AtLine(doc.Line, errors.New("this manifest is encrypted; decrypt it first"))
		r.skip(kindsThatMatter(doc.Kind), isEncrypted, doc.Line, err)
		return nil
	}
	if h.Sops != nil {
		r.Note("skipped", fmt.Sprintf("line %d: skipped a document that is encrypted.", doc.Line))
		return nil
	}
	err := doc.PlaceholderIn(cause)
	if err == nil {
		err = stream.AtLine(doc.Line, fmt.Errorf("%s/%v: %w", doc.Kind, cmp.Or(h.name(), any("(no name)")), cause))
	}
	if onlyAddsDetail(doc.Kind) && h.Metadata.Name != snapfile.RecordName {
		r.Note("skipped", fmt.Sprintf("line %d: skipped %s/%v, which is not valid as it stands.",
			doc.Line, doc.Kind, h.name()))
		if r.options.AsManifests && doc.HelmTemplate != "" { // a render is applied as it is, so this would fail
			scope := snapshot.In(doc.GroupVersionKind().GroupKind(), "")
			r.gaps = append(r.gaps, snapshot.Gap{Scope: scope, Problem: "not valid"})
		}
		return nil
	}
	if placeholder, isTemplate := errors.AsType[*stream.PlaceholderError](err); isTemplate && r.file.Path != "" {
		r.skip(kindsThatMatter(doc.Kind), hasPlaceholders, placeholder.Line, err)
		return nil
	}
	return err
}

// Note says something about the file.
func (r *fileReader) Note(topic, text string) { r.notes.add(topic, "%s: %s", r.name, text) }
