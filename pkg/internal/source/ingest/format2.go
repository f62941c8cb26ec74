package ingest

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// A snapshot file of format 2 holds a container's settings in variables such as es-services.ports.
// The value of each is a list of words. This file describes a released format, and never changes.

// Format2Settings are the settings that every file of format 2 can hold, by the name of their variable.
var Format2Settings = map[string][]snapshot.Setting{
	"es-services.ports":      {"container", "ports", "upkeepPorts"},
	"es-services.calls":      {"hosts"},
	"es-services.waits":      {"waitsFor"},
	"es-services.configmaps": {"configMaps"},
	"es-services.heap":       {"heap"},
}

func settingsOfFormat2(container *corev1.Container) (settings snapshot.Settings, found bool) {
	for _, variable := range container.Env {
		name, isSetting := strings.CutPrefix(variable.Name, "es-services.")
		if !isSetting {
			continue
		}
		found = true
		for word := range strings.FieldsSeq(variable.Value) {
			addFormat2Word(&settings, name, word)
		}
	}
	return settings, found
}

func addFormat2Word(settings *snapshot.Settings, name, word string) {
	switch name {
	case "calls":
		settings.Hosts = append(settings.Hosts, word)
	case "waits":
		settings.WaitsFor = append(settings.WaitsFor, word)
	case "configmaps":
		configMap, key, _ := strings.Cut(word, "/")
		settings.ConfigMaps = append(settings.ConfigMaps, snapshot.ConfigMapRef{Name: configMap, Key: key})
	case "heap":
		settings.Heap, _ = strconv.ParseInt(word, 10, 64)
	case "ports":
		number, isUpkeep := strings.CutPrefix(word, "upkeep:")
		port, _ := strconv.ParseUint(number, 10, 16)
		if isUpkeep {
			settings.UpkeepPorts = append(settings.UpkeepPorts, int32(port))
		} else {
			settings.Ports = append(settings.Ports, int32(port))
		}
	}
}
