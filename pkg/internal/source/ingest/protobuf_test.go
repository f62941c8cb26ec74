package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/randfill"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

type protobufMessage interface {
	Marshal() ([]byte, error)
	Unmarshal(data []byte) error
}

func encode(t testing.TB, object snapshot.Object) []byte {
	encoded, err := object.(protobufMessage).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// decodePlainly builds the whole object, and then trims it.
func decodePlainly(t testing.TB, api *API, version string, encoded []byte) snapshot.Object {
	object := api.New(version)
	if err := object.(protobufMessage).Unmarshal(encoded); err != nil {
		t.Fatal(err)
	}
	return api.Keep(object, version)
}

// expectSameAsPlain compares once all are decoded, so that it also sees what a later Pod does to an earlier one.
func expectSameAsPlain(t *testing.T, api *API, version string, objects []snapshot.Object) {
	t.Helper()
	decoder := api.NewProtobufDecoder(version)
	var got, want []snapshot.Object
	for _, object := range objects {
		encoded := encode(t, object)
		want = append(want, decodePlainly(t, api, version, encoded))
		decoded, err := decoder.Decode(encoded)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, decoded)
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("%s %s, object %d (-plain +cut); does containerSources lack a field?\n%s",
				api.Kind, version, i, cmp.Diff(want[i], got[i]))
		}
	}
}

func TestTheCutKeepsWhatDescriptorsDo(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0.15).NumElements(1, 2).Funcs(
		func(quantity *resource.Quantity, c randfill.Continue) {
			*quantity = *resource.NewQuantity(c.Int63n(1000), resource.DecimalSI)
		},
		func(data *runtime.RawExtension, c randfill.Continue) {
			data.Raw = fmt.Appendf(nil, `{"spec":{"template":{"spec":{"containers":[{"name":"c%d"}]}}}}`, c.Intn(9))
		})
	for _, api := range APIs {
		if !api.BuiltIn() || api.Reading == kinds.ByName { // those are read as JSON
			continue
		}
		for _, version := range api.Versions {
			var objects []snapshot.Object
			for range 20 {
				object := api.New(version)
				filler.Fill(object)
				objects = append(objects, object)
				objects = append(objects, siblingsOf(object)...)
			}
			expectSameAsPlain(t, api, version, objects)
		}
	}
}

// siblingsOf returns Pods of the same workload: ready ones, an unready one, and ones that differ a little.
func siblingsOf(object snapshot.Object) []snapshot.Object {
	pod, isPod := object.(*corev1.Pod)
	if !isPod {
		return nil
	}
	ready := pod.DeepCopy()
	ready.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	ready.Status.ContainerStatuses = nil
	relabelled, withSidecar := ready.DeepCopy(), ready.DeepCopy()
	relabelled.Labels, relabelled.Spec.NodeName = map[string]string{"role": "leader"}, "other"
	withSidecar.Spec.InitContainers = append(withSidecar.Spec.InitContainers, corev1.Container{Name: "proxy"})
	return []snapshot.Object{ready, ready, pod, relabelled, withSidecar, ready}
}

// Random text tells a derivation nothing, so only objects that mean something show that its sources are there.
func TestTheCutLeavesWhatDerivationsRead(t *testing.T) {
	byAPI := recordedObjects(t)
	if len(byAPI[APIOf(kinds.Pod)]) < 100 {
		t.Fatal("the recorded Pods were not found")
	}
	for api, objects := range byAPI {
		expectSameAsPlain(t, api, api.Versions[0], objects)
	}
}

// recordedObjects returns the built-in objects of all test cases that parse.
func recordedObjects(t testing.TB) map[*API][]snapshot.Object {
	paths, _ := filepath.Glob("../../../../testdata/*/*/*.yaml")
	byAPI := map[*API][]snapshot.Object{}
	add := func(item runtime.Object) error {
		api := APIOf(item.GetObjectKind().GroupVersionKind().GroupKind())
		if api == nil || !api.BuiltIn() || api.Reading == kinds.ByName {
			return nil
		}
		object := api.New(api.Versions[0])
		fields := item.(runtime.Unstructured).UnstructuredContent()
		if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, object) == nil {
			byAPI[api] = append(byAPI[api], object)
		}
		return nil
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data))
		for !errors.Is(err, io.EOF) {
			document := &unstructured.Unstructured{}
			err = documents.Decode(document)
			if err == nil && meta.IsListType(document) {
				_ = document.EachListItem(add)
			} else if err == nil {
				_ = add(document)
			}
		}
	}
	return byAPI
}

func TestDamagedProtobufIsAnError(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}}}
	encoded := encode(t, pod)
	for _, damaged := range [][]byte{encoded[:len(encoded)-1], {0xff}, {0x12, 0x02, 0x12, 0x05}} {
		if _, err := APIOf(kinds.Pod).NewProtobufDecoder("v1").Decode(damaged); err == nil {
			t.Errorf("% x was decoded", damaged)
		}
	}
}

// BenchmarkProtobuf decodes the recorded Pods, each alone or as one of five replicas.
func BenchmarkProtobuf(b *testing.B) {
	api := APIOf(kinds.Pod)
	pods := recordedObjects(b)[api]
	run := func(name string, replicas int, decode func(*ProtobufDecoder, []byte)) {
		var encodings [][]byte
		for _, pod := range pods {
			encodings = append(encodings, slices.Repeat([][]byte{encode(b, pod)}, replicas)...)
		}
		b.Run(fmt.Sprint(name, "/replicas=", replicas), func(b *testing.B) {
			b.ReportAllocs()
			var buffer []byte
			decoder := api.NewProtobufDecoder("v1")
			for i := 0; b.Loop(); i++ {
				if i%replicas == 0 {
					decoder.sibling = nil
				}
				buffer = append(buffer[:0], encodings[i%len(encodings)]...)
				decode(decoder, buffer)
			}
		})
	}
	run("plain", 1, func(_ *ProtobufDecoder, encoded []byte) { decodePlainly(b, api, "v1", encoded) })
	for _, replicas := range []int{1, 5} {
		run("cut", replicas, func(decoder *ProtobufDecoder, encoded []byte) { _, _ = decoder.Decode(encoded) })
	}
}
