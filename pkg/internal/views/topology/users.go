package topology

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// addUsers adds the routes, webhooks, APIServices and monitors of a Service.
func (b *Builder) addUsers(service *corev1.Service, verdict report.Service, id string) {
	var edges []report.Edge
	for _, use := range b.snap.UsesOf(snapshot.KeyOf(service)) {
		edge := b.edgeOf(use, id)
		edge.Cause = causeFor(use.Ref(), verdict)
		if consumers.IsLive(use) && !b.users.Fits(use, service) {
			edge.Cause = report.RoutePortMissing
		}
		edges = append(edges, edge)
	}
	for _, ref := range snapshot.Refs(b.users.MonitorsOf(service)) {
		from := b.add(nodeFor(report.LayerRoute, ref))
		edges = append(edges, report.Edge{From: from, To: id, Link: report.LinkOK, Cause: causeFor(ref, verdict)})
	}
	b.addOnce(edges)
}

func causeFor(user report.Object, verdict report.Service) report.Code {
	finding, _ := lists.Find(verdict.Findings, func(finding report.Finding) bool {
		return finding.Code.Class() == report.ClassUser && finding.Subject == user
	})
	return finding.Code
}

func (b *Builder) edgeOf(use snapshot.Use, to string) report.Edge {
	edge := report.Edge{From: b.add(nodeFor(report.LayerRoute, use.Ref())), To: to, Link: report.LinkOK}
	if use.Backend.Port != intstr.FromInt32(0) {
		edge.Port = use.Backend.Port.String()
	}
	return edge
}

// addOnce draws one edge for all the rules of a user that name the same port. One with a cause is broken.
func (b *Builder) addOnce(edges []report.Edge) {
	drawn := map[[3]string]bool{}
	for _, edge := range edges {
		if edge.Cause != "" {
			edge.Link = report.LinkBroken
		}
		key := [3]string{edge.From, edge.To, edge.Port}
		if !drawn[key] {
			drawn[key] = true
			b.edges = append(b.edges, edge)
		}
	}
}

// AddDanglingRoutes adds the users in a namespace, or in all, that name a Service which does not exist.
func (b *Builder) AddDanglingRoutes(namespace string) {
	var edges []report.Edge
	for _, use := range b.snap.Uses(namespace) {
		key := use.Service()
		if !consumers.IsLive(use) || !b.users.NamesMissingService(use) {
			continue
		}
		ref := report.Object{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name}
		node := nodeFor(report.LayerService, ref)
		node.Missing = true
		edge := b.edgeOf(use, b.add(node))
		edge.Link = report.LinkBroken
		edges = append(edges, edge)
	}
	b.addOnce(edges)
}
