package report

import "slices"

// Codes is the result of `codes`.
type Codes struct {
	Codes []CodeInfo `json:"codes"`
}

// CodeInfo describes a finding code.
type CodeInfo struct {
	Code Code `json:"code"`
	// Severity says in words which severities the code can have.
	Severity string `json:"severity"`
	Meaning  string `json:"meaning"`
	Action   string `json:"action"`
}

// Catalogue returns every code. Among findings of equal severity, the one whose
// code comes first here is the deeper cause.
func Catalogue() []CodeInfo { return slices.Clone(catalogue) }

// byImpact is an error when the fault leaves a port with no ready address.
const byImpact = "error or warning"

var catalogue = []CodeInfo{
	{
		ResourceInvalid, "error",
		"The ECK operator refuses the spec of a resource, or will, or Elasticsearch cannot start with it.",
		"Fix the field that the finding names.",
	},
	{
		RefMissing, "error; warning where the resource runs without it",
		"An ECK resource refers to a resource, a Service or a Secret that does not exist. " +
			"Among manifests, only a name that is a typo for another counts.",
		"Correct the name, or create what is missing.",
	},
	{
		OperatorNotObserving, "error or warning",
		"The ECK operator does not look at a resource: it is down, does not watch the namespace, " +
			"or was told to keep away.",
		"Start the operator, or let it manage the namespace.",
	},
	{
		UpgradeHeldBack, "warning; error on a Service that it leaves empty",
		"The ECK operator waits until a resource that this one refers to reaches the same major and minor " +
			"version. Until then it neither creates nor updates the workload.",
		"Upgrade the referenced resource first, or lower `spec.version` of the one that waits.",
	},
	{
		ChangeRefused, "error",
		"With `--with`: a manifest changes a field that is immutable, such as a Deployment's selector.",
		"Keep the field, or create the object under a new name.",
	},
	{
		OutageDuringRollout, byImpact,
		"With `--with`: a changed Service or policy suits the new Pods but not the running ones, " +
			"so traffic fails until the rollout is under way.",
		"First roll out Pods that suit both, then change the rest.",
	},
	{
		ServiceRemoved, "warning; error if a workload still names it",
		"With `--since`: a Service of the earlier state no longer exists.",
		"If anything still calls it, deploy it again.",
	},
	{
		EndpointsOverwritten, "error",
		"Manifests give a Service both a selector and hand-written Endpoints. The controller overwrites those.",
		"Remove the selector, or the Endpoints.",
	},
	{
		NoNodeWithRole, byImpact,
		"A selector on ECK's role labels matches no Elasticsearch node. A label is true only for the exact " +
			"word in `node.roles`, so `[data_hot]` gives `node-data=false`.",
		"Select a label that the nodes have, or add a node set with the role.",
	},
	{
		LabelsOnWorkloadOnly, byImpact,
		"The selector matches the labels of a workload itself, but not those of its Pod template. Services " +
			"select Pods.",
		"Select the labels of the Pod template.",
	},
	{
		SelectorMismatch, byImpact,
		"No Pod matches, and a workload nearly does: a wrong or extra key, or a near or outdated value.",
		"Correct the selector. If the label that differs tells peers apart, as `role=primary` does, find out " +
			"why no Pod has it instead.",
	},
	{
		PodsInOtherNamespace, byImpact,
		"Nothing in the Service's namespace matches or nearly does, and Pods in another namespace match. A " +
			"selector never crosses namespaces.",
		"Move the Service or the workload, or call the Service of the other namespace.",
	},
	{
		NoMatchingPods, byImpact,
		"No Pod matches and no workload is close. Sharing only a generic label (release, instance, " +
			"managed-by) is not close.",
		"Deploy the workload, or delete the Service if it is left over.",
	},
	{
		NotSelected, "warning if a Service that selects nothing seems meant for it, else info",
		"No Service selects a workload or a Pod that was named, as in `explain deploy/web`.",
		"Fix the selector of the nearest Service, or create a Service. Nothing is wrong if it takes no requests.",
	},
	{
		NamedPortUnresolved, "error or warning; info if each port has Pods of its own",
		"A named `targetPort` is missing on some or all Pods: another name or protocol, a plain init " +
			"container, or a sidecar before Kubernetes 1.33. On a Service for peers, or for metrics, one empty " +
			"port may belong to a feature that is off, and is a warning (`OptionalPort`).",
		"Target a port that the Pods have, or name it in the Pod template.",
	},
	{
		IPFamilyMismatch, byImpact,
		"The backends have no address of the Service's IP family.",
		"Create the Service again with the family of the Pods, or give the Pods an address of its family.",
	},
	{
		RoutePortMissing, "error; warning for a webhook that fails open",
		"A route, a webhook or an APIService names a port that the Service lacks, or has for another protocol.",
		"Name one of the Service's ports in the route, or use a Service that has the port.",
	},
	{
		AssociationPortName, "error",
		"An ECK resource refers to another through a Service that has no port named `https` (`http` without TLS).",
		"Give the port that name.",
	},
	{
		TolerateUnreadyAnnotation, "error if the Pods fail on readiness alone, else warning",
		"The retired annotation `service.alpha.kubernetes.io/tolerate-unready-endpoints` is set. Up to " +
			"Kubernetes 1.23 it reaches Endpoints but not EndpointSlices; from 1.24 it does nothing.",
		"Set `spec.publishNotReadyAddresses`.",
	},
	{
		PeerDiscoveryBlocked, "error",
		"A headless Service lists only ready Pods, so the running, unready Pods of a StatefulSet cannot find " +
			"each other through it.",
		"Set `spec.publishNotReadyAddresses` on the Service that they use for discovery.",
	},
	{
		EndpointPortNameMismatch, byImpact,
		"Hand-written endpoints have no port with the name and protocol of the Service's port. The proxy " +
			"joins the two by name.",
		"Give both ports the same name.",
	},
	{
		EndpointsNotMirrored, "error",
		"Hand-written Endpoints have no EndpointSlice, and the proxy reads only slices.",
		"Remove the `skip-mirror` label, or write a slice. Endpoints that hold a leader-election lock are " +
			"never mirrored.",
	},
	{
		SliceNotLinked, "error",
		"A hand-written EndpointSlice seems meant for the Service, but its label `kubernetes.io/service-name` " +
			"does not name it.",
		"Set the label.",
	},
	{
		NoSelector, "error",
		"The Service has no selector and no hand-written endpoints.",
		"Add a selector, or write an EndpointSlice.",
	},
	{
		StaleEndpoints, byImpact,
		"A Service that lost its selector still publishes Pods that are gone.",
		"Restore the selector, or delete the old Endpoints and EndpointSlices.",
	},
	{
		EndpointsOutOfSync, byImpact,
		"What the endpoint controllers published differs from what the Service and its Pods call for. On a " +
			"live cluster it is reported only if it stays so over several reads.",
		"Check kube-controller-manager. In a dump, it may be a change caught half-way.",
	},
	{
		SelectorTooBroad, "warning",
		"Besides its servers, the Service publishes Job Pods, another program that lacks the port, a second " +
			"Elasticsearch cluster, or data nodes when it asks for coordinating ones.",
		"Add a label that only the servers have.",
	},
	{
		PortNotListening, byImpact,
		"With `--probe`: ready Pods do not listen where the Service sends traffic. The reason is `LoopbackOnly`, " +
			"`OtherAddress`, `OtherProtocol`, `OtherPort` or `NothingListens`.",
		"Target the port and protocol that the application listens on, or make it listen on all addresses.",
	},
	{
		TargetPortUndeclared, "warning; error if an ECK product does not have the port",
		"A numeric `targetPort` is no declared port, while the application declares one that no Service " +
			"targets, or declares that number for another protocol (`ProtocolDiffers`), or is an ECK product with " +
			"other ports (`NotAProductPort`).",
		"Check which port the application listens on, and target that.",
	},
	{
		NetworkPolicyBlocksPort, "warning; info if other policy kinds may admit it",
		"NetworkPolicies isolate the Pods, and no rule admits the target port from anywhere.",
		"Admit the Pods' port. Policies do not see the Service's port.",
	},
	{
		PolicyDeniesEgress, "error in a blocked trace; else warning",
		"NetworkPolicies isolate a client, and no egress rule lets it out to the port of the Pods.",
		"If the denial is not meant, apply the printed policy, which lets out this client alone.",
	},
	{
		PolicyDeniesIngress, "error in a blocked trace; else warning",
		"NetworkPolicies isolate the Pods, and no ingress rule admits this client to their port.",
		"If the denial is not meant, apply the printed policy, which admits this client alone.",
	},
	{
		PolicyAdmitsNoPod, "warning; info if another port is open",
		"Every rule that admits a port names Pods that do not exist, and that no workload would make.",
		"Correct the labels in the rule, unless the client is yet to be deployed.",
	},
	{
		NoLocalEndpoints, "warning; info for a node port",
		"A traffic policy is `Local`, and Nodes that get traffic have no backend. " +
			"Clients on those Nodes, or that come in by them, get no answer.",
		"Run a backend on every Node, or set the policy to `Cluster`.",
	},
	{
		GoverningServiceMismatch, "warning",
		"The `serviceName` of a StatefulSet names no Service, so its Pods have no DNS names.",
		"Create a headless Service of that name.",
	},
	{
		CertificateNameMissing, "warning; info with a custom certificate",
		"A Service that ECK did not make fronts the HTTP port of ECK Pods whose certificate covers none of " +
			"its DNS names. Clients that verify names fail.",
		"Add the name to `subjectAltNames` in the ECK resource.",
	},
	{
		PublishesUnreadyPods, "warning",
		"A Service with a cluster IP sends traffic to Pods that are not ready.",
		"Keep `publishNotReadyAddresses` for a headless Service, and turn it off on the one that clients use.",
	},
	{
		ScaledToZero, "error; info if an autoscaler will wake it",
		"The workload behind the Service wants no Pods.",
		"Scale it up.",
	},
	{
		WebhookBlocksItself, "error; warning or info until a Pod is refused",
		"An admission webhook that fails closed must approve the very Pods that answer for it.",
		"Exempt those Pods by the webhook's `objectSelector` or `namespaceSelector`.",
	},
	{
		PodCreationFailed, byImpact,
		"The workload has fewer Pods than it wants, since quota, Pod Security or a webhook refuses them.",
		"Remove the cause that the refusal names. The controller then tries again.",
	},
	{
		NodeMissing, byImpact,
		"The Node of a Pod no longer exists, so EndpointSlices leave the Pod out. Before Kubernetes 1.24 this " +
			"freezes all slices of the Service.",
		"Delete the Pod so that it is made again elsewhere.",
	},
	{
		NodeNotReady, byImpact,
		"The Node of a Pod is not ready.",
		"Bring the Node back, or move the Pod.",
	},
	{
		ClaimUnbound, byImpact,
		"A Pod cannot be scheduled because its volume claim is missing, or no volume can be bound to it.",
		"Provide the storage class or volume that the claim asks for.",
	},
	{
		PodUnschedulable, byImpact,
		"No Node fits a Pod.",
		"Add capacity, or relax the Pod's requests and constraints.",
	},
	{
		ImagePullFailed, byImpact,
		"The image of a container cannot be pulled.",
		"Check the image name and tag, and the pull secret.",
	},
	{
		ContainerConfigError, byImpact,
		"A container cannot be created, most often because a Secret or ConfigMap is missing.",
		"Create what is missing, or correct the Pod template.",
	},
	{
		InitContainerBlocked, byImpact,
		"An init container fails or does not finish.",
		"Fix what its log names, or the Service that it waits for.",
	},
	{
		ContainerCrashing, byImpact,
		"A container keeps exiting. The reason says how, where that is known.",
		"Fix what its reason or its log names, or the Service that it waits for.",
	},
	{
		PodStarting, byImpact,
		"A Pod is scheduled but its containers have not started: sandbox, network, mounts.",
		"If it lasts, fix what the Pod's Event names: a Secret, a volume or the Node's network.",
	},
	{
		ReadinessProbeFailing, byImpact,
		"A container runs and does not pass its readiness or startup probe.",
		"Fix what its log names, or the probe's port, path, scheme or timeout.",
	},
	{
		ReadinessGateUnmet, byImpact,
		"The containers are ready, and a readiness gate is not.",
		"Check the controller that sets the gate's condition.",
	},
	{
		OrderedStartBlocked, byImpact,
		"An OrderedReady StatefulSet creates no more Pods until an unready one is ready.",
		"Fix that Pod. If the Pods need each other to get ready, use `podManagementPolicy: Parallel`.",
	},
	{
		PodsTerminating, "error if nothing else is left, else info",
		"Pods are shutting down.",
		"Check that something replaces them, and look for finalizers if they stay.",
	},
	{
		PodsFinished, "error if nothing else is left, else info",
		"Pods have completed, failed or been evicted.",
		"Run the server in a workload that restarts it.",
	},
	{
		NoReadyEndpoints, "error",
		"Nothing ready is published, and no more specific cause could be established, usually because Pods " +
			"could not be read.",
		"See the notes for what was not read.",
	},
	{
		NameNotResolved, "error",
		"The name leads to no Service, by the client's search path and `dnsPolicy` or through an ExternalName.",
		"Use the name that is suggested, or correct the `dnsPolicy` or the ExternalName.",
	},
	{
		DNSUnreachable, "error in a blocked trace; else warning",
		"The cluster's DNS has no ready address, or a NetworkPolicy keeps the client from it.",
		"Fix the DNS Service, or apply the printed policy, which opens port 53 for this client.",
	},
	{
		NoRouteMatches, "error",
		"No Ingress or Gateway API route has the host and path of the URL.",
		"Correct the URL, or add the host or path to a route.",
	},
	{
		PortNotOffered, "error",
		"The client's port is not the Service's. A headless Service does not remap, so there it must be the Pod's.",
		"Give the client the port that is suggested.",
	},
	{
		EndpointsNotReady, "warning",
		"Some published addresses are not ready, and their Pods could not be read.",
		"See the notes for what was not read.",
	},
	{
		ServiceMissing, "error or warning",
		"A route, a webhook or an APIService names a Service that does not exist. " +
			"Among manifests, only what looks like a typo counts.",
		"Correct the name, create the Service, or remove what was left behind.",
	},
	{
		RouteNotAccepted, "error or warning; info for a Gateway that is new",
		"No working Gateway, listener or router takes a route, or it has a backend that it cannot use.",
		"Fix what the finding names: the route's `parentRefs` or host, the Gateway, or the ReferenceGrant.",
	},
	{
		IngressClassMissing, "error or warning",
		"No controller takes an Ingress: its class does not exist, or it has none and none is the default.",
		"Set `spec.ingressClassName`, or install the controller.",
	},
	{
		BackendProtocolMismatch, "error; warning if only a probe shows it",
		"A route speaks plain HTTP to a port that speaks TLS, or the reverse.",
		"Tell the route which protocol the backend speaks.",
	},
	{
		APIServiceUnavailable, "error",
		"The API server reports an APIService as not available, so its API is not served.",
		"Follow the API server's complaint, which the finding quotes.",
	},
	{
		LoadBalancerPending, "warning",
		"A LoadBalancer has no address after five minutes, or its provider says why it has none.",
		"Remove the cause that the provider names, or install a provider.",
	},
	{
		MonitorMatchesNothing, "warning; info on the Service that was meant",
		"A ServiceMonitor selects no Service, or none that has a port which it names.",
		"Select the labels of the Service itself, and name the port as the Service does.",
	},
	{
		LeftToOtherProxy, "info",
		"The label `service.kubernetes.io/service-proxy-name` makes kube-proxy ignore the Service.",
		"Nothing, if that proxy runs. Otherwise remove the label.",
	},
	{
		HeadlessWithoutPorts, "info",
		"A headless Service without ports has addresses and no ports. DNS lookups work; an Ingress, or " +
			"anything else that needs a port, does not.",
		"Nothing, if it only gives Pods their DNS names. For traffic, use a Service with a port.",
	},
	{
		EndpointsTruncated, "info",
		"The Endpoints object is cut at 1,000 addresses. The EndpointSlices are whole.",
		"Nothing, unless a client still reads Endpoints.",
	},
	{
		UnsupportedUpgradePath, "error",
		"ECK or Elasticsearch refuses the step to the wanted version: a downgrade, a rollback across a major, " +
			"or a new major from the wrong minor.",
		"Stop at the last minor of the old major first. `versions --target` prints the way.",
	},
	{
		NodeNotJoined, "error; info while a master restarts",
		"Elasticsearch says that a Pod which runs is no node of the cluster, or that there is no master.",
		"Check that the nodes reach each other on port 9300, and read the log of the Pod.",
	},
	{
		ShardsUnassigned, "error if the cluster is red or a restart waits; else warning, or info in a normal roll",
		"Elasticsearch cannot assign a shard. The finding names the index, and the decider that refuses.",
		"Remove what the decider objects to.",
	},
	{
		UpgradeStalled, "error",
		"An upgrade does not move: an upgraded Pod cannot start, cluster health blocks the roll, or the " +
			"resource is paused.",
		"Remove the cause that the finding names.",
	},
	{
		ReconciliationStalled, "error or warning",
		"The ECK operator works on a resource and does not get through: an error repeats, it cannot reach " +
			"Elasticsearch, or a Pod, a restart or an association has been waited for too long.",
		"Remove the cause that the finding quotes. The operator tries again by itself.",
	},
	{
		BelowMinimumVersion, "error",
		"A resource is below the version given with `versions --min`.",
		"Upgrade it.",
	},
	{
		UnparsableVersion, "warning",
		"A version label is missing or is no semantic version. ECK then stops updating `status.version`.",
		"Correct the label, or remove ECK's name label from a Pod that is not ECK's.",
	},
	{
		NodeVersionMismatch, "warning",
		"Elasticsearch says that a node runs another version than the label of its Pod.",
		"Make the image and `spec.version` agree.",
	},
	{
		ImageVersionMismatch, "warning",
		"The image tag of a Pod contradicts its version label. ECK copies the label from `spec.version`, " +
			"whatever `spec.image` says.",
		"Make `spec.image` and `spec.version` agree.",
	},
	{
		LeftoverPodPinsVersion, "warning",
		"Only finished or evicted Pods are at the lowest version. ECK counts them, so they hold `status.version` down.",
		"Delete those Pods.",
	},
	{
		StatusVersionStale, "warning",
		"`status.version` differs from the version computed from labels.",
		"Check that the operator runs and reconciles the resource.",
	},
}
