// Package calls says which Services a workload calls: by the hosts in its environment, its arguments and
// the ConfigMaps that it loads, by the references of an ECK resource, and by what its log cannot reach.
// Whether a call gets through is for package trace to say.
package calls

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Source says how a call is known.
type Source int

// The sources, from the most certain to the least.
const (
	// FromLog is a host that the caller's log says it cannot reach.
	FromLog Source = iota + 1
	// FromReference is a reference of an ECK resource to another.
	FromReference
	// FromController is a route's controller, or an operator, that connects to the Service.
	FromController
	// FromSetting is a host in the caller's own environment or arguments.
	FromSetting
	// FromSharedSetting is a host in a ConfigMap that the caller loads whole.
	// Workloads often share one ConfigMap of hosts, of which each uses a few.
	FromSharedSetting
)

// Call is a Service that a workload names. The Service need not exist.
type Call struct {
	Service snapshot.Key
	// Host is the name that the workload has for the Service. Its port is 0 if none was given.
	Host
	Source Source
	// ConfigMap has the name of the ConfigMap that holds the host, if one does.
	ConfigMap string
	// HasOneLoader is true if no other workload loads all of that ConfigMap.
	HasOneLoader bool
}

// callTo returns the call that a host stands for in a namespace, unless the host is outside the cluster.
func callTo(snap *snapshot.Snapshot, namespace string, host Host, source Source) (call Call, inside bool) {
	service, inside := dns.ServiceMeant(snap, namespace, host.Name)
	// Settings often list more members of a StatefulSet than run, so the name of one counts as the Service's.
	if first, _, _ := strings.Cut(host.Name, "."); first != service.Name {
		host.Name = service.Name
	}
	return Call{Service: service, Host: host, Source: source}, inside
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

// callsOf returns the calls of a workload, as far as was read. Those to a Service of its own are
// left out: that is how peers find each other, and how a server learns its own name.
func callsOf(snap *snapshot.Snapshot, w *snapshot.Workload) []*Call {
	namespace, labels := w.Ref.Namespace, w.TemplateLabels()
	if len(w.Pods) > 0 {
		labels = w.Pods[0].Labels
	}
	all := append(referencesOf(snap, namespace, labels), inSettings(snap, namespace, SettingsOf(w))...)
	type servicePort struct {
		namespace, name string
		port            int32
	}
	seen := make(map[servicePort]bool, 2*len(all))
	for _, call := range all {
		if call.Port != 0 { // a mention without a port adds nothing to one with a port
			seen[servicePort{call.Service.Namespace, call.Service.Name, 0}] = true
		}
	}
	return lists.Filter(all, func(call *Call) bool {
		key := servicePort{call.Service.Namespace, call.Service.Name, call.Port}
		isNew := !seen[key]
		seen[key] = true
		return isNew && !Selects(snap, call.Service, namespace, labels)
	})
}

// inSettings returns the calls that settings name, the most certain first.
func inSettings(snap *snapshot.Snapshot, namespace string, settings snapshot.PodSettings) []*Call {
	var own, shared []*Call
	for _, container := range settings {
		own = append(own, callsTo(snap, namespace, container.Hosts, FromSetting, "")...)
		for _, loaded := range container.ConfigMaps {
			inConfigMap := configMapCallsOf(snap, namespace, loaded.Name)
			if loaded.Key == "" {
				shared = append(shared, inConfigMap.whole(snap)...)
			} else {
				own = append(own, inConfigMap.byKey[loaded.Key]...)
			}
		}
	}
	return append(own, shared...)
}

// callsTo returns the calls to those of some hosts that may be inside the cluster.
func callsTo(snap *snapshot.Snapshot, namespace string, hosts []string, source Source, configMap string) []*Call {
	var found []*Call
	for _, host := range parseHosts(hosts) {
		call, inside := callTo(snap, namespace, host, source)
		call.ConfigMap = configMap
		if _, second, isDotted := strings.Cut(host.Name, "."); inside || isDotted && mayBeUnread(snap, second) {
			found = append(found, &call)
		}
	}
	return found
}

// mayBeUnread is for a name such as db.data. It looks like a public host until that namespace is read.
func mayBeUnread(snap *snapshot.Snapshot, namespace string) bool {
	_, tried := snap.Access(snapshot.In(kinds.Service, namespace))
	return snap.Live && !tried
}

// referencesOf returns the calls of an ECK resource's Pods to the resources that it refers to.
func referencesOf(snap *snapshot.Snapshot, namespace string, podLabels map[string]string) []*Call {
	id, madeByECK := eck.Identify(namespace, podLabels)
	if !madeByECK {
		return nil
	}
	resource := eck.Read(snap, id)
	if resource == nil {
		return nil
	}
	var found []*Call
	for _, reference := range resource.References() {
		if reference.Service != "" {
			host := Host{Name: reference.Service + "." + reference.Target.Namespace + ".svc"}
			call, _ := callTo(snap, namespace, host, FromReference)
			found = append(found, &call)
		}
	}
	return found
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

func parseHosts(texts []string) []Host {
	var hosts []Host
	for _, text := range texts {
		if host, ok := parseHost(text); ok {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
