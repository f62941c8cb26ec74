//go:build e2e && bench && node

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/plugin/e2e/controlplane"
)

const (
	appsPerNamespace = 20
	nameLabel        = "app.kubernetes.io/name"
)

// usualCluster has an Ingress and a policy for each app. Of every 20, one has a wrong selector and one crashes.
func usualCluster(services, pods, oldSets int) func(*dump) {
	return func(d *dump) {
		for i := range services {
			app := dumpedApp{
				number: i, name: numbered("app", i), namespace: numbered("ns", i/appsPerNamespace),
				pods: pods, oldSets: oldSets,
			}
			if i%brokenEvery == 1 {
				app.lastWords = "panic"
			}
			if i%brokenEvery == 0 {
				d.addWorkload(app)
				d.addLostService(app, nameLabel+": $app-x")
			} else {
				d.addApp(app)
			}
			d.add(app.name, dumpIngress)
			d.add(app.name, fmt.Sprintf(dumpPolicy, "matchLabels: {"+nameLabel+": $app}", 8080))
		}
	}
}

func crowdedApp(i int) dumpedApp {
	return dumpedApp{number: i, name: numbered("app", i), namespace: "one", pods: 3}
}

// hardShapes are those in which a careless check would compare everything with everything. Each adds its i-th app.
var hardShapes = []struct {
	// id is the name of the subtest.
	id, name string
	status   int
	add      func(d *dump, i int)
}{
	{"tenants", "Tenants with the same names, half without Pods", 1, func(d *dump, i int) {
		const apps = 5
		app := dumpedApp{number: i, name: numbered("app", i%apps), namespace: numbered("ns", i/apps), pods: 3}
		if i/apps%2 == 0 {
			d.addApp(app)
		} else {
			d.addLostService(app, dumpLabels)
		}
	}},
	{"selectors", "One namespace, every selector wrong", 1, func(d *dump, i int) {
		d.addWorkload(crowdedApp(i))
		d.addLostService(crowdedApp(i), nameLabel+": $app-x")
	}},
	{"chain", "One chain of Services that wait for each other", 1, func(d *dump, i int) {
		app := crowdedApp(i)
		app.lastWords = "panic"
		if i > 0 {
			app.lastWords = fmt.Sprintf("dial tcp app-%d:80: connection refused", i-1)
		}
		d.addApp(app)
	}},
	{"policies", "A policy for each app, on all Pods", 0, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("policy", i), fmt.Sprintf(dumpPolicy, "", 9000+i))
	}},
	{"expressions", "A policy for each app, by expression", 0, func(d *dump, i int) {
		const selector = "matchExpressions: [{key: " + nameLabel + ", operator: In, values: [$app]}]"
		d.addApp(crowdedApp(i))
		d.add(numbered("policy", i), fmt.Sprintf(dumpPolicy, selector, 8080))
	}},
	{"monitors", "A ServiceMonitor for each app, on all namespaces", 0, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("monitor", i), fmt.Sprintf(dumpMonitor, "app: $app"))
	}},
	{"grants", "An HTTPRoute and a ReferenceGrant for each app", 0, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("route", i), dumpRoute)
		d.add(numbered("grant", i), dumpGrant)
	}},
	{"backends", "An Ingress for each app, whose backend is missing", 1, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("ingress", i), strings.Replace(dumpIngress, "{name: $app,", "{name: gone-$app,", 1))
	}},
	{"externalnames", "An ExternalName for each app, which leads nowhere", 1, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("alias", i), dumpExternalName)
	}},
}

// sharedPods has 100 Services select the same 2,000 Pods.
func sharedPods(d *dump) {
	apps := make([]dumpedApp, 20)
	for i := range apps {
		apps[i] = crowdedApp(i)
		apps[i].pods = 100
		d.addWorkload(apps[i])
	}
	for i := range 100 {
		d.addService(numbered("all", i), "app.kubernetes.io/part-of: shop", apps...)
	}
}

