package plugin_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/report"
)

// hostile tries to leave a shell's quotes, a terminal's line and a graph's label.
const hostile = `x'; echo ran; '$(echo ran)` + "`echo ran`" + `"] \ <b>&amp;{,}` + "\x1b[2J\r\u009b\u202e\nEOF\n"

// hostileDump has a Service whose fix, and a Pod whose Event, hold hostile text.
func hostileDump() string {
	text, _ := json.Marshal(hostile)
	return fmt.Sprintf(`
{"apiVersion":"v1","kind":"Service","metadata":{"name":"-web","uid":"s"},"spec":{"selector":{"name":%[1]s},
  "ports":[{"port":80}]}}
{"apiVersion":"v1","kind":"Service","metadata":{"name":"peers","uid":"h"},"spec":{"selector":{"app":%[1]s},
  "clusterIP":"None","publishNotReadyAddresses":true}}
{"apiVersion":"v1","kind":"Service","metadata":{"name":%[1]s,"uid":"n"},"spec":{"selector":{"app":%[1]s},
  "ports":[{"port":80,"protocol":%[1]s}]}}
{"apiVersion":"v1","kind":"Pod","metadata":{"name":%[1]s,"uid":"p",
  "labels":{"app":%[1]s,"elasticsearch.k8s.elastic.co/cluster-name":%[1]s}},
 "spec":{"nodeName":%[1]s,"containers":[{"name":"app","ports":[{"containerPort":9200}]}]},
 "status":{"phase":"Running","podIP":"10.0.0.1","containerStatuses":[{"name":"app","state":{"running":{}}}]}}
{"apiVersion":"v1","kind":"Event","metadata":{"name":"e","uid":"e"},
  "type":"Warning","reason":"Unhealthy","message":"Readiness probe: \u001b[31m","involvedObject":{"kind":"Pod",
  "name":%[1]s,"uid":"p"}}`, text)
}

func TestTextFromTheInputStaysText(t *testing.T) {
	for _, line := range []string{
		"explain -o wide", "explain -o json", "explain -o yaml", "list -o wide", "diff -o wide", "versions", "topology",
		"topology -o dot", "topology -o mermaid", "explain nope",
	} {
		result := run(t, hostileDump(), append(strings.Fields(line), "-f", "-")...)
		printed := result.stdout + result.stderr
		if result.stdout == "" && line != "explain nope" || strings.ContainsFunc(printed, func(r rune) bool {
			return r != '\n' && (unicode.IsControl(r) || r == '\u202e')
		}) {
			t.Errorf("%s printed %q", line, printed)
		}
	}
	dot := run(t, hostileDump(), "topology", "-f", "-", "-o", "dot").stdout
	if !strings.Contains(dot, `\"] \\ <b>&amp;amp;`) {
		t.Errorf("the DOT label is not escaped:\n%s", dot)
	}
	mermaid := run(t, hostileDump(), "topology", "-f", "-", "-o", "mermaid").stdout
	if strings.ContainsAny(mermaid, "`&$\\") || strings.Contains(mermaid, "<b>") {
		t.Errorf("the Mermaid label is not escaped:\n%s", mermaid)
	}
}

// normalized returns JSON or YAML without the white space that folding adds.
func normalized(t *testing.T, text string) string {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(text, "\u009b", `\u009b`)))
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return string(data)
}

// pasted runs a command in a shell whose kubectl only prints its arguments and its input.
func pasted(t *testing.T, command string) []string {
	t.Helper()
	output, err := exec.Command("sh", "-c", `kubectl() { printf '%s\0' "$@"; cat; }`+"\n"+command).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, output, command)
	}
	args := strings.Split(string(output), "\x00")
	for i, arg := range args {
		if i > 0 && args[i-1] == "-p" || i == len(args)-1 {
			args[i] = normalized(t, arg)
		}
	}
	return args
}

