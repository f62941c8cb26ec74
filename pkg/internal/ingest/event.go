package ingest

import (
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
)

// coreEvent converts an Event of events.k8s.io, which serves the same objects under other field names.
func coreEvent(event *eventsv1.Event) *corev1.Event {
	core := &corev1.Event{
		ObjectMeta: event.ObjectMeta, InvolvedObject: event.Regarding,
		Type: event.Type, Reason: event.Reason, Message: event.Note,
		EventTime: event.EventTime, LastTimestamp: event.DeprecatedLastTimestamp,
	}
	if event.Series != nil {
		core.Series = &corev1.EventSeries{Count: event.Series.Count, LastObservedTime: event.Series.LastObservedTime}
	}
	return core
}
