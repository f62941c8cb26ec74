package snapshot

import (
	"encoding/json"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Settings are what is known of one container's command, arguments and environment.
// Those can hold secrets, so they are dropped as they are read, and only this is kept.
// It is written into snapshot files, so each field must be safe to share.
type Settings struct {
	Container string `json:"container"`
	// Ports are the ports that it is told to listen on.
	Ports []int32 `json:"ports,omitempty"`
	// UpkeepPorts are those of Ports that are for metrics or probes, as with --metrics-port.
	UpkeepPorts []int32 `json:"upkeepPorts,omitempty"`
	// Hosts are the hosts that it names, as "db" or "db:5432".
	Hosts []string `json:"hosts,omitempty"`
	// WaitsFor are the hosts that a loop in its command waits for.
	WaitsFor []string `json:"waitsFor,omitempty"`
	// ConfigMaps are loaded into its environment.
	ConfigMaps []ConfigMapRef `json:"configMaps,omitempty"`
	// ProxyVariables are the names of its variables that set an HTTP proxy, such as HTTP_PROXY.
	ProxyVariables []string `json:"proxyVariables,omitempty"`
	// NoProxy has the entries of NO_PROXY, if it has such a variable.
	NoProxy []string `json:"noProxy,omitempty"`
	// Heap is the size in bytes that its options give to a Java heap.
	Heap int64 `json:"heap,omitempty"`
}

// ConfigMapRef names a whole ConfigMap, or one key of it.
type ConfigMapRef struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
}

// Setting is the JSON name of a field of Settings. A snapshot file lists those that it holds.
type Setting string

// The settings that checks ask for with HoldsSetting.
const (
	SettingPorts Setting = "ports"
	SettingHosts Setting = "hosts"
)

// PodSettings are the settings of a Pod or a Pod template, with init containers first.
// A container of which nothing is known is left out.
type PodSettings []Settings

// SettingsOf returns the settings of a Pod or a Pod template.
func SettingsOf(pod metav1.Object) PodSettings {
	text := pod.GetAnnotations()[kinds.SettingsAnnotation]
	if text == "" {
		return nil
	}
	var settings PodSettings
	if json.Unmarshal([]byte(text), &settings) != nil {
		return nil // only a file that was edited by hand
	}
	return settings
}

// SetOn stores the settings in a Pod or a Pod template, so that they are copied and saved with it.
func (p PodSettings) SetOn(pod metav1.Object) {
	annotations := map[string]string{} // a new map, since Pods that are alike share theirs
	maps.Copy(annotations, pod.GetAnnotations())
	delete(annotations, kinds.SettingsAnnotation)
	if len(p) > 0 {
		text, _ := json.Marshal(p) // strings and numbers always encode
		annotations[kinds.SettingsAnnotation] = string(text)
	}
	pod.SetAnnotations(annotations)
}

// Of returns the settings of one container.
func (p PodSettings) Of(container string) Settings {
	found, _ := lists.Find(p, func(settings Settings) bool { return settings.Container == container })
	return found
}
