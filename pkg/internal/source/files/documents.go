package files

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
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
	// hadObjects is true once the file has proved to hold Kubernetes objects.
	hadObjects bool
	// logOfPath is what the file's path says about the marked logs in it.
	logOfPath  snapshot.Question
	inTemplate bool
	// isBuilt is true of what a kustomization made of the file, and patchedBy names it if it changed the spec.
	isBuilt   bool
	patchedBy string
}

// header is the part of a document that says what it is. The fields are loosely
// typed because the document may be anything.
type header struct {
	Metadata struct {
		Name              any `json:"name"`
		GenerateName      any `json:"generateName"`
		UID               any `json:"uid"`
		ResourceVersion   any `json:"resourceVersion"`
		CreationTimestamp any `json:"creationTimestamp"`
	} `json:"metadata"`
	Status any `json:"status"`
	// Sops is what SOPS adds to a file that it has encrypted.
	Sops any `json:"sops"`
}

func headerOf(doc stream.Document) header {
	var h header
	_ = json.Unmarshal(doc.JSON, &h, stream.AsKubernetes) // another shape only means that this is no object
	return h
}

// name returns nil if there is none.
func (h header) name() any {
	if h.Metadata.Name != nil {
		return h.Metadata.Name
	}
	return h.Metadata.GenerateName
}

// deployed reports whether the object has been on a server. Generators write an
// empty status and a null timestamp into manifests, which do not count.
func (h header) deployed() bool {
	return hasContent([]any{h.Metadata.UID, h.Metadata.ResourceVersion, h.Metadata.CreationTimestamp, h.Status})
}

func hasContent(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, hasContent)
	case map[string]any:
		for _, field := range value {
			if hasContent(field) {
				return true
			}
		}
		return false
	}
	return value != nil && value != "" && value != 0.0 && value != false
}

// Document takes one document, whatever it is.
func (r *fileReader) Document(doc stream.Document) error {
	r.seen++
	if r.seen > limit.Objects {
		return limit.Count("objects", limit.Objects)
	}
	if doc.Kind == "" && doc.APIVersion == "" {
		doc.TypeMeta = r.typeByPath()
	}
	switch {
	case doc.Kind == "" || doc.APIVersion == "":
		return r.takeUntyped(doc)
	case doc.Kind == "Table" && doc.GroupVersionKind().Group == metav1.GroupName:
		return stream.ErrTable
	case isKustomization(doc) && r.file.Path == "":
		return errUnbuilt
	case isOpenShiftTemplate(doc):
		return r.takeTemplate(doc)
	}
	if err := r.takeObject(doc); err != nil {
		return r.refuseObject(doc, err)
	}
	r.recognized++
	r.hadObjects = true
	return nil
}

// typeByPath serves the older troubleshoot.sh bundles, whose lists are arrays of items without a kind.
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
	case name != nil && (r.file.Path == "" || seemsOurs(doc)):
		return stream.AtLine(doc.Line,
			fmt.Errorf("object %v lacks apiVersion or kind; both are needed, in exactly that spelling", name))
	case r.readDiagnosticsFile(doc.JSON):
	case r.file.Path == "":
		r.Remark("passed over", fmt.Sprintf("line %d: passed over a document that is no Kubernetes object.", doc.Line))
	default:
		r.remarks.passedOver(r.name)
	}
	return nil
}

// refuseObject returns the error for an object that could not be taken, or nil if it may be passed over.
func (r *fileReader) refuseObject(doc stream.Document, cause error) error {
	if _, conflict := errors.AsType[conflictError](cause); conflict {
		return cause
	}
	h := headerOf(doc)
	if h.Sops != nil {
		r.Remark("passed over", fmt.Sprintf("line %d: passed over a document that is encrypted.", doc.Line))
		return nil
	}
	err := doc.BlamePlaceholder(cause)
	if err == nil {
		err = stream.AtLine(doc.Line, fmt.Errorf("%s/%v: %w", doc.Kind, cmp.Or(h.name(), any("(no name)")), cause))
	}
	if isIncidental(doc.Kind) && h.Metadata.Name != snapfile.RecordName {
		r.Remark("passed over", fmt.Sprintf("line %d: passed over %s/%v, which is not valid as it stands.",
			doc.Line, doc.Kind, h.name()))
		return nil
	}
	if _, unfilled := errors.AsType[*stream.PlaceholderError](err); unfilled && r.file.Path != "" {
		r.passOverTemplate([]string{doc.Kind}, err)
		return nil
	}
	return err
}

// Remark notes something about the file.
func (r *fileReader) Remark(topic, text string) { r.remarks.add(topic, "%s: %s", r.name, text) }
