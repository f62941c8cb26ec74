package inspect_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// The helpers here write deployed objects as YAML. Without Endpoints in the
// input, counts come from the prediction. `now` is the newest timestamp.
const (
	now       = "2026-01-01T12:00:00Z"
	justNow   = "2026-01-01T11:59:50Z"
	longAgo   = "2026-01-01T10:00:00Z"
	httpPort  = "ports: [{name: http, containerPort: 8080}]"
	ready     = "phase: Running, conditions: [{type: Ready, status: 'True'}]"
	toHTTP    = "ports: [{port: 80, targetPort: 8080}]"
	esPrefix  = "elasticsearch.k8s.elastic.co/"
	unreadyAt = "phase: Running, startTime: '%[1]s', conditions: [{type: Ready, status: 'False'}], " +
		"containerStatuses: [{name: app, ready: false, state: {running: {startedAt: '%[1]s'}}}]"
)

var (
	unready  = fmt.Sprintf(unreadyAt, longAgo)
	starting = fmt.Sprintf(unreadyAt, justNow)
	crashing = inState("waiting: {reason: CrashLoopBackOff}",
		"restartCount: 7, lastState: {terminated: {exitCode: 1, reason: Error}}")
)

func inState(state, more string) string {
	return fmt.Sprintf(
		"phase: Running, startTime: '%s', containerStatuses: [{name: app, ready: false, state: {%s}, %s}]", longAgo,
		state, more)
}

func set(pairs string) string {
	parsed := labels.Set{}
	for pair := range strings.SplitSeq(pairs, ",") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			parsed[strings.ReplaceAll(key, "ES/", esPrefix)] = value
		}
	}
	data, _ := json.Marshal(parsed)
	return string(data)
}

func object(apiVersion, kind, name, metadata, rest string) string {
	return fmt.Sprintf(
		"---\n{apiVersion: %s, kind: %s, metadata: {name: %q, uid: %[3]q, creationTimestamp: '%s', %s}, %s}\n",
		apiVersion, kind, name, now, metadata, rest)
}

func owner(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %q, uid: %[3]q, controller: true}]",
		apiVersion, kind, name)
}

func service(name, selector, spec string) string {
	return object("v1", "Service", name, "", fmt.Sprintf("spec: {selector: %s, %s}", set(selector), spec))
}

// app is a workload and its Pods, each of which has the given status.
type app struct {
	name, labels string
	// podLabels are those of the Pods, where they differ from the template's.
	kind, podLabels, container, podSpec, image, spec string
	pods                                             []string
	missing                                          int
}

var addresses int

func (a app) String() string {
	or := func(value, otherwise string) string {
		if value == "" {
			return otherwise
		}
		return value
	}
	if a.pods == nil {
		a.pods = []string{ready, ready}
	}
	kind, group := or(a.kind, "Deployment"), "apps/v1"
	if kind == "Job" {
		group = "batch/v1"
	}
	podSpec := fmt.Sprintf("containers: [{name: app, image: %q, %s}], %s", or(a.image, "app"),
		or(a.container, httpPort), a.podSpec)
	replicas := fmt.Sprintf("replicas: %d, ", len(a.pods)+a.missing)
	if kind == "Job" || kind == "DaemonSet" {
		replicas = ""
	}
	text := object(group, kind, a.name, "",
		fmt.Sprintf("spec: {%stemplate: {metadata: {labels: %s}, spec: {%s}}, %s}", replicas, set(a.labels), podSpec,
			a.spec))
	for i, status := range a.pods {
		text += pod(fmt.Sprintf("%s-%d", a.name, i), or(a.podLabels, a.labels), owner(group, kind, a.name), podSpec,
			status)
	}
	return text
}

func pod(name, labels, metadata, spec, status string) string {
	addresses++
	if !strings.Contains(spec, "nodeName") {
		spec = "nodeName: node-a, " + spec
	}
	return object("v1", "Pod", name, "labels: "+set(labels)+", "+metadata,
		fmt.Sprintf("spec: {%s}, status: {podIP: 10.1.%d.%d, %s}", spec, addresses/250, addresses%250+1, status))
}

func barePod(name, labels, status string) string {
	return pod(name, labels, "", "containers: [{name: app, image: app, "+httpPort+"}]", status)
}

func event(kind, name, uid, reason, message string) string {
	return object("v1", "Event", name+reason+uid, "",
		fmt.Sprintf(
			"type: Warning, reason: %s, message: %q, lastTimestamp: '%s', involvedObject: {kind: %s, name: %s, "+
				"uid: %s}", reason, message, now, kind, name, uid))
}

func node(name, spec, status string) string {
	return object("v1", "Node", name, "labels: {name: "+name+"}",
		"spec: {"+spec+"}, status: {conditions: [{type: Ready, status: '"+status+"'}]}")
}

func open(t testing.TB, release string, documents ...any) *inspect.Source {
	t.Helper()
	var input strings.Builder
	for _, document := range documents {
		fmt.Fprint(&input, document)
	}
	source, err := inspect.Files([]string{"-"},
		inspect.FileOptions{Stdin: strings.NewReader(input.String()), KubeVersion: release})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func explain(t *testing.T, name string, documents ...any) report.Service {
	t.Helper()
	result, err := open(t, "1.34", documents...).Explain(t.Context(), inspect.Query{Names: []string{name}})
	if err != nil {
		t.Fatal(err)
	}
	return result.Services[0]
}

// gist is the findings as "severity Code", in order.
func gist(findings []report.Finding) string {
	var parts []string
	for _, finding := range findings {
		parts = append(parts, string(finding.Severity)+" "+string(finding.Code))
	}
	return strings.Join(parts, ", ")
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// scenario is objects among which the Service "web" must get a verdict.
type scenario struct {
	name    string
	objects []any
	// want is the status, a colon, and the gist of the findings.
	want string
	// mention is text in the findings, as JSON.
	mention string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			got := explain(t, "web", s.objects...)
			verdict := strings.TrimSuffix(string(got.Status)+": "+gist(got.Findings), ": ")
			if verdict != s.want || !strings.Contains(asJSON(got.Findings), s.mention) {
				t.Errorf("got %q, want %q with %q in\n%s", verdict, s.want, s.mention, asJSON(got.Findings))
			}
		})
	}
}
