package consumers_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

func virtualService(host string) string {
	return object("networking.istio.io/v1", "VirtualService", "site",
		"spec: {hosts: [a.example.com], http: [{route: [{destination: {host: "+host+"}}]}]}")
}

func traefik(kind, backend string) string {
	return object("traefik.io/v1alpha1", kind, "site",
		"spec: {routes: [{match: 'Host(`a.example.com`)', services: ["+backend+"]}]}")
}

func openShift(spec string) string {
	return object("route.openshift.io/v1", "Route", "site", "spec: {to: {kind: Service, name: web}, "+spec+"}")
}

func TestMissingServices(t *testing.T) {
	const missing = "Ingress/site error ServiceMissing"
	worker := object("apps/v1", "Deployment", "cart", "spec: {selector: {matchLabels: {app: cart}}, "+
		"template: {metadata: {labels: {app: cart}}, spec: {containers: [{name: a, image: a}]}}}")
	run(t, []scenario{
		{
			name: "a typo in two paths", want: missing, mention: "shop.example.com/p0 and shop.example.com/p2",
			isFixed: true,
			objects: deployed(web, pod, ingress("site", "", "webb:80", "web:80", "webb:http")),
		},
		{
			name: "a typo, but not the port", want: missing, mention: "nearest: web",
			objects: deployed(web, pod, ingress("site", "", "webb:90")),
		},
		{
			name: "a sibling is no typo", want: missing,
			objects: deployed(service("web-v1", webPort), pod, ingress("site", "", "web-v2:80")),
		},
		{
			name: "in another namespace", want: missing, mention: "only its own namespace",
			objects: deployed(
				web, pod, service("data/db", webPort), podWith("data/db", ""), ingress("site", "", "db:80"),
			),
		},
		{
			name:    "a dump without that namespace's Services",
			objects: deployed(web, pod, ingress("edge/site", "", "db:80")),
		},
		{name: "manifests may leave it out", objects: []string{web, pod, ingress("site", "", "grafana:80")}},
		{
			name: "manifests that forgot it", want: "Ingress/site warning ServiceMissing", mention: "Deployment/cart",
			objects: []string{web, pod, worker, ingress("site", "", "cart:80")},
		},
		{
			name: "manifests that call it -svc", want: "Ingress/site warning ServiceMissing",
			objects: []string{web, pod, ingress("site", "", "web-svc:80")},
		},
		{
			name:    "an action of AWS's controller",
			objects: deployed(web, pod, ingress("site", "", "redirect:use-annotation")),
		},
		{
			name: "muted",
			objects: deployed(
				web, pod, ingress("site, annotations: {es-services/ignore: ServiceMissing}", "", "db:80"),
			),
		},
		{
			name: "a plural that nothing uses", want: missing, isFixed: true,
			objects: []string{service("images", webPort), pod, ingress("site", "", "image:80")},
		},
		{
			name: "a plural that is in use", want: missing,
			objects: deployed(service("users", webPort), pod, ingress("site", "", "user:80", "users:80")),
		},
		{
			name: "manifests that gave it a prefix", want: "Ingress/site warning ServiceMissing",
			objects: []string{service("prod-shop-web", webPort), pod, ingress("site", "", "web:80")},
		},
		{name: "a mesh may have it elsewhere", objects: deployed(web, pod, virtualService("ledger"))},
		{
			name: "a typo in a mesh", want: "VirtualService/site warning ServiceMissing", isFixed: true,
			objects: deployed(web, pod, virtualService("wbe")),
		},
		{
			name: "Traefik", want: "IngressRoute/site error ServiceMissing", isFixed: true,
			objects: deployed(web, pod, traefik("IngressRoute", "{name: Web, port: 80}")),
		},
		{name: "Traefik's own", objects: deployed(web, pod, traefik("IngressRoute", "{name: api@internal}"))},
		{name: "no weight", objects: deployed(web, pod, traefik("IngressRoute", "{name: old, port: 80, weight: 0}"))},
	})
}

