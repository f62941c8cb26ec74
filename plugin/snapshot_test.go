package plugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const oneService = `{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"ports":[{"port":80}]}}`

func TestSnapshotReplacesOnlySnapshotsAndEmptyFiles(t *testing.T) {
	for _, name := range []string{"a.json", "a.yaml", "a.json.gz", "a.yml.gz"} {
		path := saved(t, name, "")
		for range 2 {
			if result := run(t, oneService, "snapshot", path, "-f", "-"); result.status != 0 {
				t.Errorf("%s: %+v", name, result)
			}
		}
	}
	released, _ := filepath.Glob("testdata/snapshots/*")
	for _, path := range released {
		if result := run(t, oneService, "snapshot", saved(t, "a", readFile(t, path)), "-f", "-"); result.status != 0 {
			t.Errorf("%s: %+v", path, result)
		}
	}
	for _, text := range []string{
		oneService, "notes\n", "\x1f\x8b broken", "# es-services-snapshot\n",
		"apiVersion: v1\nitems:\n- " + oneService + "\nkind: List\n",
	} {
		path := saved(t, "a.yaml", text)
		result := run(t, oneService, "snapshot", path, "-f", "-")
		if result.status != 2 || !strings.Contains(result.stderr, "is not a snapshot") || readFile(t, path) != text {
			t.Errorf("%q: %+v", text, result)
		}
	}
}

func TestSnapshotLeavesALinkToNothingAlone(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("absent", link); err != nil {
		t.Skip(err)
	}
	result := run(t, oneService, "snapshot", link, "-f", "-")
	if target, _ := os.Readlink(link); target != "absent" || !strings.Contains(result.stderr, "not a regular file") {
		t.Errorf("the link leads to %q: %+v", target, result)
	}
}

func TestSnapshotHasOnlyTheHostsOfServices(t *testing.T) {
	const input = `
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: a}
spec:
  http: [{route: [{destination: {host: web.shop.svc.cluster.local}}, {destination: {host: partner.example}}]}]
  tls: [{route: [{destination: {host: api.partner.example}}]}]
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata:
  name: a
  annotations: {association.k8s.elastic.co/es-conf: '{"url":"https://es.partner.example:9243","version":"8.19.0"}'}
spec: {version: 8.19.0}
`
	file := run(t, input, "snapshot", "-", "-f", "-").stdout
	if strings.Contains(file, "partner") || !strings.Contains(file, "web.shop.svc") ||
		!strings.Contains(file, ":9243") {
		t.Error(file)
	}
}

func TestErrorsRepeatNoSecret(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - env:\n    - value: "
	for _, test := range []struct{ input, line, want string }{
		{oneService, "explain -f - --namespace=shop --kube-version mongodb://app:73519@web2/x", "web2"},
		{oneService, "explain -f https://app:73519@git.example/a.yaml", "URLs are not read"},
		{pod + "73519\n", "explain -f -", "env[0].value: the value is not a string"},
		{pod + "*73519\n", "explain -f -", "line 7: invalid YAML: a value starts with *"},
		{pod + "!!bool 73519\n", "explain -f -", "line 7: invalid YAML"},
	} {
		result := run(t, test.input, strings.Fields(test.line)...)
		if strings.Contains(result.stdout+result.stderr, "73519") || !strings.Contains(result.stderr, test.want) {
			t.Errorf("%s: %+v", test.line, result)
		}
	}
}

func TestWithoutLogsNoTerminationMessageIsQuoted(t *testing.T) {
	const input = `
{"apiVersion":"v1","kind":"Service","metadata":{"name":"web","uid":"s"},
 "spec":{"selector":{"app":"web"},"ports":[{"port":80}]}}
{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web-0","uid":"p","labels":{"app":"web"}},
 "spec":{"nodeName":"a","containers":[{"name":"app"}]},
 "status":{"phase":"Running","podIP":"10.0.0.1","containerStatuses":[{"name":"app","restartCount":3,
  "state":{"waiting":{"reason":"CrashLoopBackOff"}},
  "lastState":{"terminated":{"exitCode":1,"reason":"Error","message":"FATAL no disk"}}}]}}`
	for flag, want := range map[string]bool{"--logs=true": true, "--logs=false": false} {
		output := run(t, input, "explain", "-f", "-", "-o", "json", flag).stdout
		if strings.Contains(output, "no disk") != want || !strings.Contains(output, "ContainerCrashing") {
			t.Errorf("%s: %s", flag, output)
		}
	}
}
