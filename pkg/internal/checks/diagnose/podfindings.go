package diagnose

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file words the finding for Pods that fail alike.

// podFinding reads the log of the group's first Pod, unless the group is no fault.
func podFinding(f *facts, group *podGroup) report.Finding {
	isFault := group.severity != report.SeverityInfo
	first, state := group.pods[0], group.state
	if isFault {
		state = state.WithLog(f.snap, first)
	}
	finding := report.Finding{
		Code: state.Code, Reason: state.Reason, Severity: group.severity, Since: state.Since,
		Outlook: state.Outlook,
		Message: podMessage(f, group, state.Problem),
		Facts:   slices.Concat(state.Facts, consequences(f, group)),
		Objects: append(sample(group.pods), state.Related...), Pods: sample(group.pods),
	}
	if isFault {
		finding.Fix = state.Fix(f.commands, first)
		f.failingPods()[snapshot.Ref(first)] = failingPod{first, state}
		blameRollout(f, group, &finding)
		finding.Facts = append(finding.Facts, sinceFact(f, state.Since)...)
	}
	if len(group.pods) > 1 {
		finding.Facts = append(finding.Facts, findings.Fact("Pods", prose.Few(snapshot.Names(group.pods))))
	}
	return finding
}

func podMessage(f *facts, group *podGroup, problem string) string {
	count := len(group.pods)
	who := fmt.Sprintf("%d of %d Pods", count, len(f.pods))
	if count == 1 {
		who = "Pod " + group.pods[0].Name
	}
	are := prose.Agree(count, "is", "are")
	switch code := group.state.Code; {
	case code == report.PodsTerminating:
		return fmt.Sprintf("%s %s terminating.", who, are)
	case code == report.PodsFinished:
		return fmt.Sprintf("%s %s %s.", who, prose.Agree(count, "has", "have"), problem)
	case code == report.NodeMissing:
		return fmt.Sprintf("%s %s on a Node that no longer exists.", who, are)
	case code == report.ContainerCrashing && snapshot.IsReady(group.pods[0]):
		return fmt.Sprintf("%s %s ready for the moment, but %s.", who, are, problem)
	}
	return fmt.Sprintf("%s %s not ready: %s.", who, are, problem)
}

// consequences are what the state of the Pods means for the Service, where that is not plain.
func consequences(f *facts, group *podGroup) []report.Fact {
	switch code := group.state.Code; {
	case code == report.PodsTerminating && group.severity == report.SeverityError &&
		slices.ContainsFunc(group.pods, snapshot.IsReady):
		return []report.Fact{findings.Fact("meanwhile", "a recent kube-proxy falls back on Pods that still serve")}
	case code == report.NodeMissing && f.endpoints.Predicted.Frozen:
		release := "on " + f.snap.Release.String()
		return []report.Fact{findings.Fact(release, "that freezes the slices for all Pods of the Service")}
	}
	return nil
}

func sinceFact(f *facts, since time.Time) []report.Fact {
	if since.IsZero() {
		return nil
	}
	text := since.UTC().Format("2006-01-02 15:04 MST")
	if age := f.snap.Time.Sub(since); age >= time.Minute {
		text += ", " + duration.ShortHumanDuration(age) + " ago"
	}
	return []report.Fact{findings.Fact("since", text)}
}
