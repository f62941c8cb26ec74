package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds routes and webhooks that speak plain HTTP to a TLS port, or the reverse.

// portProtocol is what a port is known to speak, and how that is known.
type portProtocol struct {
	protocol kinds.Protocol
	evidence string
	// only is true if the port accepts no other protocol. Some servers accept both TLS and plain HTTP on one
	// port.
	only bool
}

func protocolOf(f *facts, port corev1.ServicePort) portProtocol {
	if len(f.servers) == 0 {
		return portProtocol{}
	}
	pod := f.servers[0]
	target, _ := f.targetOn(pod, port)
	if id, isECK := selectedResource(f); isECK && target == id.Product.HTTPPort {
		scheme := eck.Scheme(id.Product, pod)
		agree := lists.Every(f.servers, func(other *corev1.Pod) bool { return eck.Scheme(id.Product, other) == scheme })
		switch {
		case agree && scheme == "https":
			return portProtocol{kinds.TLS, "ECK turns TLS on for " + id.String(), true}
		case agree && scheme == "http":
			return portProtocol{kinds.PlainHTTP, "TLS is off in " + id.String(), true}
		}
		return portProtocol{}
	}
	switch traits.ProbedScheme(&pod.Spec, target) {
	case "https":
		return portProtocol{kinds.TLS, "the kubelet probes it by HTTPS", false}
	case "http":
		return portProtocol{kinds.PlainHTTP, "the kubelet probes it by plain HTTP", false}
	}
	return portProtocol{}
}

// backendProtocols finds a user of the Service that speaks plain HTTP to a TLS port, or the reverse.
func backendProtocols(f *facts) []report.Finding {
	var found []report.Finding
	for _, uses := range consumers.ByUser(lists.Filter(f.uses(), consumers.IsLive)) {
		var reported []int32
		for _, use := range uses {
			port, known := f.Consumers().PortOf(use, f.service)
			if !known || slices.Contains(reported, port.Port) {
				continue
			}
			expected := protocolOf(f, port)
			if expected.protocol == "" {
				continue
			}
			sent, isRoute := kinds.TLS, use.Role == kinds.Routes // the API server always speaks TLS
			if isRoute {
				sent = f.Consumers().Routes.Speaks(use, f.service, port)
			}
			if sent != "" && sent != expected.protocol && (!isRoute || f.Consumers().Routes.HoldsScheme(use.User)) {
				found = append(found, protocolMismatch(f, use, port, sent, expected))
				reported = append(reported, port.Port)
			}
		}
	}
	return found
}

// ExpectsTLS reports whether a port of a Service is known to speak TLS.
func (d *Checker) ExpectsTLS(service *resolve.Service, port corev1.ServicePort) bool {
	return protocolOf(d.gather(service), port).protocol == kinds.TLS
}

func protocolMismatch(
	f *facts, use snapshot.Use, port corev1.ServicePort, sent kinds.Protocol, expected portProtocol,
) report.Finding {
	finding := report.Finding{
		Code: report.BackendProtocolMismatch, Severity: errorIf(expected.only), Objects: f.with(use.Ref()),
		Subject: use.Ref(), Ports: []int32{port.Port},
		Message: fmt.Sprintf("%s speaks %s to port %d, which expects %s.",
			consumers.NameOf(use), sent, port.Port, expected.protocol),
		Facts: []report.Fact{findings.Fact("the port", expected.evidence)},
		Fix:   fixProtocol(f, use, expected.protocol),
	}
	if use.Role == kinds.Routes && f.Consumers().Routes.ProxyOf(use.User).Product == routes.Traefik {
		finding.Facts = append(finding.Facts, findings.Fact("decided by", routes.WhyTraefikSpeaks(use, f.service)))
	}
	return finding
}

func fixProtocol(f *facts, use snapshot.Use, expected kinds.Protocol) *report.Fix {
	scheme := "HTTP"
	if expected == kinds.TLS {
		scheme = "HTTPS"
	}
	index, kind := f.Consumers().Routes, snapshot.KindOf(use.User)
	switch {
	case use.Role != kinds.Routes:
		return advice("The API server speaks only TLS. Point the Service at the server's TLS port, or turn TLS on.")
	case kind == kinds.OpenShiftRoute && expected == kinds.TLS:
		return advice("Set the Route's spec.tls.termination to passthrough, or to reencrypt with the backend's CA.")
	case kind == kinds.Ingress && index.ProxyOf(use.User).Product == routes.Traefik:
		return fixTraefikScheme(f, expected, strings.ToLower(scheme))
	case !index.IsSetByBackendProtocol(use.User):
		return advice(fmt.Sprintf("Have %s speak %s to this backend.", use.Ref(), expected))
	}
	summary := fmt.Sprintf("Set the annotation %s to %s.", routes.NginxBackendProtocol, scheme)
	isAlike := func(other snapshot.Use) bool { return expects(f.Checker, other) == expected }
	if !lists.Every(f.snap.UsesIn(use.User), isAlike) {
		return advice(summary + " It holds for all backends of an Ingress, so first move this one to its own.")
	}
	change := fixes.Merge(scheme, "metadata", "annotations", routes.NginxBackendProtocol)
	return f.fixes().Patch(summary, use.User, change)
}

func fixTraefikScheme(f *facts, expected kinds.Protocol, scheme string) *report.Fix {
	summary := fmt.Sprintf("Set the Service's annotation %s to %s.", routes.TraefikScheme, scheme)
	isAlike := func(use snapshot.Use) bool {
		return snapshot.KindOf(use.User) != kinds.Ingress || expects(f.Checker, use) == expected
	}
	switch {
	case !lists.Every(f.uses(), isAlike):
		return advice(summary + " It holds for all ports of a Service, so first move this one to its own.")
	case expected == kinds.TLS:
		return advice(summary + " Traefik must also trust the backend's certificate, by a ServersTransport.")
	}
	change := fixes.Merge(scheme, "metadata", "annotations", routes.TraefikScheme)
	return f.fixes().Patch(summary, f.service, change)
}

// expects returns what the backend of any reference is known to speak, or "".
func expects(d *Checker, use snapshot.Use) kinds.Protocol {
	service := d.snap.Service(use.Backend.Namespace, use.Backend.Name)
	if service == nil {
		return ""
	}
	port, known := d.Consumers().PortOf(use, service)
	if !known {
		return ""
	}
	// An Ingress asks this about all its backends, once for each of them.
	return once(d, fmt.Sprint(use.Service(), port.Port), func() kinds.Protocol {
		return protocolOf(d.gather(resolve.Resolve(d.snap, service)), port).protocol
	})
}
