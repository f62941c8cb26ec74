package consumers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// gatewayOf returns the Gateway that a parent is, or nil. known is false of another kind, or of one that was not read.
func (c *Checker) gatewayOf(p parentRef) (gateway snapshot.Object, known bool) {
	if p.kind != kinds.Gateway.Kind || p.name == "" || !c.snap.Try(snapshot.In(kinds.Gateway, p.namespace)) {
		return nil, false
	}
	return snapshot.Get[snapshot.Object](c.snap, kinds.Gateway, p.namespace, p.name), true
}

// predictRefusal applies the Gateway API's rules of attachment. What is not known counts as allowed.
func (c *Checker) predictRefusal(p parentRef, route snapshot.Object) []report.Finding {
	gateway, known := c.gatewayOf(p)
	if !known {
		return nil
	}
	if gateway == nil {
		return c.missingGateway(p, route)
	}
	listeners := snapshot.Maps(fieldsOf(gateway), "spec", "listeners")
	var objections []report.Fact
	for _, listener := range listeners {
		objection := c.objectionOf(listener, p, route)
		if objection == "" {
			c.snap.Holds(kinds.Gateway, "spec.listeners.hostname") // if not, a note says that hosts were not compared
			return nil
		}
		objections = append(objections, findings.Fact("listener "+snapshot.Text(listener, "name"), objection))
	}
	return one(report.Finding{
		Severity: report.SeverityError, Reason: report.ReasonNoListener, Facts: objections,
		Message: fmt.Sprintf("No listener of %s takes %s.", p, snapshot.Ref(route)),
		Fix:     advice("Change the route's parentRefs or hostnames, or a listener's hostname or allowedRoutes."),
	})
}

func (c *Checker) missingGateway(p parentRef, route snapshot.Object) []report.Finding {
	gateways := snapshot.List[snapshot.Object](c.snap, kinds.Gateway, p.namespace)
	isDeployed := func(gateway snapshot.Object) bool { return !c.snap.IsUndeployed(gateway) }
	isTypo := func(gateway snapshot.Object) bool { return spelling.IsTypo(p.name, gateway.GetName()) }
	namesake := c.forgottenNamespace(p, route)
	severity := report.SeverityError
	switch {
	case c.snap.FromServer(), slices.ContainsFunc(gateways, isDeployed), slices.ContainsFunc(gateways, isTypo):
	case namesake == nil:
		return nil
	case !isDeployed(namesake) || !isDeployed(route): // one of that name may be installed apart
		severity = report.SeverityWarning
	}
	finding := report.Finding{
		Severity: severity, Reason: report.ReasonGatewayMissing,
		Message: fmt.Sprintf("%s attaches to %s, which does not exist.", snapshot.Ref(route), p),
		Fix:     advice("Correct spec.parentRefs. A Gateway of another namespace needs that namespace there."),
	}
	c.snap.Try(snapshot.Scope{Kind: kinds.Gateway, Name: p.name})
	for _, other := range snapshot.List[snapshot.Object](c.snap, kinds.Gateway, "") {
		if other.GetName() == p.name || other.GetNamespace() == p.namespace && isTypo(other) {
			finding.Facts = append(finding.Facts, findings.Fact("nearest", other.GetNamespace()+"/"+other.GetName()))
		}
	}
	return one(finding)
}

// forgottenNamespace returns the Gateway that a route would reach if it had named that one's namespace.
func (c *Checker) forgottenNamespace(p parentRef, route snapshot.Object) snapshot.Object {
	// A manifest without a namespace counts as in default, and may be meant for any.
	isPlaced := func(object snapshot.Object) bool {
		return object.GetNamespace() != metav1.NamespaceDefault || !c.snap.IsUndeployed(object)
	}
	if !isPlaced(route) || p.namespace != route.GetNamespace() {
		return nil
	}
	gateways := snapshot.List[snapshot.Object](c.snap, kinds.Gateway, "")
	namesake, _ := lists.Find(gateways, func(g snapshot.Object) bool { return g.GetName() == p.name && isPlaced(g) })
	return namesake
}

// carriedBy has the kinds of route that a listener takes unless it names others.
var carriedBy = map[string][]string{
	"HTTP":  {kinds.HTTPRoute.Kind, kinds.GRPCRoute.Kind},
	"HTTPS": {kinds.HTTPRoute.Kind, kinds.GRPCRoute.Kind},
	"TLS":   {kinds.TLSRoute.Kind, kinds.TCPRoute.Kind},
	"TCP":   {kinds.TCPRoute.Kind},
	"UDP":   {kinds.UDPRoute.Kind},
}

// objectionOf says why a listener does not take a route, or returns "".
func (c *Checker) objectionOf(listener fields, p parentRef, route snapshot.Object) string {
	taken := carriedBy[snapshot.Text(listener, "protocol")]
	if named := snapshot.Maps(listener, "allowedRoutes", "kinds"); len(named) > 0 {
		taken = lists.Map(named, func(kind fields) string { return snapshot.Text(kind, "kind") })
	}
	hostname := snapshot.Text(listener, "hostname")
	hosts, _, _ := unstructured.NestedStringSlice(fieldsOf(route), "spec", "hostnames")
	overlaps := func(host string) bool { return covers(hostname, host) || covers(host, hostname) }
	switch {
	case p.section != "" && listener["name"] != p.section:
		return "the route asks for the one named " + p.section
	case p.port != 0 && listener["port"] != p.port:
		return fmt.Sprintf("the route asks for port %d", p.port)
	case len(taken) > 0 && !slices.Contains(taken, snapshot.KindOf(route).Kind):
		return "it takes only " + strings.Join(taken, " and ")
	case hostname != "" && len(hosts) > 0 && !slices.ContainsFunc(hosts, overlaps):
		return fmt.Sprintf("it is for %s, and the route for %s", hostname, strings.Join(hosts, ", "))
	}
	return c.objectionToNamespace(listener, p, route.GetNamespace())
}

// covers reports whether a host name, which may start with a wildcard, takes in another.
func covers(pattern, host string) bool {
	suffix, isWildcard := strings.CutPrefix(pattern, "*")
	return pattern == host || isWildcard && strings.HasSuffix(host, suffix)
}

func (c *Checker) objectionToNamespace(listener fields, p parentRef, namespace string) string {
	from := cmp.Or(snapshot.Text(listener, "allowedRoutes", "namespaces", "from"), "Same")
	if from == "Same" && namespace != p.namespace {
		return "it takes routes only from its own namespace, and this one is in " + namespace
	}
	written, _ := snapshot.Field(listener, "allowedRoutes", "namespaces", "selector").(fields)
	var selector metav1.LabelSelector
	if from != "Selector" || runtime.DefaultUnstructuredConverter.FromUnstructured(written, &selector) != nil {
		return ""
	}
	c.snap.Try(snapshot.Scope{Kind: kinds.Namespace, Name: namespace})
	if selected, known := c.selectsNamespace(&selector, namespace); selected || !known {
		return ""
	}
	return fmt.Sprintf("it takes routes from namespaces with %s, which %s lacks",
		metav1.FormatLabelSelector(&selector), namespace)
}
