package routes_test

import (
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/routes"
)

func class(name, controller string) string {
	return object(kinds.IngressClass, name, "spec: {controller: "+controller+"}")
}

// ingress takes paths as "PATH BACKEND [TYPE]".
func ingress(id, host string, paths ...string) string {
	var written []string
	for _, path := range paths {
		words := append(strings.Fields(path), "Prefix")
		written = append(written, "{path: '"+words[0]+"', pathType: "+words[2]+
			", backend: {service: {name: "+words[1]+", port: {number: 80}}}}")
	}
	return object(kinds.Ingress, id,
		"spec: {ingressClassName: edge, rules: [{host: '"+host+"', http: {paths: ["+strings.Join(written, ", ")+"]}}]}")
}

func TestAnOrdinaryIngressIsCertainUnderAnyController(t *testing.T) {
	const ordinary = `, annotations: {cert-manager.io/cluster-issuer: a, team: b, example.org/owner: c,
		nginx.ingress.kubernetes.io/proxy-body-size: 8m, alb.ingress.kubernetes.io/scheme: internal}`
	controllers := []string{"k8s.io/ingress-nginx", "ingress.k8s.aws/alb", "traefik.io/ingress-controller"}
	for _, controller := range controllers {
		expect(t, cluster(t, class("edge", controller), ingress("site"+ordinary, "a.test", "/ web", "/cart cart")),
			map[string]string{"http://a.test/cart/1": "cart", "https://a.test/x": "web", "http://b.test/": "none"})
	}
}

func TestPathsOfAnIngress(t *testing.T) {
	expect(t, cluster(t, class("edge", "example.com/proxy"),
		ingress("site", "a.test", "/a short", "/a/b/ long", "/a exact Exact", "/own own ImplementationSpecific"),
		ingress("wild", "*.test", "/ wild"),
	), map[string]string{
		"http://a.test/a":     "exact",
		"http://a.test/a/":    "short",
		"http://a.test/a/bc":  "short",
		"http://a.test/a/b":   "long",
		"http://a.test/own":   "own",
		"http://a.test/owner": "own or wild? ImplementationSpecific",
		"http://a.test/ab":    "wild? names the host more closely",
		"http://b.test/":      "wild",
		"http://c.b.test/":    "none",
	})
}

func TestASettingThatIsNotUnderstoodIsNamed(t *testing.T) {
	with := func(controller, annotation string) *snapshot.Snapshot {
		return cluster(t, class("edge", controller), ingress("a", "a.test", "/app app"),
			ingress("b, annotations: {"+annotation+": 'true'}", "a.test", "/api api"),
			ingress("c", "c.test", "/ other"))
	}
	for controller, annotation := range map[string]string{
		"k8s.io/ingress-nginx":          "nginx.ingress.kubernetes.io/not-yet-invented",
		"traefik.io/ingress-controller": "traefik.ingress.kubernetes.io/router.pathmatcher",
		"ingress.k8s.aws/alb":           "alb.ingress.kubernetes.io/group.order",
		"controllers.example.com/proxy": "example.com/steer",
		"k8s.io/cloud":                  "kubernetes.io/ingress.allow-http",
		"example.com/edge":              "maker.test/edge-filter",
	} {
		expect(t, with(controller, annotation), map[string]string{
			"http://a.test/api": "api? " + annotation, "http://a.test/app": "app? " + annotation,
			"http://a.test/x": "none? " + annotation, "http://c.test/": "other",
		})
	}
	expect(t, with("k8s.io/ingress-nginx", "nginx.ingress.kubernetes.io/auth-url"), map[string]string{
		"http://a.test/api": "api? auth-url", "http://a.test/app": "app", "http://a.test/x": "none",
	})
}

func TestConflicts(t *testing.T) {
	const canary = ", annotations: {nginx.ingress.kubernetes.io/canary: 'true'}"
	snap := cluster(t, class("edge", "k8s.io/ingress-nginx"),
		ingress("a", "a.test", "/ web"), ingress("blog/b", "a.test", "/ web"), ingress("longer", "a.test", "/x other"),
		ingress("same", "b.test", "/ web"), ingress("twin", "b.test", "/ web"),
		ingress("main", "c.test", "/ blue"), ingress("canary"+canary, "c.test", "/ green"))
	index := routes.New(snap)
	var got []string
	for _, route := range snapshot.List[snapshot.Object](snap, kinds.Ingress, "") {
		for _, conflict := range index.ConflictsOf(route) {
			got = append(got, route.GetName()+"-"+conflict.Other.Route.GetName())
		}
	}
	if strings.Join(got, " ") != "b-a a-b" {
		t.Errorf("got the conflicts %v", got)
	}
	expect(t, snap, map[string]string{"http://a.test/": "web or web? comes first", "http://b.test/": "web"})
}

func TestTheControllerIsFound(t *testing.T) {
	const chart = "{app.kubernetes.io/name: proxy, app.kubernetes.io/instance: public}"
	service := func(id, selector, more string) string {
		return object(kinds.Service, id, "spec: {type: NodePort, ports: [{port: 80}], selector: "+selector+"}, "+more)
	}
	const published = "status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}"
	traefik := class("edge", "traefik.io/ingress-controller")
	for name, c := range map[string]struct {
		objects []string
		want    string
	}{
		"by its address": {[]string{class("edge", "a.test/b"), service("proxy/a", "{a: b}", published)}, "a"},
		"by the labels of its class": {
			[]string{class("edge, labels: "+chart, "a.test/b"), service("proxy/a", chart, "")}, "a",
		},
		"by its name": {[]string{traefik, service("proxy/rke2-traefik", "{a: b}", "")}, "rke2-traefik"},
		"by its image": {[]string{
			traefik, service("proxy/a", "{a: b}", ""),
			object(kinds.Pod, "proxy/pod, labels: {a: b}", "spec: {containers: [{image: 'docker.io/traefik:v3'}]}"),
		}, "a"},
		"not one of two": {
			[]string{traefik, service("proxy/traefik", "{a: b}", ""), service("other/traefik", "{a: b}", "")}, "",
		},
		"not that for ALB": {
			[]string{class("edge, labels: "+chart, "ingress.k8s.aws/alb"), service("proxy/a", chart, "")}, "",
		},
	} {
		site := strings.TrimSuffix(ingress("site", "a.test", "/ web"), "}") + ", " + published + "}"
		snap := cluster(t, append(c.objects, site, service("web", "{app: web}", ""))...)
		index, route := routes.New(snap), snapshot.Get[snapshot.Object](snap, kinds.Ingress, "shop", "site")
		got := ""
		if found := index.ControllerOf(route, index.ProxyOf(route)).Service; found != nil {
			got = found.Name
		}
		if got != c.want {
			t.Errorf("%s: got Service %q, want %q", name, got, c.want)
		}
	}
}

func TestABadHeaderIsNotRepeated(t *testing.T) {
	for _, header := range []string{"Bearer s3cret", "Bad Name: s3cret", "Name: s3cret\nMore: x"} {
		_, err := routes.NewRequest(targets.Address{}, "", []string{"A: b", header})
		if err == nil || !strings.Contains(err.Error(), "header 2") || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v", header, err)
		}
	}
}
