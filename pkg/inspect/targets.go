package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/checks/subjects"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file lets each command take the targets that the others do. Trace finds the address of
// a Service or an object, and the reports on Services find the Services behind a URL.

// Target is one argument of a command, in each way that it can be read.
type Target = targets.Target

// ParseTarget reads a Service's name, KIND/NAME, an address or a URL.
func ParseTarget(text string) (Target, error) { return targets.Parse(text) }

// ServiceOfURL decides for a URL such as https://example.dev whether its host is the name of a Service,
// or a public host. For a Service, it returns the namespace, which is empty unless the host names one.
// That Service need not exist, if no route names the host and the host can only be inside the cluster.
func (s *Source) ServiceOfURL(ctx context.Context, namespace string, target Target) (string, bool, error) {
	n, err := s.open(ctx, Query{Namespace: namespace, SkipLogs: true}, cluster.Options{}, kinds.Service)
	if err != nil {
		return "", false, err
	}
	var serviceNamespace string
	var isService bool
	_, err = n.answer(ctx, func(snap *snapshot.Snapshot) {
		serviceNamespace, isService = n.serviceOfURL(snap, target)
	})
	return serviceNamespace, isService, err
}

func (n *session) serviceOfURL(snap *snapshot.Snapshot, target Target) (namespace string, isService bool) {
	if service, _ := n.serviceNamed(snap, target); service != nil {
		return target.Namespace, true
	}
	request := routes.Request{Address: target.Address, Method: http.MethodGet}
	tracer := n.newTracer(snap, nil, trace.Options{})
	if tracer.Checker.Consumers().Routes.Select(n.query.Namespace, request).NamesHost() {
		return "", false
	}
	// A manifest that names no namespace may be deployed in the one that the host names.
	manifest := snapshot.Key{Kind: kinds.Service, Namespace: metav1.NamespaceDefault, Name: target.Service}
	if snap.NoNamespace[manifest] {
		return manifest.Namespace, true
	}
	// A route for any host would take a mistyped Service's name too, and lead to the wrong Service.
	if snap.Count(kinds.Service, target.Namespace) > 0 {
		return target.Namespace, true
	}
	_, err := tracer.FromOutside(n.query.Namespace, request)
	return target.Namespace, errors.Is(err, trace.ErrNeedsClient)
}

// traceTarget follows a request to any target. Without a client, client has no name.
func (n *session) traceTarget(
	tracer trace.Tracer, client targets.Client, text string, request routes.Request,
) (report.Trace, error) {
	target, err := targets.Parse(text)
	if err != nil {
		return report.Trace{}, err
	}
	if proxied, isProxied := target.Address.Proxied(); isProxied {
		service, err := n.serviceNamed(tracer.Snap, target)
		if err != nil {
			return report.Trace{}, err
		}
		return tracer.ThroughProxy(service, target.Address, proxied), nil
	}
	var service *corev1.Service
	if !target.IsAddress() {
		service, request.Address, err = n.addressOf(tracer, target, client.Name == "")
		if err != nil {
			return report.Trace{}, err
		}
	}
	switch {
	case client.Name != "":
		return n.traceFromClient(tracer, client, request.Address)
	case service != nil:
		return tracer.ToService(service, request.Address), nil
	}
	result, err := tracer.FromOutside(n.query.Namespace, request)
	if errors.Is(err, trace.ErrNeedsClient) && target.Service != "" {
		if service, _ := n.serviceNamed(tracer.Snap, target); service != nil {
			return tracer.ToService(service, request.Address), nil
		}
	}
	// With a Host header, the user means the routes at that address.
	if err == nil && net.ParseIP(request.Host) != nil && request.RoutedHost() == request.CanonicalHost() {
		result = tracer.ToAddress(n.query.Namespace, request.Address, result)
	}
	return result, err
}

// serviceNamed returns the Service that a target names. Without any namespace, it must be the only one of its name.
func (n *session) serviceNamed(snap *snapshot.Snapshot, target Target) (*corev1.Service, error) {
	namespace := cmp.Or(target.Namespace, n.query.Namespace)
	snap.Need(snapshot.In(kinds.Service, namespace))
	all := snapshot.List[*corev1.Service](snap, kinds.Service, namespace)
	named := lists.Filter(all, func(service *corev1.Service) bool { return service.Name == target.Service })
	if len(named) == 1 {
		return named[0], nil
	}
	if err := n.provider.Failure(snapshot.In(kinds.Service, namespace)); err != nil {
		return nil, err
	}
	return nil, notFound(kinds.Service.Kind, namespace, target.Service, snapshot.Names(all))
}

// addressOf returns where to send a request for NAMESPACE/NAME or KIND/NAME. For a request
// from outside to a route, that is the route's first URL, and there is no Service.
func (n *session) addressOf(
	tracer trace.Tracer, target Target, fromOutside bool,
) (*corev1.Service, targets.Address, error) {
	snap := tracer.Snap
	var found []subjects.Subject
	if target.IsObject() {
		found = subjects.Find(snap, n.query.Namespace, target.Object)
	}
	if len(found) == 0 {
		service, err := n.serviceOfNamespace(snap, target)
		if err != nil {
			return nil, targets.Address{}, err
		}
		return service, tracer.AddressOf(service), nil
	}
	subject := found[0]
	if len(found) > 1 {
		return nil, targets.Address{}, fmt.Errorf("%s is in several namespaces; give one with -n", subject.Ref)
	}
	if address, isRoute := firstURL(snap, subject); isRoute && fromOutside {
		return nil, address, nil
	}
	snap.Need(snapshot.In(kinds.Service, subject.Ref.Namespace))
	service := subjects.MainService(snap, subject)
	if service == nil {
		return nil, targets.Address{}, fmt.Errorf("no Service leads to %s; explain says why", subject.Ref)
	}
	return service, tracer.AddressOf(service), nil
}

