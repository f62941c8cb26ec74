//go:build e2e && node

package e2e

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/plugin/e2e/controlplane"
)

// traefikKinds are the kinds that Traefik watches, by their plurals. It does not start without all of them.
var traefikKinds = map[string]string{
	"ingressroutes": "IngressRoute", "ingressroutetcps": "IngressRouteTCP", "ingressrouteudps": "IngressRouteUDP",
	"middlewares": "Middleware", "middlewaretcps": "MiddlewareTCP", "traefikservices": "TraefikService",
	"serverstransports": "ServersTransport", "serverstransporttcps": "ServersTransportTCP",
	"tlsoptions": "TLSOption", "tlsstores": "TLSStore",
}

const traefikDefinition = `
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.traefik.io}
spec:
  group: traefik.io
  scope: Namespaced
  names: {plural: %[1]s, kind: %[2]s}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

// startTraefik starts Traefik, unless it runs. It serves Ingresses of the class traefik, IngressRoutes
// on the entry points web and websecure, and HTTPRoutes of the Gateway traefik/main.
func (l *lab) startTraefik() {
	l.t.Helper()
	_, err := l.client.AppsV1().Deployments("traefik").Get(l.t.Context(), "traefik", metav1.GetOptions{})
	if err == nil {
		return
	}
	home, err := controlplane.InstallTraefik()
	l.must(err)
	var definitions strings.Builder
	for plural, kind := range traefikKinds {
		fmt.Fprintf(&definitions, traefikDefinition, plural, kind)
	}
	l.applyAll(definitions.String())
	l.kubectl("apply", "--server-side", "-f", l.gatewayDefinitions())
	l.kubectl("wait", "crd", "--all", "--for=condition=Established", "--timeout="+nodePatience.String())
	l.applyAll(strings.ReplaceAll(l.read("testdata/traefik.yaml"), "${TRAEFIK}", home))
	l.awaitAvailable("traefik")
}

// gatewayDefinitions returns the folder of the Gateway API's module that holds its CustomResourceDefinitions.
func (l *lab) gatewayDefinitions() string {
	l.t.Helper()
	var module struct{ Dir string }
	printed := l.succeed(exec.Command("go", "mod", "download", "-json", "sigs.k8s.io/gateway-api"))
	l.must(json.Unmarshal([]byte(printed), &module))
	return filepath.Join(module.Dir, "config", "crd", "standard")
}

// applyAll applies manifests that name their own namespaces.
func (l *lab) applyAll(manifests string) {
	l.t.Helper()
	command := l.kubectlCommand("apply", "--validate=false", "-f", "-")
	command.Stdin = strings.NewReader(manifests)
	l.succeed(command)
}

// reply is what a real request got. Without a response, status is 0 and body holds the error.
type reply struct {
	status int
	body   string
}

// viaTraefik sends a request to Traefik's node port, as a client outside the cluster does.
// It accepts any certificate, and follows no redirect. A header is "Name: value".
func (l *lab) viaTraefik(method, url string, headers ...string) reply {
	l.t.Helper()
	return l.viaTraefikWith(&tls.Config{InsecureSkipVerify: true}, method, url, headers...)
}

func (l *lab) viaTraefikWith(trust *tls.Config, method, url string, headers ...string) reply {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(l.t.Context(), 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	l.must(err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	nodePort := map[string]string{"http": "30080", "https": "30443"}[request.URL.Scheme]
	transport := &http.Transport{
		TLSClientConfig: trust, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return l.cluster.First.Dial(ctx, network, net.JoinHostPort(l.cluster.First.Address, nodePort))
		},
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, string(body)}
}

// onSecondNode is the part of a Pod's spec that puts it on the second Node, as YAML in flow style.
const onSecondNode = `nodeSelector: {kubernetes.io/hostname: node-2},
      tolerations: [{key: ` + controlplane.SecondNodeTaint + `, operator: Exists}]`

// Each kind of route leads through Traefik to a Pod on the second Node.
func testTraefikServes(l *lab) {
	l.must(l.cluster.AddSecond())
	l.startTraefik()
	l.stage("served", `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 1, `+onSecondNode+`,
    containers: [{name: app, image: "`+controlplane.Image+`", command: [httpd, -f, -h, /www]}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {ingressClassName: traefik,
  rules: [{host: ingress.example.test, http: {paths: [
    {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}}
---
{apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: web}, spec: {entryPoints: [web],
  routes: [{kind: Rule, match: 'Host("own.example.test")', services: [{name: web, port: 80}]}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {
  parentRefs: [{name: main, namespace: traefik}], hostnames: [gateway.example.test],
  rules: [{backendRefs: [{name: web, port: 80}]}]}}
`)
	for _, host := range []string{"ingress", "own", "gateway"} {
		l.await(func() string {
			got := l.viaTraefik(http.MethodGet, "http://"+host+".example.test/")
			return complain(got == reply{http.StatusOK, "ok\n"}, "%s: %v", host, got)
		})
	}
}
