package report

// The codes about a Service and its endpoints.
const (
	ChangeRefused             Code = "ChangeRefused"
	OutageDuringRollout       Code = "OutageDuringRollout"
	ServiceRemoved            Code = "ServiceRemoved"
	ServiceTerminating        Code = "ServiceTerminating"
	EndpointsOverwritten      Code = "EndpointsOverwritten"
	NoNodeWithRole            Code = "NoNodeWithRole"
	LabelsOnWorkloadOnly      Code = "LabelsOnWorkloadOnly"
	SelectorMismatch          Code = "SelectorMismatch"
	PodsInOtherNamespace      Code = "PodsInOtherNamespace"
	NoMatchingPods            Code = "NoMatchingPods"
	NotSelected               Code = "NotSelected"
	NamedPortUnresolved       Code = "NamedPortUnresolved"
	IPFamilyMismatch          Code = "IPFamilyMismatch"
	RoutePortMissing          Code = "RoutePortMissing"
	AssociationPortName       Code = "AssociationPortName"
	TolerateUnreadyAnnotation Code = "TolerateUnreadyAnnotation"
	PeerDiscoveryBlocked      Code = "PeerDiscoveryBlocked"
	EndpointPortNameMismatch  Code = "EndpointPortNameMismatch"
	EndpointsNotMirrored      Code = "EndpointsNotMirrored"
	SliceNotLinked            Code = "SliceNotLinked"
	NoSelector                Code = "NoSelector"
	StaleEndpoints            Code = "StaleEndpoints"
	EndpointIsClusterIP       Code = "EndpointIsClusterIP"
	EndpointsOutOfSync        Code = "EndpointsOutOfSync"
	SelectorTooBroad          Code = "SelectorTooBroad"
	LeftToOtherProxy          Code = "LeftToOtherProxy"
	HeadlessWithoutPorts      Code = "HeadlessWithoutPorts"
	EndpointsTruncated        Code = "EndpointsTruncated"
	RolloutDropsRequests      Code = "RolloutDropsRequests"
	ConnectionsPinned         Code = "ConnectionsPinned"
)

// The reasons under RolloutDropsRequests and ConnectionsPinned.
const (
	ReasonNoReadinessProbe  Reason = "NoReadinessProbe"
	ReasonNoPauseBeforeStop Reason = "NoPauseBeforeStop"
	ReasonGRPC              Reason = "GRPC"
	ReasonSessionAffinity   Reason = "SessionAffinity"
)

// The reasons under NamedPortUnresolved and TargetPortUndeclared.
const (
	// ReasonOptionalPort is an empty port that may belong to a feature which is off.
	ReasonOptionalPort Reason = "OptionalPort"
	// ReasonProtocolDiffers is a target that the Pods declare for another protocol.
	ReasonProtocolDiffers Reason = "ProtocolDiffers"
	// ReasonNotAProductPort is a target that the ECK product behind the Service does not have.
	ReasonNotAProductPort Reason = "NotAProductPort"
)

// ReasonRecreate, under OutageDuringRollout, is a Deployment that stops all its Pods before it starts new ones.
const ReasonRecreate Reason = "Recreate"

// changeCodes come from comparing two states.
var changeCodes = []CodeInfo{
	{
		ChangeRefused, ClassChange, "error",
		"With `--with`: a manifest changes a field that is immutable, such as a Deployment's selector, " +
			"or the API server refuses its dry run.",
		"Correct the manifest. To change an immutable field, create the object under a new name.",
	},
	{
		OutageDuringRollout, ClassChange, byImpact,
		"With `--with`: a changed Service or policy suits the new Pods but not the running ones, " +
			"so traffic fails until the rollout is under way. Info for a Deployment that stops all its Pods first.",
		"First roll out Pods that suit both, then change the rest.",
	},
	{
		ServiceRemoved, ClassChange, "warning; error if a workload still names it",
		"With `--with` or `--since`: a Service of the earlier state no longer exists.",
		"If anything still calls it, deploy it again.",
	},
}

