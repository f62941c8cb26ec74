package report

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
	SecretMissing    Reason = "SecretMissing"
	ConfigMapMissing Reason = "ConfigMapMissing"
	KeyMissing       Reason = "KeyMissing"
	RunsAsRoot       Reason = "RunsAsRoot"
	SandboxFailed    Reason = "SandboxFailed"
	VolumeAttach     Reason = "VolumeAttach"
)

// The reasons that are known from the log of Elasticsearch or Kibana.
const (
	MaxMapCount               Reason = "MaxMapCount"
	BootstrapCheck            Reason = "BootstrapCheck"
	UnknownSetting            Reason = "UnknownSetting"
	DataPathUnwritable        Reason = "DataPathUnwritable"
	DataPathLocked            Reason = "DataPathLocked"
	DataTooOld                Reason = "DataTooOld"
	DataTooNew                Reason = "DataTooNew"
	NodeTooOld                Reason = "NodeTooOld"
	MasterNotDiscovered       Reason = "MasterNotDiscovered"
	ElasticsearchRefuses      Reason = "ElasticsearchRefuses"
	ElasticsearchUntrusted    Reason = "ElasticsearchUntrusted"
	ElasticsearchUnreachable  Reason = "ElasticsearchUnreachable"
	ElasticsearchIncompatible Reason = "ElasticsearchIncompatible"
)
