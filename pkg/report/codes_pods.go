package report

// The codes about workloads and their Pods.
const (
	RolloutStuck          Code = "RolloutStuck"
	ScaledToZero          Code = "ScaledToZero"
	WebhookBlocksItself   Code = "WebhookBlocksItself"
	PodCreationFailed     Code = "PodCreationFailed"
	NodeMissing           Code = "NodeMissing"
	NodeNotReady          Code = "NodeNotReady"
	ClaimUnbound          Code = "ClaimUnbound"
	PodUnschedulable      Code = "PodUnschedulable"
	ImagePullFailed       Code = "ImagePullFailed"
	ContainerConfigError  Code = "ContainerConfigError"
	InitContainerBlocked  Code = "InitContainerBlocked"
	ContainerCrashing     Code = "ContainerCrashing"
	PodStarting           Code = "PodStarting"
	ReadinessProbeFailing Code = "ReadinessProbeFailing"
	ReadinessGateUnmet    Code = "ReadinessGateUnmet"
	OrderedStartBlocked   Code = "OrderedStartBlocked"
	PodsTerminating       Code = "PodsTerminating"
	PodsFinished          Code = "PodsFinished"
	NoReadyEndpoints      Code = "NoReadyEndpoints"
	EndpointsNotReady     Code = "EndpointsNotReady"
)

// The reasons of RolloutStuck.
const (
	ReasonOnDelete         Reason = "OnDelete"
	ReasonPartition        Reason = "Partition"
	ReasonPaused           Reason = "Paused"
	ReasonPodMustBeDeleted Reason = "PodMustBeDeleted"
	ReasonHookFailed       Reason = "HookFailed"
)

// The reasons of ContainerCrashing and InitContainerBlocked that a Pod's status and Events tell.
const (
	OutOfMemory       Reason = "OutOfMemory"
	LivenessProbe     Reason = "LivenessProbe"
	StartupProbe      Reason = "StartupProbe"
	PostStartHook     Reason = "PostStartHook"
	CommandNotFound   Reason = "CommandNotFound"
	WrongArchitecture Reason = "WrongArchitecture"
	ExitsCleanly      Reason = "ExitsCleanly"
)

// The reasons of ReadinessProbeFailing.
const (
	ProbePort    Reason = "ProbePort"
	ProbePath    Reason = "ProbePath"
	ProbeScheme  Reason = "ProbeScheme"
	ProbeTimeout Reason = "ProbeTimeout"
)

// The reasons of PodStarting and ContainerConfigError.
const (
	SecretMissing       Reason = "SecretMissing"
	ConfigMapMissing    Reason = "ConfigMapMissing"
	KeyMissing          Reason = "KeyMissing"
	RunsAsRoot          Reason = "RunsAsRoot"
	ServiceLinkVariable Reason = "ServiceLinkVariable"
	SandboxFailed       Reason = "SandboxFailed"
	VolumeAttach        Reason = "VolumeAttach"
)

