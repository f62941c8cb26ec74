package report

// The reasons under RouteNotAccepted, MonitorMatchesNothing and NoLocalEndpoints.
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
	// ReasonNoSuchService is a monitor that selects no Service.
	ReasonNoSuchService Reason = "NoSuchService"
	// ReasonNoSuchPort is a monitor whose Services lack the ports that it names.
	ReasonNoSuchPort Reason = "NoSuchPort"
	// ReasonExternalTraffic is about externalTrafficPolicy, and not the internal one.
	ReasonExternalTraffic Reason = "ExternalTraffic"
)