func TestOthersFollowTheQuery(t *testing.T) {
	objects := deployed(web, pod, ingress("site", "", "db:80"), podWith("edge/proxy", ""))
	for name, query := range map[string]inspect.Query{
		"a named Service": {Names: []string{"web"}}, "a selector": {Selector: "app=web"},
		"another namespace": {Namespace: "edge"}, "--ignore": {Ignore: []report.Code{report.ServiceMissing}},
	} {
		if others := explain(t, query, objects).Others; len(others) > 0 {
			t.Errorf("%s gives %s", name, asJSON(others))
		}
	}
}

func class(name, controller, metadata string) string {
	return object("networking.k8s.io/v1", "IngressClass", name+","+metadata, "spec: {controller: "+controller+"}")
}

var (
	nginx        = class("nginx", "k8s.io/ingress-nginx", "")
	defaultNginx = class("main", "k8s.io/ingress-nginx",
		"annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}")
)

func TestMissingPorts(t *testing.T) {
	const missing = "web error RoutePortMissing"
	twoPorts := service("web", "ports: [{name: http, port: 80, targetPort: 8080}, {name: admin, port: 81}]")
	outsider := traefik("IngressRoute", "{name: web, namespace: shop, port: 8080}")
	outsider = strings.Replace(outsider, "namespace: shop", "namespace: edge", 1)
	unnamed := service("web", "ports: [{port: 80, targetPort: 8080}]")
	run(t, []scenario{
		{
			name: "the Pods' number", want: missing, isFixed: true,
			objects: deployed(web, pod, ingress("site", "", "web:8080")),
		},
		{
			name: "the Pods' name", want: missing, isFixed: true,
			objects: deployed(unnamed, pod, ingress("site", "", "web:http")),
		},
		{
			name: "the only port", want: missing, isFixed: true,
			objects: deployed(web, pod, ingress("site", "", "web:3000")),
		},
		{
			name: "a second port was meant", want: missing,
			objects: deployed(web, pod, ingress("site", "", "web:80", "web:90")),
		},
		{
			name: "one of two", want: missing,
			objects: deployed(twoPorts, podWith("web-0", ""), ingress("site", "", "web:90")),
		},
		{name: "ingress-nginx by default", objects: deployed(web, pod, defaultNginx, ingress("site", "", "web:8080"))},
		{
			name: "another controller called nginx", want: missing, isFixed: true,
			objects: deployed(
				web, pod, class("nginx", "nginx.org/ingress-controller", ""),
				ingress("site", "ingressClassName: nginx", "web:8080"),
			),
		},
		{
			name: "UDP to TCP", want: missing, mention: "ProtocolDiffers",
			objects: deployed(web, pod, traefik("IngressRouteUDP", "{name: web, port: 80}")),
		},
		{name: "OpenShift names the Pods' port", objects: deployed(web, pod, openShift("port: {targetPort: 8080}"))},
		{
			name: "OpenShift with the Service's", want: missing, isFixed: true,
			objects: deployed(web, pod, openShift("port: {targetPort: 80}")),
		},
		{
			name: "seen from the route's namespace", namespace: "edge", isFixed: true,
			want:    "IngressRoute/site error RoutePortMissing",
			objects: deployed(web, pod, outsider),
		},
	})
}

