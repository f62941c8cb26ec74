package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file writes the commands that take a rollout back.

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
