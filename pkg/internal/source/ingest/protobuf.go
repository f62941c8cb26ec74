package ingest

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// ProtobufDecoder decodes and trims the items of one list.
type ProtobufDecoder struct {
	api     *API
	version string
	// sibling is the last Pod that needed no explaining, and siblingContainers how its containers were encoded.
	sibling           *corev1.Pod
	siblingContainers []byte
	// These hold the two parts of the Pod that is being decoded.
	containers, rest []byte
}

// NewProtobufDecoder returns a decoder for one version of the kind.
func (a *API) NewProtobufDecoder(version string) *ProtobufDecoder {
	return &ProtobufDecoder{api: a, version: version}
}

// Decode returns what Keep would of the whole object. It overwrites the encoding.
func (d *ProtobufDecoder) Decode(encoded []byte) (snapshot.Object, error) {
	object := d.api.New(d.version)
	message, ok := object.(interface{ Unmarshal(data []byte) error })
	if !ok {
		return nil, fmt.Errorf("%T cannot be read from protobuf", object)
	}
	if reflect.TypeOf(object) == reflect.TypeOf(d.api.Type) { // an older type has other field numbers
		encoded = d.api.cut().apply(encoded)
	}
	if pod, isPod := object.(*corev1.Pod); isPod {
		return pod, d.decodePod(encoded, pod)
	}
	if err := message.Unmarshal(encoded); err != nil {
		return nil, err
	}
	return d.api.Keep(object, d.version), nil
}

// decodePod does the work on containers once for each workload. Its Pods come
// together in a list, and after the cut their containers are the same bytes.
func (d *ProtobufDecoder) decodePod(encoded []byte, pod *corev1.Pod) error {
	if err := d.decodeAllButContainers(encoded, pod); err != nil {
		return err
	}
	plain := !needsExplaining(pod)
	if plain && d.sibling != nil && bytes.Equal(d.containers, d.siblingContainers) {
		d.api.Keep(pod, d.version)
		pod.Spec.Containers, pod.Spec.InitContainers = d.sibling.Spec.Containers, d.sibling.Spec.InitContainers
		if maps.Equal(pod.Labels, d.sibling.Labels) {
			pod.Labels = d.sibling.Labels
		}
		d.copySettings(pod)
		return nil
	}
	if err := pod.Spec.Unmarshal(d.containers); err != nil {
		return err
	}
	d.api.Keep(pod, d.version)
	if plain {
		d.sibling = pod
		d.siblingContainers = append(d.siblingContainers[:0], d.containers...)
	}
	return nil
}

// copySettings gives a Pod the settings of its sibling, which has the same containers.
func (d *ProtobufDecoder) copySettings(pod *corev1.Pod) {
	settings, found := d.sibling.Annotations[kinds.SettingsAnnotation]
	switch {
	case !found:
	case len(pod.Annotations) == 0 && len(d.sibling.Annotations) == 1:
		pod.Annotations = d.sibling.Annotations // which saves a map for most Pods
	default:
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, kinds.SettingsAnnotation, settings)
	}
}

// The field numbers of a Pod and of its spec.
const (
	podSpec            protowire.Number = 2
	specContainers     protowire.Number = 2
	specInitContainers protowire.Number = 20
)

func (d *ProtobufDecoder) decodeAllButContainers(encoded []byte, pod *corev1.Pod) error {
	d.containers, d.rest = d.containers[:0], d.rest[:0]
	for field := range fieldsIn(encoded) {
		if field.number == podSpec {
			d.splitSpec(field.value)
		} else if err := pod.Unmarshal(field.whole); err != nil { // which adds to what the Pod has
			return err
		}
	}
	return pod.Spec.Unmarshal(d.rest)
}

func (d *ProtobufDecoder) splitSpec(spec []byte) {
	for field := range fieldsIn(spec) {
		if field.number == specContainers || field.number == specInitContainers {
			d.containers = append(d.containers, field.whole...)
		} else {
			d.rest = append(d.rest, field.whole...)
		}
	}
}
