package ingest

import (
	"hash/maphash"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// noteFingerprints stores a hash of each field of a revision's template, before most are dropped.
// Half of the objects of a cluster can be old ReplicaSets, so it must be quick.
func noteFingerprints(template *corev1.PodTemplateSpec) {
	if template.Annotations[kinds.FingerprintsAnnotation] != "" {
		return
	}
	all := make(snapshot.Fingerprints, 0, 32)
	add := func(container, field string, value reflect.Value) {
		all = append(all, snapshot.Fingerprint{Container: container, Field: field, Hash: uint32(hashOf(value))})
	}
	addFields := func(container string, pointer any, names []string) {
		fields := reflect.ValueOf(pointer).Elem()
		for i, name := range names {
			if name != "" && !fields.Field(i).IsZero() {
				add(container, name, fields.Field(i))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(template.Annotations)) {
		if key != kinds.SettingsAnnotation {
			add("", "annotation "+key, reflect.ValueOf(template.Annotations[key]))
		}
	}
	spec := &template.Spec
	addFields("", spec, podFields)
	for i := range spec.Volumes {
		add("", "volume "+spec.Volumes[i].Name, reflect.ValueOf(&spec.Volumes[i]))
	}
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			container := &containers[i]
			addFields(container.Name, container, containerFields)
			for j, variable := range container.Env {
				if Format2Settings[variable.Name] == nil {
					add(container.Name, "env "+variable.Name, reflect.ValueOf(&container.Env[j]))
				}
			}
		}
	}
	all.SetOn(template)
}

// The fields that get one fingerprint as a whole. serviceAccount is an old name of serviceAccountName.
var (
	podFields       = fieldNames[corev1.PodSpec]("containers", "initContainers", "volumes", "serviceAccount")
	containerFields = fieldNames[corev1.Container]("env")
)

// fieldNames returns the JSON name of each field of a struct, or "" for those that are left out.
func fieldNames[T any](leftOut ...string) []string {
	var names []string
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if slices.Contains(leftOut, name) {
			name = ""
		}
		names = append(names, name)
	}
	return names
}

var (
	// hashSeed differs in each run, which is no harm: fingerprints are never saved.
	hashSeed     = maphash.MakeSeed()
	quantityType = reflect.TypeFor[resource.Quantity]()
)

// hashOf hashes a value of the API by its content.
func hashOf(value reflect.Value) uint64 {
	const prime = 1099511628211
	hash := uint64(1)
	mix := func(part uint64) { hash = (hash^hash>>29)*prime + part }
	switch value.Kind() {
	case reflect.String:
		return maphash.String(hashSeed, value.String())
	case reflect.Bool:
		return maphash.Comparable(hashSeed, value.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		return maphash.Comparable(hashSeed, value.Int())
	case reflect.Pointer:
		if !value.IsNil() {
			mix(hashOf(value.Elem()))
		}
	case reflect.Slice:
		for i := range value.Len() {
			mix(hashOf(value.Index(i)))
		}
	case reflect.Map: // a sum does not depend on the order
		for key, item := range value.Seq2() {
			hash += maphash.Comparable(hashSeed, [2]uint64{hashOf(key), hashOf(item)})
		}
	case reflect.Struct:
		if value.Type() == quantityType {
			quantity, _ := reflect.TypeAssert[resource.Quantity](value)
			return maphash.String(hashSeed, quantity.String())
		}
		for i := range value.NumField() {
			if field := value.Field(i); field.CanInterface() {
				mix(hashOf(field))
			}
		}
	}
	return hash
}
