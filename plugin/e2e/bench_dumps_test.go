//go:build e2e && bench && node

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"
)

// The parts of a made-up cluster. Each is converted once, and then has its $variables filled in for every use.
const (
	dumpMetadata = `name: $name, namespace: $namespace, uid: uid-$namespace-$name, resourceVersion: "4711",
  creationTimestamp: "2026-01-02T03:04:05Z"`
	dumpLabels  = `app.kubernetes.io/name: $app, app.kubernetes.io/instance: live, app.kubernetes.io/part-of: shop`
	dumpPodSpec = `containers: [{name: app, image: registry.example/$app:1,
  ports: [{name: http, containerPort: 8080, protocol: TCP}], readinessProbe: {httpGet: {path: /, port: http}}}]`

	dumpDeployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {` + dumpMetadata + `},
  status: {replicas: %[1]d}, spec: {replicas: %[1]d, selector: {matchLabels: {` + dumpLabels + `}},
  template: {metadata: {labels: {` + dumpLabels + `}}, spec: {` + dumpPodSpec + `}}}}`
	dumpRevision   = `labels: {pod-template-hash: $hash, ` + dumpLabels + `}`
	dumpReplicaSet = `{apiVersion: apps/v1, kind: ReplicaSet, metadata: {` + dumpMetadata + `, ` + dumpRevision + `,
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: $app, uid: uid-$namespace-$app, controller: true}]},
  status: {replicas: %[1]d}, spec: {replicas: %[1]d, selector: {matchLabels: {pod-template-hash: $hash}},
  template: {metadata: {` + dumpRevision + `}, spec: {` + dumpPodSpec + `}}}}`
	dumpPod = `{apiVersion: v1, kind: Pod, metadata: {` + dumpMetadata + `, ` + dumpRevision + `, ownerReferences: [
  {apiVersion: apps/v1, kind: ReplicaSet, name: $app-$hash, uid: uid-$namespace-$app-$hash, controller: true}]},
  spec: {nodeName: node-a, ` + dumpPodSpec + `}, status: {phase: Running, podIP: $ip, podIPs: [{ip: $ip}], %s}}`
	dumpReady = `conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-02T03:04:05Z"}],
  containerStatuses: [{name: app, ready: true, state: {running: {startedAt: "2026-01-02T03:04:05Z"}}}]`
	dumpCrashing = `conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-01-02T03:04:05Z"}],
  containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}},
  lastState: {terminated: {exitCode: 1, message: $lastWords}}}]`

	dumpService = `{apiVersion: v1, kind: Service, metadata: {` + dumpMetadata + `, labels: {app: $app}},
  spec: {type: ClusterIP, selector: {%s}, ports: [{port: 80, protocol: TCP, targetPort: http}]}}`
	dumpSlice = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4,
  metadata: {` + dumpMetadata + `, labels: {kubernetes.io/service-name: $service,
  endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}},
  ports: [{name: "", port: 8080, protocol: TCP}], endpoints: [%s]}`
	dumpEndpoint = `{addresses: [$ip%[1]d], conditions: {ready: %[2]t}, nodeName: node-a,
  targetRef: {kind: Pod, name: $app-%[1]d, namespace: $namespace}},`

	dumpIngress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {` + dumpMetadata + `},
  spec: {rules: [{host: $app.example.com,
  http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: $app, port: {number: 80}}}}]}}]}}`
	dumpPolicy = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {` + dumpMetadata + `},
  spec: {podSelector: {%s}, policyTypes: [Ingress], ingress: [{ports: [{port: %d, protocol: TCP}]}]}}`

	dumpMonitor = `{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {` + dumpMetadata + `},
  spec: {namespaceSelector: {any: true}, selector: {matchLabels: {%s}}, endpoints: [{targetPort: 8080}]}}`
	dumpExternalName = `{apiVersion: v1, kind: Service, metadata: {` + dumpMetadata + `},
  spec: {type: ExternalName, externalName: gone-$app.$namespace.svc.cluster.local}}`
	// dumpRoute is in another namespace than its backend, and dumpGrant allows that.
	dumpRoute = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute,
  metadata: {name: $name, namespace: edge, uid: uid-route-$name}, spec: {hostnames: [$app.example.com],
  rules: [{backendRefs: [{name: $app, namespace: $namespace, port: 80}]}]}}`
	dumpGrant = `{apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant, metadata: {` + dumpMetadata + `},
  spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: edge}],
  to: [{group: "", kind: Service, name: $app}]}}`
)

// dump writes one List, as kubectl get does.
type dump struct {
	*lab
	out       *bufio.Writer
	asYAML    bool
	converted map[string]string
	variables map[string]string
	separator string
	// app is the one whose objects are being added.
	app dumpedApp
}

// writeDump returns the path of a new file, whose name says if it is JSON or YAML.
func (l *lab) writeDump(name string, fill func(*dump)) string {
	path := filepath.Join(cmp.Or(*keepFlag, l.t.TempDir()), name)
	file, err := os.Create(path)
	l.must(err)
	d := &dump{
		lab: l, out: bufio.NewWriter(file), asYAML: filepath.Ext(name) == ".yaml",
		converted: map[string]string{}, variables: map[string]string{},
	}
	head, tail := `{"apiVersion":"v1","items":[`, `],"kind":"List"}`
	if d.asYAML {
		head, tail = "apiVersion: v1\nitems:\n", "kind: List\n"
	}
	_, _ = d.out.WriteString(head) // Flush reports any error
	fill(d)
	_, _ = d.out.WriteString(tail)
	l.must(d.out.Flush())
	l.must(file.Close())
	return path
}

func (d *dump) add(name, part string) {
	if d.converted[part] == "" {
		d.converted[part] = d.convert(part)
	}
	d.variables["name"] = name
	filled := os.Expand(d.converted[part], d.valueOf)
	_, _ = d.out.WriteString(d.separator + filled)
	if !d.asYAML {
		d.separator = ",\n"
	}
}

// valueOf also knows $ip0, $ip1 and so on: the addresses of the app's Pods.
func (d *dump) valueOf(variable string) string {
	digits, isAddress := strings.CutPrefix(variable, "ip")
	pod, err := strconv.Atoi(digits)
	if !isAddress || err != nil {
		return d.variables[variable]
	}
	n := d.app.number*d.app.pods + pod + 1
	return fmt.Sprintf("10.%d.%d.%d", n>>16, n>>8&255, n&255)
}

func (d *dump) convert(part string) string {
	text, err := yaml.YAMLToJSON([]byte(part))
	d.must(err)
	if d.asYAML {
		text, err = yaml.JSONToYAML([]byte("[" + string(text) + "]"))
		d.must(err)
	}
	return string(text)
}

// dumpedApp is a Deployment with its ReplicaSets and Pods.
type dumpedApp struct {
	// number makes its addresses.
	number          int
	name, namespace string
	pods, oldSets   int
	// lastWords are those of its Pods, if they crash.
	lastWords string
	// container has more fields for the container of its Deployment.
	container string
}

func (d *dump) turnTo(app dumpedApp) {
	d.variables["app"] = app.name
	d.variables["namespace"] = app.namespace
	d.app = app
	d.variables["lastWords"] = app.lastWords
}

func (d *dump) addWorkload(app dumpedApp) {
	d.turnTo(app)
	deployment := fmt.Sprintf(dumpDeployment, app.pods)
	if app.container != "" {
		deployment = strings.Replace(deployment, "{name: app,", "{name: app, "+app.container+",", 1)
	}
	d.add(app.name, deployment)
	for revision := range app.oldSets + 1 {
		replicas := 0
		if revision == app.oldSets {
			replicas = app.pods
		}
		d.variables["hash"] = fmt.Sprintf("h%dr%d", app.number, revision)
		d.add(app.name+"-"+d.variables["hash"], fmt.Sprintf(dumpReplicaSet, replicas))
	}
	pod := fmt.Sprintf(dumpPod, dumpReady)
	if app.lastWords != "" {
		pod = fmt.Sprintf(dumpPod, dumpCrashing)
	}
	for i := range app.pods {
		d.variables["ip"] = d.valueOf("ip" + strconv.Itoa(i))
		d.add(numbered(app.name, i), pod)
	}
}

// addService adds a Service, and a slice for each app that it selects.
func (d *dump) addService(name, selector string, apps ...dumpedApp) {
	d.variables["service"] = name
	for i, app := range apps {
		d.turnTo(app)
		var endpoints strings.Builder
		for pod := range app.pods {
			fmt.Fprintf(&endpoints, dumpEndpoint, pod, app.lastWords == "")
		}
		d.add(numbered(name, i), fmt.Sprintf(dumpSlice, endpoints.String()))
	}
	d.add(name, fmt.Sprintf(dumpService, selector))
}

func (d *dump) addApp(app dumpedApp) {
	d.addWorkload(app)
	d.addService(app.name, dumpLabels, app)
}

// addLostService adds the Service of an app, with a selector that matches no Pod.
func (d *dump) addLostService(app dumpedApp, selector string) {
	app.pods = 0
	d.addService(app.name, selector, app)
}
