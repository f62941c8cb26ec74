// Package calls says which Services a workload calls, by the hosts in its environment,
// its arguments and the ConfigMaps that it loads, and which Service a log complains of.
package calls

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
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

// SettingsOf returns the settings of a workload's Pods.
func SettingsOf(w *snapshot.Workload) snapshot.PodSettings {
	switch {
	case w.Template != nil:
		return snapshot.SettingsOf(w.Template)
	case len(w.Pods) > 0:
		return snapshot.SettingsOf(w.Pods[0])
	}
	return nil
}

// From returns the Services that Pods with these settings call, as far as was read: see Want.
func From(snap *snapshot.Snapshot, namespace string, settings snapshot.PodSettings) []Call {
	var calls []Call
	for _, host := range hostsOf(snap, namespace, settings) {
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
// settings load, and the Services of the other namespaces that they name.
func Want(snap *snapshot.Snapshot, namespace string, settings snapshot.PodSettings) {
	for _, scope := range configMapsOf(namespace, settings) {
		snap.Want(scope)
	}
	WantServices(snap, namespace, settings)
}

// WantServices asks for the Services of the other namespaces that settings name.
func WantServices(snap *snapshot.Snapshot, namespace string, settings snapshot.PodSettings) {
	for _, host := range hostsOf(snap, namespace, settings) {
		WantServiceOf(snap, namespace, host)
	}
}

func configMapsOf(namespace string, settings snapshot.PodSettings) []snapshot.Scope {
	var scopes []snapshot.Scope
	for _, container := range settings {
		for _, loaded := range container.ConfigMaps {
			scopes = append(scopes, snapshot.Scope{Kind: kinds.ConfigMap, Namespace: namespace, Name: loaded.Name})
		}
	}
	return scopes
}

// WaitedForBy returns the hosts that a loop in a container's command waits for.
func WaitedForBy(pod *corev1.Pod, container string) []Host {
	return parseHosts(snapshot.SettingsOf(pod).Of(container).WaitsFor)
}

func hostsOf(snap *snapshot.Snapshot, namespace string, settings snapshot.PodSettings) []Host {
	var named, loaded []string
	for _, container := range settings {
		named = append(named, container.Hosts...)
		loaded = append(loaded, loadedHosts(snap, namespace, container.ConfigMaps)...)
	}
	return parseHosts(append(named, loaded...))
}

// loadedHosts returns the hosts in ConfigMaps, or in single keys of them.
func loadedHosts(snap *snapshot.Snapshot, namespace string, sources []snapshot.ConfigMapRef) []string {
	var texts []string
	for _, source := range sources {
		configMap := snapshot.Get[*corev1.ConfigMap](snap, kinds.ConfigMap, namespace, source.Name)
		if configMap == nil {
			continue
		}
		for pair := range strings.FieldsSeq(configMap.Annotations[ConfigMapAnnotation]) {
			if key, host, _ := strings.Cut(pair, "="); source.Key == "" || key == source.Key {
				texts = append(texts, host)
			}
		}
	}
	return texts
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
