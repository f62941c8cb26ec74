package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Failure is a rollout in which no Pod of the newest revision serves, and which has an earlier revision to go
// back to.
type Failure struct {
	snap            *snapshot.Snapshot
	workload        *snapshot.Workload
	newest, earlier revision
	// isPrevious is true if no other revision came between the two.
	isPrevious bool
	// stillReady counts the ready Pods of the earlier revision.
	stillReady int
	// began is when the template was changed.
	began time.Time
}

// FailureOf returns nil unless the newest revision of a workload can be the cause of its trouble.
func FailureOf(snap *snapshot.Snapshot, w *snapshot.Workload) *Failure {
	revisions := revisionsOf(snap, w)
	serves := func(pod *corev1.Pod) bool { return serves(snap, pod) }
	if len(revisions) < 2 || slices.ContainsFunc(revisions[0].pods, serves) {
		return nil
	}
	changed, older := revisions[0], revisions[1:]
	earlier, found := lists.Find(older, func(r revision) bool { return slices.ContainsFunc(r.pods, serves) })
	if !found {
		// Pods that crash after they got ready, or the strategy Recreate, leave none of the old ones.
		// Old Pods that are there and fail show that the rollout is not the cause.
		if slices.ContainsFunc(older, func(r revision) bool { return len(r.pods) > 0 }) {
			return nil
		}
		// Skip revisions that differ only by a restart. Going back to one would give the same template again.
		for len(older) > 0 && changed.isRestartOf(older[0]) {
			changed, older = older[0], older[1:]
		}
		if len(older) == 0 {
			return nil
		}
		earlier = older[0]
	}
	return &Failure{
		snap: snap, workload: w, newest: revisions[0], earlier: earlier, began: changed.created,
		isPrevious: earlier.hash == revisions[1].hash, stillReady: len(lists.Filter(earlier.pods, serves)),
	}
}

// serves is false for a Pod that is only ready between two crashes.
func serves(snap *snapshot.Snapshot, pod *corev1.Pod) bool {
	return snapshot.IsReady(pod) && podstate.ReadyBetweenCrashes(snap, pod).Code == ""
}

func (r revision) isRestartOf(other revision) bool {
	restarted := r.template.Annotations[kinds.RestartedAt] != other.template.Annotations[kinds.RestartedAt]
	return restarted && len(changes(other, r)) == 0
}

// Caused reports whether a Pod's fault, which began at a time, came with the rollout.
func (f *Failure) Caused(pod *corev1.Pod, since time.Time) bool {
	const soonAfter = 10 * time.Minute
	cameWithIt := !f.began.IsZero() && !since.IsZero() && since.Sub(f.began) < soonAfter
	return hashOf(pod.Labels) == f.newest.hash && (f.stillReady > 0 || cameWithIt)
}

// HasNoNewPod reports whether the earlier revision still serves, and the newest has no Pod at all.
func (f *Failure) HasNoNewPod() bool { return f.stillReady > 0 && len(f.newest.pods) == 0 }

// Facts say why the rollout is suspected, and what it changed.
func (f *Failure) Facts() []report.Fact {
	earlier := "the revision before"
	if f.earlier.number > 0 {
		earlier = fmt.Sprint("revision ", f.earlier.number)
	}
	why := "the fault began when it replaced " + earlier
	if f.stillReady > 0 {
		why = fmt.Sprintf("only the newest revision fails; %s has %s", earlier, prose.Count(f.stillReady, "ready Pod"))
	}
	changed := changes(f.earlier, f.newest)
	switch {
	case len(changed) > 0:
	case f.newest.isRestartOf(f.earlier):
		changed = []string{"nothing, it was restarted; new Pods read their images, Secrets and ConfigMaps again"}
	default:
		changed = []string{"not the images, ports or probes; the other fields were not read"}
	}
	facts := []report.Fact{findings.Fact("rollout", why)}
	for _, change := range changed {
		facts = append(facts, findings.Fact("changed", change))
	}
	return facts
}

