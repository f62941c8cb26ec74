package report

// The codes about the way that a request takes.
const (
	PortNotListening         Code = "PortNotListening"
	TargetPortUndeclared     Code = "TargetPortUndeclared"
	NetworkPolicyBlocksPort  Code = "NetworkPolicyBlocksPort"
	PolicyDeniesEgress       Code = "PolicyDeniesEgress"
	PolicyDeniesIngress      Code = "PolicyDeniesIngress"
	PolicyAdmitsNoPod        Code = "PolicyAdmitsNoPod"
	NoLocalEndpoints         Code = "NoLocalEndpoints"
	GoverningServiceMismatch Code = "GoverningServiceMismatch"
	CertificateNameMissing   Code = "CertificateNameMissing"
	PublishesUnreadyPods     Code = "PublishesUnreadyPods"
	NameNotResolved          Code = "NameNotResolved"
	DNSUnreachable           Code = "DNSUnreachable"
	DNSMisconfigured         Code = "DNSMisconfigured"
	RequestsFail             Code = "RequestsFail"
	ProxyNotForwarding       Code = "ProxyNotForwarding"
	NodeNetworkBroken        Code = "NodeNetworkBroken"
	NoRouteMatches           Code = "NoRouteMatches"
	PortNotOffered           Code = "PortNotOffered"
)

// ReasonNoConnection is RequestsFail for Pods that a client cannot connect to, for no cause that we can name.
const ReasonNoConnection Reason = "NoConnection"

// The reasons of PortNotListening.
const (
	ReasonLoopbackOnly   Reason = "LoopbackOnly"   // the port is open on localhost alone
	ReasonOtherAddress   Reason = "OtherAddress"   // it is open on an address, or a family, that gets no traffic
	ReasonOtherProtocol  Reason = "OtherProtocol"  // it is open for TCP and not UDP, or the reverse
	ReasonOtherPort      Reason = "OtherPort"      // only other ports are open
	ReasonNothingListens Reason = "NothingListens" // no open port was found
)

// ReasonWaitsForOwnService is a Pod that gets ready only once its own Service lists a ready Pod.
const ReasonWaitsForOwnService Reason = "WaitsForOwnService"

// trafficCodes make requests fail although the Service has ready addresses.
var trafficCodes = []CodeInfo{
	{
		PortNotListening, ClassTraffic, byImpact,
		"With `--probe` or `--send`: ready Pods do not listen where the Service sends traffic. The reason is " +
			"`LoopbackOnly`, `OtherAddress`, `OtherProtocol`, `OtherPort` or `NothingListens`.",
		"Target the port and protocol that the application listens on, or make it listen on all addresses.",
	},
	{
		TargetPortUndeclared, ClassTraffic,
		"warning; error if a rollout has moved the port, or an ECK product does not have it",
		"A numeric `targetPort` is no declared port, while the application declares one that no Service " +
			"targets, is set to and probed on another, declares that number for another protocol " +
			"(`ProtocolDiffers`), or is an ECK product with other ports (`NotAProductPort`).",
		"Check which port the application listens on, and target that.",
	},
	{
		NetworkPolicyBlocksPort, ClassTraffic, "warning; info if other policy kinds may admit it",
		"NetworkPolicies isolate the Pods, and no rule admits the target port from anywhere.",
		"Admit the Pods' port. Policies do not see the Service's port.",
	},
	{
		PolicyDeniesEgress, ClassDenial, "error; warning if only some Pods are affected",
		"NetworkPolicies isolate a client, and no egress rule lets it out to the port of the Pods.",
		"If the denial is not meant, apply the printed policy, which lets out this client alone.",
	},
	{
		PolicyDeniesIngress, ClassDenial, "error; warning if only some Pods are affected",
		"NetworkPolicies isolate the Pods, and no ingress rule admits this client to their port.",
		"If the denial is not meant, apply the printed policy, which admits this client alone.",
	},
	{
		PolicyAdmitsNoPod, ClassTraffic, "warning; info if another port is open",
		"Every rule that admits a port names Pods that do not exist, and that no workload would make.",
		"Correct the labels in the rule, unless the client is yet to be deployed.",
	},
	{
		NoLocalEndpoints, ClassTraffic, "warning; info for a node port",
		"A traffic policy is `Local`, and Nodes that get traffic have no backend. " +
			"Clients on those Nodes, or that come in by them, get no answer.",
		"Run a backend on every Node, or set the policy to `Cluster`.",
	},
	{
		GoverningServiceMismatch, ClassService, "warning",
		"The `serviceName` of a StatefulSet names no Service, so its Pods have no DNS names.",
		"Create a headless Service of that name.",
	},
	{
		CertificateNameMissing, ClassTraffic, "warning; info with a custom certificate",
		"A Service that ECK did not make fronts the HTTP port of ECK Pods whose certificate covers none of " +
			"its DNS names. Clients that verify names fail.",
		"Add the name to `subjectAltNames` in the ECK resource.",
	},
	{
		RequestsFail, ClassTraffic, "error; info if only a log shows it",
		"A ready Pod answers with errors, or refuses its clients. The finding quotes its log.",
		"Fix the error in the log, or the Service that the finding names as the cause.",
	},
	{
		ProxyNotForwarding, ClassTraffic, byImpact,
		"With `--send`: a Service's cluster IP fails from a Pod that can connect to each of its backends.",
		"Restart kube-proxy on that Pod's Node, or what replaces it there.",
	},
	{
		NodeNetworkBroken, ClassTraffic, byImpact,
		"With `--send`: a Pod cannot connect to Pods on another Node, although they listen and policies allow it.",
		"Check the routes, the firewall and the network plugin's agent on both Nodes.",
	},
}

// requestCodes stop a request before it reaches a Service.
var requestCodes = []CodeInfo{
	{
		NameNotResolved, ClassTraffic, "error; less if the name is only in a setting, and no Service is like it",
		"The name leads to no Service, by the client's search path and `dnsPolicy` or through an ExternalName.",
		"Use the name that is suggested, or correct the `dnsPolicy` or the ExternalName.",
	},
	{
		DNSUnreachable, ClassDenial, "error; warning if only some Pods are affected",
		"The cluster's DNS has no ready address, or a NetworkPolicy keeps the client from it.",
		"Fix the DNS Service, or apply the printed policy, which opens port 53 for this client.",
	},
	{
		DNSMisconfigured, ClassTraffic, "error",
		"The cluster's DNS runs, and does not serve the domain that Pods search, or gives a Service's name " +
			"no address or a wrong one.",
		"Correct the `kubernetes` line of the Corefile.",
	},
	{
		NoRouteMatches, ClassTraffic, "error",
		"No Ingress or Gateway API route has the host and path of the URL.",
		"Correct the URL, or add the host or path to a route.",
	},
	{
		PortNotOffered, ClassWrongPort, "error",
		"The client's port is not the Service's. A headless Service does not remap, so there it must be the Pod's.",
		"Give the client the port that is suggested.",
	},
}
