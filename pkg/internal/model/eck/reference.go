package eck

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Reference is a resource's link to another.
type Reference struct {
	// Field is the path under spec.
	Field string
	// Index is the link's place in the list at Field, or -1 if that holds only one.
	Index int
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
		for i, ref := range r.Maps(strings.Split("spec."+field.path, ".")...) {
			namespace := cmp.Or(snapshot.Text(ref, "namespace"), r.Namespace)
			target := ID{field.product, namespace, snapshot.Text(ref, "name")}
			reference := Reference{
				Field: field.path, Index: -1, Target: target, annotation: AssociationPrefix + field.annotation,
			}
			if strings.HasSuffix(field.path, "Refs") {
				reference.Index = i
			}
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

// RemoteClusters returns the links of an Elasticsearch to others. They are no associations, and hold no version back.
func (r *Resource) RemoteClusters() []Reference {
	var references []Reference
	for i, remote := range r.Maps("spec", "remoteClusters") {
		namespace := cmp.Or(snapshot.Text(remote, "elasticsearchRef", "namespace"), r.Namespace)
		if name := snapshot.Text(remote, "elasticsearchRef", "name"); name != "" {
			target := ID{Elasticsearch, namespace, name}
			references = append(references, Reference{Field: RemoteClustersField, Index: i, Target: target})
		}
	}
	return references
}

// RemoteClustersField is the Field of the links that RemoteClusters returns.
const RemoteClustersField = "remoteClusters"

// Allows reports whether the operator deploys the wanted version of a resource that refers to
// one at the referenced version. A lower patch level never blocks. A missing version always does.
func Allows(referenced, wanted string) bool {
	have, err := semver.Parse(referenced)
	want, _ := semver.Parse(wanted)
	return err == nil && (have.GE(want) || have.Major == want.Major && have.Minor == want.Minor)
}

// Association is what the operator last learned about the target of a link.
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

// NearMiss returns the resource that a reference to a missing target was clearly meant for. The name must
// have a typo of one letter, or be the name of the resource's Service or Pods. There must be no second
// candidate.
func (r *Resource) NearMiss(snap *snapshot.Snapshot, ref Reference) (ID, bool) {
	var near []ID
	for _, other := range snapshot.List[snapshot.Object](snap, ref.Target.Product.Kind, ref.Target.Namespace) {
		id := ID{ref.Target.Product, other.GetNamespace(), other.GetName()}
		linked := slices.ContainsFunc(r.References(), func(sibling Reference) bool {
			return sibling.Target == id && sibling.Field == ref.Field
		})
		if id != r.ID && !linked && isTypoFor(ref.Target.Name, id) {
			near = append(near, id)
		}
	}
	if len(near) != 1 {
		return ID{}, false
	}
	return near[0], true
}

func isTypoFor(typed string, id ID) bool {
	if typed == id.HTTPService() || typed+"-" == id.Prefix() {
		return true
	}
	return spelling.Distance(typed, id.Name) == 1 && !areSiblings(typed, id.Name)
}

// areSiblings reports whether two names differ only in a number or a single letter, as es1 and es2 do.
func areSiblings(a, b string) bool {
	unmarked := func(name string) []string {
		words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 })
	}
	return slices.Equal(unmarked(a), unmarked(b))
}
