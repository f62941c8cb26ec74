package plugin_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// These tests hold the commands against each other. Whatever the objects are,
// explain, trace, topology and --with must say the same of them.

func TestCommandsAgreeOnRecordedCases(t *testing.T) {
	for _, c := range slices.Concat(loadCases(t, "testdata/cases/*"), loadCases(t, "testdata/reported/*")) {
		t.Run(c.Name, func(t *testing.T) {
			options := inspect.FileOptions{KubeVersion: c.KubeVersion, Namespace: c.Namespace}
			source, err := inspect.Files([]string{c.Input}, options)
			if err != nil {
				t.Skip("the case is about input that is refused:", err)
			}
			checkAgreement(t, source)
			checkRenaming(t, source)
		})
	}
}

func TestCommandsAgreeOnGeneratedShops(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			objects, policies := generateShop(seed, "")
			source := openText(t, objects+policies)
			for _, edge := range checkAgreement(t, source).Edges {
				seen[string(edge.Verdict)], seen[string(edge.Cause)] = true, true
			}
			want := verdictsOf(t, source)

			change := inspect.FileOptions{Stdin: strings.NewReader(policies)}
			changed, err := openText(t, objects).With([]string{"-"}, change)
			if err != nil {
				t.Fatal(err)
			}
			if got := verdictsOf(t, changed); got != want {
				t.Errorf("with the policies as a change:\n%s\nwith the policies in place:\n%s", got, want)
			}

			objects, policies = generateShop(seed, "-80")
			if got := strings.ReplaceAll(verdictsOf(t, openText(t, objects+policies)), "-80", ""); got != want {
				t.Errorf("with other names:\n%s\nwant:\n%s", got, want)
			}
		})
	}
	// The shops must have each kind of fault, or their agreement would prove little.
	for _, wanted := range strings.Fields(`reachable blocked PolicyDeniesIngress PolicyDeniesEgress DNSUnreachable
		PortNotOffered NameNotResolved SelectorMismatch RoutePortMissing`) {
		if !seen[wanted] {
			t.Errorf("no generated shop has an edge with %s", wanted)
		}
	}
}

