package calls

import (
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