// podCodes say why a workload has no ready Pods.
var podCodes = []CodeInfo{
	{
		ScaledToZero, ClassWorkload, "error; info if an autoscaler will wake it",
		"The workload behind the Service wants no Pods.",
		"Scale it up.",
	},
	{
		WebhookBlocksItself, ClassWorkload, "error; warning or info until a Pod is refused",
		"An admission webhook that fails closed must approve the very Pods that answer for it.",
		"Exempt those Pods by the webhook's `objectSelector` or `namespaceSelector`.",
	},
	{
		PodCreationFailed, ClassWorkload, byImpact,
		"The workload has fewer Pods than it wants, since quota, Pod Security or a webhook refuses them.",
		"Remove the cause that the refusal names. The controller then tries again.",
	},
	{
		NodeMissing, ClassWorkload, byImpact,
		"The Node of a Pod no longer exists, so EndpointSlices leave the Pod out. Before Kubernetes 1.24 this " +
			"freezes all slices of the Service.",
		"Delete the Pod so that it is made again elsewhere.",
	},
	{
		NodeNotReady, ClassWorkload, byImpact,
		"The Node of a Pod is not ready.",
		"Bring the Node back, or move the Pod.",
	},
	{
		RolloutStuck, ClassWorkload, "error or warning; info if the rollout may be held on purpose",
		"A rollout will not end by itself: a StatefulSet keeps a failing Pod of an old template " +
			"(`PodMustBeDeleted`), a pre-upgrade hook of the Helm release has failed (`HookFailed`), or it is " +
			"held by `OnDelete`, by a `Partition` or because it is `Paused`.",
		"Run the printed command, or fix what the log of the hook names.",
	},
	{
		ClaimUnbound, ClassPodTemplate, byImpact,
		"A Pod cannot be scheduled because its volume claim is missing, or no volume can be bound to it.",
		"Provide the storage class or volume that the claim asks for.",
	},
	{
		PodUnschedulable, ClassPodTemplate, byImpact,
		"No Node fits a Pod.",
		"Add capacity, or relax the Pod's requests and constraints.",
	},
	{
		ImagePullFailed, ClassPodTemplate, byImpact,
		"The image of a container cannot be pulled.",
		"Check the image name and tag, and the pull secret.",
	},
	{
		ContainerConfigError, ClassPodTemplate, byImpact,
		"A container cannot be created, most often because a Secret or ConfigMap is missing.",
		"Create what is missing, or correct the Pod template.",
	},
	{
		InitContainerBlocked, ClassPodTemplate, byImpact,
		"An init container fails or does not finish.",
		"Fix what its log names, or the Service that it waits for.",
	},
	{
		ContainerCrashing, ClassPodTemplate, byImpact,
		"A container keeps exiting. The reason says how, where that is known.",
		"Fix what its reason or its log names, or the Service that it waits for.",
	},
	{
		PodStarting, ClassPodTemplate, byImpact,
		"A Pod is scheduled but its containers have not started: sandbox, network, mounts.",
		"If it lasts, fix what the Pod's Event names: a Secret, a volume or the Node's network.",
	},
	{
		ReadinessProbeFailing, ClassPodTemplate, byImpact,
		"A container runs and does not pass its readiness or startup probe.",
		"Fix what its log names, or the probe's port, path, scheme or timeout.",
	},
	{
		ReadinessGateUnmet, ClassWorkload, byImpact,
		"The containers are ready, and a readiness gate is not.",
		"Check the controller that sets the gate's condition.",
	},
	{
		OrderedStartBlocked, ClassWorkload, byImpact,
		"An OrderedReady StatefulSet creates no more Pods until an unready one is ready.",
		"Fix that Pod. If the Pods need each other to get ready, use `podManagementPolicy: Parallel`.",
	},
	{
		PodsTerminating, ClassWorkload, "error if nothing else is left; warning if it blocks a replacement; else info",
		"Pods are shutting down.",
		"Check that something replaces them, and look for finalizers if they stay.",
	},
	{
		PodsFinished, ClassWorkload, "error if nothing else is left, else info",
		"Pods have completed, failed or been evicted.",
		"Run the server in a workload that restarts it.",
	},
	{
		PublishesUnreadyPods, ClassWrongBackends, "warning; error if none of them is ready",
		"A Service with a cluster IP sends traffic to Pods that are not ready.",
		"Keep `publishNotReadyAddresses` for a headless Service, and turn it off on the one that clients use.",
	},
	{
		NoReadyEndpoints, ClassService, "error",
		"Nothing ready is published, and no more specific cause could be established, usually because Pods " +
			"could not be read.",
		"See the notes for what was not read.",
	},
	{
		EndpointsNotReady, ClassService, "warning",
		"Some published addresses are not ready, and their Pods could not be read.",
		"See the notes for what was not read.",
	},
}