// serviceCodes are faults in a Service, or in what was published for it.
var serviceCodes = []CodeInfo{
	{
		ServiceTerminating, ClassService, byImpact,
		"The Service is being deleted, and a finalizer holds it. Kubernetes creates no new EndpointSlice for it.",
		"Check the controller that owns the finalizer. Once the Service is gone, create it again if it is needed.",
	},
	{
		EndpointsOverwritten, ClassService, "error",
		"Manifests give a Service both a selector and hand-written Endpoints. The controller overwrites those.",
		"Remove the selector, or the Endpoints.",
	},
	{
		NoNodeWithRole, ClassService, byImpact,
		"A selector on ECK's role labels matches no Elasticsearch node. A label is true only for the exact " +
			"word in `node.roles`, so `[data_hot]` gives `node-data=false`.",
		"Select a label that the nodes have, or add a node set with the role.",
	},
	{
		LabelsOnWorkloadOnly, ClassNearMiss, byImpact,
		"The selector matches the labels of a workload itself, but not those of its Pod template. Services " +
			"select Pods.",
		"Select the labels of the Pod template.",
	},
	{
		SelectorMismatch, ClassNearMiss, byImpact,
		"No Pod matches, and a workload nearly does: a wrong or extra key, or a near or outdated value.",
		"Correct the selector. If the label that differs tells peers apart, as `role=primary` does, find out " +
			"why no Pod has it instead.",
	},
	{
		PodsInOtherNamespace, ClassNearMiss, byImpact,
		"Nothing in the Service's namespace matches or nearly does, and Pods in another namespace match. A " +
			"selector never crosses namespaces.",
		"Move the Service or the workload, or call the Service of the other namespace.",
	},
	{
		NoMatchingPods, ClassService, byImpact,
		"No Pod matches and no workload is close. Sharing only a generic label (release, instance, " +
			"managed-by) is not close.",
		"Deploy the workload, or delete the Service if it is left over.",
	},
	{
		NotSelected, ClassService, "warning if a Service that selects nothing seems meant for it, else info",
		"No Service selects a workload or a Pod that was named, as in `explain deploy/web`.",
		"Fix the selector of the nearest Service, or create a Service. Nothing is wrong if it takes no requests.",
	},
	{
		NamedPortUnresolved, ClassService, "error or warning; info if each port has Pods of its own",
		"A named `targetPort` is missing on some or all Pods: another name or protocol, a plain init " +
			"container, or a sidecar before Kubernetes 1.33. On a Service for peers, or for metrics, one empty " +
			"port may belong to a feature that is off, and is a warning (`OptionalPort`).",
		"Target a port that the Pods have, or name it in the Pod template.",
	},
	{
		IPFamilyMismatch, ClassService, byImpact,
		"The backends have no address of the Service's IP family.",
		"Create the Service again with the family of the Pods, or give the Pods an address of its family.",
	},
	{
		TolerateUnreadyAnnotation, ClassService, "error if the Pods fail on readiness alone, else warning",
		"The retired annotation `service.alpha.kubernetes.io/tolerate-unready-endpoints` is set. Up to " +
			"Kubernetes 1.23 it reaches Endpoints but not EndpointSlices; from 1.24 it does nothing.",
		"Set `spec.publishNotReadyAddresses`.",
	},
	{
		PeerDiscoveryBlocked, ClassService, "error",
		"A headless Service lists only ready Pods, so the running, unready Pods of a StatefulSet cannot find " +
			"each other through it.",
		"Set `spec.publishNotReadyAddresses` on the Service that they use for discovery.",
	},
	{
		EndpointPortNameMismatch, ClassService, byImpact,
		"Hand-written endpoints have no port with the name and protocol of the Service's port. The proxy " +
			"joins the two by name.",
		"Give both ports the same name.",
	},
	{
		EndpointsNotMirrored, ClassService, "error",
		"Hand-written Endpoints have no EndpointSlice, and the proxy reads only slices.",
		"Remove the `skip-mirror` label, or write a slice. Endpoints that hold a leader-election lock are " +
			"never mirrored.",
	},
	{
		SliceNotLinked, ClassService, "error",
		"A hand-written EndpointSlice seems meant for the Service, but its label `kubernetes.io/service-name` " +
			"does not name it.",
		"Set the label.",
	},
	{
		NoSelector, ClassService, "error",
		"The Service has no selector and no hand-written endpoints.",
		"Add a selector, or write an EndpointSlice.",
	},
	{
		StaleEndpoints, ClassWrongBackends, byImpact,
		"A Service that lost its selector still publishes Pods that are gone.",
		"Restore the selector, or delete the old Endpoints and EndpointSlices.",
	},
	{
		EndpointIsClusterIP, ClassWrongBackends, "error if all are, else warning; info behind a route",
		"A hand-written endpoint is the cluster IP of a Service, to which kube-proxy cannot forward.",
		"Use a Service of type ExternalName, or list the addresses of the Pods.",
	},
	{
		EndpointsOutOfSync, ClassWrongBackends, byImpact,
		"What the endpoint controllers published differs from what the Service and its Pods call for. On a " +
			"live cluster it is reported only if it stays so over several reads.",
		"Check kube-controller-manager. In a dump, it may be a change caught half-way.",
	},
	{
		SelectorTooBroad, ClassWrongBackends, "warning",
		"Besides its servers, the Service publishes Job Pods, another program that lacks the port, a stray " +
			"Pod without the readiness probe that all the others have, a second Elasticsearch cluster, " +
			"or data nodes when it asks for coordinating ones.",
		"Add a label that only the servers have.",
	},
}

