package podstate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// examination is one Pod under study.
type examination struct {
	snap *snapshot.Snapshot
	pod  *corev1.Pod
}

func (e examination) startTime() time.Time {
	return cmp.Or(e.pod.Status.StartTime, &e.pod.CreationTimestamp).Time
}

func (e examination) young(extra time.Duration) bool {
	return e.within(e.startTime(), snapshot.StartAllowance+extra)
}

// within reports whether a time is known, and less than a span ago.
func (e examination) within(then time.Time, span time.Duration) bool {
	return !then.IsZero() && e.since(then) < span
}

func (e examination) since(then time.Time) time.Duration { return e.snap.Time.Sub(then) }

func (e examination) forHowLong(then time.Time) string {
	if then.IsZero() || e.since(then) < time.Minute {
		return ""
	}
	return " for " + duration.ShortHumanDuration(e.since(then))
}

// unreadySince returns when the Pod last served or was made, or the zero time.
func (e examination) unreadySince() time.Time {
	for _, kind := range []corev1.PodConditionType{corev1.PodReady, corev1.PodScheduled} {
		if c := snapshot.Condition(e.pod, kind); c != nil && c.Status != corev1.ConditionTrue {
			return c.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

func (e examination) events() []*corev1.Event {
	return e.snap.Namespace(e.pod.Namespace).EventsOf(e.pod)
}

// event returns the Pod's newest Event that has one of the reasons and holds text, or nil.
// With a container, Events of other containers are skipped.
func (e examination) event(container, text string, reasons ...string) *corev1.Event {
	for _, event := range e.events() {
		path := event.InvolvedObject.FieldPath
		elsewhere := container != "" && path != "" && !strings.HasSuffix(path, "{"+container+"}")
		if slices.Contains(reasons, event.Reason) && strings.Contains(event.Message, text) && !elsewhere {
			return event
		}
	}
	return nil
}

// messageOf returns the message of an Event, or "" for nil.
func messageOf(event *corev1.Event) string {
	if event == nil {
		return ""
	}
	return event.Message
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
