package overlay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Refusal is a manifest that the API server will not take.
type Refusal struct {
	Location report.Location
	// Manifest is nil for a kind that no check reads.
	Manifest snapshot.Object
	// Either Fields are the changes to what is immutable, or ServerSays is the answer to a dry run.
	Fields     []Difference
	ServerSays string
	// IsForeign is true, in place of both, if Helm refuses an object that exists and is not of its release.
	IsForeign bool
}

// Note says that the manifest plays no part in a prediction.
func (r Refusal) Note() string {
	what := "it"
	if r.IsForeign {
		return fmt.Sprintf("The manifest of %s is left out: Helm refuses it.", r.Location.Object)
	}
	if len(r.Fields) > 0 {
		what = "a change of " + r.Fields[0].Field
	}
	return fmt.Sprintf("The manifest of %s is left out: the API server refuses %s.", r.Location.Object, what)
}

func (c *Change) refusal(manifest snapshot.Object, fields []Difference) Refusal {
	key := snapshot.KeyOf(manifest)
	location := report.Location{
		Object: snapshot.Ref(manifest), File: c.contents.Undeployed[key], Line: c.contents.Lines[key],
	}
	return Refusal{Location: location, Manifest: manifest, Fields: fields}
}

// ForDryRun returns an object as applying its manifest leaves it. current is nil if it does not exist.
// It returns nil for a Secret, and for a hook: that is created anew, often after other objects that it needs.
func (c *Change) ForDryRun(key snapshot.Key, current []byte) []byte {
	whole := c.applicable(key)
	annotations := child(whole, "metadata", "annotations")
	isHook := annotations[kinds.HelmHook] != nil || annotations[kinds.ArgoHook] != nil
	if whole == nil || key.Kind == kinds.Secret || isHook || c.mayBeNamedByRevision(key) {
		return nil
	}
	if current != nil {
		whole, _ = merge(ingest.Original{JSON: current}, whole)
	}
	data, _ := json.Marshal(whole) // it was decoded from JSON
	return data
}

// ForServerSideApply returns what the deployer of an object sends, if that is a tool which applies on the server
// and stops at a conflict. Otherwise manager is empty.
func (c *Change) ForServerSideApply(key snapshot.Key, current []byte) (manager string, manifest []byte) {
	metadata := child(parse(current), "metadata")
	_, manager = ownedByDeployer(metadata)
	applies := slices.ContainsFunc(snapshot.Maps(metadata, "managedFields"), func(entry fields) bool {
		return entry["manager"] == manager && entry["operation"] == "Apply"
	})
	if !applies || manager != "helm" && manager != "kubectl" {
		return "", nil
	}
	whole := c.applicable(key)
	for _, part := range []string{"labels", "annotations"} {
		for name, value := range child(metadata, part) {
			if isSetByDeployer(name) && name != corev1.LastAppliedConfigAnnotation {
				child(whole, "metadata")[part] = with(child(whole, "metadata", part), name, value)
			}
		}
	}
	manifest, _ = json.Marshal(whole) // it was decoded from JSON
	return manager, manifest
}

func with(object fields, name string, value any) fields {
	object = cloned(object)
	object[name] = value
	return object
}

// TakeDryRuns makes the prediction use the objects that the server returned, and leave out those that it
// refused.
func (c *Change) TakeDryRuns(accepted ingest.Originals, refusals map[snapshot.Key]string) {
	c.refusals, c.hadDryRun = refusals, true
	for i := range c.manifests {
		m := &c.manifests[i]
		if returned, found := accepted[snapshot.KeyOf(m.object)]; found {
			whole := parse(returned.JSON)
			m.take(returned, whole)
			m.template = templateOf(whole)
			m.isAccepted, m.knowsOwners = true, true
		}
	}
}

