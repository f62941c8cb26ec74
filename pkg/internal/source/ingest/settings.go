package ingest

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/settings"
)

// noteSettings stores the settings of a Pod or a template, before their sources are dropped.
// One from a snapshot file has no sources, and keeps the settings that it came with.
func noteSettings(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	var all snapshot.PodSettings
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			found := settingsOf(&containers[i])
			if !reflect.ValueOf(found).IsZero() {
				found.Container = containers[i].Name
				all = append(all, found)
			}
		}
	}
	if len(all) > 0 {
		all.SetOn(meta)
	}
}

// settingsOf runs for every container of every Pod, so it must be quick.
// From a cluster it sees only the fields that are kept, and containerSources.
func settingsOf(container *corev1.Container) snapshot.Settings {
	if saved, found := settingsOfFormat2(container); found {
		return saved
	}
	ports, upkeepPorts := settings.Ports(container)
	proxyVariables, noProxy := calls.DeriveProxy(container)
	return snapshot.Settings{
		Ports:          ports,
		UpkeepPorts:    upkeepPorts,
		Hosts:          calls.DeriveNamed(container),
		WaitsFor:       calls.DeriveWaitsFor(container),
		ConfigMaps:     calls.DeriveLoaded(container),
		ProxyVariables: proxyVariables,
		NoProxy:        noProxy,
		Heap:           settings.Heap(container),
	}
}

// settingNames returns the JSON names of all fields of Settings.
func settingNames() []snapshot.Setting {
	var names []snapshot.Setting
	for field := range reflect.TypeFor[snapshot.Settings]().Fields() {
		names = append(names, snapshot.Setting(JSONName(field)))
	}
	return names
}

// keptVariables are the variables whose values are kept as they are.
var keptVariables = slices.Concat(eck.ClusterNameVariables, eck.RoleVariables)

func keptEnv(container *corev1.Container) []corev1.EnvVar {
	var kept []corev1.EnvVar
	for _, variable := range container.Env {
		if slices.Contains(keptVariables, variable.Name) {
			kept = append(kept, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
		}
	}
	return kept
}