// serviceOfNamespace reads a target as NAMESPACE/NAME. If that fails for a kind, the error is about the kind.
func (n *session) serviceOfNamespace(snap *snapshot.Snapshot, target Target) (*corev1.Service, error) {
	if !target.IsObject() {
		return n.serviceNamed(snap, target)
	}
	key := snapshot.Key{Kind: kinds.Service, Namespace: target.Namespace, Name: target.Service}
	if len(validation.IsDNS1123Label(key.Namespace)) == 0 && snap.Presence(key) == snapshot.Present {
		return n.serviceNamed(snap, target)
	}
	existing := subjects.Existing(snap, n.query.Namespace, target.Object.Kinds)
	return nil, notFound(target.Object.Kinds[0].Kind, n.query.Namespace, target.Object.Name, existing)
}

// firstURL returns the first host and path of a route. It has no scheme, so that any listener may take it.
func firstURL(snap *snapshot.Snapshot, subject subjects.Subject) (address targets.Address, found bool) {
	if subject.Object == nil {
		return address, false
	}
	for _, use := range snap.UsesIn(subject.Object) {
		if use.Role == kinds.Routes && len(use.Rule.Hosts) > 0 {
			address, err := targets.ParseAddress(use.Rule.Hosts[0] + cmp.Or(use.Rule.Path, "/"))
			if err == nil {
				return address, true
			}
		}
	}
	return address, false
}

// tracedURL is a URL of a query, and the way that a request for it takes.
type tracedURL struct {
	text  string
	trace report.Trace
	err   error
}

// isURL reports whether an entry of Query.Objects is a URL or an address, and not KIND/NAME.
func isURL(text string) bool {
	target, err := targets.Parse(text)
	return err == nil && target.IsURL()
}

// tracedURLs follows a request for each URL of the query, once for each snapshot.
func (n *session) tracedURLs(snap *snapshot.Snapshot) []tracedURL {
	if n.tracedIn == snap {
		return n.traced
	}
	n.tracedIn, n.traced = snap, nil
	for _, text := range lists.Filter(n.query.Objects, isURL) {
		target, _ := targets.Parse(text)
		traced := tracedURL{text: text}
		request := routes.Request{Address: target.Address, Method: http.MethodGet}
		tracer := n.newTracer(snap, nil, trace.Options{})
		traced.trace, traced.err = n.traceTarget(tracer, targets.Client{}, text, request)
		n.traced = append(n.traced, traced)
	}
	return n.traced
}

// servicesOfURLs returns the Services that the query's URLs lead to.
func (n *session) servicesOfURLs(snap *snapshot.Snapshot) []*corev1.Service {
	var services []*corev1.Service
	for _, url := range n.tracedURLs(snap) {
		if ref := url.trace.Service; ref != nil {
			services = append(services, snap.Service(ref.Namespace, ref.Name))
		}
	}
	return services
}

func (u tracedURL) named() report.Named {
	named := report.Named{Object: report.Object{Kind: "URL", Name: u.trace.Target}, As: u.text}
	named.Services = append([]report.Object{}, lists.First(u.trace.Path, 1)...)
	return named
}

// faultsOfURLs returns what trace finds on the way of the query's URLs, and their Services do not show.
func (e examination) faultsOfURLs() []report.Finding {
	shown := map[report.Code]bool{}
	for _, service := range e.services {
		for _, finding := range service.Findings {
			shown[finding.Code] = true
		}
	}
	var found []report.Finding
	for _, url := range e.tracedURLs(e.snap) {
		for _, finding := range url.trace.Findings {
			// The Service's own verdict already has the faults in its calls.
			if !shown[finding.Code] && finding.Step != report.StepCalls {
				finding.Subject = cmp.Or(finding.Subject, url.named().Object)
				found = append(found, finding)
			}
		}
		if why := url.whyUnknown(); why != "" {
			e.snap.Note("Whether a request for " + url.trace.Target + " gets through is not known: " + why + ".")
		}
	}
	return found
}

// whyUnknown says why the verdict is unknown, or returns "".
func (u tracedURL) whyUnknown() string {
	step, found := lists.Find(u.trace.Steps, func(step report.Step) bool { return step.Result == report.StepUnknown })
	if !found || u.trace.Verdict != report.VerdictUnknown {
		return ""
	}
	return step.Summary
}

// requireURLs returns an error for the first URL of which nothing can be said.
func (n *session) requireURLs(snap *snapshot.Snapshot) error {
	for _, url := range n.tracedURLs(snap) {
		if url.err != nil {
			return url.err
		}
		if url.trace.Service == nil && len(url.trace.Findings) == 0 {
			why := cmp.Or(url.whyUnknown(), "trace says why")
			return fmt.Errorf("no Service is known for %s: %s", url.trace.Target, why)
		}
	}
	return nil
}
