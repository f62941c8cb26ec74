package plugin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

func deployment(name, labels string) string {
	return fmt.Sprintf(`
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop}, spec: {selector: {matchLabels: %s},
 template: {metadata: {labels: %[2]s}, spec: {containers: [{name: app, image: a, ports: [{containerPort: 80}]}]}}}}`,
		name, labels)
}

func serviceIn(namespace, name, selector string) string {
	return fmt.Sprintf(`
---
{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s, labels: {team: %[1]s}},
 spec: {selector: %[3]s, ports: [{name: http, port: 80}]}}`, name, namespace, selector)
}

var shopManifests = deployment("web", "{app: web}") + serviceIn("shop", "web", "{app: web}") +
	serviceIn("shop", "web-public", "{app: web}") +
	deployment("api", "{app: api}") + serviceIn("shop", "api", "{app: apii}") +
	deployment("worker", "{app: worker}") +
	deployment("cart-blue", "{app: cart, track: blue}") + deployment("cart-green", "{app: cart, track: green}") +
	serviceIn("shop", "cart", "{app: cart, track: blue}") +
	serviceIn("ingress", "controller", "{app: controller}") + `
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: site, namespace: shop},
 spec: {rules: [{http: {paths: [
  {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}},
  {path: /cart, pathType: Prefix, backend: {service: {name: elsewhere, port: {number: 80}}}}]}}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: main, namespace: shop},
 spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: site, namespace: shop},
 spec: {parentRefs: [{name: main}], rules: [{backendRefs: [{name: cart, port: 80}]}]}}
---
{apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: site, namespace: shop},
 spec: {routes: [{services: [{name: web-public, port: 80}]}]}}
---
{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: carts, namespace: shop},
 spec: {selector: {matchLabels: {team: cart}}, endpoints: [{port: http}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard},
 webhooks: [{name: a.example.com, clientConfig: {service: {namespace: shop, name: web, port: 80}}}]}`

// gist lists the Services of a report, and then each finding of another object.
func gist(t *testing.T, result outcome) string {
	t.Helper()
	var explained report.Services
	decode(t, result, &explained)
	var parts []string
	for _, service := range explained.Services {
		parts = append(parts, service.Name)
	}
	for _, other := range explained.Others {
		for _, finding := range other.Findings {
			parts = append(parts, fmt.Sprintf("%s:%s:%s", other.Name, finding.Code, finding.Severity))
		}
	}
	return fmt.Sprint(parts, " ", result.status)
}

