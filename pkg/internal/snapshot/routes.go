package snapshot

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/report"
)

// Route is one way in which an Ingress or a Gateway API route uses a Service.
type Route struct {
	Ref     report.Object
	Service Key
	// Port is a number, a name, or zero if the route names none.
	Port intstr.IntOrString
}

// RoutesTo returns the routes that lead to a Service.
func (s *Snapshot) RoutesTo(service Key) []Route { return routesOf(s.UsesOf(service)) }

// Routes returns the routes that are defined in a namespace, or in all.
func (s *Snapshot) Routes(namespace string) []Route { return routesOf(s.Uses(namespace)) }

func routesOf(uses []Use) []Route {
	var routes []Route
	for _, use := range uses {
		route := Route{use.Ref(), use.Service(), use.Backend.Port}
		if use.Role == kinds.Routes && !use.Backend.PodPort && !slices.Contains(routes, route) {
			routes = append(routes, route)
		}
	}
	return routes
}
