package overlay

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file judges the podTemplates of an ECK resource, by way of the workloads that ECK makes of them.

// operatedWorkloads returns the workloads of a resource as manifests, with their whole templates before and after.
func operatedWorkloads(id eck.ID, before, after fields) []manifest {
	oldTemplates := map[string]*corev1.PodTemplateSpec{}
	for _, w := range workloadsFrom(id, before) {
		oldTemplates[w.Ref.Name] = w.Template
	}
	return lists.Map(workloadsFrom(id, after), func(w *snapshot.Workload) manifest {
		return manifest{object: w.Object, template: w.Template, oldTemplate: oldTemplates[w.Ref.Name]}
	})
}

// workloadsFrom returns what ECK makes of a whole resource, which may be nil.
func workloadsFrom(id eck.ID, whole fields) []*snapshot.Workload {
	if whole == nil {
		return nil
	}
	resource := &eck.Resource{ID: id, Object: &unstructured.Unstructured{Object: whole}}
	made := &snapshot.Contents{StandIns: map[snapshot.Key]bool{}}
	(&builder{contents: made}).addOperatorOutput(snapshot.New(snapshot.Contents{}), resource)
	var workloads []*snapshot.Workload
	for _, object := range made.Objects {
		w := snapshot.AsWorkload(object)
		if w == nil {
			continue
		}
		// ECK copies a custom certificate before it makes a Pod, so that Secret is needed like one of the Pod's.
		certificate := &corev1.SecretEnvSource{}
		certificate.Name = resource.CustomCertificate()
		first := &w.Template.Spec.Containers[0]
		first.EnvFrom = append(first.EnvFrom, corev1.EnvFromSource{SecretRef: certificate})
		workloads = append(workloads, w)
	}
	return workloads
}

// withOperated returns the manifests, and the workloads that ECK makes of them.
func (c *Change) withOperated() []manifest {
	var all []manifest
	for _, m := range c.manifests {
		all = append(all, m)
		all = append(all, m.operated...)
	}
	return all
}

// operatedOver is over for a workload that ECK makes. It compares only the two templates, because the real
// workload has much more than we predict.
func (m manifest) operatedOver(before *snapshot.Snapshot) update {
	u := update{manifest: m, old: before.ByKey(snapshot.KeyOf(m.object))}
	if m.oldTemplate != nil {
		u.differences = templateDifferences(m.oldTemplate, m.template)
	}
	return u
}

// predictOperated reports the workloads of an ECK resource whose new Pods will not become ready.
func (d *draft) predictOperated(resource update) {
	for _, m := range resource.operated {
		workload := snapshot.AsWorkload(m.object)
		finding, found := strayContainer(resource.object, m)
		if !found {
			finding, found = d.newObstacle(m)
		}
		if !found {
			finding, found = d.operatedShortage(resource, m.operatedOver(d.before))
		}
		if !found || workload.Wanted == 0 {
			continue
		}
		finding.Severity = report.SeverityError
		finding.Message = fmt.Sprintf("The new Pods of %s will not become ready: %s.", workload.Ref, finding.Message)
		if d.predict(resource.object, finding) {
			d.predicted[len(d.predicted)-1].Subject = workload.Ref // which leads to its Services
		}
	}
}

// strayContainer returns the finding for a new container that gets no image, because ECK does not know its name.
func strayContainer(resource snapshot.Object, m manifest) (report.Finding, bool) {
	main := eck.AsResource(resource).MainContainer()
	known := []string{main, "metricbeat", "filebeat"} // the last two are added for monitoring
	if m.oldTemplate != nil {
		for _, container := range m.oldTemplate.Spec.Containers {
			if container.Image == "" {
				known = append(known, container.Name)
			}
		}
	}
	stray, found := lists.Find(m.template.Spec.Containers, func(container corev1.Container) bool {
		return container.Image == "" && !slices.Contains(known, container.Name)
	})
	return report.Finding{
		Code: report.PodCreationFailed, Message: "container " + stray.Name + " has no image",
		Fix: &report.Fix{Summary: "In the podTemplate, call it " + main + " if you mean ECK's own container. " +
			"Otherwise give it an image."},
	}, found
}

// operatedShortage returns the finding for a workload of an ECK resource that has no room.
func (d *draft) operatedShortage(resource, u update) (report.Finding, bool) {
	product := eck.ProductOf(snapshot.KindOf(resource.object))
	if product == eck.Beat || product == eck.Agent { // these often run as a DaemonSet, which we do not predict
		return report.Finding{}, false
	}
	deployment, isDeployment := u.object.(*appsv1.Deployment)
	if isDeployment && product == eck.Kibana && resource.changes("spec.version") {
		deployment.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType // two versions must not run together
	}
	ref := snapshot.Ref(u.object)
	running := d.before.Namespace(ref.Namespace).Workload(ref.Kind, ref.Name)
	if running == nil {
		running = &snapshot.Workload{Ref: ref}
	}
	stop, found := d.shortageOf(u, running)
	if found {
		stop.Fix.Summary = "Ask for less in the podTemplate, or make room for more."
	}
	return stop.Finding, found
}
