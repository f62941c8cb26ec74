package calls

import (
	"net/netip"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// KeepOnlyServices takes out of an object's decoded JSON each host that is not
// known to be a Service's. Such a name may be an outside host's, or no host at all.
func KeepOnlyServices(snap *snapshot.Snapshot, namespace string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			KeepOnlyServices(snap, namespace, item)
		}
	case map[string]any:
		if text, found := value[kinds.SettingsAnnotation].(string); found {
			value[kinds.SettingsAnnotation] = settingsWithOnlyServices(snap, namespace, text)
		}
		if text, found := value[kinds.CallsAnnotation].(string); found {
			value[kinds.CallsAnnotation] = strings.Join(onlyServices(snap, namespace, strings.Fields(text)), " ")
		}
		for _, child := range value {
			KeepOnlyServices(snap, namespace, child)
		}
	}
}

func settingsWithOnlyServices(snap *snapshot.Snapshot, namespace, annotation string) string {
	meta := &metav1.ObjectMeta{Annotations: map[string]string{kinds.SettingsAnnotation: annotation}}
	settings := snapshot.SettingsOf(meta)
	for i := range settings {
		settings[i].Hosts = onlyServices(snap, namespace, settings[i].Hosts)
		settings[i].WaitsFor = onlyServices(snap, namespace, settings[i].WaitsFor)
		settings[i].NoProxy = lists.Filter(settings[i].NoProxy, func(entry string) bool {
			return coversServices(snap, namespace, entry)
		})
	}
	settings.SetOn(meta)
	return meta.Annotations[kinds.SettingsAnnotation]
}

// onlyServices takes hosts, or the "key=host" pairs of a ConfigMap.
func onlyServices(snap *snapshot.Snapshot, namespace string, hosts []string) []string {
	return lists.Filter(hosts, func(text string) bool {
		host, ok := parseHost(text[strings.Index(text, "=")+1:])
		if !ok {
			return false
		}
		call, inside := callTo(snap, namespace, host, FromSetting)
		// The Service may be in another namespace than the name leads to, which is a fault worth keeping.
		return inside && (host.IsQualified() || len(snap.Namespace("").Services().Named(call.Service.Name)) > 0)
	})
}

// coversServices reports whether an entry of NO_PROXY is about the cluster, and not about the hosts of a company.
func coversServices(snap *snapshot.Snapshot, namespace, entry string) bool {
	name := strings.TrimLeft(entry, "*.")
	addresses, err := netip.ParsePrefix(entry)
	if err == nil {
		return addresses.Addr().IsPrivate()
	}
	isEnding := slices.Contains([]string{"", "svc", "svc.cluster.local", "cluster.local", "local"}, name)
	isNamespace := name != "" && snap.Count(kinds.Service, strings.Split(name, ".svc")[0]) > 0
	return isEnding || isNamespace || len(onlyServices(snap, namespace, []string{name})) > 0
}
