package files

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func TestAnUnknownFieldChangesNothingElse(t *testing.T) {
	const deployment = `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","uid":"1",
		"creationTimestamp":null,"managedFields":[
		{"manager":"kubectl-edit","time":"2026-01-02T03:04:05Z","fieldsV1":{"f:spec":{}}}]},
		"spec":{EXTRA"strategy":{"rollingUpdate":{"maxSurge":"25%","maxUnavailable":1}}}}`
	quick, err := read(strings.Replace(deployment, "EXTRA", "", 1))
	check(err)
	slow, err := read(strings.Replace(deployment, "EXTRA", `"newer":1,`, 1))
	check(err)
	if diff := cmp.Diff(slow.Written.Objects, quick.Written.Objects); diff != "" {
		t.Error(diff)
	}
	if got := quick.Written.Objects[0].GetAnnotations()[kinds.WrittenAt]; got != "2026-01-02T03:04:05Z" {
		t.Errorf("the Deployment was last written at %q", got)
	}
}

func TestSiblingsShareOnlyWhatIsEqual(t *testing.T) {
	var shared siblings
	var pods []*corev1.Pod
	other := strings.NewReplacer(`"web"`, `"db"`, `"app"}`, `"db"}`).Replace(podJSON)
	for _, text := range []string{podJSON, podJSON, other} {
		pod := &corev1.Pod{}
		check(json.Unmarshal([]byte(text), pod))
		before := pod.DeepCopy()
		shared.share(pod)
		if diff := cmp.Diff(before, pod); diff != "" {
			t.Error(diff)
		}
		pods = append(pods, pod)
	}
	first, second := pods[0], pods[1]
	sharesLabels := reflect.ValueOf(first.Labels).Pointer() == reflect.ValueOf(second.Labels).Pointer()
	if !sharesLabels || &first.Spec.Containers[0] != &second.Spec.Containers[0] {
		t.Error("equal Pods do not share their labels and containers")
	}
}
