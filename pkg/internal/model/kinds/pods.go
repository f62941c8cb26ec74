package kinds

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

var anyContainer = []string{"containers.", "initContainers."}

// podSpec is what is kept of the spec of a Pod or a template. Of env, only the
// variables that ingest names are left by then.
var podSpec = slices.Concat(
	[]string{
		"nodeName", "hostNetwork", "restartPolicy", "readinessGates", "schedulingGates",
		"hostname", "subdomain", "dnsPolicy", "dnsConfig", "hostAliases",
	},
	each(anyContainer, "name", "image", "ports", "restartPolicy", "env.name", "env.value",
		"lifecycle.postStart"+Emptied, "lifecycle.preStop"+Emptied),
	each(each(anyContainer, "readinessProbe.", "livenessProbe.", "startupProbe."),
		"exec"+Emptied, "httpGet.path", "httpGet.port", "httpGet.scheme", "tcpSocket.port", "grpc.port",
		"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"),
)

// SettingsAnnotation holds the snapshot.Settings of a Pod or a Pod template.
const SettingsAnnotation = "es-services/settings"

// Template is what is kept of a Pod template.
var Template = slices.Concat(
	[]string{"metadata.labels", "metadata.annotations." + SettingsAnnotation},
	under("spec.", podSpec...),
)

// ReadyPod is what is kept of a Pod that is ready. It needs no explanation, so less is kept.
var ReadyPod = slices.Concat(
	under("spec.", podSpec...),
	under("status.", "phase", "reason", "message", "startTime", "podIP", "podIPs", "hostIP"),
	conditions("status.conditions"),
)

var anyContainerStatus = []string{"status.containerStatuses.", "status.initContainerStatuses."}

// unreadyPod is what is kept in addition of a Pod that is not ready.
var unreadyPod = slices.Concat(
	under("spec.", each(anyContainer, "resources.limits.memory")...),
	under("spec.volumes.", "name", "persistentVolumeClaim", "ephemeral"+Emptied),
	under("spec.volumes.", "secret.secretName", "secret.optional", "configMap.name", "configMap.optional"),
	each(under("spec.volumes.projected.sources.", "secret.", "configMap."), "name", "optional"),
	each(anyContainerStatus, "name", "ready", "started", "restartCount"),
	each(each(anyContainerStatus, "state.", "lastState."), slices.Concat(
		[]string{"running", "waiting.reason", "waiting.message"},
		under("terminated.", "exitCode", "signal", "reason", "message", "startedAt", "finishedAt"),
	)...),
)

// Pod is the kind of Pods.
var Pod = describe(Descriptor{
	Kind: Kind{Kind: "Pod"}, Resource: "pods", Plural: "Pods", ShortNames: []string{"po"},
	Versions: v1, Type: &corev1.Pod{}, Reading: Always,
	Keep:        slices.Concat(ReadyPod, unreadyPod),
	Annotations: []string{SettingsAnnotation},
	// What a container wrote as it died can be the end of its log.
	Private: each(anyContainerStatus, "state.terminated.message", "lastState.terminated.message"),
	Events: []string{
		"Scheduled", "FailedScheduling",
		"FailedMount", "FailedAttachVolume", "FailedMapVolume", "SuccessfulAttachVolume",
		"FailedCreatePodSandBox", "FailedCreatePodContainer", "NetworkNotReady", "SandboxChanged",
		"Pulling", "Pulled", "Created", "Started", "Failed", "FailedPostStartHook", "Unhealthy", "Killing", "BackOff",
		"FailedToRetrieveImagePullSecret",
	},
})
