package consumers_test

import (
	"slices"
	"strconv"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

func hook(settings string) string {
	return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "guard",
		"webhooks: [{name: guard.example.com, clientConfig: {service: {namespace: shop, name: web, port: 80}}, "+
			"rules: [{apiGroups: [''], operations: [CREATE], resources: [pods]}], "+settings+"}]")
}

func apiService(reason, message string) string {
	return object("apiregistration.k8s.io/v1", "APIService", "v1.metrics.example.com",
		"spec: {service: {namespace: shop, name: web, port: 80}}, status: {conditions: "+
			"[{type: Available, status: 'False', reason: "+reason+", message: '"+message+"'}]}")
}

// refusedWorkload is a Deployment of Pods with the label app=web, of which the API server has refused all.
func refusedWorkload(id, refusal string) string {
	return object("apps/v1", "Deployment", id, "spec: {selector: {matchLabels: {app: web}}, template: "+
		"{metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}}, status: {conditions: "+
		"[{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: "+strconv.Quote(refusal)+"}]}")
}

const failedCall = `failed calling webhook "guard.example.com": Post "https://web.shop.svc:80/check": `

func TestWebhooks(t *testing.T) {
	const noEndpoints = failedCall + `no endpoints available for service "web"`
	stuck := refusedWorkload("web", noEndpoints)
	blog := service("blog/posts", webPort)
	notShop := "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, " +
		"operator: NotIn, values: [shop]}]}"
	running := []string{web, pod, blog, hook("namespaceSelector: {matchLabels: {a: b}}")}
	manifest := object("apps/v1", "Deployment", "web", "spec: {selector: {matchLabels: {app: web}}, template: "+
		"{metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}}")
	run(t, []scenario{
		{
			name: "a deadlock, and its victim", namespace: "blog", want: "posts error PodCreationFailed",
			mention: "Fix Service shop/web first. Exempt",
			objects: deployed(web, stuck, hook(""), blog, refusedWorkload("blog/p", noEndpoints)),
		},
		{
			name: "its selector is kept", want: "web error WebhookBlocksItself", mention: `"key":"skip"`, isFixed: true,
			objects: deployed(
				web, stuck, hook("objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}"),
			),
		},
		{name: "its configuration was not read", objects: deployed(web, stuck), want: "web error WebhookBlocksItself"},
		{
			name: "a deadlock to come", want: "web info WebhookBlocksItself", isFixed: true,
			objects: []string{web, manifest, hook("")},
		},
		{name: "its namespace is exempt", objects: []string{web, manifest, hook(notShop)}},
		{
			name:    "labels that are not known",
			objects: []string{web, manifest, hook("namespaceSelector: {matchLabels: {a: b}}")},
		},
		{name: "it fails open", objects: []string{web, manifest, hook("failurePolicy: Ignore")}},
		{
			name: "the way out was taken", want: "web error PodCreationFailed",
			mention: "no longer stands in their way",
			objects: deployed(web, stuck, hook(notShop)),
		},
		{
			name: "it said no", want: "web error PodCreationFailed",
			objects: deployed(
				web, hook(notShop), refusedWorkload("web", `admission webhook "guard.example.com" denied the request`),
			),
		},
		{
			name: "it is back", want: "posts error PodCreationFailed", mention: "has endpoints again",
			namespace: "blog",
			objects:   deployed(append(running, refusedWorkload("blog/p", noEndpoints))...),
		},
		{
			name: "it is not trusted", want: "posts error PodCreationFailed", mention: "caBundle", namespace: "blog",
			objects: deployed(append(running, refusedWorkload("blog/p", failedCall+"x509"))...),
		},
		{
			name: "it was uninstalled", isFixed: true,
			want:    "ValidatingWebhookConfiguration/guard error ServiceMissing",
			mention: "every creation of pods",
			objects: deployed(service("other", webPort), pod, hook("")),
		},
		{name: "it is installed separately", objects: []string{service("other", webPort), pod, hook("")}},
	})
}

func TestAPIServices(t *testing.T) {
	const unavailable = "web error APIServiceUnavailable"
	run(t, []scenario{
		{
			name: "refused", want: unavailable, mention: "auth-delegator",
			objects: deployed(web, pod, apiService("FailedDiscoveryCheck", "bad status from x: 403")),
		},
		{
			name: "not reached", want: unavailable, mention: "firewalls",
			objects: deployed(web, pod, apiService("FailedDiscoveryCheck", "context deadline exceeded")),
		},
		{
			name: "the outage is the cause", want: "web error PodCreationFailed",
			mention: "the API metrics.example.com/v1",
			objects: deployed(web, refusedWorkload("web", "quota"), apiService("MissingEndpoints", "")),
		},
		{
			name: "left behind", want: "APIService/v1.metrics.example.com error ServiceMissing",
			mention: "kubectl delete apiservice",
			objects: deployed(service("other", webPort), pod, apiService("ServiceNotFound", "")),
		},
	})
}

func monitor(id, spec string) string {
	return object("monitoring.coreos.com/v1", "ServiceMonitor", id, "spec: {"+spec+"}")
}

