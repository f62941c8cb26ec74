package ingest

import (
	"hash/maphash"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// noteFingerprints stores a hash of each field of a revision's template, before most are dropped.
// Half of the objects of a cluster can be old ReplicaSets, so it must be quick. It hashes the
// protobuf encoding, which is the same for equal values, and is much cheaper to get than reflection.
func noteFingerprints(template *corev1.PodTemplateSpec) {
	if template.Annotations[kinds.FingerprintsAnnotation] != "" {
		return
	}
	all := make(snapshot.Fingerprints, 0, 32)
	for key, value := range template.Annotations {
		if key != kinds.SettingsAnnotation {
			all = addFingerprint(all, "", "annotation "+key, []byte(value))
		}
	}
	slices.SortFunc(all, snapshot.Fingerprint.Compare) // so that two copies of an object stay equal
	spec, _ := template.Spec.Marshal()                 // no value of a PodSpec makes it fail
	for field := range fieldsIn(spec) {
		switch name := podFields.nameOf(field); name {
		case "", "serviceAccount": // which is an old name of serviceAccountName
		case "containers", "initContainers":
			all = addContainer(all, field.value)
		case "volumes":
			all = addFingerprint(all, "", "volume "+nameIn(field.value), field.whole)
		default:
			all = addFingerprint(all, "", name, field.whole)
		}
	}
	all.SetOn(template)
}

func addContainer(all snapshot.Fingerprints, encoded []byte) snapshot.Fingerprints {
	container := nameIn(encoded)
	for field := range fieldsIn(encoded) {
		switch name := containerFields.nameOf(field); name {
		case "":
		case "env":
			if variable := nameIn(field.value); Format2Settings[variable] == nil {
				all = addFingerprint(all, container, "env "+variable, field.whole)
			}
		default:
			all = addFingerprint(all, container, name, field.whole)
		}
	}
	return all
}

// hashSeed differs in each run, which is no harm: fingerprints are never saved.
var hashSeed = maphash.MakeSeed()

// addFingerprint adds the hash of a field. The items of a list come one by one, and make one hash together.
func addFingerprint(all snapshot.Fingerprints, container, field string, value []byte) snapshot.Fingerprints {
	hash := uint32(maphash.Bytes(hashSeed, value))
	if last := len(all) - 1; last >= 0 && all[last].Container == container && all[last].Field == field {
		all[last].Hash = uint32(maphash.Comparable(hashSeed, [2]uint32{all[last].Hash, hash}))
		return all
	}
	return append(all, snapshot.Fingerprint{Container: container, Field: field, Hash: hash})
}

// nameIn returns the name of an encoded container, volume or variable. It is their first field.
func nameIn(encoded []byte) string {
	name, _ := firstField(encoded)
	return string(name.value)
}

// messageFields describes the fields of a protobuf message. The index is their number.
type messageFields []struct {
	// name is the field's name in JSON, and unset its encoding when it has no value.
	name, unset string
}

var (
	podFields       = fieldsOfMessage(&corev1.PodSpec{})
	containerFields = fieldsOfMessage(&corev1.Container{})
)

func fieldsOfMessage(empty interface{ Marshal() ([]byte, error) }) messageFields {
	var fields messageFields
	for field := range reflect.TypeOf(empty).Elem().Fields() {
		number, _ := protobufNumber(field)
		fields = reaching(fields, number)
		fields[number].name = JSONName(field)
	}
	encoded, _ := empty.Marshal() // an empty message always encodes
	for field := range fieldsIn(encoded) {
		fields[field.number].unset = string(field.whole)
	}
	return fields
}

// nameOf returns the name of a field, or "" if it has no value.
func (m messageFields) nameOf(field wireField) string {
	if m[field.number].unset == string(field.whole) {
		return ""
	}
	return m[field.number].name
}
