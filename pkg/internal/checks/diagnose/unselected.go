package diagnose

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/checks/subjects"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Unselected reports a workload or a Pod that was named, and that no Service
// selects. No Service reports the faults of its Pods then, so they are reported here.
func (d *Checker) Unselected(subject subjects.Subject) []report.Finding {
	if !subject.RunsPods() || len(subjects.Selecting(d.snap, subject)) > 0 {
		return nil
	}
	found := append(d.failedRun(subject), d.faultsOfPods(subject)...)
	if d.snap.Need(snapshot.In(kinds.Service, subject.Ref.Namespace)) {
		finding := d.notSelected(subject)
		if len(found) > 0 && finding.Severity == report.SeverityInfo {
			finding.Fix = nil // it would say that nothing is wrong
		}
		found = append(found, finding)
	}
	for i := range found {
		found[i].Subject = subject.Ref
	}
	return found
}

// failedRun reports a Pod or a Job that has failed. Of a CronJob, only the last Job counts.
func (d *Checker) failedRun(subject subjects.Subject) []report.Finding {
	ref := subject.Ref
	var state podstate.State
	pod, isPod := subject.Object.(*corev1.Pod)
	if isPod && pod.Status.Phase == corev1.PodFailed {
		state = podstate.OfFailed(d.snap, pod)
	} else if job := d.lastJob(subject); job != nil && !isPod {
		ref = snapshot.Ref(job)
		pod, state = podstate.OfJob(d.snap, job)
	}
	if state.Code != report.PodsFinished { // the Pod of a Job that goes on has a finding of its own
		return nil
	}
	finding := report.Finding{
		Code: state.Code, Severity: report.SeverityError, Objects: []report.Object{subject.Ref}, Since: state.Since,
		Fix: &report.Fix{Summary: state.Advice, InvestigateLine: d.commands.On("describe", ref)},
	}
	if pod != nil {
		state = state.WithLog(d.snap, pod)
		finding.Fix = state.Fix(d.commands, pod)
	}
	finding.Message = fmt.Sprintf("%s has failed: %s.", ref, state.Problem)
	finding.Reason, finding.Facts = state.Reason, state.Facts
	return one(finding)
}

func (d *Checker) lastJob(subject subjects.Subject) (last *batchv1.Job) {
	owners := d.snap.Namespace(subject.Ref.Namespace).WorkloadsOf(subject.Pods)
	for _, w := range slices.Concat(subject.Workloads, owners) {
		job, isJob := w.Object.(*batchv1.Job)
		if isJob && (last == nil || job.CreationTimestamp.After(last.CreationTimestamp.Time)) {
			last = job
		}
	}
	return last
}

func (d *Checker) notSelected(subject subjects.Subject) report.Finding {
	finding := report.Finding{
		Code: report.NotSelected, Severity: report.SeverityInfo, Objects: []report.Object{subject.Ref},
		Message: fmt.Sprintf("No Service selects %s.", subject.Ref),
		Fix:     advice("Nothing is wrong if it takes no requests. If it does, give it a Service."),
	}
	misses := lists.First(subjects.NearMisses(d.snap, subject), 3)
	if len(misses) == 0 {
		return finding
	}
	nearest := snapshot.Ref(misses[0].Service)
	finding.Message += fmt.Sprintf(" The nearest is %s.", nearest)
	finding.Facts = []report.Fact{findings.Fact("its labels", prose.Labels(traits.LastingLabels(misses[0].Labels)))}
	for _, miss := range misses {
		ref := snapshot.Ref(miss.Service)
		finding.Objects = append(finding.Objects, ref)
		finding.Facts = append(finding.Facts, findings.Fact(ref.String(), prose.Labels(miss.Service.Spec.Selector)))
	}
	finding.Fix = advice(fmt.Sprintf("%s selects other Pods. If these are to get its requests, "+
		"make the selector and the labels agree.", nearest))
	if misses[0].Empty {
		finding.Severity = report.SeverityWarning
		finding.Fix = advice(fmt.Sprintf("See %s, which selects nothing.", nearest))
	}
	return finding
}

// faultsOfPods runs the checks of Pods. These checks need a Service, so it gives them an empty one.
func (d *Checker) faultsOfPods(subject subjects.Subject) []report.Finding {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: subject.Ref.Namespace}}
	if !d.snap.Need(snapshot.In(kinds.Pod, service.Namespace)) {
		return nil
	}
	f := &facts{
		Checker: d, service: service, namespace: d.snap.Namespace(service.Namespace),
		endpoints: &resolve.Service{Object: service},
		pods:      lists.Filter(subject.Pods, func(pod *corev1.Pod) bool { return !d.snap.IsUndeployed(pod) }),
		states:    map[*corev1.Pod]podstate.State{},
	}
	f.servers = serversAmong(f.pods)
	f.workloads = lists.Filter(subject.Workloads, func(w *snapshot.Workload) bool {
		podsLeftOut := len(w.Pods) == 0 && w.Reported > 0
		return w.Object != nil && !d.snap.IsUndeployed(w.Object) && w.Wanted > 0 && !w.IsBatch() && !podsLeftOut
	})
	for _, pod := range f.servers {
		if state := podstate.Of(d.snap, pod); state.Code != "" {
			f.states[pod] = state
		}
	}
	isFailing := func(pod *corev1.Pod) bool { return f.states[pod].Code != "" && !f.states[pod].Starting }
	f.hasEmptyPort = lists.Every(f.servers, isFailing)
	found := slices.Concat(unreadyPods(f), podsBetweenCrashes(f), missingPods(f), stuckRollouts(f))
	isOther := func(ref report.Object) bool { return ref != f.ref() && ref != subject.Ref }
	for i, finding := range found {
		others := lists.Filter(finding.Objects, isOther)
		found[i].Objects = append([]report.Object{subject.Ref}, others...)
	}
	return found
}
