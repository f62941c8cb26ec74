package trace

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file reads the routes by which a request can come from outside.

// readRules returns the rules that could be for a target, from all namespaces or else from one.
// gap says what could not be read, if a route may be missing for that reason.
func (t Tracer) readRules(namespace string, target Target) (rules []routeRule, gap string) {
	t.Snap.Try(snapshot.In(kinds.IngressClass, ""))
	count := 0
	for _, kind := range kinds.WithRole(kinds.Routes) {
		everywhere := snapshot.In(kind, "")
		t.Snap.Try(everywhere)
		if access, _ := t.Snap.Access(everywhere); access.Problem != "" {
			t.Snap.Want(snapshot.In(kind, namespace))
			gap = cmp.Or(gap, "the "+kinds.Plural(kind)+" of other namespaces could not be read")
		}
		routes := snapshot.List[snapshot.Object](t.Snap, kind, "")
		if len(routes) > 0 && !t.holdsHosts(kind) {
			return nil, "a snapshot file does not hold the hosts and paths of routes"
		}
		count += len(routes)
		for _, route := range routes {
			rules = append(rules, t.rulesOf(route, target)...)
		}
	}
	if count == 0 && !t.Snap.FromServer() {
		gap = cmp.Or(gap, "the input has no routes")
	}
	return rules, gap
}

func (t Tracer) holdsHosts(kind kinds.Kind) bool {
	descriptor := kinds.Of(kind)
	return lists.Every(descriptor.Private, func(path string) bool {
		playsNoPart := strings.HasPrefix(path, "status.") || strings.HasPrefix(path, "spec.tls.")
		return playsNoPart || !slices.Contains(descriptor.Keep, path) || t.Snap.Holds(kind, path)
	})
}

func (t Tracer) rulesOf(route snapshot.Object, target Target) []routeRule {
	kind := snapshot.KindOf(route)
	passesTLS := kind == kinds.TLSRoute || strings.HasSuffix(kind.Kind, "TCP")
	carriesHTTP := kind != kinds.TCPRoute && !strings.Contains(kind.Kind, "UDP")
	if !carriesHTTP || passesTLS && target.IsPlain() || isForMesh(route) {
		return nil
	}
	isCanary := route.GetAnnotations()[kinds.NginxPrefix+"canary"] == "true"
	var rules []routeRule
	for _, door := range t.doorsOf(route, target) {
		for _, rule := range kinds.RulesOf(route) {
			rule.Conditional = rule.Conditional || isCanary
			otherScheme := rule.Serves == kinds.TLS && target.IsPlain() ||
				rule.Serves == kinds.PlainHTTP && target.IsSecure()
			if !passesTLS || len(rule.Hosts)+len(door.hosts) > 0 {
				rules = append(rules, routeRule{rule, route, door, otherScheme})
			}
		}
	}
	return rules
}

func fieldsOf(route snapshot.Object) map[string]any {
	if custom, ok := route.(*unstructured.Unstructured); ok {
		return custom.Object
	}
	return nil
}

// isForMesh reports whether a VirtualService applies only to requests between Pods.
func isForMesh(route snapshot.Object) bool {
	gateways, _, _ := unstructured.NestedStringSlice(fieldsOf(route), "spec", "gateways")
	return snapshot.KindOf(route) == kinds.VirtualService &&
		lists.Every(gateways, func(name string) bool { return name == "mesh" })
}