func (l *lab) megabytes(path string) int64 {
	info, err := os.Stat(path)
	l.must(err)
	return info.Size() / 1e6
}

// filesLab has no control plane.
func filesLab(t *testing.T) *lab { return &lab{t: t, home: t.TempDir(), Plane: &controlplane.Plane{}} }

func benchmarkFiles(t *testing.T) {
	l := filesLab(t)
	cluster := usualCluster(benchServices, 3, 10)
	asJSON, asYAML := l.writeDump("usual.json", cluster), l.writeDump("usual.yaml", cluster)
	jqPath := strings.TrimSpace(l.succeed(exec.Command("sh", "../../.ci/tool", "jq")))
	jq := l.job("`jq length`", 0, jqPath, "length", asJSON)
	fromJSON := l.pluginJob(fmt.Sprintf("`explain`, %d MB of JSON", l.megabytes(asJSON)), 1, "explain", "-f", asJSON)
	fromYAML := l.pluginJob("The same as YAML", 1, "explain", "-f", asYAML)
	l.measure(5, jq, fromJSON, fromYAML)
	printTable(byTime, row{job: jq}, row{fromJSON, jq, "0.6"}, row{fromYAML, jq, "2.3"})
}

func benchmarkGrowth(t *testing.T) {
	var rows []row
	grow := func(id, name string, status int, fill func(d *dump, size int), args ...string) {
		t.Run(id, func(t *testing.T) {
			l := filesLab(t)
			jobOf := func(name string, size int) *job {
				path := l.writeDump(numbered(id, size)+".json", func(d *dump) { fill(d, size) })
				return l.pluginJob(name, status, slices.Concat(args, []string{"-o", "json", "-f", path})...)
			}
			small, large := jobOf("300", 300), jobOf(name, 3000)
			l.measure(2, small, large)
			rows = append(rows, row{large, small, "13, and 512 MiB"})
		})
	}
	for _, shape := range hardShapes {
		addApps := func(d *dump, apps int) {
			for i := range apps {
				shape.add(d, i)
			}
		}
		grow(shape.id, shape.name, shape.status, addApps, "explain")
	}
	grow("hosts", "Every app loads one ConfigMap that names all Services", 0, sharedHosts, "explain")
	grow("callers", "Every app calls one Service with that many Pods", 0, largeCallee, "explain")
	grow("gateways", "A Gateway and an HTTPRoute for each app", 0, gatewayForEach, "explain")
	grow("trace", "`trace` between two workloads with that many Pods", 0, twoLargeWorkloads,
		"trace", "app-1:80", "--from", "deploy/app-0", "-n", "one")
	printTable(byCPU, rows...)
}

// twoLargeWorkloads has a policy on both, so that each pair of Pods could get a verdict of its own.
func twoLargeWorkloads(d *dump, pods int) {
	for i := range 2 {
		app := crowdedApp(i)
		app.pods = pods
		d.addApp(app)
	}
	d.add("all", fmt.Sprintf(dumpPolicy, "", 8080))
}

func benchmarkLargeFile(t *testing.T) {
	l := filesLab(t)
	path := l.writeDump("large.json", usualCluster(30_000, 5, 0))
	name := fmt.Sprintf("`explain`, 30,000 Services and 150,000 Pods in %d MB", l.megabytes(path))
	explain := l.pluginJob(name, 1, "explain", "-f", path)
	l.measure(1, explain)
	printTable(byTime, row{job: explain, target: "1 GiB"})
}

func benchmarkDiff(t *testing.T) {
	l := filesLab(t)
	path := l.writeDump("shared.json", sharedPods)
	diff := l.pluginJob("`diff -o json`, 100 Services on the same 2,000 Pods", 0, "diff", "-o", "json", "-f", path)
	l.measure(1, diff)
	printTable(byTime, row{job: diff})
}
