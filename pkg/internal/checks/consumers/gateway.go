package consumers

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// acceptance finds a Gateway API route that a Gateway does not take, or whose references it refuses.
// The controller's word counts where it has spoken. Otherwise the API's own rules tell.
func (c *Checker) acceptance(route snapshot.Object) []report.Finding {
	if !slices.Contains(kinds.GatewayRoutes, snapshot.KindOf(route)) || route.GetDeletionTimestamp() != nil {
		return nil
	}
	if !c.snap.Holds(snapshot.KindOf(route), "spec.parentRefs") {
		return nil
	}
	parents := parentsOf(route)
	var found []report.Finding
	for i, p := range parents {
		// The controller has not seen a manifest that is yet to be applied.
		gateway := snapshot.Get[snapshot.Object](c.snap, kinds.Gateway, p.namespace, p.name)
		if c.snap.IsUndeployed(route) || gateway != nil && c.snap.IsUndeployed(gateway) {
			parents[i].status = nil
		}
		refusal := c.refusalBy(parents[i], route)
		if len(refusal) == 0 {
			refusal = c.unreadyGateway(p.parentRef, route)
		}
		found = append(found, refusal...)
	}
	for i := range found {
		found[i].Code = report.RouteNotAccepted
		found[i].Objects = objectsOf(route, liveUses(route))
		if len(found) < len(parents) && found[i].Severity == report.SeverityError { // another parent carries it
			found[i].Severity = report.SeverityWarning
		}
	}
	return append(found, c.refusedReferences(route, parents)...)
}

// parent is what a route attaches to, and what the controller said of that, if anything.
type parent struct {
	parentRef
	status fields
}

type parentRef struct {
	kind, namespace, name, section string
	port                           int64
}

func (p parentRef) String() string { return p.kind + " " + p.namespace + "/" + p.name }

func readParentRef(route snapshot.Object, ref fields) parentRef {
	port, _ := ref["port"].(int64)
	return parentRef{
		kind:      cmp.Or(snapshot.Text(ref, "kind"), kinds.Gateway.Kind),
		namespace: cmp.Or(snapshot.Text(ref, "namespace"), route.GetNamespace()),
		name:      snapshot.Text(ref, "name"), section: snapshot.Text(ref, "sectionName"), port: port,
	}
}

// parentsOf leaves out a status that is about an earlier spec.
func parentsOf(route snapshot.Object) []parent {
	var parents []parent
	for _, ref := range snapshot.Maps(fieldsOf(route), "spec", "parentRefs") {
		parents = append(parents, parent{parentRef: readParentRef(route, ref)})
	}
	for _, status := range snapshot.Maps(fieldsOf(route), "status", "parents") {
		ref, named := status["parentRef"].(fields)
		told := readParentRef(route, ref)
		i := slices.IndexFunc(parents, func(p parent) bool { return p.parentRef == told })
		if i < 0 { // some controllers leave out the section or the port
			i = slices.IndexFunc(parents, func(p parent) bool {
				return p.String() == told.String() && told.section == "" && p.status == nil
			})
		}
		switch {
		case isStale(route, status):
		case i >= 0:
			parents[i].status = status
		case !named:
			parents = append(parents, parent{told, status})
		}
	}
	return parents
}

func isStale(route snapshot.Object, status fields) bool {
	return lists.Every(snapshot.Maps(status, "conditions"), func(condition fields) bool {
		observed, _ := condition["observedGeneration"].(int64)
		return observed > 0 && observed < route.GetGeneration()
	})
}

func (c *Checker) refusalBy(p parent, route snapshot.Object) []report.Finding {
	accepted, isFalse := falseCondition(p.status, "Accepted")
	if p.status != nil && (!isFalse || accepted.reason == "Pending") {
		return nil
	}
	found := c.predictRefusal(p.parentRef, route)
	if p.status == nil {
		return found
	}
	if len(found) == 0 {
		found = one(report.Finding{
			Message: fmt.Sprintf("%s does not accept %s.", p.parentRef, snapshot.Ref(route)),
			Fix:     advice("Change the route, or the Gateway's listeners, as the controller says."),
		})
	}
	found[0].Severity = report.SeverityError
	found[0].Since = accepted.since
	found[0].Facts = append([]report.Fact{accepted.fact()}, found[0].Facts...)
	return found
}

