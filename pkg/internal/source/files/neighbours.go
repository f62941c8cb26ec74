package files

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// A folder holds more than manifests. This file tells a broken manifest, which is
// an error, from a neighbour that is unrelated or a template, which is passed over.

var (
	kindField = regexp.MustCompile(`\b(?i:kind)["']?:\s*["']?([A-Z]\w*)`)
	// objectField is in any dump, also one that is cut short before it names a kind.
	objectField = regexp.MustCompile(`(?m)(^|")apiVersion"?:\s*"?v1"?,?\s+"?items"?:|"apiVersion":"v1","items"`)
)

func kindsNamedIn(text []byte) []string {
	var names []string
	for _, found := range kindField.FindAllSubmatch(text, 100) {
		names = append(names, string(found[1]))
	}
	return names
}

// isIncidental is true of the kinds that only add detail to an answer, and that often hold stand-ins for secrets.
func isIncidental(kind string) bool { return kind == "Secret" || kind == "ConfigMap" }

// mayMatter reports whether an object or a list of this kind could change an answer.
func mayMatter(kind string) bool {
	kind = strings.TrimSuffix(kind, "List")
	isRead := slices.ContainsFunc(ingest.APIs, func(api *ingest.API) bool { return api.Kind.Kind == kind })
	return kind == "" || isRead && !isIncidental(kind)
}

// seemsOurs reports whether a document that lacks its apiVersion or its kind was meant for Kubernetes.
func seemsOurs(doc stream.Document) bool {
	if doc.APIVersion != "" && scheme.Scheme.IsVersionRegistered(doc.GroupVersionKind().GroupVersion()) {
		return true
	}
	return doc.Kind != "" && mayMatter(doc.Kind)
}

// Invalid decides what comes of a document that cannot be parsed.
func (r *fileReader) Invalid(text []byte, err error) error {
	if r.file.Path == "" {
		return err
	}
	named := kindsNamedIn(text)
	_, isTemplate := errors.AsType[*stream.PlaceholderError](err)
	switch {
	case isTemplate && len(named) > 0:
		r.passOverTemplate(named, err)
	case slices.ContainsFunc(named, mayMatter), objectField.Match(text), len(named) == 0 && r.hadObjects:
		return err
	default:
		r.remarks.passedOver(r.name)
	}
	return nil
}

// unfilled holds the errors of templates that were passed over, in case the answer turns out to depend on them.
type unfilled struct {
	first, workload error
}

func (r *fileReader) passOverTemplate(kindNames []string, err error) {
	if !slices.ContainsFunc(kindNames, mayMatter) {
		r.remarks.passedOver(r.name)
		return
	}
	err = archive.Named(r.name, err)
	if r.unfilled.first == nil {
		r.unfilled.first = err
	}
	if r.unfilled.workload == nil && slices.ContainsFunc(kindNames, makesPods) {
		r.unfilled.workload = err
	}
	placeholder, _ := errors.AsType[*stream.PlaceholderError](err)
	r.remarks.templates = append(r.remarks.templates, fmt.Sprintf("%s:%d", r.name, placeholder.Line))
}

func makesPods(kind string) bool {
	return mayMatter(kind) && kind != kinds.Service.Kind && kind != kinds.Ingress.Kind &&
		!strings.HasSuffix(kind, "Route") && !strings.HasSuffix(kind, "Policy")
}

// blocks returns the error of a template if nothing is left without it, or if it may make the Pods that a
// Service lacks.
func (u unfilled) blocks(snap *snapshot.Snapshot) error {
	if u.first == nil {
		return nil
	}
	services := snapshot.List[*corev1.Service](snap, kinds.Service, "")
	if len(services) == 0 {
		return u.first
	}
	for _, service := range services {
		selector := service.Spec.Selector
		if len(selector) > 0 && len(snap.Namespace(service.Namespace).PodsMatching(selector)) == 0 {
			return u.workload
		}
	}
	return nil
}
