package consumers

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is for the backends that a route of the Gateway API may not use, or that its controller cannot find.

// refusedReferences returns the faults that make some rules and uses of a route fail.
func (c *Checker) refusedReferences(
	route snapshot.Object, parents []routes.Parent, rules []kinds.Rule, uses []snapshot.Use,
) []report.Finding {
	finding := report.Finding{Code: report.RouteNotAccepted, Severity: report.SeverityError}
	for _, parent := range parents {
		if unresolved := routes.FalseCondition(parent.Conditions, "ResolvedRefs"); unresolved != nil {
			finding.Since = unresolved.LastTransitionTime.Time
			finding.Facts = []report.Fact{conditionFact(unresolved)}
			return c.unresolvedReference(route, rules, uses, unresolved.Reason, finding)
		}
	}
	// A mesh asks for no grant.
	isUnjudged := func(parent routes.Parent) bool { return !parent.IsMesh() && len(parent.Conditions) == 0 }
	if len(parents) == 0 || !lists.Every(parents, isUnjudged) {
		return nil
	}
	// Files that lack the Gateway are only a part of the set-up, so the grant may be installed separately too.
	if !c.snap.FromServer() && parents[0].Owner == nil {
		finding.Severity = report.SeverityWarning
	}
	return c.missingGrants(lists.Filter(c.ungranted(uses), c.wouldShowGrant), finding)
}

// unresolvedReference finds the reference that a condition is about, since the condition does not say.
func (c *Checker) unresolvedReference(
	route snapshot.Object, rules []kinds.Rule, uses []snapshot.Use, reason string, finding report.Finding,
) []report.Finding {
	all := c.liveUses(route)
	exists := func(use snapshot.Use) bool { return c.service(use.Service()) != nil }
	isForeign := func(use snapshot.Use) bool { return use.Backend.Namespace != route.GetNamespace() }
	mirrors := func(rule kinds.Rule) bool { return rule.Mirrors }
	hasExtensions := slices.ContainsFunc(kinds.RulesOf(route), usesExtension)
	finding.Message = fmt.Sprintf("The Gateway's controller cannot resolve a reference of %s, "+
		"and answers the requests for it with 500.", snapshot.Ref(route))
	finding.Fix = advice("Correct the reference that the controller names.")
	switch {
	case reason == "InvalidKind" && hasExtensions:
		return c.unresolvedExtension(route, rules, finding)
	case reason == "RefNotPermitted" && slices.ContainsFunc(all, isForeign):
		return c.missingGrants(c.ungranted(uses), finding)
	case reason == "BackendNotFound" && slices.ContainsFunc(all, c.isBroken):
		return nil // a finding about that reference says more
	case slices.ContainsFunc(kinds.RulesOf(route), mirrors) && lists.Every(all, exists):
		finding.Severity = report.SeverityWarning
		finding.Reason = report.ReasonMirrorMissing
		finding.Objects = objectsOf(route, nil)
		finding.Message = fmt.Sprintf("The Gateway's controller cannot resolve the mirror of %s. "+
			"Requests are served, and not mirrored.", snapshot.Ref(route))
		finding.Fix = advice("Correct or remove the RequestMirror filter.")
		return one(finding)
	case (reason == "BackendNotFound" || reason == "RefNotPermitted") && hasExtensions && lists.Every(all, exists):
		return c.unresolvedExtension(route, rules, finding)
	case len(uses) == 0 && len(all) > 0 && !slices.ContainsFunc(rules, usesExtension):
		return nil // these rules, such as a redirect, refer to nothing
	}
	finding.Objects = objectsOf(route, all)
	if len(lists.GroupBy(all, snapshot.Use.Service)) > 1 { // with several backends, none is blamed
		finding.Objects = objectsOf(route, nil)
		if len(uses) < len(all) {
			finding.Severity = report.SeverityWarning
		}
	}
	return one(finding)
}