// OfferRollback adds to a fix the commands that take the rollout back, where there are any.
func (f *Failure) OfferRollback(commands kubectl.Writer, fix *report.Fix) {
	w := f.workload
	// An operator would put its own template back, and Elasticsearch cannot go back at all.
	if w.Object == nil || fixes.OperatorOf(w.Object) != "" || changesStackImage(f.earlier, f.newest) {
		return
	}
	fix.Warnings = commands.Warnings()
	if !f.offerHelmRollback(commands, fix) {
		f.offerUndo(commands, fix)
	}
	if f.stillReady == 0 {
		fix.Warnings = append(fix.Warnings, "No Pod of the earlier revision is left to show that it still works.")
	}
	if keepsFailingPods(w) && len(f.newest.pods) > 0 {
		fix.CommandLine = fix.CommandLine.Then(deletePods(commands, f.newest.pods))
		fix.Warnings = append(fix.Warnings,
			"It deletes the failing Pods too, which this "+w.Ref.Kind+" would keep.")
	}
}

// helmRelease returns the Helm release that owns an object, or "".
func helmRelease(object snapshot.Object) string { return object.GetAnnotations()[kinds.HelmRelease] }

// offerHelmRollback needs the release's previous revision to be the good one. Helm's own history
// is in Secrets, which are not read, so the workload's history must show that.
func (f *Failure) offerHelmRollback(commands kubectl.Writer, fix *report.Fix) (offered bool) {
	object := f.workload.Object
	release := helmRelease(object)
	byFlux := object.GetLabels()["helm.toolkit.fluxcd.io/name"] != "" // which would upgrade it again
	byKubectl := object.GetAnnotations()[kinds.WrittenByKubectl] != ""
	if release == "" || strings.HasPrefix(release, "-") || byFlux || byKubectl || !f.isPrevious {
		return false
	}
	home := cmp.Or(object.GetAnnotations()[kinds.HelmReleaseNamespace], object.GetNamespace())
	command, possible := commands.Helm(home, "rollback", release)
	if !possible {
		return false
	}
	fix.Summary += " Or roll back Helm release " + release + "."
	fix.CommandLine = command
	fix.Warnings = append(fix.Warnings, "That takes the whole release back by one revision. "+
		"If it was upgraded more than once, add the last good revision from helm history.")
	return true
}

func (f *Failure) offerUndo(commands kubectl.Writer, fix *report.Fix) {
	w := f.workload
	name := strings.ToLower(w.Ref.Kind) + "/" + w.Ref.Name
	args := []string{"rollout", "undo", name}
	if f.earlier.number > 0 {
		args = append(args, fmt.Sprint("--to-revision=", f.earlier.number))
	} else {
		fix.Warnings = append(fix.Warnings, "Its history was not read. If it was changed more than once, "+
			"add --to-revision with the last good one from kubectl rollout history.")
	}
	fix.Summary += " Or take the rollout back."
	fix.CommandLine = commands.Command(w.Ref.Namespace, args...)
	if deployment, ok := w.Object.(*appsv1.Deployment); ok && deployment.Spec.Paused { // kubectl refuses to undo it
		fix.CommandLine = commands.Command(w.Ref.Namespace, "rollout", "resume", name).Then(fix.CommandLine)
	}
	for _, service := range f.services() {
		gaps, operations := f.simulateUndo(service)
		if len(gaps) == 0 {
			continue
		}
		warning := fmt.Sprintf("The undo is not enough for Service %s: the earlier Pods have no %s.",
			service.Name, strings.Join(gaps, " and no "))
		if len(operations) > 0 {
			patch := fixes.JSON("spec", operations).Body
			fix.CommandLine = fix.CommandLine.Then(
				commands.On("patch", snapshot.Ref(service), "--type", "json", "-p", string(patch)))
			warning += " So the command patches the Service too."
		}
		fix.Warnings = append(fix.Warnings, warning)
	}
	if release := helmRelease(w.Object); release != "" && w.Object.GetAnnotations()[kinds.WrittenByKubectl] == "" {
		fix.Warnings = append(fix.Warnings, "Helm release "+release+" owns it. To take back its other objects too, "+
			"give helm rollback the last good revision from helm history.")
	} else {
		fix.Warnings = append(fix.Warnings, fixes.SourceWarnings(w.Object)...)
	}
}

// services returns the Services that select the newest revision, and that no other workload serves.
func (f *Failure) services() []*corev1.Service {
	namespace := f.snap.Namespace(f.workload.Ref.Namespace)
	pod := &corev1.Pod{ObjectMeta: f.newest.template.ObjectMeta}
	if len(f.newest.pods) > 0 {
		pod = f.newest.pods[0]
	}
	isOfOther := func(pod *corev1.Pod) bool { return snapshot.IsReady(pod) && namespace.WorkloadOf(pod) != f.workload }
	return lists.Filter(namespace.ServicesSelecting(pod), func(service *corev1.Service) bool {
		return !slices.ContainsFunc(namespace.PodsMatching(service.Spec.Selector), isOfOther)
	})
}

