package consumers

import (
	"fmt"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file finds routes that are valid, and that their controller does not serve.

// admission reports an OpenShift Route that a router has rejected.
func (c *Checker) admission(route snapshot.Object) []report.Finding {
	rejections, byAll := c.Routes.Rejections(route)
	if len(rejections) == 0 {
		return nil
	}
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Since: rejections[0].LastTransitionTime.Time,
		Message: fmt.Sprintf("A router has rejected %s.", snapshot.Ref(route)),
		Facts:   lists.Map(rejections, conditionFact), Objects: objectsOf(route, c.liveUses(route)),
		Fix: advice("Fix what the router names. Of two Routes for one host and path, the older one wins."),
	}
	if !byAll {
		finding.Severity = report.SeverityWarning
	}
	return one(finding)
}

// nodeTargets takes uses of one object. It reports those for which a load balancer needs a node port.
func (c *Checker) nodeTargets(uses []snapshot.Use) []report.Finding {
	withoutNodePort := lists.Filter(uses, func(use snapshot.Use) bool {
		service := c.service(use.Service())
		return service != nil && c.Routes.LacksNodePort(use.User, service)
	})
	if len(withoutNodePort) == 0 {
		return nil
	}
	return one(report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonNoNodePort,
		Message: fmt.Sprintf("%s has its load balancer send to Nodes, but Service %s has no node port.",
			withoutNodePort[0].Ref(), withoutNodePort[0].Backend.Name),
		Facts:   []report.Fact{findings.Fact("annotation", kinds.ALBTargetType+": instance")},
		Objects: objectsOf(withoutNodePort[0].User, withoutNodePort),
		Fix:     advice("Set the target type to ip, or make the Service a NodePort."),
	})
}

// missingMiddlewares returns one finding for each set of Middlewares that some rules of a route lack.
func (c *Checker) missingMiddlewares(route snapshot.Object) []report.Finding {
	var found []report.Finding
	missingIn := func(use snapshot.Use) string { return prose.Few(c.Routes.MissingMiddlewares(route, *use.Rule)) }
	for _, uses := range lists.GroupBy(c.liveUses(route), missingIn) {
		for _, finding := range c.missingMiddleware(route, *uses[0].Rule, uses) {
			finding.Facts = []report.Fact{findings.Fact("breaks", c.whatFails(uses))}
			found = append(found, finding)
		}
	}
	return found
}

// missingMiddleware takes the uses whose Services the finding is to name.
func (c *Checker) missingMiddleware(route snapshot.Object, rule kinds.Rule, uses []snapshot.Use) []report.Finding {
	missing := c.Routes.MissingMiddlewares(route, rule)
	if len(missing) == 0 {
		return nil
	}
	middleware := report.Object{Kind: "Middleware", Namespace: route.GetNamespace(), Name: missing[0]}
	fix := advice("Create the Middleware, or correct its name in the route.")
	if meant := c.Routes.MeantMiddleware(route, missing[0]); meant != "" {
		fix = advice("Write " + meant + " in the route. Traefik needs the namespace before the name.")
	}
	return one(report.Finding{
		Code: report.ControllerRejectsRoute, Severity: report.SeverityError, Reason: report.ReasonMiddlewareMissing,
		Objects: append(objectsOf(route, uses), middleware),
		Message: fmt.Sprintf("%s needs Middleware %s, which does not exist, so Traefik drops the rule.",
			snapshot.Ref(route), missing[0]),
		Fix: fix,
	})
}

// Conflicts reports a route that claims the same requests as another one.
func (c *Checker) Conflicts(route snapshot.Object) []report.Finding {
	var found []report.Finding
	byRival := func(conflict routes.Conflict) snapshot.Object { return conflict.Other.Route }
	for _, conflicts := range lists.GroupBy(c.Routes.ConflictsOf(route), byRival) {
		own, other := conflicts[0].Own, conflicts[0].Other
		var uses []snapshot.Use
		for _, conflict := range conflicts {
			for _, backend := range conflict.Own.Backends {
				uses = append(uses, snapshot.Use{User: route, Rule: &conflict.Own.Rule, Backend: backend})
			}
		}
		rival := snapshot.Ref(other.Route)
		claimed := lists.Map(conflicts, func(conflict routes.Conflict) string { return conflict.Own.String() })
		found = append(found, report.Finding{
			Code: report.RouteConflict, Severity: report.SeverityWarning, Subject: snapshot.Ref(route),
			Objects: append(objectsOf(route, uses), rival),
			Message: fmt.Sprintf("%s and %s of namespace %s both claim %s. The controller serves only one of them.",
				snapshot.Ref(route), rival, rival.Namespace, prose.Few(claimed)),
			Facts: []report.Fact{destinationFact(own), destinationFact(other)},
			Fix:   advice("Remove the rule from one of them, or give it another host or path."),
		})
	}
	return found
}

func destinationFact(match routes.Match) report.Fact {
	names := lists.Map(match.Backends, func(backend kinds.Backend) string {
		return backend.Namespace + "/" + backend.Name + ":" + backend.Port.String()
	})
	return findings.Fact(snapshot.Ref(match.Route).String(), "sends to "+prose.Few(names))
}