func TestExplainTakesWhatPeopleHave(t *testing.T) {
	for line, want := range map[string]string{
		"deploy/web":                          "[web web-public] 0",
		"Deployment/web deployments.apps/web": "[web web-public] 0",
		"deploy/web cart":                     "[cart web web-public] 0",
		"deploy/api":                          "[api api:NotSelected:warning] 1",
		"deploy/worker":                       "[worker:NotSelected:info] 0",
		"deploy/cart-green":                   "[cart-green:NotSelected:info] 0",
		"ingress/site":                        "[web] 0",
		"ingress/site @ingress-to-missing-service": "ServiceMissing:error] 1",
		"httproute/site":       "[cart] 0",
		"gateway/main":         "[cart] 0",
		"ingressroute/site":    "[web-public] 0",
		"servicemonitor/carts": "[cart] 0",
		"validatingwebhookconfiguration/guard -n ingress": "[web] 0",

		"web.shop":                                          "[web] 0",
		"web.shop.svc.cluster.local.":                       "[web] 0",
		"web-0.web.shop.svc:80 -n ingress":                  "[web] 0",
		"http://web:80/health":                              "[web] 0",
		"ingress/controller --fail-on none --allow-unknown": "[controller] 0", // a Service of the namespace ingress

		"es/logs @eck-role-services":                  "[logs-es-",
		"sts/logs-es-hot @eck-role-services":          "logs-es-hot",
		"pod/web-655db864b-df4pt @selector-wrong-key": "[web web-655db864b-df4pt:NotSelected:warning] 1",
		"rs/web-655db864b @selector-wrong-key":        "[web web-655db864b:NotSelected:warning] 1",
		"kb/nosvc @resources-without-services":        "[nosvc:RefMissing:error] 1",
	} {
		args := words(t, "explain -o json "+line)
		if !strings.Contains(line, "@") {
			args = append(args, "-f", "-")
		}
		if got := gist(t, run(t, shopManifests, args...)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestURLWhoseHostIsNoServiceFollowsItsRoute(t *testing.T) {
	const routes = `
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: public, namespace: shop}, spec: {rules: [
  {host: example.dev, http: {paths: [
    {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}},
  {host: example.app, http: {paths: [
    {path: /, pathType: Prefix, backend: {service: {name: cart, port: {number: 80}}}}]}},
  {host: intranet, http: {paths: [
    {path: /, pathType: Prefix, backend: {service: {name: cart, port: {number: 80}}}}]}}]}}`
	routed := deployment("web", "{app: web}") + serviceIn("shop", "web", "{app: web}") +
		serviceIn("shop", "cart", "{app: web}") + routes
	withoutNamespace := strings.ReplaceAll(routed, ", namespace: shop", "")
	for _, test := range []struct{ line, input, want string }{
		{"https://example.dev", routed, "[web] 0"},
		{"example.dev/login", routed, "[web] 0"},
		{"http://intranet/", routed, "[cart] 0"},
		{"https://example.dev https://example.app", routed, "[cart web] 0"},
		{"https://example.dev", routed + serviceIn("dev", "other", "{app: other}"), "[web] 0"},
		{"https://example.dev", routed + serviceIn("dev", "example", "{app: example}"), "[example] "},
		{"https://example.dev", withoutNamespace, "[web] 0"},
		{"http://cart.shop", routed, "[cart] 0"},
		{"http://cart.shop", withoutNamespace, "[cart] 0"},
	} {
		got := gist(t, run(t, test.input, strings.Fields("explain -f - -o json "+test.line)...))
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.line, got, test.want)
		}
	}
}

func TestUnselectedWorkloadNamesTheNearestServiceAndItsOwnFaults(t *testing.T) {
	text := run(t, shopManifests, "explain", "deploy/cart-green", "-f", "-").stdout
	if !strings.Contains(text, "Service/cart") {
		t.Errorf("the Service of the other track is not named:\n%s", text)
	}
	crashing := `{apiVersion: v1, kind: Pod, metadata: {name: a, uid: a},
 spec: {nodeName: n1, containers: [{name: app}]},
 status: {phase: Running,
  containerStatuses: [{name: app, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}}]}}
---
{apiVersion: v1, kind: ServiceList, items: []}`
	const want = "[a:ContainerCrashing:error a:NotSelected:info] 1"
	if got := gist(t, run(t, crashing, "explain", "pod/a", "-f", "-", "-o", "json")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBackendThatWasNotSeenIsNoted(t *testing.T) {
	got := run(t, shopManifests, "explain", "ingress/site", "-f", "-")
	if !strings.Contains(got.stderr, "shop/elsewhere") {
		t.Errorf("got %+v", got)
	}
}

func TestOtherCommandsTakeObjects(t *testing.T) {
	for _, command := range []string{"list", "diff", "topology"} {
		text := run(t, shopManifests, command, "deploy/web", "-f", "-").stdout
		if !strings.Contains(text, "web-public") || strings.Contains(text, "cart") {
			t.Errorf("%s:\n%s", command, text)
		}
	}
	got := run(t, shopManifests, "diff", "deploy/worker", "-f", "-")
	if !strings.Contains(got.stderr, "no Services for deploy/worker") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatDoesNotExistIsAnError(t *testing.T) {
	for line, want := range map[string]string{
		"explain deploy/wbe":                  `no Deployment "wbe"; did you mean web?`,
		"explain sts/web":                     "did you mean deployment/web?",
		"explain deploy/web -n ingress":       "there is one in shop",
		"explain http://wbe:80":               "did you mean web?",
		"explain http://wbe.shop":             "did you mean web?",
		"explain deploy/":                     "names no Service",
		"explain deploy/a/b":                  "is not KIND/NAME",
		"explain web.shop controller.ingress": "the one namespace",
		"explain -n shpo":                     `no namespace "shpo"; did you mean shop?`,
		"explain deploy/nope -n shpo":         `no namespace "shpo"`,
		"list -n shpo":                        `no namespace "shpo"`,
		"diff -n shpo":                        `no namespace "shpo"`,
		"topology -n shpo":                    `no namespace "shpo"`,
		"versions -n shpo":                    `no namespace "shpo"`,
		"snapshot - -n shpo":                  `no namespace "shpo"`,
	} {
		got := run(t, shopManifests, strings.Fields(line+" -f -")...)
		said := strings.Join(strings.Fields(got.stderr), " ")
		if got.status != 2 || got.stdout != "" || !strings.Contains(said, want) {
			t.Errorf("%s: got %+v, want exit 2 and %q", line, got, want)
		}
	}
	withEmpty := shopManifests + "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: empty}}"
	if got := run(t, withEmpty, "list", "-n", "empty", "-f", "-"); got.status != 0 {
		t.Errorf("an empty namespace is no error: %+v", got)
	}
}

func TestTargetsAreCompleted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if err := os.WriteFile(path, []byte(shopManifests), 0o600); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"we":          "web web-public :4",
		"depl":        "deploy/ deployment/ :6",
		"deploy/cart": "deploy/cart-blue deploy/cart-green :4",
		"ing/":        "ing/site :4",
		"shop/c":      "shop/cart :4",
	} {
		got := run(t, "", "__complete", "explain", "-f", path, typed).stdout
		if got = strings.Join(strings.Fields(got), " "); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
