package podstate

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// logKind says how a log is to be read.
type logKind int

const (
	noLog logKind = iota
	// endedLog is of a run that exited by itself.
	endedLog
	// runningLog is of a run that goes on, or was killed.
	runningLog
)

// logRequest is the log that would say more about a state.
type logRequest struct {
	kind     logKind
	previous bool
	// terminationMessage is the run's termination message.
	terminationMessage string
	// groupKey separates Pods whose logs are likely to differ.
	groupKey string
	// advice, unless empty, replaces the state's if the log shows a fault.
	advice string
	// adviceIfSilent, unless empty, replaces it if the log shows none.
	adviceIfSilent string
}

// WithLog adds to the state of a Pod what its container wrote. On a cluster that
// costs a request, so ask for one of the Pods that fail alike.
func (s State) WithLog(snap *snapshot.Snapshot, pod *corev1.Pod) State {
	if s.log.kind == noLog || snap.IsUndeployed(pod) {
		return s
	}
	s.Facts = slices.Clip(s.Facts)
	// The kubelet fills an empty termination message from the log, if the Pod asks it to.
	excerpt := logline.WhyItEnded(s.log.terminationMessage)
	if len(excerpt.Lines) > 0 && (s.log.kind == endedLog || excerpt.Known != nil) {
		excerpt.NamesFault = excerpt.NamesFault || !strings.Contains(strings.TrimSpace(s.log.terminationMessage), "\n")
		if excerpt.NamesFault {
			return s.withExcerpt("message", excerpt, pod)
		}
	}
	text, read := s.readLog(snap, pod)
	switch {
	case !read:
		return s
	case s.log.kind == endedLog:
		excerpt = logline.WhyItEnded(text)
	default:
		excerpt = logline.WhatTroublesIt(text)
	}
	if excerpt.NamesFault {
		return s.withExcerpt("log", excerpt, pod)
	}
	return s.withSilentLog(excerpt)
}

// readLog asks for the run that failed. The container may have moved on since the Pod
// was read, and a dump may hold one run only, so the other run is used if that one is missing.
func (s *State) readLog(snap *snapshot.Snapshot, pod *corev1.Pod) (text string, read bool) {
	runs := []bool{s.log.previous}
	if s.log.kind == endedLog || s.log.previous {
		runs = append(runs, !s.log.previous)
	}
	problem := ""
	for _, previous := range runs {
		question := snapshot.Question{
			Topic: snapshot.CurrentLog, Namespace: pod.Namespace, Pod: pod.Name, Container: s.Container,
		}
		if previous {
			question.Topic = snapshot.PreviousLog
		}
		answer, tried := snap.Ask(question)
		if !tried && snap.Live {
			return "", false
		}
		if tried && answer.Problem == "" {
			s.log.previous = previous
			return answer.Text, true
		}
		problem = cmp.Or(problem, answer.Problem)
	}
	if problem != "" {
		snap.Note("Not checked (" + problem + "): the log of a failing container.")
	}
	return "", false
}

func (s State) withExcerpt(label string, excerpt logline.Excerpt, pod *corev1.Pod) State {
	quoted := lists.Map(excerpt.Lines, func(line string) report.Fact { return report.Fact{Label: label, Value: line} })
	s.Facts = slices.Concat(quoted, s.Facts)
	s.LogLines = excerpt.Context
	if s.log.advice != "" {
		s.Advice = strings.Replace(s.log.advice, "its log", "its "+label, 1)
	}
	known := excerpt.Known
	if known == nil {
		return s
	}
	s.Advice = known.Advice
	if known.ECKAdvice != "" && madeByECK(pod) {
		s.Advice = known.ECKAdvice
	}
	if s.Reason == report.LivenessProbe || s.Reason == report.StartupProbe {
		return s // the probe is still the reason for the restarts
	}
	s.setCause(known.Reason, known.Problem)
	if s.Code == report.InitContainerBlocked {
		s.Problem = "init " + s.Problem
	}
	return s
}

// withSilentLog says that the log was read and shows no fault, so that nobody is sent to read it again.
func (s State) withSilentLog(excerpt logline.Excerpt) State {
	if len(excerpt.Lines) == 0 {
		s.add("log", "empty")
	} else {
		s.add("log ends", excerpt.Lines[0])
		s.MayBeWaiting = s.MayBeWaiting && !logline.EndsAWait(excerpt.Lines[0])
	}
	switch {
	case s.log.advice == "":
	case s.log.adviceIfSilent != "":
		s.Advice = s.log.adviceIfSilent
	case s.log.kind == endedLog && len(excerpt.Lines) > 0:
		s.Advice = "If the last line of its log does not say why, check its command and its settings, " +
			"and whether it logs to a file."
	case s.log.kind == endedLog:
		s.Advice = "Its log does not say why. Check its command and its settings, and whether it logs to a file."
	case s.Code == report.InitContainerBlocked:
		s.Advice = "Its log does not say why. Check what its command waits for."
	}
	return s
}

func madeByECK(pod *corev1.Pod) bool {
	_, found := eck.Identify(pod.Namespace, pod.Labels)
	return found
}
