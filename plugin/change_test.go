package plugin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

const released = "testdata/changes/v1.yaml"

func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	return strings.NewReplacer(pairs...).Replace(readFile(t, released))
}

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// comparison words the exit status, each Service's fate, and the new findings.
func comparison(t *testing.T, result outcome) string {
	t.Helper()
	var services report.Services
	decode(t, result, &services)
	text := fmt.Sprint("exit ", result.status)
	addNew := func(findings []report.Finding) {
		for _, finding := range findings {
			if finding.New {
				text += " " + string(finding.Code)
			}
		}
	}
	for _, service := range services.Services {
		text += strings.TrimSpace(fmt.Sprintf("; %s %s>%s %s", service.Name, service.Before, service.Status,
			service.Effect))
		addNew(service.Findings)
	}
	for _, other := range services.Others {
		text += "; " + other.Kind + "/" + other.Name
		addNew(other.Findings)
	}
	return text
}

func TestWithCountsOnlyWhatItBreaks(t *testing.T) {
	good, broken := edited(t), edited(t, "name: http", "name: api")
	const extra = "{apiVersion: v1, kind: Service, metadata: {name: extra}, " +
		"spec: {selector: {app: web}, ports: [{port: 80, targetPort: %s}]}}"
	for name, test := range map[string]struct{ before, change, want string }{
		"nothing": {good, good, "exit 0; web healthy>healthy"},
		"breaks":  {good, broken, "exit 1; web healthy>down worse NamedPortUnresolved"},
		"fixes":   {broken, good, "exit 0; web down>healthy better"},
		"leaves":  {broken, strings.Replace(broken, "web:1", "web:2", 1), "exit 0; web down>down"},
		"adds":    {broken, fmt.Sprintf(extra, "api"), "exit 0; extra >healthy added; web down>down"},
		"adds a fault": {
			good, fmt.Sprintf(extra, "api"), "exit 1; extra >down added NamedPortUnresolved; web healthy>healthy",
		},
		"renames a port on both sides": {
			good, edited(t, "http}", "api}", "name: http", "name: api"),
			"exit 1; web healthy>degraded worse OutageDuringRollout",
		},
		"adds a port on both sides": {
			good, edited(t, "- {port: 80,", "- {name: b, port: 81, targetPort: b}\n  - {name: a, port: 80,",
				"- {name: http", "- {name: b, containerPort: 81}\n        - {name: http"),
			"exit 0; web healthy>healthy",
		},
		"is refused": {
			good, edited(t, "matchLabels: {app: web", "matchLabels: {chart: v1, app: web"),
			"exit 1; web healthy>healthy; Deployment/web ChangeRefused",
		},
		"is an edited export": {
			good, edited(t, "name: http", "name: api", "metadata:\n  name: web", "metadata:\n  uid: u\n  name: web"),
			"exit 1; web healthy>down worse NamedPortUnresolved",
		},
	} {
		result := run(t, test.change, "explain", "-f", saved(t, "before.yaml", test.before), "--with", "-", "-o",
			"json")
		if got := comparison(t, result); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestWithFailsOnANewWarningOfAServiceThatWorked(t *testing.T) {
	const closed = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {}}"
	for line, want := range map[string]int{
		"explain -f " + released + " --with -":                 1,
		"explain -f " + released + " --with - --fail-on error": 0,
		"list -f " + released + " --with -":                    0,
		"explain -f " + released + " -f -":                     0,
	} {
		result := run(t, closed, words(t, line)...)
		if result.status != want || !strings.Contains(result.stdout, "NetworkPolicyBlocksPort") {
			t.Errorf("%s: got %+v, want exit %d", line, result, want)
		}
	}
}

func TestWithTellsOneRouteFromAnother(t *testing.T) {
	routes := func(portOfA, portOfB int) string {
		const route = "---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s}, " +
			"spec: {defaultBackend: {service: {name: web, port: {number: %d}}}}}\n"
		return edited(t) + fmt.Sprintf(route, "a", portOfA) + fmt.Sprintf(route, "b", portOfB)
	}
	result := run(t, routes(80, 81), "explain", "-f", saved(t, "a.yaml", routes(81, 80)), "--with", "-", "-o", "json")
	if got := comparison(t, result); !strings.HasPrefix(got, "exit 1; web degraded>degraded worse RoutePortMissing") {
		t.Error(got)
	}
}

func TestWithOwnsUpToWhatItCannotKnow(t *testing.T) {
	const crashing = "---\n{apiVersion: v1, kind: Pod, " +
		"metadata: {name: web-0, uid: p, labels: {app: web, chart: v1}, " +
		"ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]}, " +
		"spec: {containers: [{name: web}]}, status: {phase: Running}}"
	deployed := edited(t, "metadata:\n  name: web", "metadata:\n  uid: u\n  name: web") + crashing
	for want, test := range map[string][2]string{
		"any client that uses it fails: port 80/TCP of default/web.": {edited(t), edited(t, "port: 80,", "port: 81,")},
		"The Pods of Deployment/web are assumed to keep failing":     {deployed, edited(t)},
	} {
		result := run(t, test[1], "explain", "-f", saved(t, "a.yaml", test[0]), "--with", "-", "-o", "json")
		if result.status != 0 || !strings.Contains(result.stdout, want) {
			t.Errorf("got %+v, want %q", result, want)
		}
	}
}

func TestSinceSaysWhatChanged(t *testing.T) {
	const policy = "---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: in}, " +
		"spec: {podSelector: {}, ingress: [{ports: [{port: %d}]}]}}\n"
	const gone = "---\n{apiVersion: v1, kind: Service, metadata: {name: old}, " +
		"spec: {type: ExternalName, externalName: a.example}}"
	earlier := saved(t, "earlier.yaml", edited(t)+fmt.Sprintf(policy, 8080)+gone)
	now := edited(t, "replicas: 2", "replicas: 3", "web:1", "web:2", "targetPort: http", "targetPort: api") +
		fmt.Sprintf(policy, 80)
	result := run(t, now, "explain", "-f", "-", "--since", earlier, "-o", "json")
	want := "exit 1; web healthy>down worse NamedPortUnresolved; Service/old ServiceRemoved"
	if got := comparison(t, result); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	text := strings.Join(strings.Fields(run(t, now, "list", "-f", "-", "--since", earlier).stdout), " ")
	for _, change := range []string{
		"Service/web ports[0].targetPort: http -> api", "Deployment/web replicas: 2 -> 3",
		"image: registry.example/web:1 -> registry.example/web:2",
		"NetworkPolicy/in ingress[0].ports[0].port: 8080 -> 80",
	} {
		if !strings.Contains(text, change) {
			t.Errorf("%q is not in %s", change, text)
		}
	}
}

func TestTwoSnapshotsAreNotMerged(t *testing.T) {
	var files []string
	for _, port := range []string{"80", "81"} {
		dump := edited(t, "metadata:\n  name: web", "metadata:\n  uid: u\n  name: web", "port: 80,", "port: "+port+",")
		files = append(files, saved(t, "snapshot.json", run(t, dump, "snapshot", "-", "-f", "-").stdout))
	}
	if result := run(t, "", "list", "-f", strings.Join(files, ",")); !strings.Contains(result.stderr, "--since") {
		t.Errorf("%+v", result)
	}
}

func TestPipelines(t *testing.T) {
	broken := edited(t, "name: http", "name: api")
	muted := func(kind, codes string) string {
		head := "kind: " + kind + "\nmetadata:\n"
		return strings.Replace(broken, head, head+"  annotations: {es-services/ignore: '"+codes+"'}\n", 1)
	}
	const unknown = "{apiVersion: v1, kind: Service, metadata: {name: a, uid: a}, spec: {selector: {a: b}}}"
	for _, test := range []struct {
		stdin, line string
		status      int
		says        string
	}{
		{"", "list -R -o name -f " + released, 0, "service/web\n"},
		{unknown, "list -o name -f -," + released, 0, "service/a\nservice/web\n"},
		{"", "list -o name -f " + saved(t, "a,b.yaml", broken), 0, "service/web\n"},
		{"", "versions -o name @eck-mid-upgrade", 0, "elasticsearch/"},
		{"", "list -k testdata/changes", 2, "has no kustomization.yaml"},
		{unknown, "explain -f -", 2, "UNKNOWN"},
		{unknown, "explain -f - --allow-unknown", 0, "UNKNOWN"},
		{broken, "explain -f - --allow-unknown", 1, "standard input:1\n"},
		{broken, "explain -f - -o jsonpath={..locations[*].line}", 1, "1 10"},
		{muted("Service", "NoSelector, NamedPortUnresolved"), "explain -f -", 0, "DOWN"},
		{muted("Deployment", "NamedPortUnresolved"), "explain -f -", 0, "DOWN"},
		{muted("Service", "NoSelector"), "explain -f -", 1, "NamedPortUnresolved"},
		{broken, "explain -f - --with -", 2, "only once"},
		{"", "explain -f " + released + " --with -", 2, "no Kubernetes objects"},
		{"", "explain --with a --since b", 2, "not both"},
	} {
		result := run(t, test.stdin, words(t, test.line)...)
		if result.status != test.status || !strings.Contains(result.stdout+result.stderr, test.says) {
			t.Errorf("%s: got %+v, want exit %d and %q", test.line, result, test.status, test.says)
		}
	}
}

func TestManifestsGetOnlyNotesThatMatter(t *testing.T) {
	if result := run(t, "", "explain", "-f", released); result.stderr != "" {
		t.Errorf("%+v", result)
	}
	// Charts set the annotation beside the field that replaced it, so every release does the same.
	both := edited(t, "web\nspec:\n  selector: {", "web\n"+
		"  annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: 'true'}\n"+
		"spec:\n  publishNotReadyAddresses: true\n  selector: {")
	if result := run(t, both, "explain", "-f", "-"); !strings.Contains(both, "publishNot") || result.stderr != "" {
		t.Errorf("%+v", result)
	}
	sidecar := edited(t, "      containers:\n      - name: web\n",
		"      containers: [{name: app}]\n      initContainers:\n      - name: web\n        restartPolicy: Always\n")
	if result := run(t, sidecar, "explain", "-f", "-"); !strings.Contains(result.stderr, "--kube-version") {
		t.Errorf("%+v", result)
	}
}
