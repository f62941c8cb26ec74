//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

// helmUpgrade is a release of testdata/chart that is installed with some values, and upgraded with more.
type helmUpgrade struct {
	installed, upgraded string
	// status is the exit status of the gate, and foresees a new finding that it must have.
	status   int
	foresees report.Code
	// byHand is the arguments of a kubectl command that someone runs in between.
	byHand string
	// needsDryRun is true if only the API server knows that it refuses the upgrade.
	needsDryRun bool
	// stalls is true if the rollout never ends. needsKubelet is true if only a kubelet would stop it.
	stalls, needsKubelet bool
	// onlyOnServer is true if the upgrade fails only when Helm applies on the server.
	onlyOnServer bool
}

var helmUpgrades = map[string]helmUpgrade{
	"nothing":           {installed: "strategy=Recreate"},
	"image-and-count":   {upgraded: "image=registry.example/web:2,replicas=3"},
	"no-count":          {upgraded: "replicas=null"},
	"pod-label":         {upgraded: "podLabels.team=a"},
	"service-label":     {upgraded: "service.labels.tier=null"},
	"open-policy":       {upgraded: "policy.enabled=true"},
	"policy-for-nobody": {installed: "policy.enabled=true,policy.client=none", upgraded: "greeting=hi"},
	"dropped-policy":    {installed: "policy.enabled=true,policy.port=1", upgraded: "policy.enabled=false"},
	"dropped-ingress":   {upgraded: "ingress.enabled=false,service.port=81"},
	"labelled-by-hand":  {upgraded: "greeting=hi", byHand: "label service web team=a"},
	"recreate": {
		installed: "strategy=Recreate", upgraded: "greeting=hi", foresees: report.OutageDuringRollout,
	},
	"renamed-service": {upgraded: "service.name=www", foresees: report.ServiceRemoved},
	"port-name":       {upgraded: "portName=api", status: 1, foresees: report.NamedPortUnresolved},
	"moved-port":      {upgraded: "service.port=81", status: 1, foresees: report.RoutePortMissing},
	"own-selector":    {upgraded: "selectorLabels.env=dev", status: 1, foresees: report.ChangeRefused},
	"closed-policy": {
		upgraded: "policy.enabled=true,policy.port=1", status: 1, foresees: report.NetworkPolicyBlocksPort,
	},
	"unknown-affinity": {upgraded: "service.sessionAffinity=Cookie", status: 1, needsDryRun: true},
	"negative-quota":   {upgraded: "quota.storage=-1Gi", status: 1, needsDryRun: true},
	"kept-ingress": {
		installed: "ingress.keep=true", upgraded: "ingress.enabled=false,service.port=81",
		status: 1, foresees: report.RoutePortMissing,
	},
	"no-such-node": {
		installed: "strategy=Recreate", upgraded: "nodeSelector.pool=gpu",
		status: 1, foresees: report.PodUnschedulable, stalls: true,
	},
	"no-such-node-rolling": {
		upgraded: "nodeSelector.pool=gpu", status: 1, foresees: report.PodUnschedulable, stalls: true,
	},
	"too-large": {
		installed: "quota.cpu=9000", upgraded: "cpu=300", status: 1, foresees: report.PodUnschedulable, stalls: true,
	},
	"one-on-each-node": {
		installed: "oneOnEachNode=true", upgraded: "greeting=hi",
		status: 1, foresees: report.PodUnschedulable, stalls: true,
	},
	"one-on-each-node-recreated": {installed: "oneOnEachNode=true,strategy=Recreate", upgraded: "greeting=hi"},
	"full-quota": {
		installed: "quota.cpu=250m", upgraded: "greeting=hi",
		status: 1, foresees: report.PodCreationFailed, stalls: true,
	},
	"quota-for-one-more": {installed: "quota.cpu=300m", upgraded: "greeting=hi"},
	"more-than-the-quota": {
		installed: "quota.cpu=300m", upgraded: "replicas=5",
		status: 1, foresees: report.PodCreationFailed, stalls: true,
	},
	"pod-security": {
		byHand: "label namespace pod-security pod-security.kubernetes.io/enforce=baseline", upgraded: "privileged=true",
		status: 1, foresees: report.PodCreationFailed, needsDryRun: true, stalls: true,
	},
	"dropped-secret": {
		upgraded: "secret.enabled=false", status: 1, foresees: report.ContainerConfigError, needsKubelet: true,
	},
	"no-such-key": {
		upgraded: "secret.key=pin", status: 1, foresees: report.ContainerConfigError, needsKubelet: true,
	},
	"quota-on-limits": {
		upgraded: "quota.memory=1Ti,greeting=hi", status: 1, foresees: report.PodCreationFailed, stalls: true,
	},
	"made-by-hand": {
		byHand: "create configmap flags", upgraded: "flags=true",
		status: 1, foresees: report.ChangeRefused,
	},
	"scaled-by-hand": {
		byHand: "scale deployment web --replicas=3", upgraded: "service.port=80",
		status: 1, foresees: report.ChangeRefused, needsDryRun: true, onlyOnServer: true,
	},
	"key-added-by-hand": {
		byHand: `patch secret web -p {"stringData":{"token":"t"}}`, upgraded: "secret.key=token",
	},
}