func TestIngressClasses(t *testing.T) {
	const taken = "status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}"
	of := func(class string) string { return ingress("site", "ingressClassName: "+class, "web:80") }
	classless := ingress("site", "", "web:80")
	run(t, []scenario{
		{
			name: "a typo", want: "web error IngressClassMissing", isFixed: true,
			objects: deployed(web, pod, nginx, of("ngnix")),
		},
		{
			name: "not sent to a public class", want: "web error IngressClassMissing",
			objects: deployed(web, pod, nginx, of("nginx-internal")),
		},
		{name: "taken all the same", objects: deployed(web, pod, nginx, with(of("alb"), taken))},
		{
			name:    "another of its class is taken",
			objects: deployed(web, pod, nginx, of("alb"), with(ingress("b", "ingressClassName: alb", "web:80"), taken)),
		},
		{name: "classes were not read", objects: deployed(web, pod, of("alb"))},
		{name: "manifests with another class", objects: []string{web, pod, nginx, of("alb")}},
		{
			name: "none", want: "web warning IngressClassMissing", isFixed: true,
			objects: deployed(web, pod, nginx, classless),
		},
		{name: "none, but a default", objects: deployed(web, pod, defaultNginx, classless)},
		{name: "none, but taken", objects: deployed(web, pod, nginx, with(classless, taken))},
		{
			name:    "none, and new",
			objects: deployed(web, pod, nginx, ingress("site, creationTimestamp: '"+now+"'", "", "web:80")),
		},
		{
			name: "by annotation",
			objects: deployed(
				web, pod, nginx, ingress("site, annotations: {kubernetes.io/ingress.class: gce}", "", "web:80"),
			),
		},
	})
}

func TestSnapshotKeepsThatAnIngressWasTaken(t *testing.T) {
	taken := with(ingress("site", "ingressClassName: alb", "web:80"),
		"status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
	saved, err := open(t, deployed(web, pod, nginx, taken)).Snapshot(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if _, err := saved.Encode(&file); err != nil {
		t.Fatal(err)
	}
	if got, _ := gist(explain(t, inspect.Query{}, []string{file.String()})); got != "" {
		t.Errorf("the snapshot gives %q", got)
	}
}

func TestAChangedIngressStaysTaken(t *testing.T) {
	old := with(ingress("site", "ingressClassName: alb", "web:80"), "status: {loadBalancer: {ingress: [{ip: a}]}}")
	for class, want := range map[string]string{"alb": "", "gce": "web error IngressClassMissing"} {
		change := strings.NewReader(ingress("site", "ingressClassName: "+class, "web:80", "web:http"))
		source, err := open(t, deployed(web, pod, nginx, old)).With([]string{"-"}, inspect.FileOptions{Stdin: change})
		if err != nil {
			t.Fatal(err)
		}
		result, err := source.Explain(t.Context(), inspect.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := gist(result); got != want {
			t.Errorf("with class %s: got %q, want %q", class, got, want)
		}
	}
}

func TestBackendProtocols(t *testing.T) {
	const mismatch = "logs-es-http error BackendProtocolMismatch"
	search := func(spec string) string {
		return object("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "logs",
			"spec: {version: 8.17.4, nodeSets: [{name: d, count: 1}], "+spec+"}")
	}
	secure, plain := search(""), search("http: {tls: {selfSignedCertificate: {disabled: true}}}")
	to := func(annotation string, more ...string) string {
		return ingress("site, annotations: {nginx.ingress.kubernetes.io/"+annotation+"}", "ingressClassName: nginx",
			append(more, "logs-es-http:9200")...)
	}
	probed := podWith("web-0",
		"ports: [{name: s, containerPort: 8080}], readinessProbe: {httpGet: {port: s, scheme: HTTPS}}")
	run(t, []scenario{
		{name: "plain to TLS", objects: []string{secure, to("use-regex: 'true'")}, want: mismatch, isFixed: true},
		{name: "TLS to plain", objects: []string{plain, to("backend-protocol: HTTPS")}, want: mismatch, isFixed: true},
		{name: "TLS to TLS", objects: []string{secure, to("backend-protocol: https")}},
		{name: "plain to plain", objects: []string{plain, to("use-regex: 'true'")}},
		{name: "passed through", objects: []string{secure, to("ssl-passthrough: 'true'")}},
		{
			name: "a patch would break the other backend", want: mismatch, mention: "move this one",
			objects: []string{secure, web, pod, to("x: z", "web:80")},
		},
		{name: "an unknown controller", objects: []string{secure, ingress("site", "", "logs-es-http:9200")}},
		{
			name: "known from a probe", want: "web warning BackendProtocolMismatch", mention: "reencrypt",
			objects: deployed(web, probed, openShift("tls: {termination: edge}")),
		},
	})
}
