package calls

import (
	"strings"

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
		if name := value["name"]; name == string(Named) || name == string(Awaited) {
			value["value"] = onlyServices(snap, namespace, snapshot.Text(value, "value"))
		}
		if _, found := value[ConfigMapAnnotation]; found {
			value[ConfigMapAnnotation] = onlyServices(snap, namespace, snapshot.Text(value, ConfigMapAnnotation))
		}
		for _, child := range value {
			KeepOnlyServices(snap, namespace, child)
		}
	}
}

func onlyServices(snap *snapshot.Snapshot, namespace, facts string) string {
	return strings.Join(lists.Filter(strings.Fields(facts), func(fact string) bool {
		host, ok := parseHost(fact[strings.Index(fact, "=")+1:])
		if !ok {
			return false
		}
		call, found := Resolve(snap, namespace, host)
		return found && (call.Qualified || !call.Missing)
	}), " ")
}