func (c *Checker) refusedReferences(route snapshot.Object, parents []parent) []report.Finding {
	uses := liveUses(route)
	finding := report.Finding{Code: report.RouteNotAccepted, Severity: report.SeverityError}
	for _, p := range parents {
		resolved, isFalse := falseCondition(p.status, "ResolvedRefs")
		if !isFalse {
			continue
		}
		finding.Since = resolved.since
		finding.Facts = []report.Fact{resolved.fact()}
		if resolved.reason == "RefNotPermitted" && slices.ContainsFunc(uses, isForeign) {
			return c.missingGrants(c.ungranted(uses), finding)
		}
		if resolved.reason == "BackendNotFound" && slices.ContainsFunc(uses, c.isDangling) {
			return nil // a finding about that reference says more
		}
		// The condition does not say which backend, so with several none is blamed.
		finding.Objects = objectsOf(route, uses)
		if len(finding.Objects) > 2 {
			finding.Objects = finding.Objects[:1]
		}
		finding.Message = fmt.Sprintf("The Gateway's controller cannot resolve a reference of %s, "+
			"and answers the requests for it with 500.", snapshot.Ref(route))
		finding.Fix = advice("Correct the reference that the controller names.")
		return one(finding)
	}
	// A mesh, whose routes attach to a Service, asks for no grant.
	isUnjudged := func(p parent) bool { return p.kind == kinds.Gateway.Kind && p.status == nil }
	if len(parents) == 0 || !lists.Every(parents, isUnjudged) {
		return nil
	}
	if !c.snap.FromServer() {
		finding.Severity = report.SeverityWarning // the grant may be installed apart
	}
	return c.missingGrants(lists.Filter(c.ungranted(uses), c.wouldShowGrant), finding)
}

func (c *Checker) isDangling(use snapshot.Use) bool {
	if service := c.service(use.Service()); service != nil {
		return !c.Fits(use, service)
	}
	return c.IsKnownAbsent(use.Service())
}

// wouldShowGrant is true where the grants of a backend's namespace were read, or its Service is a manifest.
func (c *Checker) wouldShowGrant(use snapshot.Use) bool {
	service := c.service(use.Service())
	read := c.snap.Try(snapshot.In(kinds.ReferenceGrant, use.Backend.Namespace))
	if c.snap.FromServer() {
		return read
	}
	return service != nil && (read || c.snap.IsUndeployed(service))
}

func isForeign(use snapshot.Use) bool { return use.Backend.Namespace != use.User.GetNamespace() }

// ungranted returns the references into another namespace for which no ReferenceGrant is known.
func (c *Checker) ungranted(uses []snapshot.Use) []snapshot.Use {
	return lists.Filter(uses, func(use snapshot.Use) bool {
		if !isForeign(use) {
			return false
		}
		c.snap.Try(snapshot.In(kinds.ReferenceGrant, use.Backend.Namespace))
		grants := snapshot.List[snapshot.Object](c.snap, kinds.ReferenceGrant, use.Backend.Namespace)
		return !slices.ContainsFunc(grants, func(grant snapshot.Object) bool { return permits(grant, use) })
	})
}

func permits(grant snapshot.Object, use snapshot.Use) bool {
	route := use.Ref()
	isFrom := func(from fields) bool {
		return from["group"] == kinds.GatewayGroup && from["kind"] == route.Kind && from["namespace"] == route.Namespace
	}
	isTo := func(to fields) bool {
		name := cmp.Or(snapshot.Text(to, "name"), use.Backend.Name)
		return snapshot.Text(to, "group") == "" && to["kind"] == kinds.Service.Kind && name == use.Backend.Name
	}
	return slices.ContainsFunc(snapshot.Maps(fieldsOf(grant), "spec", "from"), isFrom) &&
		slices.ContainsFunc(snapshot.Maps(fieldsOf(grant), "spec", "to"), isTo)
}

func (c *Checker) missingGrants(uses []snapshot.Use, base report.Finding) []report.Finding {
	var found []report.Finding
	for _, same := range groupBy(uses, snapshot.Use.Service) {
		use, finding := same[0], base
		finding.Reason = report.ReasonGrantMissing
		finding.Objects = objectsOf(use.User, same)
		finding.Message = fmt.Sprintf("%s may not use Service %s/%s: no ReferenceGrant there allows it.",
			NameOf(use), use.Backend.Namespace, use.Backend.Name)
		finding.Facts = append(slices.Clip(base.Facts), findings.Fact("breaks", c.lossOf(same)))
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
	manifest, _ := yaml.Marshal(fields{ // it holds only strings
		"apiVersion": target.APIVersion, "kind": target.Kind,
		"metadata": fields{"name": target.Name, "namespace": target.Namespace},
		"spec": fields{
			"from": []fields{{"group": kinds.GatewayGroup, "kind": route.Kind, "namespace": route.Namespace}},
			"to":   []fields{{"group": "", "kind": kinds.Service.Kind, "name": use.Backend.Name}},
		},
	})
	fix := &report.Fix{
		Summary: fmt.Sprintf("Let the %ss of namespace %s use this Service.", route.Kind, route.Namespace),
		Target:  &target, Manifest: string(manifest),
	}
	if !c.snap.IsUndeployed(use.User) {
		fix.CommandLine = c.commands.Create(target.Namespace, fix.Manifest)
		fix.Warnings = c.commands.Warnings()
	}
	return fix
}