// usesExtension reports whether a rule has a backend or a filter that only some controllers know.
func usesExtension(rule kinds.Rule) bool { return rule.OtherBackend != "" || rule.Unknown != "" }

// unresolvedExtension blames the rules that use an extension. The controller still serves the route's other rules.
func (c *Checker) unresolvedExtension(
	route snapshot.Object, rules []kinds.Rule, finding report.Finding,
) []report.Finding {
	countSuspects := func(rules []kinds.Rule) int {
		// A rule with several matches is in the list once for each of them.
		references := func(rule kinds.Rule) string { return fmt.Sprint(rule.OtherBackend, rule.Unknown, rule.Backends) }
		return len(lists.GroupBy(lists.Filter(rules, usesExtension), references))
	}
	switch suspects := countSuspects(rules); {
	case suspects == 0:
		return nil
	case suspects < countSuspects(kinds.RulesOf(route)): // the condition may be about another rule
		finding.Severity = report.SeverityWarning
	}
	isBehindFilter := func(use snapshot.Use) bool { return use.Rule.Unknown != "" }
	finding.Objects = objectsOf(route, lists.Filter(c.liveUses(route), isBehindFilter))
	return one(finding)
}

func (c *Checker) isBroken(use snapshot.Use) bool {
	if service := c.service(use.Service()); service != nil {
		return !c.Fits(use, service)
	}
	return c.snap.IsAbsent(use.Service())
}

// wouldShowGrant is true where the grants of a backend's namespace were read, or its Service is a manifest.
func (c *Checker) wouldShowGrant(use snapshot.Use) bool {
	service := c.service(use.Service())
	grants := snapshot.In(kinds.ReferenceGrant, use.Backend.Namespace)
	hasGrants := c.snap.HasRules(grants, service != nil && c.snap.IsUndeployed(service))
	return hasGrants && c.snap.Presence(use.Service()) != snapshot.Unknown
}

// ungranted returns the references into another namespace for which no ReferenceGrant is known.
func (c *Checker) ungranted(uses []snapshot.Use) []snapshot.Use {
	return lists.Filter(uses, func(use snapshot.Use) bool { return !c.Routes.IsGranted(use) })
}

func (c *Checker) missingGrants(uses []snapshot.Use, base report.Finding) []report.Finding {
	var found []report.Finding
	for _, same := range lists.GroupBy(uses, snapshot.Use.Service) {
		use, finding := same[0], base
		finding.Reason = report.ReasonGrantMissing
		finding.Objects = objectsOf(use.User, same)
		finding.Message = fmt.Sprintf("%s may not use Service %s/%s: no ReferenceGrant there allows it.",
			NameOf(use), use.Backend.Namespace, use.Backend.Name)
		finding.Facts = append(slices.Clip(base.Facts), findings.Fact("breaks", c.whatFails(same)))
		finding.Fix = c.grant(use)
		found = append(found, finding)
	}
	return found
}

// grant returns the fix that creates the narrowest ReferenceGrant for a reference.
func (c *Checker) grant(use snapshot.Use) *report.Fix {
	route := use.Ref()
	resource := kinds.Of(snapshot.KindOf(use.User)).Resource
	target := report.Object{
		APIVersion: kinds.GatewayGroup + "/v1beta1", Kind: kinds.ReferenceGrant.Kind, Namespace: use.Backend.Namespace,
		Name: fmt.Sprintf("%s-from-%s-%s", use.Backend.Name, route.Namespace, resource),
	}
	spec := fields{
		"from": []fields{{"group": kinds.GatewayGroup, "kind": route.Kind, "namespace": route.Namespace}},
		"to":   []fields{{"group": "", "kind": kinds.Service.Kind, "name": use.Backend.Name}},
	}
	summary := fmt.Sprintf("Let the %ss of namespace %s use this Service.", route.Kind, route.Namespace)
	return c.fixes().Create(summary, target, spec, !c.snap.IsUndeployed(use.User))
}