// Each upgrade is predicted, then done by Helm, and the prediction is held against what explain then says.
func TestWithPredictsHelmUpgrades(t *testing.T) {
	helm, err := controlplane.InstallHelm()
	if err != nil {
		t.Fatal(err)
	}
	l := startLab(t, newest)
	l.apply("default", "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: test}, "+
		"spec: {controller: example.com/test}}")
	names := slices.Sorted(maps.Keys(helmUpgrades))
	for i, name := range names {
		l.run(name, func(l *lab) {
			l.t.Parallel()
			// Helm 4 applies on the server. The other way is that of Helm 3.
			applying := fmt.Sprint("--server-side=", i%2 == 0 || helmUpgrades[name].onlyOnServer)
			r := helmRelease{l, filepath.Join(helm, "bin", "helm"), name, applying}
			r.check(helmUpgrades[name])
		})
	}
}

type helmRelease struct {
	*lab
	program, namespace, applying string
}

func (r helmRelease) helm(command string, values ...string) *exec.Cmd {
	args := []string{command, "shop", "testdata/chart", "-n", r.namespace, r.applying}
	for _, value := range values {
		if value != "" {
			args = append(args, "--set", value)
		}
	}
	return r.command(r.program, args...)
}

func (r helmRelease) check(upgrade helmUpgrade) {
	r.addNamespace(r.namespace)
	r.succeed(r.helm("install", upgrade.installed))
	r.eventually(func() string {
		r.playKubelet(r.namespace)
		return r.rolloutGoesOn(r.namespace)
	})
	r.awaitReady(r.namespace, "web", 2)
	if upgrade.byHand != "" {
		r.kubectl(append(strings.Fields(upgrade.byHand), "-n", r.namespace)...)
		r.eventually(func() string {
			r.playKubelet(r.namespace)
			return r.rolloutGoesOn(r.namespace)
		})
	}
	render := filepath.Join(r.t.TempDir(), "render.yaml")
	r.must(os.WriteFile(render, []byte(r.succeed(r.helm("template", upgrade.installed, upgrade.upgraded))), 0o600))

	before := r.stored()
	predicted, result := r.predict(render, http.MethodGet)
	asked, askedResult := r.predict(render, "", "--dry-run=server")
	if after := r.stored(); !maps.Equal(before, after) {
		r.t.Errorf("something was stored: the objects were %v, and are %v", before, after)
	}
	if upgrade.needsDryRun {
		predicted, result = asked, askedResult
	}
	if result.status != upgrade.status || upgrade.foresees != "" && !predicts(predicted, upgrade.foresees) {
		r.t.Fatalf("want exit %d and %q, got %s", upgrade.status, upgrade.foresees, result)
	}
	if askedResult.status != result.status || lastingVerdict(asked) != lastingVerdict(predicted) {
		r.t.Errorf("a dry run predicts %s, and reading %s", askedResult, result)
	}
	if upgrade.upgraded == "" && (len(predicted.Notes) > 0 || predicts(predicted, report.OutageDuringRollout)) {
		r.t.Errorf("the same render looks like a change: %s", result)
	}

	upgrading := r.finish(r.helm("upgrade", upgrade.installed, upgrade.upgraded))
	if refused := upgrading.status != 0; refused != predicts(predicted, report.ChangeRefused) {
		r.t.Fatalf("the upgrade gave %s, and the prediction was %s", upgrading, result)
	}
	after := r.stored()
	for name := range before {
		isNamed := func(deleted report.Object) bool { return deleted.String() == name }
		if _, exists := after[name]; exists == slices.ContainsFunc(predicted.Deleted, isNamed) {
			r.t.Errorf("%s exists: %t, and the prediction deleted %v", name, exists, predicted.Deleted)
		}
	}
	if upgrade.needsKubelet {
		return
	}
	r.eventually(func() string {
		r.playKubelet(r.namespace)
		if complaint := r.rolloutGoesOn(r.namespace); complaint != "" && !upgrade.stalls {
			return complaint
		}
		var actual report.Services
		r.report(&actual, "explain", "-n", r.namespace)
		if predicts(predicted, report.ChangeRefused) { // afterwards, only its effects can be seen
			return complain(readyCounts(actual) == readyCounts(predicted),
				"got %s, want %s", readyCounts(actual), readyCounts(predicted))
		}
		return complain(lastingVerdict(actual) == lastingVerdict(predicted),
			"got %s, want %s", lastingVerdict(actual), lastingVerdict(predicted))
	})
}

