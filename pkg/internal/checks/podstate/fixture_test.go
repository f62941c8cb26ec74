package podstate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// ago returns the time some seconds back, as YAML.
func ago(seconds int) string {
	return "'" + now.Add(-time.Duration(seconds)*time.Second).Format(time.RFC3339) + "'"
}

const hour = 3600

// scene is the Pod "web" with the container "app", as pieces of YAML, and what must be said of it.
type scene struct {
	name string
	// age is in seconds. Without one, the Pod is an hour old.
	age int
	// container and app are more of the spec and the status of "app".
	labels, spec, container, status, app string
	events                               []string
	logs                                 map[snapshot.Topic]string
	// want is the code, then the reason and "starting" where they apply.
	want string
	// says and saysNot are texts in the problem, the facts or the advice.
	says, saysNot string
}

func event(secondsAgo int, reason, message string) string {
	return fmt.Sprintf("reason: %s, message: %q, lastTimestamp: %s", reason, message, ago(secondsAgo))
}

func decode[T any](t *testing.T, format string, args ...any) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict(fmt.Appendf(nil, format, args...), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func (s scene) build(t *testing.T) (*snapshot.Snapshot, *corev1.Pod) {
	t.Helper()
	if s.age == 0 {
		s.age = hour
	}
	placement := "nodeName: n1, "
	statuses := "containerStatuses: [{name: app, " + s.app + "}], "
	if s.app == "" {
		placement, statuses = "", ""
	}
	pod := decode[corev1.Pod](t, `{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {%s}},
		spec: {%s containers: [{name: app, image: app, %s}], %s}, status: {startTime: %s, %s %s}}`,
		s.labels, placement, s.container, s.spec, ago(s.age), statuses, s.status)
	contents := snapshot.Contents{
		Time: now, Objects: []snapshot.Object{pod}, Answers: map[snapshot.Question]snapshot.Answer{},
		Coverage: map[snapshot.Scope]snapshot.Access{snapshot.In(kinds.Claim, ""): {}},
	}
	contents.Objects = append(contents.Objects, decode[corev1.PersistentVolumeClaim](t, `{apiVersion: v1,
		kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, status: {phase: Pending}}`))
	for i, fields := range s.events {
		contents.Objects = append(contents.Objects, decode[corev1.Event](t, `{apiVersion: v1, kind: Event,
			metadata: {name: e%d, namespace: shop}, involvedObject: {kind: Pod, name: web}, %s}`, i, fields))
	}
	for topic, text := range s.logs {
		question := snapshot.Question{Topic: topic, Namespace: "shop", Pod: "web", Container: "app"}
		contents.Answers[question] = snapshot.Answer{Text: text}
	}
	return snapshot.New(contents), pod
}

func play(t *testing.T, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			snap, pod := s.build(t)
			state := Of(snap, pod).WithLog(snap, pod)
			got := strings.TrimSpace(fmt.Sprint(state.Code, " ", state.Reason))
			if state.Starting {
				got += " starting"
			}
			text := fmt.Sprint(state.Problem, "\n", state.Facts, "\n", state.Advice)
			saysTooMuch := s.saysNot != "" && strings.Contains(text, s.saysNot)
			if got != s.want || !strings.Contains(text, s.says) || saysTooMuch {
				t.Errorf("got %q, want %q with %q and without %q in\n%s", got, s.want, s.says, s.saysNot, text)
			}
		})
	}
}