// shownCommand cuts the first command out of the text of explain.
func shownCommand(text string) string {
	_, command, _ := strings.Cut(text, "           kubectl ")
	end := "}'\n"
	if first, _, _ := strings.Cut(command, "\n"); strings.Contains(first, "<<") {
		end = "\nEOF\n"
	} else if strings.Contains(strings.SplitN(command, "-p '", 2)[0], "--type json") {
		end = "]'\n"
	} else if !strings.Contains(first, "patch") {
		end = "\n"
	}
	command, _, _ = strings.Cut(command, end)
	return "kubectl " + command + end
}

// The command in the text, which is folded, does what the one in the JSON does, and passes exactly the fix.
func TestCommandsAreSafeToPaste(t *testing.T) {
	sources := [][]string{{"-f", "-"}}
	for _, c := range loadCases(t, "testdata/cases/*") {
		sources = append(sources, append(c.FileArgs(), "-n", c.Namespace))
	}
	checked := 0
	for _, source := range sources {
		var result report.Services
		decode(t, run(t, hostileDump(), append([]string{"explain", "-o", "json"}, source...)...), &result)
		for _, service := range result.Services {
			if len(service.Findings) == 0 || service.Findings[0].Fix == nil || service.Findings[0].Fix.Command == "" {
				continue
			}
			fix := service.Findings[0].Fix
			whole := pasted(t, fix.Command)
			shown := pasted(t,
				shownCommand(run(t, hostileDump(),
					append(append([]string{"explain"}, source...), "--", service.Name)...).stdout))
			payload := whole[len(whole)-1] // a command such as kubectl scale has no patch
			if body := string(fix.Patch) + fix.Manifest; body != "" {
				payload = normalized(t, body)
			}
			checked++
			if fmt.Sprintf("%q", whole) != fmt.Sprintf("%q", shown) ||
				whole[len(whole)-1] != payload && whole[len(whole)-2] != payload {
				t.Errorf("%s:\nJSON %q\ntext %q\nfix  %s", service.Name, whole, shown, payload)
			}
		}
	}
	if checked < 20 {
		t.Errorf("only %d commands were checked", checked)
	}
}

func TestFiveHundredFailingPodsFitAScreen(t *testing.T) {
	dump := `{"apiVersion":"v1","kind":"Service","metadata":{"name":"web","uid":"s"},
  "spec":{"selector":{"app":"web"},"ports":[{"port":80}]}}`
	for _, images := range []int{1, 500} {
		for i := range 500 {
			dump += fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web-%d","uid":"p",
  "labels":{"app":"web"}},"spec":{"nodeName":"a","containers":[{"name":"app","image":"app:%d"}]},
"status":{"containerStatuses":[{"name":"app","state":{"waiting":{"reason":"ErrImagePull"}}}]}}`, i, i%images)
		}
		for _, command := range []string{"explain", "diff", "topology"} {
			text := run(t, dump, command, "-f", "-").stdout
			if strings.Count(text, "\n") > 30 || !strings.Contains(text, "49") && !strings.Contains(text, "500") {
				t.Errorf("%s of Pods with %d images:\n%s", command, images, text)
			}
		}
	}
}

const dumpWithSecrets = `
apiVersion: v1
kind: Pod
metadata: {name: a, uid: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2, note: hunter2},
  managedFields: [{manager: hunter2}]}
spec: &spec
  containers:
  - name: app
    command: [hunter2]
    args: [hunter2]
    env: [{name: PASSWORD, value: hunter2}, {name: cluster.name, value: kept-cluster}]
    lifecycle: {preStop: {exec: {command: [hunter2]}}}
    livenessProbe: {exec: {command: [hunter2]}}
    readinessProbe: {httpGet: {port: 1, path: "/kept-path?token=hunter2", httpHeaders: [{name: a, value: hunter2}]}}
  ephemeralContainers: [{name: debug, command: [hunter2]}]
  volumes: [{name: a, csi: {driver: a, volumeAttributes: {key: hunter2}}}]
