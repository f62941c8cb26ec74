package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file has the checks of what uses a Service: routes, webhooks, APIServices and monitors.

// Consumers returns the checker of what uses the Services in the snapshot.
func (d *Checker) Consumers() *consumers.Checker {
	return once(d, "", func() *consumers.Checker { return consumers.New(d.snap, d.commands) })
}

func (f *facts) uses() []snapshot.Use { return f.snap.UsesOf(snapshot.KeyOf(f.service)) }

func faultyUsers(f *facts) []report.Finding {
	found := lists.Filter(f.Consumers().FaultsAround(f.service), func(finding report.Finding) bool {
		return finding.Code != report.APIServiceUnavailable || !f.isDown() // that is only what the outage breaks
	})
	return append(found, f.Consumers().MissedBy(f.service)...)
}

// breaksOf says what fails for want of the Service's endpoints.
func breaksOf(f *facts, status report.Status) []string {
	if !f.hasEmptyPort || status != report.StatusDown && status != report.StatusDegraded {
		return nil
	}
	return f.Consumers().Breaks(f.service, f.emptyPorts)
}

// dialect is what a port is known to speak, and how that is known.
type dialect struct {
	protocol kinds.Protocol
	evidence string
	// only is true if it speaks nothing else. Some servers tell TLS from plain HTTP on one port.
	only bool
}

func dialectOf(f *facts, port corev1.ServicePort) dialect {
	if len(f.servers) == 0 {
		return dialect{}
	}
	pod := f.servers[0]
	target, _ := f.targetOn(pod, port)
	if id, fronted := frontedResource(f); fronted && target == id.Product.HTTPPort {
		scheme := eck.Scheme(id.Product, pod)
		agree := lists.Every(f.servers, func(other *corev1.Pod) bool { return eck.Scheme(id.Product, other) == scheme })
		switch {
		case agree && scheme == "https":
			return dialect{kinds.TLS, "ECK turns TLS on for " + id.String(), true}
		case agree && scheme == "http":
			return dialect{kinds.PlainHTTP, "TLS is off in " + id.String(), true}
		}
		return dialect{}
	}
	if traits.ProbedScheme(&pod.Spec, target) == "https" {
		return dialect{kinds.TLS, "the kubelet probes it by HTTPS", false}
	}
	return dialect{}
}

// backendProtocols finds a route that speaks plain HTTP to a TLS port, or the reverse.
func backendProtocols(f *facts) []report.Finding {
	var found []report.Finding
	for _, uses := range consumers.ByUser(lists.Filter(f.uses(), consumers.IsLive)) {
		for _, use := range uses {
			port, known := f.Consumers().PortOf(use, f.service)
			if !known || use.Role != kinds.Routes {
				continue
			}
			heard, spoken := dialectOf(f, port), f.Consumers().Speaks(use)
			if heard.protocol != "" && spoken != "" && spoken != heard.protocol {
				found = append(found, protocolMismatch(f, use, port, heard))
				break
			}
		}
	}
	return found
}

func protocolMismatch(f *facts, use snapshot.Use, port corev1.ServicePort, heard dialect) report.Finding {
	return report.Finding{
		Code: report.BackendProtocolMismatch, Severity: impact(heard.only), Objects: f.with(use.Ref()),
		Subject: use.Ref(), Ports: []int32{port.Port},
		Message: fmt.Sprintf("%s speaks %s to port %d, which expects %s.",
			consumers.NameOf(use), f.Consumers().Speaks(use), port.Port, heard.protocol),
		Facts: []report.Fact{findings.Fact("the port", heard.evidence)},
		Fix:   fixProtocol(f, use, heard.protocol),
	}
}

func fixProtocol(f *facts, use snapshot.Use, expected kinds.Protocol) *report.Fix {
	scheme := "HTTP"
	if expected == kinds.TLS {
		scheme = "HTTPS"
	}
	if snapshot.KindOf(use.User) == kinds.OpenShiftRoute && expected == kinds.TLS {
		return advice("Set the Route's spec.tls.termination to passthrough, or to reencrypt with the backend's CA.")
	}
	annotations := use.User.GetAnnotations()
	setting := annotations[consumers.BackendProtocol]
	isPlainCase := slices.Contains([]string{"", "HTTP", "HTTPS", "http", "https"}, setting) &&
		annotations[kinds.NginxPrefix+"ssl-passthrough"] != "true"
	if !f.Consumers().IsNginx(use.User) || !isPlainCase {
		return advice(fmt.Sprintf("Have %s speak %s to this backend.", use.Ref(), expected))
	}
	summary := fmt.Sprintf("Set the annotation %s to %s.", consumers.BackendProtocol, scheme)
	isAlike := func(other snapshot.Use) bool { return expects(f.Checker, other) == expected }
	if !lists.Every(snapshot.UsesIn(use.User), isAlike) {
		return advice(summary + " It holds for all backends of an Ingress, so first move this one to its own.")
	}
	change := mergePatch(scheme, "metadata", "annotations", consumers.BackendProtocol)
	return patchObject(f.Checker, summary, use.User, change)
}

// expects returns what the backend of any reference is known to speak, or "".
func expects(d *Checker, use snapshot.Use) kinds.Protocol {
	service := snapshot.Get[*corev1.Service](d.snap, kinds.Service, use.Backend.Namespace, use.Backend.Name)
	if service == nil {
		return ""
	}
	port, known := d.Consumers().PortOf(use, service)
	if !known {
		return ""
	}
	return dialectOf(d.gather(resolve.Resolve(d.snap, service)), port).protocol
}