func openText(t *testing.T, text string) *inspect.Source {
	t.Helper()
	source, err := inspect.Files([]string{"-"}, inspect.FileOptions{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// views are the answers of the commands about one source.
type views struct {
	*testing.T
	source   *inspect.Source
	explain  *report.Services
	services map[string]report.Service // by the ID of their node
	nodes    map[string]report.Node
}

var routeKinds = []string{"Ingress", "HTTPRoute", "GRPCRoute", "IngressRoute", "Route"}

func checkAgreement(t *testing.T, source *inspect.Source) *report.Topology {
	t.Helper()
	v := views{T: t, source: source, services: map[string]report.Service{}, nodes: map[string]report.Node{}}
	graph, err := source.Topology(t.Context(), inspect.TopologyQuery{})
	if err == nil {
		v.explain, err = source.Explain(t.Context(), inspect.Query{})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, node := range graph.Nodes {
		v.nodes[node.ID] = node
	}
	for _, service := range v.explain.Services {
		id := "Service/" + service.Namespace + "/" + service.Name
		v.services[id] = service
		v.checkService(service, v.nodes[id])
	}
	for _, edge := range graph.Edges {
		if edge.Kind == report.EdgeCalls {
			v.checkCall(edge)
		} else if slices.Contains(routeKinds, v.nodes[edge.From].Kind) {
			v.checkRoute(edge)
		}
	}
	v.checkEmptyChange()
	return graph
}

// trace leaves out logs, so that what lies behind the target does not change the verdict.
func (v views) trace(namespace, target, from string) *report.Trace {
	query := inspect.TraceQuery{Query: inspect.Query{Namespace: namespace, SkipLogs: true}, Target: target, From: from}
	trace, err := v.source.Trace(v.Context(), query)
	if err != nil {
		v.Fatalf("trace %s from %q: %v", target, from, err)
	}
	return trace
}

func fails(verdict report.Verdict) bool {
	return verdict == report.VerdictBlocked || verdict == report.VerdictPartial
}

func (v views) checkService(service report.Service, node report.Node) {
	name := service.Namespace + "/" + service.Name
	if node.Status != service.Status {
		v.Errorf("%s is %s in explain, and %s in topology", name, service.Status, node.Status)
	}
	verdict := v.trace(service.Namespace, "svc/"+service.Name, "").Verdict
	if service.Status == report.StatusHealthy && fails(verdict) ||
		service.Status == report.StatusDown && verdict == report.VerdictReachable {
		v.Errorf("%s is %s in explain, and %s in trace", name, service.Status, verdict)
	}
}

func (v views) checkCall(edge report.Edge) {
	caller, callee := v.nodes[edge.From], v.nodes[edge.To]
	if fails(edge.Verdict) != (edge.Link == report.LinkBroken) {
		v.Errorf("%s → %s is %s, and drawn as %s", edge.From, edge.To, edge.Verdict, edge.Link)
	}
	if edge.Port != "" && caller.Kind != "Pods" {
		target := callee.Name + "." + callee.Namespace + ".svc:" + edge.Port
		trace := v.trace(caller.Namespace, target, caller.Kind+"/"+caller.Name)
		if fails(trace.Verdict) != fails(edge.Verdict) {
			v.Errorf("%s → %s is %s in topology, and %s in trace", edge.From, target, edge.Verdict, trace.Verdict)
		}
	}
	isOnTheWay := edge.Cause.Class() == report.ClassDenial || edge.Cause == report.PortNotOffered
	if isOnTheWay && !v.explainNames(edge.To, caller) {
		v.Errorf("%s → %s has %s in topology, and explain does not name the caller", edge.From, edge.To, edge.Cause)
	}
}

// explainNames reports whether a finding on a Service names a caller, if only among several.
func (v views) explainNames(service string, caller report.Node) bool {
	return slices.ContainsFunc(v.services[service].Findings, func(finding report.Finding) bool {
		isAmong := func(line string) bool { return strings.HasPrefix(line, "also stopped") }
		return finding.Caller.Name == caller.Name || slices.ContainsFunc(finding.Evidence, isAmong)
	})
}

func (v views) checkRoute(edge report.Edge) {
	route, service := v.nodes[edge.From], v.services[edge.To]
	if service.Name == "" {
		return // it is missing
	}
	trace := v.trace(route.Namespace, route.Kind+"/"+route.Name, "")
	if trace.Service == nil || trace.Service.Name != service.Name {
		return // the route's first URL leads elsewhere
	}
	if edge.Link == report.LinkBroken && len(service.Ports) == 1 && trace.Verdict == report.VerdictReachable {
		v.Errorf("%s has %s in topology, and is reachable in trace", edge.From, edge.Cause)
	}
	if edge.Link == report.LinkOK && service.Status == report.StatusHealthy && fails(trace.Verdict) &&
		trace.Findings[0].Step != report.StepRoute {
		v.Errorf("%s is drawn as ok, and has %s in trace", edge.From, trace.Findings[0].Code)
	}
}

// checkEmptyChange applies a manifest that nothing uses.
func (v views) checkEmptyChange() {
	const unused = "{apiVersion: v1, kind: ConfigMap, metadata: {name: unused}}"
	changed, err := v.source.With([]string{"-"}, inspect.FileOptions{Stdin: strings.NewReader(unused)})
	if err != nil {
		v.Fatal(err)
	}
	result, err := changed.Explain(v.Context(), inspect.Query{})
	if err != nil {
		v.Fatal(err)
	}
	for _, service := range result.Services {
		plain := v.services["Service/"+service.Namespace+"/"+service.Name].Status
		if service.Status != plain || service.Before != plain || service.Effect != "" {
			v.Errorf("%s is %s, and with an empty change goes from %s to %s (%s)",
				service.Name, plain, service.Before, service.Status, service.Effect)
		}
	}
}

// verdictsOf returns what explain and topology decide, without any text that people read.
func verdictsOf(t *testing.T, source *inspect.Source) string {
	t.Helper()
	result, err := source.Explain(t.Context(), inspect.Query{})
	if err != nil {
		t.Fatal(err)
	}
	graph, err := source.Topology(t.Context(), inspect.TopologyQuery{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, service := range result.Services {
		lines = append(lines, fmt.Sprintln(service.Namespace, service.Name, service.Status))
		for _, finding := range service.Findings {
			if finding.Severity != report.SeverityInfo { // a hint may go by a similar name
				lines = append(lines, fmt.Sprintln(service.Namespace, service.Name, finding.Severity, finding.Code))
			}
		}
	}
	for _, edge := range graph.Edges {
		if !strings.HasPrefix(edge.To, "Pod") {
			lines = append(lines, fmt.Sprintln(edge.From, edge.To, edge.Link, edge.Verdict, edge.Cause))
		}
	}
	slices.SortFunc(lines, func(a, b string) int {
		return strings.Compare(strings.ReplaceAll(a, "-80", ""), strings.ReplaceAll(b, "-80", ""))
	})
	return strings.Join(lines, "")
}

// checkRenaming puts a port's number into the names of the objects that nothing refers to.
func checkRenaming(t *testing.T, source *inspect.Source) {
	t.Helper()
	saved, err := source.Snapshot(t.Context(), "")
	var original bytes.Buffer
	if err == nil {
		_, err = saved.Encode(&original)
	}
	var list unstructured.UnstructuredList
	if err == nil {
		err = list.UnmarshalJSON(original.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	canRename := []string{"Ingress", "HTTPRoute", "IngressRoute", "NetworkPolicy", "ServiceMonitor"}
	items := []any{}
	for _, item := range list.Items {
		if slices.Contains(canRename, item.GetKind()) {
			item.SetName(item.GetName() + "-80")
		}
		items = append(items, item.Object)
	}
	renamed, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	if err != nil {
		t.Fatal(err)
	}
	plain := func(text string) string { return strings.ReplaceAll(verdictsOf(t, openText(t, text)), "-80", "") }
	if got, want := plain(string(renamed)), plain(original.String()); got != want {
		t.Errorf("with other names:\n%s\nwant:\n%s", got, want)
	}
}

// generateShop returns the manifests of four apps that call each other, with some faults. Each name ends in suffix.
func generateShop(seed uint64, suffix string) (objects, policies string) {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // the test must be repeatable
	// usually returns the first choice three times out of four.
	usually := func(choices ...string) string {
		if random.IntN(4) > 0 {
			return choices[0]
		}
		return choices[1+random.IntN(len(choices)-1)]
	}
	const app = `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME, namespace: shop}, spec: {replicas: 2,
  selector: {matchLabels: {app: NAME}}, template: {metadata: {labels: {app: NAME}}, spec: {containers: [
    {name: app, image: app, ports: [{containerPort: 8080}], env: [{name: NEXT_URL, value: "%s"}]}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME, namespace: shop},
  spec: {selector: {app: %s}, ports: [{port: 80, targetPort: 8080}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: NAME, namespace: shop}, spec: {rules: [
  {host: NAME.example.com, http: {paths: [
    {path: /, pathType: Prefix, backend: {service: {name: NAME, port: {number: %s}}}}]}}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: NAME, namespace: shop}, spec: {
  parentRefs: [{name: edge}], hostnames: [NAME.example.org], rules: [{backendRefs: [{name: NAME, port: %s}]}]}}
`
	const policy = `---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: NAME, namespace: shop},
  spec: {podSelector: {matchLabels: {app: NAME}}, policyTypes: [Ingress, Egress], ingress: [%s], egress: [%s]}}
`
	objects = `---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
  spec: {gatewayClassName: any, listeners: [{name: web, port: 80, protocol: HTTP}]}}
`
	names := []string{"front" + suffix, "basket" + suffix, "orders" + suffix, "ledger" + suffix}
	for i, name := range names {
		next := names[(i+1+random.IntN(len(names)-1))%len(names)]
		url := usually("http://"+next, "http://"+next+":8080", "http://x"+next+":80", "http://"+next+".shop.svc")
		peer := "{from: [{podSelector: {matchLabels: {app: " + names[random.IntN(len(names))] + "}}}]}"
		ingress := usually("{}", peer, "{ports: [{port: 80}]}")
		egress := usually("{}", "{ports: [{port: 8080}]}", "{ports: [{port: 53, protocol: UDP}]}")
		selector, routePort := usually("NAME", "xNAME"), usually("80", "81")
		objects += strings.ReplaceAll(fmt.Sprintf(app, url, selector, routePort, usually("80", "81")), "NAME", name)
		policies += strings.ReplaceAll(fmt.Sprintf(policy, ingress, egress), "NAME", name)
	}
	return objects, policies
}
