package overlay

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// The server accepts a workload whose Pods it will refuse, since Pod Security, limit ranges and most policies
// judge only Pods. So a dry run also sends one Pod of each new template.

// admissionKinds decide whether a Pod is admitted.
var admissionKinds = []string{"Namespace", "LimitRange", "ResourceQuota", "PriorityClass", "RuntimeClass"}

// PodsForDryRun returns one Pod for each workload that will create some. changed are the objects that the
// change creates or changes. No Pod is returned if they would change the server's answer.
func (c *Change) PodsForDryRun(base snapshot.Contents, changed map[snapshot.Key]bool) map[snapshot.Key][]byte {
	for _, key := range slices.SortedFunc(maps.Keys(changed), snapshot.Key.Compare) {
		if slices.Contains(admissionKinds, key.Kind.Kind) || key.Kind.Group == "admissionregistration.k8s.io" {
			c.skipsPods = key.Kind.Kind + "/" + key.Name
			return nil
		}
	}
	before := snapshot.New(base)
	pods := map[snapshot.Key][]byte{}
	for _, m := range c.manifests {
		isRolledOut := m.isAccepted && m.template != nil && m.over(before).createsPods()
		if !isRolledOut && !c.isHookJob(m) {
			continue
		}
		pod := podOf(m)
		account := snapshot.Key{Kind: kinds.ServiceAccount, Namespace: pod.Namespace, Name: serviceAccountOf(&pod.Spec)}
		if changed[account] || len(helmHooksOf(c.originals[account])) > 0 { // it may not exist yet
			pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "", ""
		}
		pods[snapshot.KeyOf(m.object)], _ = json.Marshal(pod) // it was decoded from JSON
	}
	return pods
}

// podOf returns a Pod as the controller of a workload would send it.
func podOf(m manifest) *corev1.Pod {
	template, owner := m.template.DeepCopy(), snapshot.Ref(m.object)
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: kinds.Pod.Kind}
	pod.Namespace, pod.Name, pod.GenerateName = owner.Namespace, "", owner.Name+"-"
	if owner.Kind == kinds.Deployment.Kind {
		owner.Kind = kinds.ReplicaSet.Kind
	}
	pod.OwnerReferences = ownedBy(owner.APIVersion, owner.Kind, owner.Name) // policies refuse a Pod without one
	pod.OwnerReferences[0].UID = "dry-run"
	if set, ok := m.object.(*appsv1.StatefulSet); ok {
		for _, claim := range set.Spec.VolumeClaimTemplates {
			isReplaced := func(volume corev1.Volume) bool { return volume.Name == claim.Name }
			pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, isReplaced)
			source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + set.Name + "-0"}
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{
				Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source},
			})
		}
	}
	return pod
}

// TakePodDryRuns records the server's answers to PodsForDryRun, under the keys of the workloads.
func (c *Change) TakePodDryRuns(admitted ingest.Originals, refusals map[snapshot.Key]string) {
	for i := range c.manifests {
		m := &c.manifests[i]
		key, pod := snapshot.KeyOf(m.object), &corev1.Pod{}
		if json.Unmarshal(admitted[key].JSON, pod) == nil {
			m.admitted = pod
		}
		// One more Pod may exceed a quota that the rollout stays within, as it stops old Pods.
		if !strings.Contains(refusals[key], "exceeded quota") {
			m.podRefusal = refusals[key]
		}
	}
}

func podRefused(serverSays string) report.Finding {
	return report.Finding{
		Code: report.PodCreationFailed, Message: "the API server refused a dry run of one",
		Facts: []report.Fact{findings.Fact("it says", withoutValues(serverSays))},
		Fix:   &report.Fix{Summary: "Correct what it names in the Pod template."},
	}
}

// quotedObject is a whole value that validation repeats, as Go or as JSON. It may hold a Pod's environment.
var quotedObject = regexp.MustCompile(`(?s)(Invalid value: )[\w.&*\[\]]*[{\[].*[}\]]`)

// withoutValues removes values and credentials from the server's message, and shortens it.
func withoutValues(message string) string {
	const longest = 1000
	return fmt.Sprintf("%.*s", longest, mask.Text(quotedObject.ReplaceAllString(message, "${1}{...}")))
}
