// Package findings completes what checks return. It writes the evidence and the
// commands as text, and puts the root cause first.
package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

var rank = func() map[report.Code]int {
	ranks := map[report.Code]int{}
	for i, info := range report.Catalogue() {
		ranks[info.Code] = i
	}
	return ranks
}()

var severities = []report.Severity{report.SeverityError, report.SeverityWarning, report.SeverityInfo}

// Arrange drops the ignored codes and puts the root cause first.
func Arrange(found []report.Finding, ignore []report.Code) []report.Finding {
	arranged := []report.Finding{}
	for _, finding := range found {
		if !slices.Contains(ignore, finding.Code) {
			arranged = append(arranged, finish(finding))
		}
	}
	slices.SortStableFunc(arranged, func(a, b report.Finding) int {
		bySeverity := slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
		return cmp.Or(bySeverity, PresentFirst(a, b), rank[a.Code]-rank[b.Code])
	})
	return arranged
}

// PresentFirst is an order that puts a fault that may be over after those that the objects show now.
func PresentFirst(a, b report.Finding) int {
	switch {
	case a.MayBeOver == b.MayBeOver:
		return 0
	case a.MayBeOver:
		return 1
	}
	return -1
}

// AddTo adds findings to the verdict on a Service. A Service with a fault no longer counts as working.
func AddTo(service *report.Service, found []report.Finding) {
	service.Findings = Arrange(slices.Concat(service.Findings, found), nil)
	worked := service.Status == report.StatusHealthy || service.Status == report.StatusExternal
	if worked && slices.ContainsFunc(found, IsFault) {
		service.Status = report.StatusDegraded
	}
}

// Fact returns one line of evidence.
func Fact(label, value string) report.Fact { return report.Fact{Label: label, Value: value} }

// Factf is Fact with a formatted value.
func Factf(label, format string, args ...any) report.Fact {
	return Fact(label, fmt.Sprintf(format, args...))
}

// finish joins the facts and the commands into the strings that JSON has.
// Lists come out empty, never nil, so that JSON has no null for them.
func finish(finding report.Finding) report.Finding {
	finding.Evidence = append([]string{}, lists.Map(finding.Facts, report.Fact.String)...)
	finding.Objects = append([]report.Object{}, finding.Objects...)
	if finding.Fix != nil {
		fix := *finding.Fix
		fix.Command = fix.CommandLine.String()
		fix.Investigate = fix.InvestigateLine.String()
		finding.Fix = &fix
	}
	return finding
}

// ArrangeIn is Arrange, with what the objects of each finding add: an annotation
// that mutes it, and the places of their manifests.
func ArrangeIn(snap *snapshot.Snapshot, found []report.Finding, ignore []report.Code) []report.Finding {
	var kept []report.Finding
	for _, finding := range found {
		if !isMuted(snap, finding) {
			kept = append(kept, locate(snap, finding))
		}
	}
	return Arrange(kept, ignore)
}

func lookUp(snap *snapshot.Snapshot, ref report.Object) snapshot.Object {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
	return snapshot.Get[snapshot.Object](snap, kind, ref.Namespace, ref.Name)
}

// isMuted reports whether an annotation ignores a finding. One object with it is enough.
// For Pods, all of them or their workloads must have it.
func isMuted(snap *snapshot.Snapshot, finding report.Finding) bool {
	var pods, mutedPods int
	for _, ref := range finding.Objects {
		object := lookUp(snap, ref)
		pod, isPod := object.(*corev1.Pod)
		if !isPod && mutes(object, finding.Code) {
			return true
		}
		if !isPod {
			continue
		}
		pods++
		if mutes(pod, finding.Code) || mutes(snap.Namespace(pod.Namespace).WorkloadOf(pod).Object, finding.Code) {
			mutedPods++
		}
	}
	return pods > 0 && mutedPods == pods
}

func mutes(object snapshot.Object, code report.Code) bool {
	if object == nil {
		return false
	}
	for listed := range strings.SplitSeq(object.GetAnnotations()[kinds.IgnoreAnnotation], ",") {
		if strings.EqualFold(strings.TrimSpace(listed), string(code)) {
			return true
		}
	}
	return false
}

func locate(snap *snapshot.Snapshot, finding report.Finding) report.Finding {
	const shown = 3
	if len(snap.Undeployed) == 0 {
		return finding
	}
	for _, ref := range finding.Objects {
		location, found := manifestOf(snap, lookUp(snap, ref))
		if found && len(finding.Locations) < shown && !slices.Contains(finding.Locations, location) {
			finding.Locations = append(finding.Locations, location)
		}
	}
	for _, at := range finding.Locations {
		finding.Facts = append(slices.Clip(finding.Facts), Factf(at.Object.Kind+" in", "%s:%d", at.File, at.Line))
	}
	return finding
}

// manifestOf returns where an object is written, or for a simulated object, the manifest that would create it.
func manifestOf(snap *snapshot.Snapshot, object snapshot.Object) (report.Location, bool) {
	const generations = 3 // a Pod, its StatefulSet and an ECK resource
	for range generations {
		if object == nil {
			break
		}
		key := snapshot.KeyOf(object)
		if file, written := snap.Undeployed[key]; written {
			return report.Location{Object: snapshot.Ref(object), File: file, Line: snap.Lines[key]}, true
		}
		owner := metav1.GetControllerOfNoCopy(object)
		if owner == nil || !snap.StandIns[key] {
			break
		}
		object = lookUp(snap, snapshot.OwnerRef(key.Namespace, owner))
	}
	return report.Location{}, false
}

// Others groups findings by their Subject, and arranges each group as ArrangeIn does.
func Others(snap *snapshot.Snapshot, found []report.Finding, ignore []report.Code) []report.Other {
	byObject := map[report.Object][]report.Finding{}
	for _, finding := range found {
		ref := finding.Subject
		ref.APIVersion = ""
		byObject[ref] = append(byObject[ref], finding)
	}
	var others []report.Other
	for _, ref := range slices.SortedFunc(maps.Keys(byObject), compareObjects) {
		arranged := ArrangeIn(snap, byObject[ref], ignore)
		if len(arranged) > 0 {
			other := report.Other{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Findings: arranged}
			others = append(others, other)
		}
	}
	return others
}

func compareObjects(a, b report.Object) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// IsError reports whether a finding is an error.
func IsError(finding report.Finding) bool { return finding.Severity == report.SeverityError }

// IsFault reports whether a finding is an error or a warning.
func IsFault(finding report.Finding) bool { return finding.Severity.AtLeast(report.SeverityWarning) }
