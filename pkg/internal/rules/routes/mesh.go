package routes

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// This file is for Istio and for the routes of a mesh. Neither is evaluated: it finds only the routes that may apply.

type istioSpec struct {
	Hosts    []string `json:"hosts"`
	Gateways []string `json:"gateways"`
}

func istioSpecOf(route snapshot.Object) istioSpec {
	spec, _ := kinds.Decode[istioSpec](route, "spec") // what is not valid counts as not set
	if len(spec.Gateways) == 0 {
		spec.Gateways = []string{"mesh"}
	}
	return spec
}

// IsOnlyForMesh reports whether a route takes requests between Pods, and none from outside.
func (x *Index) IsOnlyForMesh(route snapshot.Object) bool {
	if snapshot.KindOf(route) == kinds.VirtualService {
		return slices.Equal(istioSpecOf(route).Gateways, []string{"mesh"})
	}
	parents := x.ParentsOf(route)
	return len(parents) > 0 && lists.Every(parents, Parent.IsMesh)
}

func (x *Index) istioMatches(route snapshot.Object, request Request) []Match {
	if x.IsOnlyForMesh(route) {
		return nil
	}
	return lists.Map(kinds.RulesOf(route), func(rule kinds.Rule) Match {
		// A match may ignore case.
		path, written := strings.ToLower(request.RequestPath()), strings.ToLower(rule.Path)
		fits := strings.HasPrefix(path, written)
		switch rule.Match {
		case kinds.Exact:
			fits = path == written
		case kinds.Pattern:
			fits = matchWhole(rule.Path, request.RequestPath()) != no
		}
		return Match{
			Rule: rule, Route: route, Proxy: Proxy{Name: "Istio"},
			Doubt: "Istio's Gateways, order of rules and DestinationRules are not evaluated",
			fits:  fits, hostRank: rankHost(rule.Hosts, request.RoutedHost(), false),
		}
	})
}

// MeshRouteFor returns a route by which a mesh may send the requests for a Service elsewhere, or nil.
// Such a Service can work without endpoints of its own.
func (x *Index) MeshRouteFor(service *corev1.Service) snapshot.Object {
	x.snap.UsesOf(snapshot.KeyOf(service)) // this asks for the routes
	if x.meshRoutes == nil {
		x.meshRoutes = map[snapshot.Key]snapshot.Object{}
		for _, kind := range append(slices.Clip(kinds.GatewayRoutes), kinds.VirtualService) {
			for _, route := range snapshot.List[snapshot.Object](x.snap, kind, "") {
				for _, key := range x.meshParents(route) {
					isOther := func(use snapshot.Use) bool { return use.Service() != key && !use.Backend.Unused }
					if slices.ContainsFunc(x.snap.UsesIn(route), isOther) {
						x.meshRoutes[key] = route
					}
				}
			}
		}
	}
	return x.meshRoutes[snapshot.KeyOf(service)]
}

// meshParents returns the Services whose requests a route takes.
func (x *Index) meshParents(route snapshot.Object) []snapshot.Key {
	var services []snapshot.Key
	for _, parent := range lists.Filter(x.ParentsOf(route), Parent.IsMesh) {
		services = append(services, snapshot.Key{Kind: kinds.Service, Namespace: parent.Namespace, Name: parent.Name})
	}
	if snapshot.KindOf(route) != kinds.VirtualService || !slices.Contains(istioSpecOf(route).Gateways, "mesh") {
		return services
	}
	for _, host := range istioSpecOf(route).Hosts {
		labels := strings.Split(host, ".")
		key := snapshot.Key{Kind: kinds.Service, Namespace: route.GetNamespace(), Name: labels[0]}
		if len(labels) > 1 {
			key.Namespace = labels[1]
		}
		services = append(services, key)
	}
	return services
}