func TestMonitors(t *testing.T) {
	const selects = "selector: {matchLabels: {app: web}}, "
	const scrapes = "endpoints: [{port: http}], "
	const fault = "ServiceMonitor/m warning MonitorMatchesNothing"
	const both = "web info MonitorMatchesNothing, " + fault
	stranger := monitor("m", scrapes+"selector: {matchLabels: {app: ledger}}")
	run(t, []scenario{
		{name: "fine", objects: deployed(web, pod, monitor("m", selects+"endpoints: [{port: http}, {port: off}]"))},
		{name: "by targetPort", objects: deployed(web, pod, monitor("m", selects+"endpoints: [{targetPort: 8080}]"))},
		{
			name: "the Pods' labels", want: both, isFixed: true,
			objects: []string{service("web", webPort), pod, monitor("m", selects+scrapes)},
		},
		{
			name: "a number for a name", want: both, mention: "NoSuchPort", isFixed: true,
			objects: deployed(web, pod, monitor("m", selects+"endpoints: [{port: '8080'}]")),
		},
		{
			name: "not sent to the application's port", want: both,
			objects: deployed(web, pod, monitor("m", selects+"endpoints: [{port: metrics}]")),
		},
		{name: "nothing like it", objects: deployed(web, pod, stranger), want: fault},
		{name: "installed separately", objects: []string{web, pod, stranger}},
		{
			name: "open to all",
			objects: deployed(
				web, pod, monitor("m", scrapes+"selector: {matchLabels: {scrape: me}}, namespaceSelector: {any: true}"),
			),
		},
		{
			name: "in the wrong namespace", want: fault, mention: "matchNames",
			objects: deployed(
				web, pod, service("watch/other", "ports: [{port: 1}]"), podWith("watch/other", ""),
				monitor("watch/m", selects+scrapes),
			),
		},
	})
}

func TestUsersAreListedDrawnAndBroken(t *testing.T) {
	converted := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "carts.example.com",
		"spec: {versions: [{name: v1}, {name: v2}], conversion: {strategy: Webhook, "+
			"webhook: {clientConfig: {service: {namespace: shop, name: web, port: 80}}}}}")
	objects := deployed(web, refusedWorkload("web", "quota"), converted, hook("failurePolicy: Ignore"),
		apiService("MissingEndpoints", ""), ingress("site", "", "web:80", "web:80"), route("edge/site", "{name: main}"),
		openShift("host: b.example.com"), traefik("IngressRoute", "{name: web, port: http}"),
		virtualService("web.shop.svc.cluster.local"), monitor("m", "selector: {}, endpoints: [{port: http}]"))
	want := []string{
		"APIService", "CustomResourceDefinition", "HTTPRoute", "Ingress", "IngressRoute", "Route", "ServiceMonitor",
		"ValidatingWebhookConfiguration", "VirtualService",
	}
	query := inspect.Query{Namespace: "shop", Names: []string{"web"}}
	got := explain(t, query, objects).Services[0]
	users := lists.Map(got.UsedBy, func(user report.Object) string { return user.Kind })
	if slices.Sort(users); !slices.Equal(users, want) {
		t.Errorf("used by %v, want %v", users, want)
	}
	site := "shop.example.com/p0 and shop.example.com/p1 (Ingress/site)"
	if len(got.Breaks) != len(want) || !slices.Contains(got.Breaks, site) {
		t.Errorf("breaks %q", got.Breaks)
	}
	graph, err := open(t, objects).Topology(t.Context(), inspect.TopologyQuery{Query: query})
	if err != nil {
		t.Fatal(err)
	}
	inward := lists.Filter(graph.Edges, func(edge report.Edge) bool { return edge.To == "Service/shop/web" })
	if len(inward) != len(want) {
		t.Errorf("edges %s", asJSON(inward))
	}
}

func TestAWebhookWithoutRulesIsNeverCalled(t *testing.T) {
	const reference = "clientConfig: {service: {namespace: shop, name: gone}}"
	guard := func(second string) []string {
		return deployed(web, pod, object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "guard",
			"webhooks: [{name: idle.example.com, "+reference+"}, {name: b.example.com, "+reference+", "+second+"}]"))
	}
	run(t, []scenario{
		{name: "none has rules", objects: guard("rules: []"), mention: "healthy"},
		{
			name: "one has rules", want: "ValidatingWebhookConfiguration/guard error ServiceMissing",
			mention: `"patch":[{"op":"test","path":"/webhooks/1/name"`, isFixed: true,
			objects: guard("rules: [{apiGroups: [''], operations: [CREATE], resources: [pods]}]"),
		},
	})
}

func TestMonitorsByPatternTargetPortAndOtherKey(t *testing.T) {
	const both = "web info MonitorMatchesNothing, ServiceMonitor/m warning MonitorMatchesNothing"
	scraping := func(endpoint string) []string {
		withStats := podWith("web-0", "ports: [{containerPort: 8080}, {containerPort: 9100}]")
		return []string{web, withStats, monitor("m", "selector: {matchLabels: {app: web}}, endpoints: ["+endpoint+"]")}
	}
	site := service("site, labels: {app.kubernetes.io/name: web}", webPort)
	run(t, []scenario{
		{name: "a pattern", objects: scraping("{port: metrics|http}"), mention: "ServiceMonitor"},
		{name: "a pattern for other names", objects: scraping("{port: 'metrics|ht'}"), want: both},
		{name: "the Service's targetPort", objects: scraping("{targetPort: 8080}"), mention: "ServiceMonitor"},
		{name: "a port that only the Pod has", objects: scraping("{targetPort: 9100}"), mention: "ServiceMonitor"},
		{name: "a port that nothing has", objects: scraping("{targetPort: 9464}"), want: both, mention: "9464"},
		{
			name: "the value under another key", want: "site" + both[len("web"):], isFixed: true,
			objects: append(scraping("{port: http}")[1:], site),
		},
	})
}