// wrongPortCodes are about the port that a client asks for. They never say why a Service is down.
var wrongPortCodes = []CodeInfo{
	{
		RoutePortMissing, ClassWrongPort, "error; warning for a webhook that fails open, or a UDP port behind Traefik",
		"A route, a webhook or an APIService names a port that the Service lacks, or has for another protocol.",
		"Name one of the Service's ports in the route, or use a Service that has the port.",
	},
	{
		AssociationPortName, ClassWrongPort, "error",
		"An ECK resource refers to another through a Service that has no port named `https` (`http` without TLS).",
		"Give the port that name.",
	},
}

// remarkCodes describe a Service that is unusual, and may be meant so.
var remarkCodes = []CodeInfo{
	{
		LeftToOtherProxy, ClassTraffic, "info",
		"The label `service.kubernetes.io/service-proxy-name` makes kube-proxy ignore the Service.",
		"Nothing, if that proxy runs. Otherwise remove the label.",
	},
	{
		HeadlessWithoutPorts, ClassWrongPort, "info",
		"A headless Service without ports has addresses and no ports. DNS lookups work; an Ingress, or " +
			"anything else that needs a port, does not.",
		"Nothing, if it only gives Pods their DNS names. For traffic, use a Service with a port.",
	},
	{
		EndpointsTruncated, ClassService, "info",
		"The Endpoints object is cut at 1,000 addresses. The EndpointSlices are whole.",
		"Nothing, unless a client still reads Endpoints.",
	},
	{
		RolloutDropsRequests, ClassService, "info",
		"Only from `explain` of a named Service that works. Its Pods have no readiness probe " +
			"(`NoReadinessProbe`), or are behind a route or a load balancer and have no `preStop` hook " +
			"(`NoPauseBeforeStop`), so each rollout can lose requests.",
		"Add a readiness probe, and a `preStop` hook that sleeps for a few seconds.",
	},
	{
		ConnectionsPinned, ClassService, "info",
		"Only from `explain` of a named Service that works. One Pod may get most requests: a cluster IP " +
			"balances gRPC by connection (`GRPC`), or session affinity sees only a proxy's address " +
			"(`SessionAffinity`).",
		"Balance in the client or in a proxy that understands the protocol.",
	},
}
