package eck

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Annotations on a resource.
const (
	AssociationPrefix  = "association.k8s.elastic.co/"
	AllowDowngrade     = "eck.k8s.elastic.co/disable-downgrade-validation"
	Managed            = "eck.k8s.elastic.co/managed"
	legacyPause        = "common.k8s.elastic.co/pause"
	PauseOrchestration = "eck.k8s.elastic.co/pause-orchestration"
	Suspend            = "eck.k8s.elastic.co/suspend"
)

// Resource is an ECK resource that was read.
type Resource struct {
	ID
	Object *unstructured.Unstructured
}

// Read returns a resource, or nil if the snapshot lacks it. Only Snapshot.IsAbsent says that it does not exist.
func Read(snap *snapshot.Snapshot, id ID) *Resource {
	snap.Need(snapshot.In(id.Product.Kind, id.Namespace))
	return AsResource(snap.ByKey(id.Key()))
}

// AsResource returns an object as an ECK resource, or nil if it is none.
func AsResource(object snapshot.Object) *Resource {
	fields, isCustom := object.(*unstructured.Unstructured)
	if !isCustom {
		return nil
	}
	product := ProductOf(snapshot.KindOf(object))
	if product == nil {
		return nil
	}
	return &Resource{ID{product, object.GetNamespace(), object.GetName()}, fields}
}

// ReadAll returns the resources of every product in a namespace, or in all.
func ReadAll(snap *snapshot.Snapshot, namespace string) []*Resource {
	for _, product := range Products {
		snap.Want(snapshot.In(product.Kind, namespace))
	}
	return TryAll(snap, namespace)
}

// TryAll is ReadAll for users who may not use ECK. A kind that is forbidden gets no note.
func TryAll(snap *snapshot.Snapshot, namespace string) []*Resource {
	var resources []*Resource
	for _, product := range Products {
		scope := snapshot.In(product.Kind, namespace)
		if access, _ := snap.Access(scope); access.Problem != snapshot.Forbidden {
			snap.Try(scope)
		}
		for _, object := range snapshot.List[*unstructured.Unstructured](snap, product.Kind, namespace) {
			resources = append(resources, AsResource(object))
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
	for _, pause := range [][2]string{{Managed, "false"}, {legacyPause, "true"}, {PauseOrchestration, "true"}} {
		if annotations[pause[0]] == pause[1] {
			return pause[0] + "=" + pause[1]
		}
	}
	return ""
}

// IsUnmanaged reports whether the operator does not even update the status.
func (r *Resource) IsUnmanaged() bool {
	pause := r.PausedBy()
	return pause != "" && !strings.HasPrefix(pause, PauseOrchestration)
}

// AllowsDowngrade reports whether the operator lets a lower version through. It checks only some kinds.
func (r *Resource) AllowsDowngrade() bool {
	unchecked := r.Product == Maps || r.Product == PackageRegistry || r.Product == AutoOps
	return unchecked || r.Object.GetAnnotations()[AllowDowngrade] == "true"
}

// DowngradeWarning goes with all advice to lower spec.version.
const DowngradeWarning = "ECK's webhook lets spec.version go down only under the annotation " +
	AllowDowngrade + "=true."

// HasStarted reports whether a Pod has got far enough to write data in the format of its version.
func HasStarted(pod *corev1.Pod) bool {
	runsSteadily := func(status corev1.ContainerStatus) bool {
		return status.Name == Elasticsearch.Container && status.State.Running != nil && status.RestartCount == 0
	}
	return snapshot.IsReady(pod) || slices.ContainsFunc(pod.Status.ContainerStatuses, runsSteadily)
}

// Suspended returns the Pods that the operator was told to keep from starting.
func (r *Resource) Suspended() []string {
	return strings.FieldsFunc(r.Object.GetAnnotations()[Suspend], func(r rune) bool { return r == ',' || r == ' ' })
}

// Containers returns what the podTemplates say of the product's main container.
func (r *Resource) Containers() []map[string]any {
	spec, _ := r.Field("spec").(map[string]any)
	holders := []map[string]any{spec}
	for _, field := range []string{"nodeSets", "daemonSet", "deployment", "statefulSet"} {
		holders = append(holders, snapshot.Maps(spec, field)...)
	}
	var containers []map[string]any
	for _, holder := range holders {
		for _, container := range snapshot.Maps(holder, "podTemplate", "spec", "containers") {
			if snapshot.Text(container, "name") == r.MainContainer() {
				containers = append(containers, container)
			}
		}
	}
	return containers
}

// MainContainer returns the name of the container that runs the product.
func (r *Resource) MainContainer() string { return cmp.Or(r.Product.Container, r.Text("spec", "type")) }

// MakesSecret reports whether a name is of the form that the operator gives its own Secrets.
func (r *Resource) MakesSecret(name string) bool {
	return r.MayOwnSecret(name) && name != r.CustomCertificate()
}

// PropagateLabels is the annotation that lists the labels which the operator copies from a resource to its
// objects.
const PropagateLabels = "eck.k8s.alpha.elastic.co/propagate-labels"

// PropagatedLabels returns the resource's own labels that the operator copies to all that it creates. Any
// other label with the same key overrides them.
func (r *Resource) PropagatedLabels() map[string]string {
	own := r.Object.GetLabels()
	list := strings.TrimSpace(r.Object.GetAnnotations()[PropagateLabels])
	if list == "*" {
		return maps.Clone(own)
	}
	chosen := map[string]string{}
	for key := range strings.SplitSeq(list, ",") {
		key = strings.TrimSpace(key)
		if value, ok := own[key]; ok {
			chosen[key] = value
		}
	}
	return chosen
}
