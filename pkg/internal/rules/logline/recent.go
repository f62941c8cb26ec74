package logline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file reads the log of a Pod that runs, where it matters when each line was written.

const (
	// recentFor is how long an error is taken to say something about the present.
	recentFor = 5 * time.Minute
	// undatedReach is how many of the last messages count as recent in a log that has no times.
	undatedReach = 10
	// containersRead bounds the requests for one Pod.
	containersRead = 3
)

// Message is one entry of a log, with the lines that belong to it.
type Message struct {
	Pod       *corev1.Pod
	Container string
	// Time is zero if the log does not say when the message was written.
	Time time.Time

	entry entry
}

// IsTrouble reports whether the message says that something went wrong.
func (m Message) IsTrouble() bool { return m.entry.isTrouble() }

// IsError is IsTrouble without the messages that the program itself calls a warning or less.
func (m Message) IsError() bool { return m.entry.isFailure() }

// IsRecovery reports whether the message says that the program has started to serve, or has connected.
func (m Message) IsRecovery() bool { return !m.IsTrouble() && EndsAWait(m.entry.text) }

// Mentions reports whether the message holds a text.
func (m Message) Mentions(text string) bool {
	return slices.ContainsFunc(m.entry.lines(), func(line string) bool { return strings.Contains(line, text) })
}

// Lines returns the whole message, for a check to search. To print it, use Quote.
func (m Message) Lines() []string { return m.entry.maskedLines() }

// Quote returns at most three lines that say most. They are masked, and short enough to print.
func (m Message) Quote() []string { return excerptOf(m.entry).Lines }

// Tail returns the last messages of a Pod's containers, however old they are. The newest of each comes last.
func Tail(snap *snapshot.Snapshot, pod *corev1.Pod) []Message {
	return slices.Concat(readLogs(snap, pod, snapshot.LogStart{})...)
}

// Recent returns the messages of the last few minutes.
func Recent(snap *snapshot.Snapshot, pod *corev1.Pod) []Message {
	var recent []Message
	for _, messages := range readLogs(snap, pod, snapshot.LogStart{Age: recentFor}) {
		if len(messages) == 0 {
			continue
		}
		end := messages[len(messages)-1].Time
		if end.IsZero() {
			recent = append(recent, messages[max(0, len(messages)-undatedReach):]...)
			continue
		}
		// The time of a dump is that of its newest object, and its logs may go on for long after that.
		if end.Before(snap.Time) {
			end = snap.Time
		}
		isRecent := func(m Message) bool { return end.Sub(m.Time) <= recentFor }
		recent = append(recent, lists.Filter(messages, isRecent)...)
	}
	return recent
}

// Since returns the messages that a Pod of a live cluster has written since a time. It reads the log anew.
func Since(snap *snapshot.Snapshot, pod *corev1.Pod, since time.Time) []Message {
	return slices.Concat(readLogs(snap, pod, snapshot.LogStart{Time: since})...)
}

// AlreadyRead returns the messages of a container whose log was read because it fails. It asks for nothing.
func AlreadyRead(snap *snapshot.Snapshot, pod *corev1.Pod, container string) []Message {
	question := snapshot.Question{
		Topic: snapshot.CurrentLog, Namespace: pod.Namespace, Pod: pod.Name, Container: container,
	}
	return parseDated(snap.Answers[question].Text, snap.Time)
}

// readLogs returns the messages of each container.
func readLogs(snap *snapshot.Snapshot, pod *corev1.Pod, start snapshot.LogStart) [][]Message {
	if snap.IsUndeployed(pod) || pod.Name == "" {
		return nil
	}
	var logs [][]Message
	for _, container := range lists.First(snapshot.LongRunning(&pod.Spec), containersRead) {
		question := snapshot.Question{
			Topic: snapshot.CurrentLog, Namespace: pod.Namespace, Pod: pod.Name, Container: container.Name,
		}
		if snap.Live {
			question.Topic = snapshot.RecentLog
			question.Start = start
		}
		answer, _ := snap.Ask(question)
		if answer.Problem != "" {
			snap.Note("Not checked (" + answer.Problem + "): the logs of running Pods.")
		}
		var messages []Message
		for _, message := range parseDated(answer.Text, snap.Time) {
			// A Pod of a StatefulSet has the name of the one before it, whose log a dump may hold.
			if message.Time.IsZero() || snap.Live || !message.Time.Before(startOf(pod)) {
				message.Pod = pod
				message.Container = container.Name
				messages = append(messages, message)
			}
		}
		logs = append(logs, messages)
	}
	return logs
}

func startOf(pod *corev1.Pod) time.Time {
	if pod.Status.StartTime == nil {
		return time.Time{}
	}
	return pod.Status.StartTime.Time
}

// parseDated gives a line without a time that of the line before it.
func parseDated(log string, now time.Time) []Message {
	p := &parser{}
	var times []time.Time
	var written time.Time
	for _, line := range splitLines(log) {
		stamp, rest, _ := strings.Cut(line, " ")
		if byKubelet, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
			written, line = byKubelet, rest
		} else if own, found := timeIn(line, now); found {
			written = own
		}
		p.take(line)
		times = times[:min(len(times), len(p.entries))] // the parser may have joined entries
		for len(times) < len(p.entries) {
			times = append(times, written)
		}
	}
	messages := make([]Message, len(p.entries))
	for i, e := range p.entries {
		messages[i] = Message{Time: times[i], entry: e}
	}
	return messages
}

var (
	writtenDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)` +
			`(?:[.,]\d+)? ?(?:([+-]\d\d):?(\d\d))?`)
	})
	// unixTime matches seconds or milliseconds, as structured logs have them.
	unixTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:ts|time|timestamp)": ?(\d{10})`) })
)

// timeIn returns the time that a program has put into a line. Without a zone it is UTC, as in most containers.
func timeIn(line string, now time.Time) (written time.Time, found bool) {
	if isKlog(line) {
		written, err := time.Parse("0102 15:04:05", line[1:len("E0102 15:04:05")])
		// The line has no year, so take the one that puts it nearest to now.
		const halfYear = 183 * 24 * time.Hour
		earliest := now.Add(-halfYear)
		if written = written.AddDate(earliest.Year(), 0, 0); written.Before(earliest) {
			written = written.AddDate(1, 0, 0)
		}
		return written, err == nil
	}
	if match := unixTime().FindStringSubmatch(line); match != nil {
		seconds, err := strconv.ParseInt(match[1], 10, 64)
		return time.Unix(seconds, 0), err == nil
	}
	match := writtenDate().FindStringSubmatch(line)
	if match == nil {
		return time.Time{}, false
	}
	zone := "Z"
	if match[5] != "" {
		zone = match[5] + ":" + match[6]
	}
	written, err := time.Parse(time.RFC3339, strings.Join(match[1:4], "-")+"T"+match[4]+zone)
	return written, err == nil
}
