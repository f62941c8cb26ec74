//go:build e2e && bench && node

package e2e

import (
	"fmt"
	"strings"
)

// These shapes have many calls or many controllers for each object, so that judging each alone would not be linear.

const (
	dumpHosts   = `{apiVersion: v1, kind: ConfigMap, metadata: {` + dumpMetadata + `}, data: {%s}}`
	dumpGateway = `{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {` + dumpMetadata + `},
  spec: {gatewayClassName: bench, listeners: [{name: http, port: 80, protocol: HTTP}]}}`
	dumpGatewayRoute = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {` + dumpMetadata + `},
  spec: {parentRefs: [{name: $app}], rules: [{backendRefs: [{name: $app, port: 80}]}]}}`
)

// sharedHosts has every app load one ConfigMap that names the Service of every app.
func sharedHosts(d *dump, apps int) {
	var hosts strings.Builder
	for i := range apps {
		app := crowdedApp(i)
		app.container = "envFrom: [{configMapRef: {name: hosts}}]"
		d.addApp(app)
		fmt.Fprintf(&hosts, "APP_%d_HOST: %s, ", i, app.name)
	}
	d.add("hosts", fmt.Sprintf(dumpHosts, hosts.String()))
}

// largeCallee has every app call one Service, which has as many Pods as there are apps.
func largeCallee(d *dump, apps int) {
	d.addApp(dumpedApp{number: 1, name: "db", namespace: "one", pods: apps})
	for i := range apps {
		app := crowdedApp(apps + i) // so that its addresses come after those of db
		app.container = "env: [{name: DB_HOST, value: db}]"
		d.addApp(app)
	}
}

func gatewayForEach(d *dump, apps int) {
	for i := range apps {
		app := crowdedApp(i)
		d.addApp(app)
		d.add(app.name, dumpGateway)
		d.add(app.name, dumpGatewayRoute)
	}
}