// simulateUndo checks a Service against the earlier template, because one upgrade often changes both. It returns
// the labels and ports that the Service would no longer find, and a patch for those whose fix is clear.
func (f *Failure) simulateUndo(service *corev1.Service) (gaps []string, operations []fixes.Operation) {
	earlier, newest := f.earlier.template, f.newest.template
	for _, key := range slices.Sorted(maps.Keys(service.Spec.Selector)) {
		wanted := service.Spec.Selector[key]
		old, had := earlier.Labels[key]
		if newest.Labels[key] != wanted || old == wanted || traits.IsSetByController(key) {
			continue
		}
		gaps = append(gaps, "label "+key+"="+wanted)
		if had { // to remove the key could select the Pods of others
			path := "/spec/selector/" + strings.ReplaceAll(key, "/", "~1")
			operations = append(operations, fixes.Replace(path, old))
		}
	}
	sidecars := resolve.RulesOf(f.snap.Release.Minor).ProxySeesSidecars()
	for i, port := range service.Spec.Ports {
		target, declared := declaredTarget(&newest.Spec, port, sidecars)
		if _, wasDeclared := declaredTarget(&earlier.Spec, port, sidecars); !declared || wasDeclared {
			continue
		}
		old, found := counterpart(target, &newest.Spec, &earlier.Spec)
		if !found && port.TargetPort.Type == intstr.Int {
			continue // the earlier Pods may listen on a number that they do not declare
		}
		gaps = append(gaps, "port "+port.TargetPort.String())
		if found {
			path := fmt.Sprintf("/spec/ports/%d/", i)
			operations = append(operations,
				fixes.Test(path+"port", port.Port), fixes.Add(path+"targetPort", old.ContainerPort))
		}
	}
	return gaps, operations
}

func portsOf(spec *corev1.PodSpec, protocol corev1.Protocol) []corev1.ContainerPort {
	hasProtocol := func(port corev1.ContainerPort) bool { return port.Protocol == protocol }
	return lists.Filter(traits.DeclaredPorts(spec), hasProtocol)
}

// declaredTarget returns the port of a container that a port of a Service leads to.
func declaredTarget(spec *corev1.PodSpec, port corev1.ServicePort, sidecars bool) (corev1.ContainerPort, bool) {
	number, resolves := resolve.TargetOn(spec, port, sidecars)
	return lists.Find(portsOf(spec, port.Protocol), func(declared corev1.ContainerPort) bool {
		return resolves && declared.ContainerPort == number
	})
}

// counterpart finds a port of one revision in another: the one with its number, the one with its name, or the only one.
func counterpart(port corev1.ContainerPort, own, other *corev1.PodSpec) (corev1.ContainerPort, bool) {
	ports := portsOf(other, port.Protocol)
	hasNumber := func(candidate corev1.ContainerPort) bool { return candidate.ContainerPort == port.ContainerPort }
	if same, found := lists.Find(ports, hasNumber); found {
		return same, true
	}
	isOnlyOne := len(ports) == 1 && len(portsOf(own, port.Protocol)) == 1
	return lists.Find(ports, func(candidate corev1.ContainerPort) bool {
		return isOnlyOne || candidate.Name != "" && candidate.Name == port.Name
	})
}

// MovedTarget returns the port that has taken the place of a Service's numeric target, and the last revision
// that declared the target. The revision is 0 if the history shows no such move.
func MovedTarget(
	snap *snapshot.Snapshot, w *snapshot.Workload, port corev1.ServicePort,
) (now corev1.ContainerPort, lastRevision int) {
	revisions := revisionsOf(snap, w)
	for _, earlier := range revisions {
		old, declared := declaredTarget(&earlier.template.Spec, port, true)
		if !declared {
			continue
		}
		now, found := counterpart(old, &earlier.template.Spec, &revisions[0].template.Spec)
		if found && now.ContainerPort != old.ContainerPort {
			return now, earlier.number
		}
		break
	}
	return corev1.ContainerPort{}, 0
}
