package eck

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/snapshot"
)

// Annotations on a resource.
const (
	AssociationPrefix  = "association.k8s.elastic.co/"
	AllowDowngrade     = "eck.k8s.elastic.co/disable-downgrade-validation"
	Managed            = "eck.k8s.elastic.co/managed"
	LegacyPause        = "common.k8s.elastic.co/pause"
	PauseOrchestration = "eck.k8s.elastic.co/pause-orchestration"
)

// Resource is an ECK resource that was read.
type Resource struct {
	ID
	Object *unstructured.Unstructured
}

// Read returns a resource. If that is nil, known says whether it truly does not exist.
func Read(snap *snapshot.Snapshot, id ID) (resource *Resource, known bool) {
	known = snap.Need(snapshot.In(id.Product.Kind, id.Namespace))
	if object := snapshot.Get[*unstructured.Unstructured](snap, id.Product.Kind, id.Namespace, id.Name); object != nil {
		return &Resource{id, object}, true
	}
	return nil, known
}

// ReadAll returns the resources of every product in a namespace, or in all.
func ReadAll(snap *snapshot.Snapshot, namespace string) []*Resource {
	var resources []*Resource
	for _, product := range Products {
		snap.Want(snapshot.In(product.Kind, namespace))
		for _, object := range snapshot.List[*unstructured.Unstructured](snap, product.Kind, namespace) {
			resources = append(resources, &Resource{ID{product, object.GetNamespace(), object.GetName()}, object})
		}
	}
	return resources
}

// Field returns the value at a path, or nil.
func (r *Resource) Field(path ...string) any { return snapshot.Field(r.Object.Object, path...) }

// Text returns the string at a path, or "".
func (r *Resource) Text(path ...string) string { return snapshot.Text(r.Object.Object, path...) }

// Maps returns the objects at a path.
func (r *Resource) Maps(path ...string) []map[string]any {
	return snapshot.Maps(r.Object.Object, path...)
}

// Desired returns spec.version.
func (r *Resource) Desired() string { return r.Text("spec", "version") }

// Reported returns status.version.
func (r *Resource) Reported() string { return r.Text("status", "version") }

// PausedBy returns the annotation that keeps the operator from changing the workload, or "".
func (r *Resource) PausedBy() string {
	annotations := r.Object.GetAnnotations()
	for _, pause := range [][2]string{{Managed, "false"}, {LegacyPause, "true"}, {PauseOrchestration, "true"}} {
		if annotations[pause[0]] == pause[1] {
			return pause[0] + "=" + pause[1]
		}
	}
	return ""
}

// Reference is a resource's link to another.
type Reference struct {
	// Field is the path under spec.
	Field string
	// Target has no name where the link leaves ECK, through a Secret.
	Target ID
	// Service is the Service of the target's namespace that the link goes through.
	Service string
	// annotation is the name, or the start of the name, of the link's annotation.
	annotation string
}

var referenceFields = []struct {
	path, annotation string
	product          *Product
}{
	{"elasticsearchRef", "es-conf", Elasticsearch},
	{"elasticsearchRefs", "es-conf-", Elasticsearch},
	{"kibanaRef", "kb-conf", Kibana},
	{"enterpriseSearchRef", "ent-conf", EnterpriseSearch},
	{"packageRegistryRef", "epr-conf", PackageRegistry},
	{"fleetServerRef", "fs-conf", Agent},
	{"monitoring.metrics.elasticsearchRefs", "es-conf-", Elasticsearch},
	{"monitoring.logs.elasticsearchRefs", "es-conf-", Elasticsearch},
}

// References returns the links that are set.
func (r *Resource) References() []Reference {
	var references []Reference
	for _, field := range referenceFields {
		for _, ref := range r.Maps(strings.Split("spec."+field.path, ".")...) {
			target := ID{field.product, cmp.Or(snapshot.Text(ref, "namespace"), r.Namespace), snapshot.Text(ref, "name")}
			reference := Reference{Field: field.path, Target: target, annotation: AssociationPrefix + field.annotation}
			if target.Name != "" {
				reference.Service = cmp.Or(snapshot.Text(ref, "serviceName"), target.HTTPService())
			} else if snapshot.Text(ref, "secretName") == "" {
				continue
			}
			references = append(references, reference)
		}
	}
	return references
}

// Allows reports whether the operator deploys the wanted version of a resource
// whose link leads to the referenced one. The patch level never blocks, and no version always does.
func Allows(referenced, wanted string) bool {
	have, err := semver.Parse(referenced)
	want, _ := semver.Parse(wanted)
	return err == nil && (have.GE(want) || have.Major == want.Major && have.Minor == want.Minor)
}

// Association is what the operator last learnt about the target of a link.
type Association struct {
	URL        string `json:"url,omitempty"`
	Version    string `json:"version,omitempty"`
	Serverless bool   `json:"serverless,omitempty"`
}

// Association returns the operator's record of a link, if it has made one.
func (r *Resource) Association(ref Reference) (Association, bool) {
	annotations := r.Object.GetAnnotations()
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		var association Association
		if !strings.HasPrefix(key, ref.annotation) || json.Unmarshal([]byte(annotations[key]), &association) != nil {
			continue
		}
		// Links in a list have a hash in the annotation's name; the URL tells them apart.
		hashed := strings.HasSuffix(ref.annotation, "-")
		if !hashed && key == ref.annotation || hashed && ref.leadsTo(association.URL) {
			return association, true
		}
	}
	return Association{}, false
}

func (ref Reference) leadsTo(url string) bool {
	if ref.Target.Name == "" {
		return !strings.Contains(url, ".svc:")
	}
	return strings.Contains(url, "//"+ref.Service+"."+ref.Target.Namespace+".svc:")
}