// predict runs the gate through a proxy. That sees to it that no Secret is sent or fetched, and that each
// request is a dry run or a GET, or is of onlyMethod if that is set.
func (r helmRelease) predict(render, onlyMethod string, flags ...string) (predicted report.Services, result outcome) {
	var dryRuns atomic.Int32
	proxy := r.startProxy(func(w http.ResponseWriter, request *http.Request, pass http.Handler) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		isDryRun := request.URL.Query().Get("dryRun") == metav1.DryRunAll
		if isDryRun {
			dryRuns.Add(1)
		}
		isAllowed := request.Method == http.MethodGet || isDryRun && onlyMethod == ""
		isOutline := request.Method == http.MethodGet && strings.Contains(request.Header.Get("Accept"), "as=Table")
		isSecret := strings.Contains(request.URL.Path, "/secrets") && !isOutline
		if !isAllowed || isSecret || bytes.Contains(body, []byte("not-for-dry")) {
			r.t.Errorf("it sent %s %s", request.Method, request.URL)
		}
		pass.ServeHTTP(w, request)
	})
	args := append([]string{"explain", "-n", r.namespace, "--with", render, proxy.flag()}, flags...)
	result = r.report(&predicted, args...)
	if onlyMethod == "" && dryRuns.Load() == 0 {
		r.t.Errorf("it sent no dry run: %q", proxy.seen())
	}
	return predicted, result
}

// stored returns the version of each object of the chart. That of a Deployment also changes with its status.
func (r helmRelease) stored() map[string]string {
	const template = `{{range .items}}{{.kind}}/{{.metadata.name}} ` +
		`{{or .metadata.generation .metadata.resourceVersion}}{{"\n"}}{{end}}`
	versions := map[string]string{}
	listed := r.kubectl("get", "deploy,svc,ing,netpol,cm,secret", "-l", "owner!=helm",
		"-n", r.namespace, "-o", "go-template="+template)
	for line := range strings.Lines(listed) {
		name, version, _ := strings.Cut(line, " ")
		versions[name] = version
	}
	return versions
}

func readyCounts(result report.Services) string {
	var counts []string
	for _, service := range result.Services {
		for _, port := range service.Ports {
			counts = append(counts, fmt.Sprintf("%s has %d ready on %d", service.Name, port.Ready, port.Port))
		}
	}
	return strings.Join(counts, ", ")
}

// lastingVerdict is the ready addresses and the faults, without those that only a comparison can see.
func lastingVerdict(result report.Services) string {
	verdict := readyCounts(result)
	add := func(name string, findings []report.Finding) {
		for _, finding := range findings {
			if finding.Severity != report.SeverityInfo && finding.Code.Class() != report.ClassChange {
				verdict += fmt.Sprintf("; %s has %s", name, finding.Code)
			}
		}
	}
	for _, service := range result.Services {
		add(service.Name, service.Findings)
	}
	for _, other := range result.Others {
		add(other.Kind, other.Findings)
	}
	return verdict
}
