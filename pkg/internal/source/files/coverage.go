package files

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
)

// Files do not say what was left out of them. This file works out which kinds
// can be taken as complete, so that a missing Pod is not called a deleted one.

var notInInput = snapshot.Access{Problem: snapshot.NotInInput}

func (c *collector) coverage(snap *snapshot.Snapshot) map[snapshot.Scope]snapshot.Access {
	if !c.hasPlainFiles {
		return c.listed
	}
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, kind := range snap.Kinds() {
		if !kinds.IsReadByName(kind) {
			coverage[snapshot.In(kind, "")] = snapshot.Access{}
		}
	}
	for key := range c.undeployed {
		// A workload without replicas gets no stand-in Pods, but it too shows that no Pods were left out.
		if eck.ProductOf(key.Kind) != nil || snapshot.AsWorkload(c.objectAt(key)) != nil {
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
			coverNamespace(snap, namespace, coverage)
		}
	}
	for scope, access := range c.listed {
		if scope.Namespace != "" {
			coverage[scope] = access
		}
	}
	return coverage
}

// coverNamespace corrects, for one namespace, what the input as a whole suggests.
func coverNamespace(snap *snapshot.Snapshot, namespace string, coverage map[snapshot.Scope]snapshot.Access) {
	signs := signsIn(snap, namespace)
	// The controllers write an object for every selector, so none at all means not saved.
	for kind, present := range signs.published {
		if _, elsewhere := coverage[snapshot.In(kind, "")]; elsewhere && !present {
			coverage[snapshot.In(kind, namespace)] = notInInput
		}
	}
	isDeployed := func(pod *corev1.Pod) bool { return !snap.IsUndeployed(pod) }
	if slices.ContainsFunc(snap.Namespace(namespace).Pods, isDeployed) {
		return
	}
	signs.addWorkloads(snap, namespace)
	if signs.podsExist {
		coverage[snapshot.In(kinds.Pod, namespace)] = notInInput
	} else if signs.podsAbsent {
		coverage[snapshot.In(kinds.Pod, namespace)] = snapshot.Access{}
	}
}

// signs are what the deployed objects of a namespace say of those that the input lacks.
type signs struct {
	// published says of each API whether any Service with a selector has an object in it.
	published             map[kinds.Kind]bool
	podsExist, podsAbsent bool
}

func signsIn(snap *snapshot.Snapshot, namespace string) signs {
	s := signs{published: map[kinds.Kind]bool{}}
	for _, service := range snapshot.List[*corev1.Service](snap, kinds.Service, namespace) {
		selects := len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
		if !selects || snap.IsUndeployed(service) {
			continue
		}
		endpoints := snapshot.Get[*corev1.Endpoints](snap, kinds.Endpoints, namespace, service.Name)
		written := snap.Namespace(namespace).SlicesOf(service.Name)
		s.published[kinds.Endpoints] = s.published[kinds.Endpoints] || endpoints != nil
		s.published[kinds.EndpointSlice] = s.published[kinds.EndpointSlice] || len(written) > 0
		switch {
		case endpoints == nil && len(written) == 0, s.podsExist:
		case len(resolve.FromEndpoints(endpoints)) > 0 || len(resolve.FromSlices(written)) > 0:
			s.podsExist = true
		default:
			s.podsAbsent = true
		}
	}
	return s
}

func (s *signs) addWorkloads(snap *snapshot.Snapshot, namespace string) {
	for _, w := range snap.Namespace(namespace).Workloads() {
		if w.Object != nil && !snap.IsUndeployed(w.Object) {
			s.podsExist = s.podsExist || w.Reported > 0
			s.podsAbsent = s.podsAbsent || w.Reported == 0
		}
	}
	for _, resource := range eck.ReadAll(snap, namespace) {
		s.podsExist = s.podsExist || resource.Reported() != "" && !s.podsAbsent
	}
}

// keepSanitizedDump treats a Service as deployed, though its server-made metadata
// was cut, if what a controller published for it was cut the same way.
func (c *collector) keepSanitizedDump() {
	var deployed []snapshot.Key
	for key := range c.undeployed {
		if service := publishedFor(c.objectAt(key)); service != "" {
			deployed = append(deployed, key,
				snapshot.Key{Kind: kinds.Endpoints, Namespace: key.Namespace, Name: service},
				snapshot.Key{Kind: kinds.Service, Namespace: key.Namespace, Name: service})
		}
	}
	for _, key := range deployed {
		delete(c.undeployed, key)
	}
}

// publishedFor names the Service for which a controller wrote an object, or returns "".
func publishedFor(object snapshot.Object) string {
	switch object := object.(type) {
	case *corev1.Endpoints:
		if slices.ContainsFunc(resolve.FromEndpoints(object), func(a resolve.Address) bool { return a.Pod != "" }) {
			return object.Name
		}
	case *discoveryv1.EndpointSlice:
		if object.Labels[discoveryv1.LabelManagedBy] == resolve.SliceController {
			return object.Labels[discoveryv1.LabelServiceName]
		}
	}
	return ""
}
