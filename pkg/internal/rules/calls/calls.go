// Package calls says which Services a workload calls, by the hosts in its environment,
// its arguments and the ConfigMaps that it loads, and which Service a log complains of.
package calls

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Call is a Service that a workload names.
type Call struct {
	Service snapshot.Key
	// Port is 0 if none was given.
	Port int32
	// Missing is true if the Service is known not to exist.
	Missing bool
	// Qualified is true if the name has ".svc". A missing name without it may be an outside host's.
	Qualified bool
}

// Resolve returns the Service that a host means to a client in a namespace.
// It asks for nothing: see WantServiceOf.
func Resolve(snap *snapshot.Snapshot, namespace string, host Host) (call Call, found bool) {
	labels := strings.Split(host.Name, ".")
	key := snapshot.Key{Kind: kinds.Service, Namespace: namespace, Name: labels[0]}
	if len(labels) > 1 {
		key.Namespace = labels[1]
	}
	call = Call{Service: key, Port: host.Port, Qualified: host.IsQualified()}
	if serviceAt(snap, key) != nil {
		return call, true
	}
	if len(labels) == 2 {
		headless := snapshot.Key{Kind: kinds.Service, Namespace: namespace, Name: labels[1]}
		if service := serviceAt(snap, headless); service != nil && service.Spec.ClusterIP == corev1.ClusterIPNone {
			return Call{Service: headless, Port: host.Port}, true
		}
	}
	access, tried := snap.Access(snapshot.In(kinds.Service, key.Namespace))
	read := tried && access.Problem == ""
	hasNeighbours := read && snap.Count(kinds.Service, key.Namespace) > 0
	// A dump of one namespace says nothing of another.
	call.Missing = read && (snap.FromServer() && len(labels) != 2 || hasNeighbours)
	return call, call.Missing || call.Qualified
}

// WantServiceOf asks for the Services of the other namespace that a host may name.
func WantServiceOf(snap *snapshot.Snapshot, namespace string, host Host) {
	labels := strings.Split(host.Name, ".")
	if call, found := Resolve(snap, namespace, host); len(labels) > 1 && (!found || call.Qualified) {
		snap.Want(snapshot.In(kinds.Service, labels[1]))
	}
}

func serviceAt(snap *snapshot.Snapshot, key snapshot.Key) *corev1.Service {
	return snapshot.Get[*corev1.Service](snap, kinds.Service, key.Namespace, key.Name)
}

// SpecOf returns the spec of a workload's Pods, or nil if none was read.
func SpecOf(w *snapshot.Workload) *corev1.PodSpec {
	switch {
	case w.Template != nil:
		return &w.Template.Spec
	case len(w.Pods) > 0:
		return &w.Pods[0].Spec
	}
	return nil
}

// From returns the Services that Pods with a spec call, as far as was read: see Want.
func From(snap *snapshot.Snapshot, namespace string, spec *corev1.PodSpec) []Call {
	var calls []Call
	for _, host := range hostsOf(snap, namespace, spec) {
		if call, found := Resolve(snap, namespace, host); found && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	// A mention without a port adds nothing to one with a port.
	return slices.DeleteFunc(slices.Clone(calls), func(call Call) bool {
		hasPort := func(other Call) bool { return other.Service == call.Service && other.Port != 0 }
		return call.Port == 0 && slices.ContainsFunc(calls, hasPort)
	})
}

// Want asks for what From needs in order to be complete: the ConfigMaps that
// a spec loads, and the Services of the other namespaces that it names.
func Want(snap *snapshot.Snapshot, namespace string, spec *corev1.PodSpec) {
	for _, scope := range configMapsOf(namespace, spec) {
		snap.Want(scope)
	}
	WantServices(snap, namespace, spec)
}

// WantServices asks for the Services of the other namespaces that a spec names.
func WantServices(snap *snapshot.Snapshot, namespace string, spec *corev1.PodSpec) {
	for _, host := range hostsOf(snap, namespace, spec) {
		WantServiceOf(snap, namespace, host)
	}
}

func configMapsOf(namespace string, spec *corev1.PodSpec) []snapshot.Scope {
	return lists.Map(derived(spec, Loaded), func(loaded string) snapshot.Scope {
		name, _, _ := strings.Cut(loaded, "/")
		return snapshot.Scope{Kind: kinds.ConfigMap, Namespace: namespace, Name: name}
	})
}

// AwaitedBy returns the hosts that a loop in a container's command waits for.
func AwaitedBy(container *corev1.Container) []Host {
	return parseHosts(snapshot.Derived(container, Awaited))
}

func hostsOf(snap *snapshot.Snapshot, namespace string, spec *corev1.PodSpec) []Host {
	return parseHosts(append(derived(spec, Named), loadedHosts(snap, namespace, derived(spec, Loaded))...))
}

// loadedHosts returns the hosts in ConfigMaps, or in single keys of them, as Loaded names those.
func loadedHosts(snap *snapshot.Snapshot, namespace string, sources []string) []string {
	var texts []string
	for _, loaded := range sources {
		name, onlyKey, _ := strings.Cut(loaded, "/")
		configMap := snapshot.Get[*corev1.ConfigMap](snap, kinds.ConfigMap, namespace, name)
		if configMap == nil {
			continue
		}
		for pair := range strings.FieldsSeq(configMap.Annotations[ConfigMapAnnotation]) {
			if key, host, _ := strings.Cut(pair, "="); onlyKey == "" || key == onlyKey {
				texts = append(texts, host)
			}
		}
	}
	return texts
}

func derived(spec *corev1.PodSpec, name snapshot.Derivation) []string {
	if spec == nil {
		return nil
	}
	var facts []string
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			facts = append(facts, snapshot.Derived(&containers[i], name)...)
		}
	}
	return facts
}

func parseHosts(texts []string) []Host {
	var hosts []Host
	for _, text := range texts {
		if host, ok := parseHost(text); ok {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
