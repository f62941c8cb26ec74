package trace

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// use returns the reference to a Service by which the request goes on.
func (e *entrance) use() snapshot.Use {
	return snapshot.Use{User: e.match.Route, Role: kinds.Routes, Rule: &e.match.Rule, Backend: e.backend}
}

func (e *entrance) request(t Tracer, steps []step, target Target) request {
	client := Client{e.controller.Workload, e.controller.Pods}
	return request{Tracer: t, steps: steps, target: target, entrance: e, client: client}
}

// String says which rule takes the request, and where it sends it.
func (e *entrance) String() string {
	ref := snapshot.Ref(e.match.Route)
	text := fmt.Sprintf("%s in %s: %s", ref, ref.Namespace, e.match)
	if e.backend.Name == "" {
		return text
	}
	text += " → " + e.backend.Name
	if count := len(e.match.UsedBackends()); count > 1 {
		text += fmt.Sprintf(", one of %d backends", count)
	}
	if e.match.RewrittenBy != "" && e.match.BackendPath != "" {
		text += fmt.Sprintf(", as %s (by %s)", e.match.BackendPath, e.match.RewrittenBy)
	}
	return text
}

// route finds whether the route that takes the request works, and leads to a Service.
func (w *walk) route() outcome {
	e := w.entrance
	var found outcome
	switch {
	case e.selection.Loops:
		return redirectLoop(e.selection).asDeadEnd()
	case e.match.Route == nil:
		found = w.noRoute().asDeadEnd()
	default:
		found = w.takenRoute()
	}
	if redirects := e.selection.Redirects; len(redirects) > 0 {
		last := redirects[len(redirects)-1]
		found.summary = fmt.Sprintf("%s redirects with %d to %s; there, %s",
			snapshot.Ref(last.By.Route), last.Status, last.Location(), found.summary)
	}
	return found
}

func (w *walk) takenRoute() outcome {
	e, users := w.entrance, w.Checker.Consumers()
	if e.backend.Name != "" {
		w.Snap.Need(snapshot.In(kinds.Service, e.backend.Namespace))
		service := w.Snap.Service(e.backend.Namespace, e.backend.Name)
		if service != nil {
			w.arriveAt(service)
			w.to.byRoute = true
		}
	}
	certain, possible := users.Obstacles(e.match, e.backend)
	if len(certain) > 0 {
		return failed(e.String(), certain[0]).asDeadEnd()
	}
	if cause, isDown := w.controllerDown(); isDown {
		return failed(fmt.Sprintf("%s, but its controller %s has no ready Pod", e, w.client.Ref), cause).asDeadEnd()
	}
	if cause, isUnreachable := w.controllerUnreachable(); isUnreachable {
		own := e.controller.Service
		return failed(fmt.Sprintf("%s, but no request gets to its controller, behind Service %s/%s",
			e, own.Namespace, own.Name), cause).asDeadEnd()
	}
	if call := w.callToAuthServer(); call != nil && call.Verdict == report.VerdictBlocked {
		return failed(fmt.Sprintf("%s, but its controller first asks %s whether to let the request in, and that fails",
			e, call.Target.Host), call.Cause()).asDeadEnd()
	}
	doubt := cmp.Or(e.choice.Doubt, e.doubtAboutPort())
	if len(possible) > 0 {
		doubt = cmp.Or(doubt, "the route may not be served")
	}
	if complaint, complains := w.controllerComplaint(); complains {
		possible = append(possible, complaint)
		doubt = cmp.Or(doubt, "its controller has logged an error, which may be fixed by now")
	}
	found := w.destination(doubt)
	found.findings = append(found.findings, possible...)
	if len(e.choice.Matches) > 1 && e.match.Route == e.choice.Matches[0].Route {
		found.findings = append(found.findings, users.Conflicts(e.match.Route)...)
	}
	if skipped := e.choice.Skipped; skipped != nil {
		refusals, _ := users.Obstacles(*skipped, kinds.Backend{})
		for _, refusal := range lists.First(refusals, 1) {
			refusal.Severity = report.SeverityWarning
			refusal.Facts = append(slices.Clip(refusal.Facts), findings.Fact("otherwise", "it would take this request"))
			found.findings = append(found.findings, refusal)
		}
	}
	w.noteUnchecked()
	return found
}