status: {containerStatuses: [{name: app, lastState: {terminated: {message: hunter2}}}]}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a, uid: a},
  spec: {jobTemplate: {metadata: {annotations: {a: hunter2}},
  spec: {template: {spec: {containers: [{args: [hunter2]}]}}}}}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a, uid: a},
  spec: {strategy: hunter2, template: {metadata: {annotations: {a: hunter2}}, spec: {containers: [{args: [hunter2]}]}}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a-es-http-certs-public, uid: a}, data: {tls.key: aHVudGVyMg==},
  stringData: {a: hunter2}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: hunter2}}
---
{apiVersion: example.com/v1, kind: Database, metadata: {name: a}, spec: {password: hunter2}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a, uid: a},
  spec: {rules: [{filters: [hunter2], backendRefs: [{name: a, filters: [hunter2]}]}]}}
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: a, uid: a, annotations: {association.k8s.elastic.co/es-conf: '{"url": "https://a:hunter2@b",
  "authSecretKey": "hunter2"}'}}
spec:
  config: {password: hunter2}
  nodeSets: [{name: a, config: {node.roles: [kept-role], node: {secret: hunter2}, key: hunter2},
    podTemplate: {spec: {containers: [{env: [{value: hunter2}]}]}}}]
`

func TestSnapshotHoldsNoSecrets(t *testing.T) {
	saved := run(t, dumpWithSecrets, "snapshot", "-", "-f", "-").stdout
	for text, want := range map[string]bool{
		"hunter2": false, "aHVudGVyMg": false, "kept-cluster": true, "kept-path": true, "kept-role": true,
		"Rollout": true,
	} {
		if strings.Contains(saved, text) != want {
			t.Errorf("holding %q is %t:\n%s", text, !want, saved)
		}
	}
}

func TestSnapshotIsWrittenWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "saved.json")
	result := run(t, "", words(t, "snapshot "+path+" @pods-in-other-namespace")...)
	if result.status != 0 || strings.Contains(readFile(t, path), "edge-old") {
		t.Fatalf("want only namespace edge: %+v", result)
	}
	before := readFile(t, path)
	for _, target := range []string{path, dir, filepath.Join(dir, "absent", "x.json")} {
		input := map[bool]string{true: "{", false: dumpWithSecrets}[target == path]
		if result := run(t, input, "snapshot", target, "-f", "-"); result.status != 2 {
			t.Errorf("%s: %+v", target, result)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || readFile(t, path) != before {
		t.Errorf("a failure changed the folder: %v", entries)
	}
}

func TestSnapshotOfOneNamespaceSaysWhatItLacks(t *testing.T) {
	saved := run(t, "", "snapshot", "-", "-n", "shop", "-f", "testdata/demo.yaml").stdout
	for line, want := range map[string]string{
		"list": "Services outside shop.", "list -n other": "Services outside shop.", "versions": "Pods outside shop.",
	} {
		notes := run(t, saved, strings.Fields(line+" -f -")...).stderr
		if !strings.Contains(strings.Join(strings.Fields(notes), " "), want) {
			t.Errorf("%s: got %q, want %q in it", line, notes, want)
		}
	}
}

// The files in testdata/snapshots were written by released builds, and are never changed.
func TestReleasedSnapshotsStillOpen(t *testing.T) {
	paths, _ := filepath.Glob("testdata/snapshots/*")
	if len(paths) == 0 {
		t.Fatal("there are no snapshots")
	}
	for _, path := range paths {
		for _, name := range []string{"selector-wrong-key", "eck-mid-upgrade", "pods-failing",
			"headless-without-ports"} {
			checkCase(t, loadCases(t, "testdata/cases/"+name)[0], []string{"-f", path})
		}
		notes := run(t, "", "explain", "-f", path).stderr
		if strings.Contains(notes, "is assumed") || strings.Contains(notes, "EndpointSlices") {
			t.Errorf("%s: its release and what was read are lost: %s", path, notes)
		}
		if strings.Contains(path, "format-1") && !strings.Contains(notes, "not in the snapshot file") {
			t.Errorf("%s: nothing says what it lacks: %s", path, notes)
		}
	}
}
