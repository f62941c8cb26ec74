package report

// The codes about the Elastic Stack.
const (
	ResourceInvalid        Code = "ResourceInvalid"
	RefMissing             Code = "RefMissing"
	OperatorNotObserving   Code = "OperatorNotObserving"
	UpgradeHeldBack        Code = "UpgradeHeldBack"
	UnsupportedUpgradePath Code = "UnsupportedUpgradePath"
	NodeNotJoined          Code = "NodeNotJoined"
	ShardsUnassigned       Code = "ShardsUnassigned"
	UpgradeStalled         Code = "UpgradeStalled"
	ReconciliationStalled  Code = "ReconciliationStalled"
	ClusterHealthRed       Code = "ClusterHealthRed"
	VersionSkew            Code = "VersionSkew"
	BelowMinimumVersion    Code = "BelowMinimumVersion"
	UnparsableVersion      Code = "UnparsableVersion"
	NodeVersionMismatch    Code = "NodeVersionMismatch"
	ImageVersionMismatch   Code = "ImageVersionMismatch"
	LeftoverPodPinsVersion Code = "LeftoverPodPinsVersion"
	StatusVersionStale     Code = "StatusVersionStale"
)

// The finer causes of findings about ECK resources and upgrades.
const (
	ReasonRollbackRefused     Reason = "RollbackRefused"
	ReasonReconcileFails      Reason = "ReconcileFails"
	ReasonUnreachable         Reason = "ElasticsearchUnreachable"
	ReasonRestartHeld         Reason = "RestartHeld"
	ReasonShutdownStalled     Reason = "ShutdownStalled"
	ReasonAssociationPending  Reason = "AssociationPending"
	ReasonNoMaster            Reason = "NoMaster"
	ReasonOperatorDown        Reason = "OperatorDown"
	ReasonNamespaceNotWatched Reason = "NamespaceNotWatched"
	ReasonLicenseMissing      Reason = "LicenseMissing"
	ReasonManagedSetting      Reason = "ManagedSetting"
	ReasonNoContentTier       Reason = "NoContentTier"
	ReasonClusterNameDiffers  Reason = "ClusterNameDiffers"
	ReasonOlderNode           Reason = "OlderNode"
	ReasonDiskWatermark       Reason = "DiskWatermark"
	ReasonAllocationOff       Reason = "AllocationOff"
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
	OtherCluster              Reason = "OtherCluster"
	ElasticsearchRefuses      Reason = "ElasticsearchRefuses"
	ElasticsearchUntrusted    Reason = "ElasticsearchUntrusted"
	ElasticsearchUnreachable  Reason = "ElasticsearchUnreachable"
	ElasticsearchIncompatible Reason = "ElasticsearchIncompatible"
)

// operatorCodes keep the ECK operator from making Pods at all.
var operatorCodes = []CodeInfo{
	{
		ResourceInvalid, ClassStack, "error; warning where it is not known to do harm yet",
		"The ECK operator refuses the spec of a resource, or will, or Elasticsearch cannot work with it.",
		"Fix the field that the finding names.",
	},
	{
		RefMissing, ClassStack, "error; warning where the resource runs without it",
		"An ECK resource refers to a resource, a Service or a Secret that does not exist. " +
			"Among manifests, only a name that is a typo for another counts.",
		"Correct the name, or create what is missing.",
	},
	{
		OperatorNotObserving, ClassStack, "error or warning",
		"The ECK operator does not look at a resource: it is down, does not watch the namespace, " +
			"or was told to keep away.",
		"Start the operator, or let it manage the namespace.",
	},
	{
		UpgradeHeldBack, ClassStack, "warning; error if what it waits for is not being upgraded",
		"The ECK operator waits until a resource that this one refers to reaches the same major and minor " +
			"version. Until then it neither creates nor updates the workload.",
		"Upgrade the referenced resource first, or lower `spec.version` of the one that waits.",
	},
}

// upgradeCodes are about the versions and the health of the Elastic Stack.
var upgradeCodes = []CodeInfo{
	{
		UnsupportedUpgradePath, ClassStack, "error",
		"ECK or Elasticsearch refuses the step to the wanted version: a downgrade, a rollback across a major, " +
			"or a new major from the wrong minor.",
		"Stop at the last minor of the old major first. `versions --target` prints the way.",
	},
	{
		VersionSkew, ClassStack, "error for Kibana; else warning",
		"Without ECK, a product has a later minor version than the Elasticsearch that it calls.",
		"Upgrade Elasticsearch first.",
	},
	{
		NodeNotJoined, ClassStack, "error; info while a master restarts",
		"Elasticsearch says that a Pod which runs is no node of the cluster, or that there is no master.",
		"Check that the nodes reach each other on port 9300, and read the log of the Pod.",
	},
	{
		ShardsUnassigned, ClassStack,
		"error if the cluster is red or a restart waits; else warning, or info in a normal roll",
		"Elasticsearch cannot assign a shard. The finding names the index, and the decider that refuses.",
		"Remove what the decider objects to.",
	},
	{
		UpgradeStalled, ClassStack, "error",
		"An upgrade does not move: an upgraded Pod cannot start, cluster health blocks the roll, or the " +
			"resource is paused.",
		"Remove the cause that the finding names.",
	},
	{
		ReconciliationStalled, ClassStack, "error or warning",
		"The ECK operator works on a resource and does not get through: an error repeats, it cannot reach " +
			"Elasticsearch, or a Pod, a restart or an association has been waited for too long.",
		"Remove the cause that the finding quotes. The operator tries again by itself.",
	},
	{
		ClusterHealthRed, ClassStack, "error; warning while ECK restarts a Pod",
		"Elasticsearch is red: a primary shard is unassigned.",
		"`versions --ask-elasticsearch` names the shard and the cause.",
	},
	{
		BelowMinimumVersion, ClassStack, "error",
		"A resource is below the version given with `versions --min`.",
		"Upgrade it.",
	},
	{
		UnparsableVersion, ClassStack, "warning",
		"A version label is missing or is no semantic version. ECK then stops updating `status.version`.",
		"Correct the label, or remove ECK's name label from a Pod that is not ECK's.",
	},
	{
		NodeVersionMismatch, ClassStack, "warning",
		"Elasticsearch says that a node runs another version than the label of its Pod.",
		"Make the image and `spec.version` agree.",
	},
	{
		ImageVersionMismatch, ClassStack, "warning",
		"The image tag of a Pod contradicts its version label. ECK copies the label from `spec.version`, " +
			"whatever `spec.image` says.",
		"Make `spec.image` and `spec.version` agree.",
	},
	{
		LeftoverPodPinsVersion, ClassStack, "warning",
		"Only finished or evicted Pods are at the lowest version. ECK counts them, so they hold `status.version` down.",
		"Delete those Pods.",
	},
	{
		StatusVersionStale, ClassStack, "warning",
		"`status.version` differs from the version computed from labels.",
		"Check that the operator runs and reconciles the resource.",
	},
}
