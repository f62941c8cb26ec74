package inspect_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// putSite puts Service web with an Ingress, and Deployment api in a namespace of its own choice, which calls it.
func (c liveCluster) putSite(callerNamespace string) {
	caller := fakeapi.Pod(callerNamespace, "api", 1, true)
	caller.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "URL", Value: "http://web.shop"}}
	c.deploy(callerNamespace, caller)
	c.deploy("shop", fakeapi.Pod("shop", "web", 0, true))
	backend := &networkingv1.IngressServiceBackend{Name: "web", Port: networkingv1.ServiceBackendPort{Number: 80}}
	paths := []networkingv1.HTTPIngressPath{{Path: "/", Backend: networkingv1.IngressBackend{Service: backend}}}
	rule := networkingv1.IngressRule{Host: "shop.example.com"}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: paths}
	c.Put(&networkingv1.Ingress{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "site"},
		Spec:       networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{rule}},
	})
}

func (c liveCluster) trace(target, from string) *report.Trace {
	c.t.Helper()
	query := inspect.TraceQuery{Query: inspect.Query{Namespace: "shop"}, Target: target, From: from}
	result, err := c.source.Trace(c.t.Context(), query)
	if err != nil {
		c.t.Fatal(err)
	}
	return result
}

func TestTraceOnACluster(t *testing.T) {
	const roundTrip = 80 * time.Millisecond
	for _, test := range []struct {
		target, from string
		trips        time.Duration
	}{{"web", "deploy/api", 3}, {"https://shop.example.com", "", 4}} {
		withCluster(t, "round trips to "+test.target, func(c liveCluster) {
			c.putSite("shop")
			c.Break("", fakeapi.Delay(roundTrip))
			started := time.Now()
			got := c.trace(test.target, test.from)
			if trips := time.Since(started) / roundTrip; got.Verdict != report.VerdictReachable || trips > test.trips {
				c.t.Errorf("after %d round trips: %s\n%q", trips, asJSON(got), c.Requests(""))
			}
		})
		withCluster(t, "rights in one namespace to "+test.target, func(c liveCluster) {
			c.putSite("shop")
			c.Break("/v1/", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if strings.Contains(r.URL.Path, "/namespaces/shop/") {
					pass.ServeHTTP(w, r)
				} else {
					fakeapi.Refuse(http.StatusForbidden)(w, r, pass)
				}
			})
			if got := c.trace(test.target, test.from); got.Verdict != report.VerdictReachable {
				c.t.Errorf("got %s", asJSON(got))
			}
		})
	}
}

func TestChangeReadsTheCallersOfOtherNamespaces(t *testing.T) {
	withCluster(t, "a policy", func(c liveCluster) {
		c.putSite("far")
		policy := strings.NewReader(networkPolicy("in", "podSelector: {}, ingress: [{from: [{podSelector: {}}]}]"))
		changed, err := c.source.With([]string{"-"}, inspect.FileOptions{Stdin: policy, Namespace: "shop"})
		if err != nil {
			c.t.Fatal(err)
		}
		c.source = changed
		result, _ := c.explain(shopWeb)
		if summarise(result.Services[0].Findings) != "error PolicyDeniesIngress" {
			c.t.Errorf("got %s", asJSON(result))
		}
	})
}
