package trace

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file gives explain the faults of a route's controller that are not a call of its Pods.

// controllerFaults finds a controller that is down, and policies that admit no controller at all. To find
// one costs requests, so it is looked for only where policy matters, or where all Services were read.
func (t Tracer) controllerFaults(service *resolve.Service) []report.Finding {
	_, hasAllServices := t.Snap.Access(snapshot.In(kinds.Service, ""))
	if service.IsExternal() || !hasAllServices && t.Snap.Live && !t.IsGuarded(service) {
		return nil
	}
	var found []report.Finding
	for _, e := range t.entrancesTo(service.Object) {
		w := e.walkAt(t, service)
		if down, isDown := w.controllerDown(); isDown && e.controller.Service != service.Object {
			down.Objects = append([]report.Object{snapshot.Ref(service.Object)}, down.Objects...)
			down.Facts = append(slices.Clip(down.Facts), findings.Fact("route", snapshot.Ref(e.match.Route).String()))
			if e.controller.Service != nil {
				down.CausedBy = new(snapshot.Ref(e.controller.Service))
			}
			found = append(found, down)
		}
		port, isOffered := t.Checker.Consumers().PortOf(e.use(), service.Object)
		if e.controller.IsFound() || !isOffered || !t.IsGuarded(service) {
			continue
		}
		w.backends = w.backendsOn(service, port, netip.Addr{})
		if len(w.backends) > 0 && lists.Every(w.backends, w.admitsOnlyItself) {
			closed := w.closedToOthers().findings[0]
			closed.Severity = report.SeverityWarning // a controller on the host's network gets in from the same Node
			found = append(found, closed)
		}
	}
	return found
}

// walkAt returns a walk that has come to a Service, and has taken no steps.
func (e *entrance) walkAt(t Tracer, service *resolve.Service) *walk {
	w := e.request(t, nil, Target{}).walk(t.Checker.Policies())
	w.to = destination{service: service, byRoute: true}
	return w
}

// entrancesTo returns one way into a Service for each controller and port.
func (t Tracer) entrancesTo(service *corev1.Service) []*entrance {
	samePort := func(a, b snapshot.Use) bool { // one route may have the port's name, and another its number
		first, _ := t.Checker.Consumers().PortOf(a, service)
		second, _ := t.Checker.Consumers().PortOf(b, service)
		return first == second
	}
	var entrances []*entrance
	for _, use := range t.Snap.UsesOf(snapshot.KeyOf(service)) {
		if !isRoute(use) || !consumers.IsLive(use) || t.routes().IsOnlyForMesh(use.User) {
			continue
		}
		e := t.entranceOf(use)
		same, isKnown := lists.Find(entrances, func(other *entrance) bool {
			return other.controller.Workload == e.controller.Workload && samePort(other.use(), use)
		})
		if !isKnown {
			same = e
			entrances = append(entrances, e)
		}
		same.uses = append(same.uses, use)
	}
	return entrances
}

// AddControllerLogs adds to the verdict on a Service what the controllers of its routes have logged.
func (t Tracer) AddControllerLogs(service *resolve.Service, verdict *report.Service) {
	hasController := func(use snapshot.Use) bool { return isRoute(use) && t.routes().CanFindController(use.User) }
	if !t.FollowsLogs || !slices.ContainsFunc(t.Snap.UsesOf(snapshot.KeyOf(service.Object)), hasController) {
		return
	}
	t.Snap.Prefetch(snapshot.In(kinds.Service, ""))
	var uses []snapshot.Use
	for _, e := range t.entrancesTo(service.Object) {
		uses = append(uses, lists.Filter(e.uses, func(use snapshot.Use) bool { return len(use.Rule.Hosts) > 0 })...)
	}
	byRoute := lists.GroupBy(uses, snapshot.Use.Ref)
	if len(byRoute) > routesLookedUp {
		t.Snap.Note(fmt.Sprintf("The controller's log was searched for only %d routes of Service %s.",
			routesLookedUp, service.Object.Name))
	}
	quoted := map[string]bool{} // one line may concern many routes
	for _, ofRoute := range lists.First(byRoute, routesLookedUp) {
		e := t.entranceOf(ofRoute[0])
		e.selection.Request.Host = e.match.Hosts[0]
		complaint, complains := e.walkAt(t, service).controllerComplaint()
		if line := fmt.Sprint(complaint.Facts); complains && !quoted[line] {
			quoted[line] = true
			t.Checker.AddFindings(verdict, []report.Finding{complaint})
		}
	}
}

// routesLookedUp bounds the searches of a controller's log for one Service.
const routesLookedUp = 50

func (t Tracer) entranceOf(use snapshot.Use) *entrance {
	e := &entrance{backend: use.Backend}
	e.match = routes.Match{Rule: *use.Rule, Route: use.User, Proxy: t.routes().ProxyOf(use.User)}
	e.controller = t.routes().ControllerOf(use.User, e.match.Proxy)
	return e
}

func isRoute(use snapshot.Use) bool { return use.Role == kinds.Routes }
