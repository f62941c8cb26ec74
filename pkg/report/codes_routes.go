package report

// The codes about routes, webhooks and other users of a Service.
const (
	ServiceMissing          Code = "ServiceMissing"
	RouteNotAccepted        Code = "RouteNotAccepted"
	IngressClassMissing     Code = "IngressClassMissing"
	BackendProtocolMismatch Code = "BackendProtocolMismatch"
	ControllerDown          Code = "ControllerDown"
	ControllerRejectsRoute  Code = "ControllerRejectsRoute"
	CertificateInvalid      Code = "CertificateInvalid"
	RouteConflict           Code = "RouteConflict"
	APIServiceUnavailable   Code = "APIServiceUnavailable"
	LoadBalancerPending     Code = "LoadBalancerPending"
	MonitorMatchesNothing   Code = "MonitorMatchesNothing"
)

// The reasons under those codes, and under NoRouteMatches and NoLocalEndpoints.
const (
	// ReasonGatewayMissing is a route whose Gateway does not exist.
	ReasonGatewayMissing Reason = "GatewayMissing"
	// ReasonGatewayNotReady is a route whose Gateway says that it is not accepted or not programmed.
	ReasonGatewayNotReady Reason = "GatewayNotReady"
	// ReasonNoNodePort is an Ingress whose load balancer sends to Nodes, with a Service that has no port there.
	ReasonNoNodePort Reason = "NoNodePort"
	// ReasonNoListener is a route that no listener of its Gateway takes.
	ReasonNoListener Reason = "NoListener"
	// ReasonGrantMissing is a backend in another namespace that no ReferenceGrant allows.
	ReasonGrantMissing Reason = "GrantMissing"
	// ReasonMirrorMissing is a route whose requests are served, and whose mirror cannot be resolved.
	ReasonMirrorMissing Reason = "MirrorMissing"
	// ReasonRedirectLoop is a request that is redirected to a URL which it has already asked for.
	ReasonRedirectLoop Reason = "RedirectLoop"
	// ReasonMiddlewareMissing is a route of Traefik that names a Middleware which does not exist.
	ReasonMiddlewareMissing Reason = "MiddlewareMissing"
	// ReasonSecretMissing is a certificate whose Secret the controller cannot find or use.
	ReasonSecretMissing Reason = "SecretMissing"
	// ReasonExpired is a certificate that is not valid at this time.
	ReasonExpired Reason = "Expired"
	// ReasonWrongName is a certificate for other hosts.
	ReasonWrongName Reason = "WrongName"
	// ReasonNoSuchService is a monitor that selects no Service.
	ReasonNoSuchService Reason = "NoSuchService"
	// ReasonNoSuchPort is a monitor whose Services lack the ports that it names.
	ReasonNoSuchPort Reason = "NoSuchPort"
	// ReasonExternalTraffic is about externalTrafficPolicy, and not the internal one.
	ReasonExternalTraffic Reason = "ExternalTraffic"
)

// routeCodes are faults in what uses a Service, or exposes it.
var routeCodes = []CodeInfo{
	{
		ServiceMissing, ClassUser, "error or warning",
		"A route, a webhook or an APIService names a Service that does not exist. " +
			"Among manifests, only what looks like a typo counts.",
		"Correct the name, create the Service, or remove what was left behind.",
	},
	{
		RouteNotAccepted, ClassUser, "error or warning; info for a Gateway that is new",
		"No working Gateway, listener or router takes a route, or it has a backend that it cannot use.",
		"Fix what the finding names: the route's `parentRefs` or host, the Gateway, or the ReferenceGrant.",
	},
	{
		IngressClassMissing, ClassUser, "error or warning",
		"No controller takes an Ingress: its class does not exist, or it has none and none is the default.",
		"Set `spec.ingressClassName`, or install the controller.",
	},
	{
		BackendProtocolMismatch, ClassUser, "error; warning if only a probe shows it",
		"A route speaks plain HTTP to a TLS port, or a route or the API server speaks TLS to a plain one.",
		"Tell the route which protocol the backend speaks.",
	},
	{
		ControllerDown, ClassUser, "error",
		"The controller that serves a route has no ready Pod.",
		"Fix the controller. The finding has the cause that `explain` gives for its Service.",
	},
	{
		ControllerRejectsRoute, ClassUser, "error; warning if only the controller's log shows it",
		"The controller drops a route or fails its requests: a Middleware is missing, or its log says so.",
		"Create what is missing, or follow the log line that the finding quotes.",
	},
	{
		CertificateInvalid, ClassUser, "error; warning if only the controller's log shows it",
		"A route's certificate has expired or is for another name, or the controller cannot use its Secret.",
		"Create or renew the Secret that the route or the listener names.",
	},
	{
		RouteConflict, ClassUser, "warning",
		"Two routes claim one host and path for different backends, and no specification says which wins.",
		"Remove the rule from one of them, or give it another host or path.",
	},
	{
		APIServiceUnavailable, ClassUser, "error",
		"The API server reports an APIService as not available, so its API is not served.",
		"Follow the API server's complaint, which the finding quotes.",
	},
	{
		LoadBalancerPending, ClassTraffic, "warning",
		"A LoadBalancer has no address after five minutes, or its provider says why it has none.",
		"Remove the cause that the provider names, or install a provider.",
	},
	{
		MonitorMatchesNothing, ClassUser, "warning; info on the Service that was meant",
		"A ServiceMonitor selects no Service, or none that has a port which it names.",
		"Select the labels of the Service itself, and name the port as the Service does.",
	},
}
