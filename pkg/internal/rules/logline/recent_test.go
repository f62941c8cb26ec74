package logline

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

func TestRecentLeavesOutOldMessages(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web-0"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}},
		Status:     corev1.PodStatus{StartTime: &metav1.Time{Time: now.Add(-3 * time.Minute)}},
	}
	for name, log := range map[string]string{
		"the kubelet's times": "2026-03-01T11:00:00.5Z ERROR old\n2026-03-01T11:59:00.5Z ERROR new",
		"Go's log":            "2026/03/01 11:00:00 ERROR old\n2026/03/01 11:59:00 ERROR new",
		"another zone":        "2026-03-01 12:00:00,1 +0100 ERROR old\n2026-03-01 12:59:00,1 +0100 ERROR new",
		"klog":                "E0301 11:00:00.1 1 a.go:1] old\nE0301 11:59:00.1 1 a.go:1] new",
		"Unix times": `{"level":"error","ts":1772362800.1,"msg":"old"}` + "\n" +
			`{"level":"error","ts":1772366340.1,"msg":"new"}`,
		"an earlier Pod":        "2026/03/01 11:56:00 ERROR old\n2026/03/01 11:59:00 ERROR new",
		"a log after the dump":  "2026/03/01 13:00:00 ERROR old\n2026/03/01 14:00:00 ERROR new",
		"no times, and far off": "ERROR old\n" + strings.Repeat("INFO served\n", undatedReach) + "ERROR new",
	} {
		question := snapshot.Question{Topic: snapshot.CurrentLog, Namespace: "shop", Pod: "web-0", Container: "app"}
		answers := map[snapshot.Question]snapshot.Answer{question: {Text: log}}
		var errors []string
		for _, message := range Recent(snapshot.New(snapshot.Contents{Time: now, Answers: answers}), pod) {
			if message.IsError() {
				errors = append(errors, message.Quote()...)
			}
		}
		if len(errors) != 1 || !strings.HasSuffix(errors[0], "new") {
			t.Errorf("%s: got %q, want only the new error", name, errors)
		}
	}
}

func TestAKlogLineAroundNewYear(t *testing.T) {
	midnight := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for line, offset := range map[string]time.Duration{
		"E1231 23:59:00.1 1 a.go:1] old": -time.Minute, "E0101 00:01:00.1 1 a.go:1] new": time.Minute,
	} {
		if got, _ := timeIn(line, midnight.Add(-offset)); !got.Equal(midnight.Add(offset)) {
			t.Errorf("%q was written at %s", line, got)
		}
	}
}
