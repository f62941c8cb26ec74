package ingest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/snapshot"
)

func trimPod(pod *corev1.Pod) {
	ready := snapshot.IsReady(pod)
	trimPodSpec(&pod.Spec, !ready)
	old := pod.Status
	pod.Status = corev1.PodStatus{
		Phase: old.Phase, Reason: old.Reason, Message: old.Message, StartTime: old.StartTime, PodIP: old.PodIP, PodIPs: old.PodIPs,
	}
	if ready { // nobody asks why
		pod.Status.Conditions = []corev1.PodCondition{*snapshot.Condition(&corev1.Pod{Status: old}, corev1.PodReady)}
		return
	}
	pod.Status.Conditions = old.Conditions
	pod.Status.InitContainerStatuses = trimStatuses(old.InitContainerStatuses)
	pod.Status.ContainerStatuses = trimStatuses(old.ContainerStatuses)
}

func trimTemplate(template *corev1.PodTemplateSpec) {
	template.ObjectMeta = metav1.ObjectMeta{Labels: template.Labels}
	trimPodSpec(&template.Spec, false)
}

// trimDaemonTemplate also keeps what decides the Nodes that a DaemonSet runs on.
func trimDaemonTemplate(template *corev1.PodTemplateSpec) {
	old := template.Spec
	trimTemplate(template)
	template.Spec.NodeSelector, template.Spec.Tolerations = old.NodeSelector, old.Tolerations
	if old.Affinity != nil {
		template.Spec.Affinity = &corev1.Affinity{NodeAffinity: old.Affinity.NodeAffinity}
	}
}

// trimPodSpec keeps volume claims and memory limits only for a Pod that needs explaining.
func trimPodSpec(spec *corev1.PodSpec, explain bool) {
	old := *spec
	*spec = corev1.PodSpec{
		NodeName: old.NodeName, HostNetwork: old.HostNetwork, RestartPolicy: old.RestartPolicy,
		ReadinessGates: old.ReadinessGates, SchedulingGates: old.SchedulingGates,
		Containers: trimContainers(old.Containers, explain), InitContainers: trimContainers(old.InitContainers, explain),
	}
	if !explain {
		return
	}
	for _, volume := range old.Volumes {
		switch {
		case volume.PersistentVolumeClaim != nil:
			volume.VolumeSource = corev1.VolumeSource{PersistentVolumeClaim: volume.PersistentVolumeClaim}
		case volume.Ephemeral != nil:
			volume.VolumeSource = corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{}}
		default:
			continue
		}
		spec.Volumes = append(spec.Volumes, volume)
	}
}

func trimContainers(containers []corev1.Container, explain bool) []corev1.Container {
	for i := range containers {
		old := containers[i]
		kept := corev1.Container{
			Name: old.Name, Image: old.Image, Ports: old.Ports, RestartPolicy: old.RestartPolicy,
			ReadinessProbe: trimProbe(old.ReadinessProbe), LivenessProbe: trimProbe(old.LivenessProbe), StartupProbe: trimProbe(old.StartupProbe),
		}
		for _, variable := range old.Env {
			if slices.Contains(eck.ClusterNameVariables, variable.Name) || slices.Contains(eck.RoleVariables, variable.Name) {
				kept.Env = append(kept.Env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
			}
		}
		if limit, ok := old.Resources.Limits[corev1.ResourceMemory]; ok && explain {
			kept.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: limit}
		}
		for p := range kept.Ports {
			if kept.Ports[p].Protocol == "" {
				kept.Ports[p].Protocol = corev1.ProtocolTCP
			}
		}
		containers[i] = kept
	}
	return containers
}

func trimProbe(probe *corev1.Probe) *corev1.Probe {
	if probe == nil {
		return nil
	}
	if probe.Exec != nil {
		probe.Exec = &corev1.ExecAction{}
	}
	if get := probe.HTTPGet; get != nil {
		path, _, _ := strings.Cut(get.Path, "?") // a query may hold a token
		probe.HTTPGet = &corev1.HTTPGetAction{Path: path, Port: get.Port, Scheme: get.Scheme}
	}
	return probe
}

func trimStatuses(statuses []corev1.ContainerStatus) []corev1.ContainerStatus {
	for i, old := range statuses {
		statuses[i] = corev1.ContainerStatus{
			Name: old.Name, Ready: old.Ready, Started: old.Started, RestartCount: old.RestartCount,
			State: trimState(old.State), LastTerminationState: trimState(old.LastTerminationState),
		}
	}
	return statuses
}

// trimState drops what a container wrote as it died, which can be the end of its log.
func trimState(state corev1.ContainerState) corev1.ContainerState {
	if end := state.Terminated; end != nil {
		end.ContainerID = ""
		if end.Reason != "StartError" && end.Reason != "ContainerCannotRun" {
			end.Message = ""
		}
	}
	return state
}
