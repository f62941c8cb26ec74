package files

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

const deploymentYAML = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  replicas: 2\n" +
	"  template:\n    metadata:\n      labels:\n        app: web\n    spec:\n      containers:\n      - name: app\n"

// readTree writes files, given as names and contents in turn, into a new working folder, and reads that.
func readTree(t *testing.T, entries ...string) (*Input, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for entry := range slices.Chunk(entries, 2) {
		path := filepath.Join("in", entry[0])
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(entry[1]), 0o600))
	}
	return Read([]string{"in"}, Options{})
}

// said returns the error, or else the notes.
func said(input *Input, err error) string {
	if err != nil {
		return "error: " + filepath.ToSlash(err.Error())
	}
	return "notes: " + filepath.ToSlash(strings.Join(input.Completed.Notes, " "))
}

func TestNeighboursOfManifests(t *testing.T) {
	const foreign = "notes: Skipped what is not a Kubernetes object in in/b.yaml."
	const template = "notes: Skipped manifests that have placeholders to fill in: in/b.yaml:"
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata:\n  key: "
	other := serviceWith("name: web", "name: other")
	for name, test := range map[string]struct{ text, want string }{
		"a devfile":         {"schemaVersion: 2.2.0\nmetadata: {name: node}\n", foreign},
		"JSON with remarks": {"{\"a\": 1, // why\n}", foreign},
		"other broken YAML": {"a: b: c\n", foreign},
		"CloudFormation":    {"Resources: {a: !Ref b, c: !Join [a, b]}\n", foreign},
		"git-crypt":         {"\x00GITCRYPT\x00\x01", foreign},
		"a very wide file":  {`{"a":[` + strings.Repeat("0,", 300_000) + "0]}", foreign},
		"SOPS": {secret + "ENC[a]\nsops: {version: 3}\n",
			"notes: in/b.yaml: line 1: skipped a document that is enc"},
		"SOPS all over": {"apiVersion: ENC[a]\nkind: ENC[b]\nsops: {version: 3}\n",
			"notes: in/b.yaml: line 1: skipped"},
		"a Secret to fill": {secret + "<your key>\n", "notes: in/b.yaml: line 1: skipped Secret/db"},
		"a Go template":    {strings.Replace(other, "80", "{{port}}", 1), template + "9."},
		"a shell template": {strings.Replace(deploymentYAML, "2", "${COUNT}", 1), template + "6."},

		"a broken Service": {other + "a: b: c\n", "error: in/b.yaml: line 10: invalid YAML"},
		"a bad port":       {strings.Replace(other, "80", "eighty", 1), "error: in/b.yaml: line 1: Service/other"},
		"no apiVersion":    {"kind: Service\nmetadata: {name: a}\n", "error: in/b.yaml: line 1: object a lacks"},
		"no kind":          {"apiVersion: apps/v1\nmetadata: {name: a}\n", "error: in/b.yaml: line 1: object a lacks"},
		"a dump cut short": {"{\n \"apiVersion\": \"v1\",\n \"items\": [\n {",
			"error: in/b.yaml: line 4: the input is cut"},
		"another environment": {serviceWith("80", "81"),
			"error: in/b.yaml: line 1: Service/web differs from the one in in/a.yaml:1"},
		"the same Service too": {serviceYAML, "notes: "},
	} {
		t.Run(name, func(t *testing.T) {
			if got := said(readTree(t, "a.yaml", cleanYAML, "b.yaml", test.text)); !strings.HasPrefix(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOfTwoCopiesInOneFileTheLastCounts(t *testing.T) {
	input, err := read(serviceWith("80", "81") + "---\n" + cleanYAML)
	if got := said(input, err); !strings.Contains(got, "Service/web on line 11 replaces another on line 1") {
		t.Fatal(got)
	}
	service := snapshot.Get[*corev1.Service](snapshot.New(input.Completed), kinds.Service, "default", "web")
	if port := service.Spec.Ports[0].Port; port != 80 {
		t.Errorf("got port %d", port)
	}
}

func TestASkippedManifestIsNotRead(t *testing.T) {
	other := serviceWith("name: web", "name: other")
	const policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: a}\n"
	const scaler = "apiVersion: a.example/v1\nkind: Scaler\nspec:\n  target:\n    kind: Service\n"
	for _, test := range []struct{ name, text, unread string }{
		{"b.yaml.txt", other, "some Services"},
		{".b.yaml", "# saved\n---\n" + other, "some Services"},
		{"b", inUTF16("\uFEFF"+other, binary.LittleEndian), "some Services"},
		{"b.out", strings.Replace(serviceJSON, `"web"`, `"deployed","uid":"u"`, 1), ""},
		{"b.yaml", strings.Replace(other, "80", "${PORT}", 1), "some Services"},
		{"b.yaml", strings.Replace(other, "80", "ENC[a]", 1) + "sops: {version: 3}\n", "some Services"},
		{"b.yaml.j2", policy + "spec: {{ rules }}\n", "NetworkPolicies"},
		{"b.yaml.off", policy, "some NetworkPolicies, some Services"},
		{"b.yaml", policy + "spec: {{ rules }}\n", "NetworkPolicies"},
		{"a.yaml.bak", serviceWith("80", "81"), ""},
		{"b.txt", scaler, ""},
		{"README.md", "# Example\n\nApply this:\n\n" + other, ""},
	} {
		entries := []string{"a.yaml", cleanYAML, test.name, test.text}
		expect := func(input *Input, err error) *Input {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
			snap := snapshot.New(input.Completed)
			snap.Need(snapshot.In(kinds.Service, "default"))
			snap.Want(snapshot.In(kinds.NetworkPolicy, "default"))
			unread := lists.Map(snap.Unread(), func(u report.Unread) string { return u.What })
			if got := strings.Join(unread, ", "); got != test.unread {
				t.Errorf("%s with %.40q: got %q, want %q", test.name, test.text, got, test.unread)
			}
			return input
		}
		expect(read(tarred(entries...)))
		var saved strings.Builder
		_, err := snapfile.Write(&saved, expect(readTree(t, entries...)).Written)
		check(err)
		expect(read(saved.String()))
	}
}

func TestTheFirstErrorOfAFolderIsReported(t *testing.T) {
	many := strings.Repeat(cleanYAML+"---\n", 1000)
	got := said(readTree(t, "a.yaml", many+serviceWith("80", "x"), "b.json", "\x1f\x8b", "c.yaml", "kind: Pod: a"))
	if want := fmt.Sprintf("error: in/a.yaml: line %d:", 1+strings.Count(many, "\n")); !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOverlaysOfOneBaseDoNotHideEachOther(t *testing.T) {
	const overlay = "resources: [../base]\nreplicas: [{name: api, count: %d}]"
	_, _ = readTree(t, "base/kustomization.yaml", "resources: [a.yaml]", "base/a.yaml", deploymentYAML,
		"prod/kustomization.yaml", fmt.Sprintf(overlay, 3), "test/kustomization.yaml", fmt.Sprintf(overlay, 1))
	if got := said(Read([]string{"in/prod", "in/test"}, Options{})); !strings.Contains(got, "would hide the other") {
		t.Error(got)
	}
	for folder, want := range map[string]string{
		"in": "as in -k in/prod", "in/base/a.yaml": "is a file", "https://git.example/a": "nothing is fetched",
	} {
		if got := said(Read(nil, Options{Kustomization: folder})); !strings.Contains(got, want) {
			t.Errorf("-k %s: got %q, want %q", folder, got, want)
		}
	}
}

func TestATemplateThatTheAnswerNeedsIsAnError(t *testing.T) {
	unfilled := strings.Replace(deploymentYAML, "2", "{{count}}", 1)
	for _, entries := range [][]string{{"b.yaml", unfilled}, {"a.yaml", serviceYAML, "b.yaml", unfilled}} {
		if got := said(readTree(t, entries...)); !strings.HasPrefix(got, "error: in/b.yaml: line 6: {{count}} is a") {
			t.Error(got)
		}
	}
}

func TestKustomizationIsBuilt(t *testing.T) {
	input, err := readTree(t,
		"app/kustomization.yaml", "namePrefix: prod-\nresources: [all.yaml]\npatches: [{path: more.yaml}]\n",
		"app/all.yaml", deploymentYAML+"---\n"+serviceYAML,
		"app/more.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 5}}",
		"beside.yaml", podYAML)
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	key := snapshot.Key{Kind: kinds.Service, Namespace: "default", Name: "prod-web"}
	got := fmt.Sprintf("%s:%d, %d Pods", snap.Undeployed[key], snap.Lines[key], len(snap.Namespace("default").Pods))
	if want := filepath.FromSlash("in/app/all.yaml:15, 6 Pods"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	scaled := snapshot.Key{Kind: kinds.Deployment, Namespace: "default", Name: "prod-api"}
	if len(snap.PatchedBy) != 1 || filepath.ToSlash(snap.PatchedBy[scaled]) != "in/app" {
		t.Errorf("only the Deployment's spec was patched, got %v", snap.PatchedBy)
	}
}

func TestKustomizationsThatAreRefused(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	url, fetched := server.URL+"/a.yaml", "a.yaml, and nothing is fetched; build it yourself"
	patcher := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: '" + url + "'}"
	for name, test := range map[string]struct{ kustomization, other, want string }{
		"a resource":      {"resources: ['" + url + "']", "", fetched},
		"in a base":       {"resources: [base]", "Bases: ['" + url + "']", fetched},
		"a patch":         {"patches: [{path: '" + url + "'}]", "", fetched},
		"generated data":  {"configMapGenerator: [{name: a, files: ['key=" + url + "']}]", "", fetched},
		"inline settings": {"transformers: [\"" + patcher + "\"]", "", fetched},
		"settings":        {"transformers: [other.yaml]", patcher, fetched},
		"a chart":         {"helmCharts: [{name: a}]", "", "Helm is not run"},
		"a plugin": {"generators: [other.yaml]", "{apiVersion: a.example/v1, kind: A, metadata: {name: a}}",
			"plugin, and none"},
		"a missing file": {"resources: [gone.yaml]", "", "gone.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			got := said(readTree(t,
				"kustomization.yaml", test.kustomization, "base/kustomization.yaml", test.other, "other.yaml",
				test.other))
			if !strings.HasPrefix(got, "error: in: ") || !strings.Contains(got, test.want) || requests.Load() > 0 {
				t.Errorf("got %q after %d requests, want %q", got, requests.Load(), test.want)
			}
		})
	}
	got := said(readTree(t, "base/kustomization.yaml", "resources: [a.yaml]", "prod/Kustomization", "bases: [../base]"))
	if want := "error: in holds 2 kustomizations: in/prod and in/base; choose one, as in -k in/prod"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := said(read(zipped("a.yaml", cleanYAML, "kustomization.yaml", "a: b"))); !strings.Contains(got, "with -k") {
		t.Error(got)
	}
}

func TestOpenShiftTemplateIsProcessed(t *testing.T) {
	service := strings.NewReplacer("name: web", "name: ${NAME}-a", "80", "${{PORT}}").Replace(serviceYAML)
	template := "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n" + asItem(service) + "parameters:\n"
	input, err := read(template + "- {name: NAME, value: web}\n- {name: PORT, value: '81'}\n")
	if err != nil {
		t.Fatal(err)
	}
	got := snapshot.Get[*corev1.Service](snapshot.New(input.Completed), kinds.Service, "default", "web-a")
	if got == nil || got.Spec.Ports[0].Port != 81 {
		t.Errorf("got %v", got)
	}
	if got := said(read(template + "- {name: NAME, value: web}\n")); !strings.Contains(got, "line 12: ${{PORT}} is a") {
		t.Error(got)
	}
}

func TestHelmReleasesKeepTheirNamespaces(t *testing.T) {
	release := func(namespace string) string {
		return "NAME: a\nLAST DEPLOYED: Fri\nNAMESPACE: " + namespace + "\nMANIFEST:\n---\n" + serviceYAML + "NOTES:\n"
	}
	releases := strings.NewReader(release("shop") + release("default"))
	input, err := Read([]string{"-"}, Options{Stdin: releases, Namespace: "given"})
	if err != nil {
		t.Fatal(err)
	}
	got := snapshot.New(input.Completed).NamespacesWith(kinds.Service)
	if want := []string{"given", "shop"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWholeNumbersMayHaveAPoint(t *testing.T) {
	input, err := read(strings.Replace(serviceJSON, "80", `80.0,"targetPort":8.08e3`, 1) +
		`{"apiVersion":"kibana.k8s.elastic.co/v1","kind":"Kibana","metadata":{"name":"k"},"spec":{"count":2.0}}`)
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	port := snapshot.Get[*corev1.Service](snap, kinds.Service, "default", "web").Spec.Ports[0]
	if pods := snap.Namespace("default").Pods; port.Port != 80 || port.TargetPort.IntVal != 8080 || len(pods) != 2 {
		t.Errorf("got %v and %d Pods", port, len(pods))
	}
}
