package ingest

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/mask"
)

// coreEvent converts an Event of events.k8s.io, which serves the same objects under other field names.
func coreEvent(event *eventsv1.Event) *corev1.Event {
	core := &corev1.Event{
		ObjectMeta: event.ObjectMeta, InvolvedObject: event.Regarding,
		Type: event.Type, Reason: event.Reason, Message: event.Note, Count: event.DeprecatedCount,
		EventTime: event.EventTime, FirstTimestamp: event.DeprecatedFirstTimestamp,
		LastTimestamp: event.DeprecatedLastTimestamp,
	}
	if event.Series != nil {
		core.Series = &corev1.EventSeries{Count: event.Series.Count, LastObservedTime: event.Series.LastObservedTime}
	}
	return core
}

// isWanted reports whether the descriptor of an Event's subject names its reason.
func isWanted(event *corev1.Event) bool {
	return kinds.NamesEvent(subjectOf(event).Events, event.Type, event.Reason)
}

func subjectOf(event *corev1.Event) *kinds.Descriptor {
	subject := event.InvolvedObject
	if api := Recognize(schema.FromAPIVersionAndKind(subject.APIVersion, subject.Kind)); api != nil {
		return api.Descriptor
	}
	if subject.APIVersion == "" { // some controllers leave it out
		if kind, found := kinds.Named(subject.Kind); found {
			return kinds.Of(kind)
		}
	}
	return kinds.CustomWorkload
}

func shortenEvent(event *corev1.Event) {
	// Most Events tell of a Pod's usual start, and hold only names.
	routine := event.Type == corev1.EventTypeNormal && event.InvolvedObject.Kind == kinds.Pod.Kind
	if !routine && isWanted(event) {
		event.Message = safeMessage(event.Message)
	}
}

// quotedCommands are the ways in which the kubelet and the runtimes repeat the command of a hook or
// a probe. The first group is what comes before the command, and the second what follows it.
var quotedCommands = []struct {
	cue     string
	pattern *regexp.Regexp
}{
	{"hook (", regexp.MustCompile(`(?s)(lifecycle hook \().*(\) for Container)`)},
	{"command '", regexp.MustCompile(`(?s)(command ').*(' exited with)`)},
	{`command "`, regexp.MustCompile(`(?s)(command ").*(" (?:timed out|exited with))`)},
	{"timed out", regexp.MustCompile(`(?s)(command timed out: ").*(" timed out)`)},
	{`exec: `, regexp.MustCompile(`(?s)(exec: \\*"[^\s"]* ).*?(\\*": )`)}, // all but the program's name
	{"ExecSync", regexp.MustCompile(`(?s)(ExecSync \S+ ').*(' from runtime)`)},
}

// safeMessage returns a message of Kubernetes or a controller without commands and credentials.
func safeMessage(message string) string {
	for _, quoted := range quotedCommands {
		if strings.Contains(message, quoted.cue) {
			message = quoted.pattern.ReplaceAllString(message, "${1}"+mask.Hidden+"${2}")
		}
	}
	return mask.Text(message)
}
