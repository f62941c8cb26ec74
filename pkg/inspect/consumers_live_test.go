package inspect_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
)

// usersOfWeb are one healthy user of each sort.
const usersOfWeb = `
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx},
 spec: {controller: k8s.io/ingress-nginx}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: shop, name: site},
 spec: {ingressClassName: nginx, defaultBackend: {service: {name: web, port: {number: 80}}}}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: edge, name: site},
 spec: {parentRefs: [{name: main}], rules: [{backendRefs: [{namespace: shop, name: web, port: 80}]}]},
 status: {parents: [{parentRef: {name: main}, conditions: [{type: Accepted, status: "True"}]}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: guard},
 webhooks: [{name: a.example.com, clientConfig: {service: {namespace: shop, name: web, port: 80}},
  namespaceSelector: {matchLabels: {guarded: "yes"}},
  rules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]}]}
---
{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {namespace: watch, name: all},
 spec: {selector: {}, namespaceSelector: {any: true}}}
`

func (c liveCluster) deployWithUsers(ready bool) {
	c.deploy("shop", fakeapi.Pod("shop", "web", 0, ready))
	for document := range strings.SplitSeq(usersOfWeb, "---") {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), object); err != nil {
			c.t.Fatal(err)
		}
		c.Put(object)
	}
}

func TestUsersCostLittle(t *testing.T) {
	const roundTrip = 80 * time.Millisecond
	expect := func(c liveCluster, users, trips int, notes ...string) {
		result, took := c.explain(shopWeb)
		web := result.Services[0]
		if verdictOf(web) != "healthy" || len(web.UsedBy) != users || !slices.Equal(result.Notes, notes) {
			c.t.Errorf("want healthy with %d users and the notes %q: %s", users, notes, asJSON(result))
		}
		if took != time.Duration(trips)*roundTrip {
			c.t.Errorf("%s, want %d round trips:\n%s", took, trips, strings.Join(c.Requests(""), "\n"))
		}
		for _, unread := range []string{"customresourcedefinitions", "istio", "traefik", "openshift"} {
			if requests := c.Requests(unread); len(requests) > 0 {
				c.t.Errorf("it asked for %q", requests)
			}
		}
	}
	withCluster(t, "with all rights", func(c liveCluster) {
		c.deployWithUsers(true)
		c.Break("", fakeapi.Delay(roundTrip))
		expect(c, 4, 2)
	})
	withCluster(t, "with rights in one namespace", func(c liveCluster) {
		c.deployWithUsers(true)
		c.Break("", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			time.Sleep(roundTrip)
			if strings.Count(r.URL.Path, "/") > 1 && !strings.Contains(r.URL.Path, "/namespaces/shop/") {
				fakeapi.Refuse(http.StatusForbidden)(w, r, pass)
				return
			}
			pass.ServeHTTP(w, r)
		})
		const note = "Not checked (forbidden): APIServices, IngressClasses, other namespaces and webhooks."
		expect(c, 1, 3, note) // routes are asked for again, in the namespace alone
		if whole, _ := c.explain(inspect.Query{Namespace: "shop"}); len(whole.Notes) != 1 || len(whole.Others) > 0 {
			c.t.Errorf("the namespace gives %s", asJSON(whole))
		}
	})
	withCluster(t, "CRDs are read for a webhook that is down", func(c liveCluster) {
		c.deployWithUsers(false)
		c.explain(shopWeb)
		if requests := c.Requests("customresourcedefinitions"); len(requests) == 0 {
			c.t.Error("it did not ask")
		}
	})
}
