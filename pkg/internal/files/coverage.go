package files

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/files/archive"
	"kubectl-es-services/pkg/internal/ingest"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
)

// Files do not say what was left out of them. This file works out which kinds
// can be taken as whole, so that a missing Pod is not called a deleted one.

var notInInput = snapshot.Access{Problem: "not in the input"}

// noteEmptyFile records a failed request, of which eck-diagnostics leaves a file of no bytes.
func (c *collector) noteEmptyFile(file archive.File) {
	if scope, ok := scopeOfFile(file); ok && scope.Namespace != "" {
		c.listed[scope] = snapshot.Access{Problem: "its file is empty"}
	}
}

// EmptyList records that there are none of the kind that the list, or else its file, is named after.
func (r *fileReader) EmptyList(listType metav1.TypeMeta) {
	itemKind, isList := strings.CutSuffix(listType.Kind, "List")
	if !isList && !bundleList.MatchString(fullPath(r.file)) {
		return
	}
	r.recognized++
	scope, named := scopeOfFile(r.file)
	api := ingest.Recognize(schema.FromAPIVersionAndKind(listType.APIVersion, itemKind))
	if api != nil && (!named || scope.Kind != api.Kind) {
		scope = snapshot.In(api.Kind, "")
	}
	if named || api != nil {
		r.inferable = true
		r.listed[scope] = snapshot.Access{}
	}
}

func (c *collector) coverage(snap *snapshot.Snapshot) map[snapshot.Scope]snapshot.Access {
	if !c.inferable {
		return c.listed
	}
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, kind := range snap.Kinds() {
		if !kinds.IsReadByName(kind) {
			coverage[snapshot.In(kind, "")] = snapshot.Access{}
		}
	}
	for key := range c.undeployed {
		// A workload of no replicas has no stand-ins, and is as good a witness.
		if eck.ProductOf(key.Kind) != nil || snapshot.AsWorkload(c.objects[c.index[key]]) != nil {
			coverage[snapshot.In(kinds.Pod, "")] = snapshot.Access{}
		}
	}
	for scope, access := range c.listed {
		if scope.Namespace == "" {
			coverage[scope] = access
		}
	}
	for _, namespace := range snap.NamespacesWith(snap.Kinds()...) {
		if namespace != "" {
			weighNamespace(snap, namespace, coverage)
		}
	}
	for scope, access := range c.listed {
		if scope.Namespace != "" {
			coverage[scope] = access
		}
	}
	return coverage
}

// weighNamespace corrects, for one namespace, what the input as a whole suggests.
func weighNamespace(snap *snapshot.Snapshot, namespace string, coverage map[snapshot.Scope]snapshot.Access) {
	deployed := func(object snapshot.Object) bool { return !snap.IsUndeployed(object) }
	selecting := lists.Filter(snapshot.List[*corev1.Service](snap, kinds.Service, namespace), func(service *corev1.Service) bool {
		return len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName && deployed(service)
	})
	ns := snap.Namespace(namespace)
	published := map[kinds.Kind]bool{}
	var podsExist, podsAbsent bool
	for _, service := range selecting {
		endpoints := snapshot.Get[*corev1.Endpoints](snap, kinds.Endpoints, namespace, service.Name)
		written := ns.SlicesOf(service.Name)
		published[kinds.Endpoints] = published[kinds.Endpoints] || endpoints != nil
		published[kinds.EndpointSlice] = published[kinds.EndpointSlice] || len(written) > 0
		addresses := len(resolve.FromEndpoints(endpoints)) + len(resolve.FromSlices(written))
		podsExist, podsAbsent = podsExist || addresses > 0, podsAbsent || addresses == 0 && (endpoints != nil || len(written) > 0)
	}
	// The controllers write an object for every selector, so none at all means not saved.
	for kind, present := range published {
		if _, elsewhere := coverage[snapshot.In(kind, "")]; elsewhere && !present {
			coverage[snapshot.In(kind, namespace)] = notInInput
		}
	}
	if slices.ContainsFunc(ns.Pods, func(pod *corev1.Pod) bool { return deployed(pod) }) {
		return
	}
	for _, w := range ns.Workloads() {
		if w.Object != nil && deployed(w.Object) {
			podsExist, podsAbsent = podsExist || w.Reported > 0, podsAbsent || w.Reported == 0
		}
	}
	for _, resource := range eck.ReadAll(snap, namespace) {
		podsExist = podsExist || resource.Reported() != "" && !podsAbsent
	}
	if podsExist {
		coverage[snapshot.In(kinds.Pod, namespace)] = notInInput
	} else if podsAbsent {
		coverage[snapshot.In(kinds.Pod, namespace)] = snapshot.Access{}
	}
}

// keepSanitizedDump treats a Service as deployed, though its server-made metadata
// was cut, if what a controller published for it was cut the same way.
func (c *collector) keepSanitizedDump() {
	var deployed []snapshot.Key
	for key := range c.undeployed {
		service, byController := key.Name, false
		switch object := c.objects[c.index[key]].(type) {
		case *corev1.Endpoints:
			byController = slices.ContainsFunc(resolve.FromEndpoints(object), func(address resolve.Address) bool { return address.Pod != "" })
		case *discoveryv1.EndpointSlice:
			service, byController = object.Labels[discoveryv1.LabelServiceName], object.Labels[discoveryv1.LabelManagedBy] == resolve.SliceController
		}
		if byController {
			deployed = append(deployed, key, snapshot.Key{Kind: kinds.Endpoints, Namespace: key.Namespace, Name: service},
				snapshot.Key{Kind: kinds.Service, Namespace: key.Namespace, Name: service})
		}
	}
	for _, key := range deployed {
		delete(c.undeployed, key)
	}
}
