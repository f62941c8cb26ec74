//go:build e2e && bench

package e2e

import (
	"fmt"
	"os"
	"os/exec"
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
	name   string
	status int
	add    func(d *dump, i int)
}{
	{"Tenants with the same names, half without Pods", 1, func(d *dump, i int) {
		const apps = 5
		app := dumpedApp{number: i, name: numbered("app", i%apps), namespace: numbered("ns", i/apps), pods: 3}
		if i/apps%2 == 0 {
			d.addApp(app)
		} else {
			d.addLostService(app, dumpLabels)
		}
	}},
	{"One namespace, every selector wrong", 1, func(d *dump, i int) {
		d.addWorkload(crowdedApp(i))
		d.addLostService(crowdedApp(i), nameLabel+": $app-x")
	}},
	{"One chain of Services that wait for each other", 1, func(d *dump, i int) {
		app := crowdedApp(i)
		app.lastWords = "panic"
		if i > 0 {
			app.lastWords = fmt.Sprintf("dial tcp app-%d:80: connection refused", i-1)
		}
		d.addApp(app)
	}},
	{"A policy for each app, on all Pods", 0, func(d *dump, i int) {
		d.addApp(crowdedApp(i))
		d.add(numbered("policy", i), fmt.Sprintf(dumpPolicy, "", 9000+i))
	}},
	{"A policy for each app, by expression", 0, func(d *dump, i int) {
		const selector = "matchExpressions: [{key: " + nameLabel + ", operator: In, values: [$app]}]"
		d.addApp(crowdedApp(i))
		d.add(numbered("policy", i), fmt.Sprintf(dumpPolicy, selector, 8080))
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

func TestBenchmarkReadingFiles(t *testing.T) {
	l := filesLab(t)
	cluster := usualCluster(benchServices, 3, 10)
	asJSON, asYAML := l.writeDump("dump.json", cluster), l.writeDump("dump.yaml", cluster)
	jqPath := strings.TrimSpace(l.succeed(exec.Command("sh", "../../.ci/tool", "jq")))
	jq := l.job("`jq length`", 0, jqPath, "length", asJSON)
	fromJSON := l.pluginJob(fmt.Sprintf("`explain`, %d MB of JSON", l.megabytes(asJSON)), 1, "explain", "-f", asJSON)
	fromYAML := l.pluginJob("The same as YAML", 1, "explain", "-f", asYAML)
	l.measure(7, jq, fromJSON, fromYAML)
	printTable(byCPU, row{job: jq}, row{fromJSON, jq, "0.8"}, row{fromYAML, jq, "3"})
}

func TestBenchmarkGrowth(t *testing.T) {
	l := filesLab(t)
	var rows []row
	for _, shape := range hardShapes {
		explain := func(name string, services int) *job {
			path := l.writeDump("dump.json", func(d *dump) {
				for i := range services {
					shape.add(d, i)
				}
			})
			return l.pluginJob(name, shape.status, "explain", "-o", "json", "-f", path)
		}
		small, large := explain("300 Services", 300), explain(shape.name+", 3,000 Services", 3000)
		l.measure(3, small, large)
		rows = append(rows, row{large, small, "13, and 512 MiB"})
	}
	printTable(byCPU, rows...)
}

func TestBenchmarkLargeFiles(t *testing.T) {
	l := filesLab(t)
	shared, large := l.writeDump("dump.json", sharedPods), l.writeDump("dump.json", usualCluster(30_000, 5, 0))
	diff := l.pluginJob("`diff -o json`, 100 Services on the same 2,000 Pods", 0, "diff", "-o", "json", "-f", shared)
	name := fmt.Sprintf("`explain`, 30,000 Services and 150,000 Pods in %d MB", l.megabytes(large))
	explain := l.pluginJob(name, 1, "explain", "-f", large)
	l.measure(1, diff, explain)
	printTable(byCPU, row{job: diff}, row{job: explain, target: "1 GiB"})
}