// refusedAsAWhole returns the manifests that a dry run has refused, and those that Helm will.
func (c *Change) refusedAsAWhole() []Refusal {
	manifests := map[snapshot.Key]snapshot.Object{}
	for _, m := range c.manifests {
		manifests[snapshot.KeyOf(m.object)] = m.object
	}
	keys := slices.SortedFunc(maps.Keys(c.originals), snapshot.Key.Compare)
	refused := lists.Filter(keys, func(key snapshot.Key) bool {
		return c.refusals[key] != "" || c.isForeign(key) || c.changedSecretType(key) != nil
	})
	return lists.Map(refused, func(key snapshot.Key) Refusal {
		original := c.originals[key]
		ref := report.Object{
			APIVersion: original.Type.GroupVersion().String(),
			Kind:       key.Kind.Kind, Namespace: key.Namespace, Name: key.Name,
		}
		return Refusal{
			Location: report.Location{Object: ref, File: original.File, Line: original.Line},
			Manifest: manifests[key], ServerSays: withoutValues(c.refusals[key]), IsForeign: c.isForeign(key),
			Fields: c.changedSecretType(key),
		}
	})
}

// changedSecretType returns the difference if a Secret gets another type, which the server refuses.
func (c *Change) changedSecretType(key snapshot.Key) []Difference {
	typeOf := func(secret ingest.Original) string {
		return cmp.Or(snapshot.Text(parse(secret.JSON), "type"), string(corev1.SecretTypeOpaque))
	}
	old, manifest := c.earlier[key], c.originals[key]
	if key.Kind != kinds.Secret || old.JSON == nil || manifest.JSON == nil || len(helmHooksOf(manifest)) > 0 {
		return nil
	}
	// A manifest without a type leaves the type as it is.
	if parse(manifest.JSON)["type"] == nil || typeOf(old) == typeOf(manifest) {
		return nil
	}
	return []Difference{{Field: "type", Before: typeOf(old), After: typeOf(manifest)}}
}

// immutableFields are the starts of the fields that the API server lets nobody change.
var immutableFields = map[kinds.Kind][]string{
	kinds.Deployment:  {"spec.selector"},
	kinds.ReplicaSet:  {"spec.selector"},
	kinds.DaemonSet:   {"spec.selector"},
	kinds.StatefulSet: {"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
}

// immutable returns the differences for which the update is refused, as far as that is known without asking.
func (u update) immutable(before *snapshot.Snapshot) []Difference {
	if u.old == nil || isHook(u.object) {
		return nil
	}
	// ECK's operator checks again what its webhook does, and the webhook may be turned off.
	if refused := refusedByECK(before, u.object); len(refused) > 0 || u.isAccepted {
		return refused
	}
	if service, ok := u.object.(*corev1.Service); ok {
		old, _ := u.old.(*corev1.Service)
		return lists.Filter(u.differences, func(d Difference) bool { return isImmutableInService(d, old, service) })
	}
	return lists.Filter(u.differences, func(d Difference) bool {
		if strings.HasPrefix(d.Field, "spec.selector") && !hasSelector(u.object, u.old) {
			return false
		}
		return slices.ContainsFunc(immutableFields[snapshot.KindOf(u.object)], func(start string) bool {
			return strings.HasPrefix(d.Field, start)
		})
	})
}

func isImmutableInService(d Difference, old, service *corev1.Service) bool {
	was, is := old.Spec, service.Spec
	// Addresses come and go with the type ExternalName.
	keepsAddress := was.Type != corev1.ServiceTypeExternalName && is.Type != corev1.ServiceTypeExternalName
	isHeadless := is.ClusterIP == corev1.ClusterIPNone
	switch d.Field {
	case "spec.type": // these types need a cluster IP, which a headless Service cannot get
		return isHeadless && (is.Type == corev1.ServiceTypeNodePort || is.Type == corev1.ServiceTypeLoadBalancer)
	case "spec.clusterIP":
		return keepsAddress && d.After != ""
	case "spec.loadBalancerClass":
		return was.Type == corev1.ServiceTypeLoadBalancer && is.Type == corev1.ServiceTypeLoadBalancer
	case "spec.ipFamilies": // a second family may come and go
		known := len(was.IPFamilies) > 0 && len(is.IPFamilies) > 0
		return keepsAddress && !isHeadless && known && was.IPFamilies[0] != is.IPFamilies[0]
	}
	return false
}

// hasSelector returns false if a workload has no selector. That happens in a hand-written manifest, or in
// one for a removed API version that had a default for it.
func hasSelector(objects ...snapshot.Object) bool {
	return lists.Every(objects, func(object snapshot.Object) bool {
		workload := snapshot.AsWorkload(object)
		return workload != nil && len(workload.Selector) > 0
	})
}
