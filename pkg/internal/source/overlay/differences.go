package overlay

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Difference is a field that two copies of an object disagree on. A side that lacks it is empty.
type Difference struct {
	Field, Before, After string
}

// anyValue stands for any value that a server or a controller chooses.
const anyValue = "*"

// defaults maps the end of a field's path to the value that the field gets when a manifest leaves it out.
var defaults = map[string]string{
	".protocol": "TCP", ".scheme": "HTTP", ".httpGet.path": "/",
	".timeoutSeconds": "1", ".periodSeconds": "10", ".successThreshold": "1", ".failureThreshold": "3",
	".dnsPolicy": "ClusterFirst", "spec.restartPolicy": "Always",
	"spec.type": "ClusterIP", ".nodePort": anyValue, ".sessionAffinity": "None",
	"TrafficPolicy": "Cluster", ".podManagementPolicy": "OrderedReady", ".progressDeadlineSeconds": "600",
	"trategy.type": "RollingUpdate", ".maxSurge": anyValue, ".maxUnavailable": anyValue, ".partition": "0",
	".parallelism": "1", ".completions": "1", ".completionMode": "NonIndexed", ".suspend": "false",
	".group": anyValue, ".kind": anyValue, ".weight": "1", ".policyTypes": anyValue,
	"controller-uid": anyValue, "job-name": anyValue,
	".terminationMessagePath": "/dev/termination-log", ".terminationMessagePolicy": "File",
	".schedulerName": "default-scheduler", ".terminationGracePeriodSeconds": "30", ".serviceAccount": anyValue,
	".fieldRef.apiVersion": "v1", ".divisor": "0", ".defaultMode": "420", ".expirationSeconds": "3600",
	".volumeMode": "Filesystem", kinds.RestartedAt: anyValue,
}

func isDefault(field, value string) bool {
	for end, usual := range defaults {
		if strings.HasSuffix(field, end) && (usual == anyValue || usual == value) {
			return true
		}
	}
	return false
}

// Differences compares the labels and the spec of two copies of an object, as far as they are kept.
// A default on one side equals nothing on the other.
func Differences(before, after snapshot.Object) []Difference {
	return differing(flatten(before), flatten(after))
}

func differing(old, current map[string]string) []Difference {
	fields := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(fields)
	var differences []Difference
	for _, field := range slices.Compact(fields) {
		was, is := old[field], current[field]
		if was == is || is == "" && isDefault(field, was) || was == "" && isDefault(field, is) {
			continue
		}
		differences = append(differences, Difference{field, was, is})
	}
	return differences
}

// flatten maps the path of each value to its text.
func flatten(object snapshot.Object) map[string]string {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // it was decoded from this form
	flat := map[string]string{}
	addValues(flat, "metadata.labels", snapshot.Field(fields, "metadata", "labels"))
	for name, value := range fields {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
			addValues(flat, name, value)
		}
	}
	return flat
}

func addValues(flat map[string]string, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		// In a policy, an empty selector means something very different from no selector.
		if len(value) == 0 && (strings.HasSuffix(path, "Selector") || strings.HasSuffix(path, "]")) {
			flat[path] = "{}"
		}
		for name, field := range value {
			if name == kinds.SettingsAnnotation {
				addSettings(flat, strings.TrimSuffix(path, "metadata.annotations"), fmt.Sprint(field))
			} else {
				addValues(flat, path+"."+name, field)
			}
		}
	case []any:
		addElements(flat, path, value)
	case string:
		if value == "" && (strings.Contains(path, "abels.") || strings.Contains(path, "selector.")) {
			value = `""`
		}
		flat[path] = value
	default:
		flat[path] = fmt.Sprint(value)
	}
}

// addSettings gives each of a template's settings a path, such as spec.template.settings[app].hosts.
func addSettings(flat map[string]string, template, annotation string) {
	var containers []map[string]any
	_ = json.Unmarshal([]byte(annotation), &containers) // a damaged annotation counts as empty
	for _, settings := range containers {
		path := fmt.Sprintf("%ssettings[%s]", template, snapshot.Text(settings, "container"))
		delete(settings, "container")
		if len(settings) > 0 {
			addValues(flat, path, settings)
		}
	}
}

// addElements treats a list of words as one value. It identifies containers and variables by name, not by
// position.
func addElements(flat map[string]string, path string, elements []any) {
	var words []string
	byName := strings.HasSuffix(path, "ontainers") || strings.HasSuffix(path, ".env")
	for i, element := range elements {
		fields, isMap := element.(map[string]any)
		switch {
		case !isMap:
			words = append(words, fmt.Sprint(element))
		case byName:
			addValues(flat, fmt.Sprintf("%s[%s]", path, snapshot.Text(fields, "name")), fields)
		default:
			addValues(flat, fmt.Sprintf("%s[%d]", path, i), fields)
		}
	}
	flat[path] = strings.Join(words, ",")
}

var (
	listItem     = regexp.MustCompile(`\[[^\]]*\]`)
	settingField = regexp.MustCompile(`\.settings\[[^\]]*\]\.(\w+)`)
)

// wasHeld returns false for a field of a workload that is empty only because a snapshot file left it out.
// That must not count as a change, or the workload's Pods would be replaced with ones that are assumed to be
// ready.
func wasHeld(before *snapshot.Snapshot, kind kinds.Kind, field string) bool {
	if setting := settingField.FindStringSubmatch(field); setting != nil {
		return before.HoldsSetting(snapshot.Setting(setting[1]))
	}
	isConsumer := kinds.OrCustom(kind).Role != "" // its manifest has the hosts and paths, and replaces no Pod
	return isConsumer || strings.HasPrefix(field, "metadata.") ||
		before.Holds(kind, listItem.ReplaceAllString(field, ""))
}