// callToAuthServer returns the call that the controller makes before it passes a request on, or nil.
func (w *walk) callToAuthServer() *Call {
	address, err := targets.ParseAddress(w.entrance.match.AuthURL)
	if err != nil || address.Host == "" || len(w.client.Pods) == 0 {
		return nil
	}
	return w.Judge(w.client, Target{Host: address.Host, Port: address.Port})
}

// doubtAboutPort is for a port of the URL that the controller's Service lacks. Something in front may still map it.
// That is the usual set-up unless the Service is a LoadBalancer.
func (e *entrance) doubtAboutPort() string {
	service, port := e.controller.Service, e.selection.Request.Port
	if _, isOffered := e.controllerPort(); isOffered || service == nil || port == 0 {
		return ""
	}
	switch {
	case e.match.NeedsPortMapping:
		return fmt.Sprintf("neither a listener nor the Gateway's Service %s has port %d", service.Name, port)
	case service.Spec.Type == corev1.ServiceTypeLoadBalancer:
		return fmt.Sprintf("the controller's Service %s/%s has no port %d", service.Namespace, service.Name, port)
	}
	return ""
}

// destination says where the rule sends the request. After a doubt the walk goes on, to find a backend that is down.
func (w *walk) destination(doubt string) outcome {
	e := w.entrance
	switch {
	case e.backend.Name == "" && doubt != "":
		return unknown(fmt.Sprintf("%s, but %s", e, doubt)).asDeadEnd()
	case e.match.Redirect != nil:
		redirect := e.match.RedirectOf(e.selection.Request)
		return passed(fmt.Sprintf("%s redirects with %d to %s, which is not traced",
			e, redirect.Status, redirect.Location())).asDeadEnd()
	case e.backend.Name == "" && e.match.Elsewhere && e.match.OtherBackend != "":
		return unknown(fmt.Sprintf("%s → %s, which is not a Service; a controller that does not know "+
			"this kind answers with 500", e, e.match.OtherBackend)).asDeadEnd()
	case e.backend.Name == "" && e.match.Elsewhere:
		return unknown(fmt.Sprintf("%s, which sends it to something that is not a Service", e)).asDeadEnd()
	case e.backend.Name == "":
		return withoutBackend(e).asDeadEnd()
	case w.to.service == nil:
		return unknown(fmt.Sprintf("%s, a Service that was not read", e)).asDeadEnd()
	case w.to.service.IsExternal():
		return unknown(fmt.Sprintf("%s, an ExternalName for %s, which not every controller follows",
			e, w.to.service.Object.Spec.ExternalName)).asDeadEnd()
	}
	if doubt = cmp.Or(doubt, e.match.DoubtAbout(e.backend, w.to.service.Object)); doubt != "" {
		return unknown(fmt.Sprintf("%s, but %s", e, doubt))
	}
	return passed(e.String())
}

// noteUnchecked adds notes on what could not be checked. These cases are too common to make the verdict unknown:
// not every controller publishes an address, and a Gateway is often installed separately from its routes.
func (w *walk) noteUnchecked() {
	match := w.entrance.match
	ingress, isIngress := match.Route.(*networkingv1.Ingress)
	if isIngress && !routes.HasAddress(ingress) && !w.Snap.IsUndeployed(ingress) {
		w.Snap.Note(fmt.Sprintf("No controller has published an address for %s, so none may be serving it.",
			snapshot.Ref(ingress)))
	}
	if key := match.IgnoredRewrite(); key != "" {
		w.Snap.Note(fmt.Sprintf("%s has the annotation %s, which Traefik ignores. To shorten the path, use a "+
			"stripPrefix Middleware.", snapshot.Ref(match.Route), key))
	}
	if other, found := w.entrance.selection.Conditional(); found && other.Proxy == match.Proxy {
		w.Snap.Note(fmt.Sprintf("%s has another rule for some requests: %s. Use -X, -H and a query to trace those.",
			snapshot.Ref(other.Route), other))
	}
	if match.NeedsPortMapping && len(match.Listeners) > 0 && w.entrance.controller.Service == nil {
		w.Snap.Note(fmt.Sprintf("No listener has port %d. The trace assumes that something maps it to port %d.",
			w.entrance.selection.Request.Port, match.Listeners[0].Port))
	}
	if match.Parent.Name != "" && match.Parent.Gateway == nil {
		w.Snap.Note(fmt.Sprintf("%s was not read, so its listeners were not checked.", match.Proxy.Name))
	}
}

