package snapshot

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// Presence says whether an object exists in the cluster.
type Presence int

const (
	// Unknown means that the snapshot lacks the object, and the cluster may still have it.
	Unknown Presence = iota
	// Present means that the snapshot has the object.
	Present
	// Absent means that the object is known not to exist.
	Absent
)

// Presence says whether an object exists. A check must not report an object as missing unless this returns
// Absent. It asks for what it needs as Try does, so call Need first if the report should note what was not
// read.
func (s *Snapshot) Presence(key Key) Presence {
	if s.ByKey(key) != nil {
		return Present
	}
	switch {
	case s.Deleted[key]:
		return Absent
	case key.Kind == kinds.ConfigMap && s.wouldHaveConfigMap(key):
		return Absent
	case (key.Kind == kinds.Namespace || key.Kind == kinds.Node) && s.FromServer():
		// These are asked for by name. Many users may read only their own Namespace, and Nodes are large.
		if !s.Try(key.Scope()) {
			return Unknown
		}
	case kinds.IsReadByName(key.Kind), !s.HasAll(In(key.Kind, key.Namespace)), s.wasLeftOut(key):
		return Unknown
	}
	return Absent
}

// wouldHaveConfigMap reports whether a ConfigMap would be there if it existed. A server is asked for it by name.
// Every namespace has kube-root-ca.crt, so a dump that holds that one has listed them all.
func (s *Snapshot) wouldHaveConfigMap(key Key) bool {
	if s.FromServer() {
		return s.Try(key.Scope()) && s.Live
	}
	return Get[Object](s, key.Kind, key.Namespace, "kube-root-ca.crt") != nil
}

// IsAbsent reports whether an object is known not to exist.
func (s *Snapshot) IsAbsent(key Key) bool { return s.Presence(key) == Absent }

// HasAll reports whether the snapshot has every object that the cluster has in a scope.
// It asks for the scope as Try does.
//
// A server's list is whole. Files do not say what they leave out: manifests lack what is
// installed apart from them, and a dump may lack a namespace. So files count as whole only
// where they hold a deployed object of the kind, or are a dump of the whole cluster.
func (s *Snapshot) HasAll(scope Scope) bool {
	if !s.Try(scope) || slices.ContainsFunc(s.Gaps, func(gap Gap) bool { return gap.overlaps(scope) }) {
		return false
	}
	if access, _ := s.Access(scope); s.FromServer() || access.Listed {
		return true
	}
	if scope.Namespace == "" && !kinds.IsClusterScoped(scope.Kind) {
		return s.spansCluster()
	}
	return s.hasDeployed(scope.Kind, scope.Namespace) || s.spansCluster() && s.hasDeployed(scope.Kind, "")
}

// HasRules reports whether the snapshot has the policies or the ReferenceGrants of a scope. Unlike for
// Services, we assume that manifests come with all of theirs, even if there are none. ofManifest is true if
// the question is about an object that is a manifest.
func (s *Snapshot) HasRules(scope Scope, ofManifest bool) bool {
	if _, attempted := s.Access(scope); !attempted && !s.FromServer() {
		return ofManifest
	}
	return s.Try(scope)
}

// HasPolicies is HasRules for the NetworkPolicies of a namespace. If it lacks them, the report gets a note.
func (s *Snapshot) HasPolicies(namespace string, ofManifest bool) bool {
	scope := In(kinds.NetworkPolicy, namespace)
	return s.HasRules(scope, ofManifest) || s.Need(scope)
}

// HasPodsOf reports whether what was read so far has all Pods of a namespace, or stand-ins for them.
// It asks for nothing. The empty namespace means all, which only a server can list.
func (s *Snapshot) HasPodsOf(namespace string) bool {
	if namespace == "" && !s.FromServer() {
		return false
	}
	scope := In(kinds.Pod, namespace)
	return s.WasRead(scope) && (s.HasAll(scope) || len(s.Namespace(namespace).Pods) > 0)
}

// HasWorkloadsOf reports whether the snapshot has everything that may create Pods in a namespace later,
// such as CronJobs. It asks for that as Want does. We assume that files come with their workloads.
func (s *Snapshot) HasWorkloadsOf(namespace string) bool {
	return s.WantWorkloads(namespace) || !s.FromServer()
}

// HasAllNamespaces reports whether a server has listed its Namespaces. It asks for nothing.
func (s *Snapshot) HasAllNamespaces() bool {
	return s.FromServer() && s.WasRead(In(kinds.Namespace, ""))
}

// spansCluster reports whether files are a dump of all namespaces. Every cluster has
// kube-system and default, and nobody dumps those two by name.
func (s *Snapshot) spansCluster() bool {
	system := Get[Object](s, kinds.Namespace, "", metav1.NamespaceSystem)
	if system != nil && !s.IsUndeployed(system) {
		return true
	}
	return s.hasDeployed(kinds.Service, metav1.NamespaceSystem) && s.hasDeployed(kinds.Service, metav1.NamespaceDefault)
}

// hasDeployed reports whether an object of a kind came from a server. An empty namespace means any.
func (s *Snapshot) hasDeployed(kind kinds.Kind, namespace string) bool {
	scope := In(kind, namespace)
	found, known := s.deployed[scope]
	if !known {
		found = slices.ContainsFunc(List[Object](s, kind, namespace), func(object Object) bool {
			return !s.IsUndeployed(object)
		})
		s.deployed[scope] = found
	}
	return found
}

// wasLeftOut reports whether a dump shows that a Service exists, though it lacks the Service itself.
// EndpointSlices are deleted with their Service.
func (s *Snapshot) wasLeftOut(key Key) bool {
	return key.Kind == kinds.Service && !s.FromServer() && len(s.Namespace(key.Namespace).SlicesOf(key.Name)) > 0
}
