package calls

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// If every workload loads a ConfigMap that names every Service, the calls grow with the square of their number.
// So a ConfigMap that is loaded whole gives at most mostSharedCalls in its namespace, but each workload gets at
// least fewestSharedHosts of its hosts.
const (
	mostSharedCalls   = 20_000
	fewestSharedHosts = 64
)

// configMapCalls are the calls that one ConfigMap gives to the workloads that load it.
type configMapCalls struct {
	key   snapshot.Key
	all   []*Call
	byKey map[string][]*Call
}

// configMapCallsOf reads a ConfigMap once, however many workloads load it.
func configMapCallsOf(snap *snapshot.Snapshot, namespace, name string) configMapCalls {
	type cache map[snapshot.Key]configMapCalls
	known := snapshot.Once(snap, func(*snapshot.Snapshot) cache { return cache{} })
	key := snapshot.Key{Kind: kinds.ConfigMap, Namespace: namespace, Name: name}
	found, isKnown := known[key]
	configMap := snapshot.Get[*corev1.ConfigMap](snap, kinds.ConfigMap, namespace, name)
	if isKnown || configMap == nil {
		return found
	}
	found = configMapCalls{key: key, byKey: map[string][]*Call{}}
	for pair := range strings.FieldsSeq(configMap.Annotations[kinds.CallsAnnotation]) {
		variable, host, _ := strings.Cut(pair, "=")
		hosts := []string{host}
		found.all = append(found.all, callsTo(snap, namespace, hosts, FromSharedSetting, name)...)
		found.byKey[variable] = append(found.byKey[variable], callsTo(snap, namespace, hosts, FromSetting, name)...)
	}
	known[key] = found
	return found
}

// whole returns the calls of a workload that loads all keys.
func (c configMapCalls) whole(snap *snapshot.Snapshot) []*Call {
	if len(c.all) <= fewestSharedHosts {
		return c.all
	}
	most := max(fewestSharedHosts, mostSharedCalls/len(snap.Namespace(c.key.Namespace).Workloads()))
	if len(c.all) > most {
		snap.Note(fmt.Sprintf("ConfigMap %s/%s names %d hosts. For workloads that load all of it, only the "+
			"first %d were checked.", c.key.Namespace, c.key.Name, len(c.all), most))
	}
	return lists.First(c.all, most)
}