// routePort finds the Service's port that the route names, and whether they speak the same protocol.
func (w *walk) routePort() outcome {
	service, use := w.to.service.Object, w.entrance.use()
	port, found := w.Checker.Consumers().PortOf(use, service)
	if !found {
		port, found = w.likelyPort(use.Backend)
	}
	if !found {
		offered := portsText(lists.Map(service.Spec.Ports, w.numberOf))
		summary := fmt.Sprintf("%s is not among %s", use.Backend.Port.String(), offered)
		if w.Checker.Consumers().Fits(use, service) {
			return unknown("it is not known which of " + offered + " the route means").asDeadEnd()
		}
		missing := w.Checker.Consumers().MissingPort([]snapshot.Use{use}, service)
		if !findings.IsError(missing) {
			return unknown(summary, missing).asDeadEnd()
		}
		return failed(summary, missing).asDeadEnd()
	}
	return w.routeProtocol(w.usePort(port))
}

func (w *walk) routeProtocol(summary string) outcome {
	use := w.entrance.use()
	mismatch, found := lists.Find(w.examined(report.BackendProtocolMismatch), func(finding report.Finding) bool {
		return finding.Subject == use.Ref() && slices.Contains(finding.Ports, w.servicePort.Port)
	})
	switch {
	case found && mismatch.Severity == report.SeverityError:
		return failed(summary+", which speaks another protocol than the route", mismatch).asDeadEnd()
	case found:
		return unknown(summary+", which may speak another protocol than the route", mismatch)
	case !w.Checker.ExpectsTLS(w.to.service, w.servicePort), w.entrance.match.PassesTLSOn():
		return passed(summary)
	case w.routes().Speaks(use, w.to.service.Object, w.servicePort) == "":
		return unknown(summary + ", which expects TLS, and it is not known whether the controller speaks that")
	case w.entrance.match.Proxy.Product == routes.Traefik:
		return unknown(summary + ", which expects TLS, and it is not known whether Traefik trusts its certificate")
	}
	return passed(summary)
}

// likelyPort is for an OpenShift Route, which names a port of the Pods, or else takes the first.
func (w *walk) likelyPort(backend kinds.Backend) (port corev1.ServicePort, found bool) {
	namesNone := backend.Port.String() == "0"
	isNamed := func(target netpol.Port) bool { return target.Number == backend.Port.IntVal }
	return lists.Find(w.to.service.Object.Spec.Ports, func(port corev1.ServicePort) bool {
		fits := namesNone || w.to.service.HasSelector() && slices.ContainsFunc(w.to.targetsOf(port), isNamed)
		return backend.PodPort && port.Protocol == corev1.ProtocolTCP && fits
	})
}

// unlessMeshRoutes takes the outcome for a Service without endpoints.
// It makes it unknown if the client's mesh has a route that may send the request to another Service.
func (w *walk) unlessMeshRoutes(found outcome) outcome {
	isInMesh := func(pod *corev1.Pod) bool { return w.policies.MeshOf(pod) != "" }
	if w.to.byRoute || !slices.ContainsFunc(w.client.Pods, isInMesh) {
		return found
	}
	if route := w.routes().MeshRouteFor(w.to.service.Object); route != nil {
		found.result = report.StepUnknown
		found.summary = fmt.Sprintf("no ready address, but the client's mesh may send it elsewhere by %s, "+
			"which is not evaluated", snapshot.Ref(route))
	}
	return found
}
