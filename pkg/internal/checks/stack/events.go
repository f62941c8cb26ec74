package stack

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file reads the operator's Events about a resource.

// The reasons of the operator's Events.
const (
	eventValidation     = "Validation"
	eventReconciliation = "ReconciliationError"
	eventAssociation    = "AssociationError"
	eventUnexpected     = "Unexpected"
	eventDelayed        = "Delayed"
	eventLicense        = "InvalidLicense"
)

// warnings returns the resource's warning Events with one of the reasons, newest
// first. Those from before its last edit are about another spec, and are left out.
func (m *member) warnings(reasons ...string) []*corev1.Event {
	if !m.isDeployed() || !m.snap.Try(snapshot.In(kinds.Event, m.ref.Namespace)) {
		return nil
	}
	return lists.Filter(m.snap.Namespace(m.ref.Namespace).EventsOf(m.resource.Object), func(event *corev1.Event) bool {
		return event.Type == corev1.EventTypeWarning && slices.Contains(reasons, event.Reason) &&
			!snapshot.EventTime(event).Before(m.resource.Changed())
	})
}

// stillCurrent leaves out the Events about errors that are over. An Event stays for
// an hour, but a Pod or StatefulSet that was created after it shows that ECK went on.
func (m *member) stillCurrent(events []*corev1.Event) []*corev1.Event {
	var made time.Time
	for _, h := range m.holders {
		made = latest(made, h.object.GetCreationTimestamp().Time)
	}
	return lists.Filter(events, func(event *corev1.Event) bool { return snapshot.EventTime(event).After(made) })
}

// firstSeen returns when the message of the first Event was first reported.
func firstSeen(events []*corev1.Event) time.Time {
	first := snapshot.EventTime(events[0])
	for _, event := range events {
		for _, began := range []time.Time{event.FirstTimestamp.Time, event.EventTime.Time, snapshot.EventTime(event)} {
			if event.Message == events[0].Message && !began.IsZero() && began.Before(first) {
				first = began
			}
		}
	}
	return first
}

// failingByEvents is for the kinds that have no conditions, and report errors only in Events.
func (m *member) failingByEvents() []problem {
	current := m.stillCurrent(m.warnings(eventReconciliation, eventLicense, eventUnexpected))
	events := lists.Filter(current, func(event *corev1.Event) bool {
		if event.Reason == eventUnexpected { // ECK also uses this reason for what it then goes on without
			return m.lastingError(event.Message) != nil
		}
		isRefusal := strings.Contains(event.Message, isInvalid) && strings.Contains(event.Message, ".k8s.elastic.co ")
		return !isRefusal
	})
	if len(events) == 0 {
		return nil
	}
	since, last := firstSeen(events), snapshot.EventTime(events[0])
	finding := m.failingReconcile("Event", events[0].Message, since)
	repeats := last.Sub(since) >= operatorDelay
	lasting := m.lastingError(events[0].Message) != nil || events[0].Reason == eventLicense
	switch {
	case m.hasWorkLeft() && (lasting || repeats || len(m.pods()) == 0 && m.lasted(since, operatorDelay)):
		return one(finding)
	case repeats && !m.lasted(last, longestRetry):
		finding.effect = warns // nothing shows whether the last try went through
		return one(finding)
	}
	return nil
}

// longestRetry is a little more than the operator ever waits before it tries again.
const longestRetry = 20 * time.Minute
