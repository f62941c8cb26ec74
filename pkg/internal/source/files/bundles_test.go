package files

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/limit"
)

const (
	crashingBody = `"metadata":{"name":"p","namespace":"shop","uid":"u"},"spec":{"containers":[{"name":"app"}]},` +
		`"status":{"phase":"Running","containerStatuses":[{"name":"app","state":{"waiting":{}}}]}`
	crashingPod         = `{"apiVersion":"v1","kind":"Pod",` + crashingBody + `}`
	diagnosticsManifest = `{"diagType":"eck-diagnostics"}`
)

var lastRun = snapshot.Question{Topic: snapshot.PreviousLog, Namespace: "shop", Pod: "p", Container: "app"}

func marked(owner, text string) string {
	return fmt.Sprintf("==== START logs for %s ====\n%s==== END logs for %[1]s ====\n", owner, text)
}

func TestLogsOfEachTool(t *testing.T) {
	const fatal = "fatal: no disk\n"
	clusterInfoLog := marked("container app of pod shop/p", fatal)
	const gathered = "must-gather/image/namespaces/shop/"
	for name, entries := range map[string][]string{
		"cluster-info dump as a stream": {"dump.json", crashingPod + "\n" + clusterInfoLog},
		"cluster-info dump as a folder": {"shop/p/logs.txt", clusterInfoLog, "shop/pods.json", crashingPod},
		"eck-diagnostics": {
			"shop/pod/p/logs.txt", marked("shop/p", "") + marked("shop/p", fatal) +
				marked("shop/p", "Init script successful\n"),
			"shop/pods.json", crashingPod,
		},
		"eck-diagnostics with previous logs": {
			"shop/pod/p/logs.txt", marked("shop/p", "starting\n"), "shop/pod/p/previous-logs.txt",
			marked("shop/sidecar", "other\n") + marked("shop/app", fatal),
			"shop/pods.json", crashingPod,
		},
		"must-gather": {
			gathered + "pods/p/app/app/logs/previous.log", "2026-01-02T03:04:05.123456789Z " + fatal,
			gathered + "core/pods.yaml", crashingPod,
		},
		"must-gather's second try": {
			gathered + "pods/p/app/app/logs/previous.insecure.log", fatal,
			gathered + "pods/p/app/app/logs/previous.log", "",
			gathered + "core/pods.yaml", crashingPod,
		},
		"a previous log that the kubelet has lost": {
			"bundle/cluster-resources/pods/logs/shop/p/app-previous.log", `failed to open log file "/var/log/pods/a"`,
			"bundle/cluster-resources/pods/logs/shop/p/app.log", fatal,
			"bundle/cluster-resources/pods/shop.json", "[{" + crashingBody + "}]",
		},
		"troubleshoot.sh": {
			"bundle/cluster-resources/pods/logs/shop/p/app-previous.log", fatal,
			"bundle/cluster-resources/pods/shop.json", "[{" + crashingBody + "}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect := func(input *Input, err error) {
				t.Helper()
				if err != nil || input.Completed.Answers[lastRun].Text != fatal || len(input.Written.Answers) > 0 {
					t.Errorf("got %+v, %v", input, err)
				}
			}
			expect(readTree(t, entries...))
			expect(read(zipped(entries...)))
			expect(read(tarred(entries...)))
			input, err := Read([]string{"in"}, Options{SkipLogs: true})
			if err != nil || len(input.Completed.Answers) > 0 {
				t.Errorf("without logs, got %+v, %v", input, err)
			}
		})
	}
}

func TestALogOfAnUnknownContainerIsNotUsed(t *testing.T) {
	input, err := read(crashingPod + "\n" + marked("shop/p", "one\n") + marked("shop/p", "other\n"))
	if err != nil || len(input.Completed.Answers) > 0 {
		t.Errorf("got %+v, %v", input, err)
	}
}

func TestLogsAreBounded(t *testing.T) {
	kept := logs{answers: map[snapshot.Question]snapshot.Answer{}, bytes: limit.HeldBytes - 1000}
	kept.keep(lastRun, make([]byte, 1000))
	if got := kept.answers[lastRun]; got != (snapshot.Answer{Problem: tooManyLogs}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEmptyListCoversTheNamespaceOfItsPath(t *testing.T) {
	const none = `{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicyList","items":[]}`
	for _, path := range []string{
		"shop/networkpolicies.json",
		"namespaces/shop/networking.k8s.io/networkpolicies.yaml",
		"cluster-resources/network-policy/shop.json",
	} {
		input, err := read(zipped("a.json", crashingPod, path, none))
		if err != nil {
			t.Fatal(err)
		}
		for scope := range input.Completed.Coverage {
			if scope.Kind == kinds.NetworkPolicy && scope.Namespace != "shop" {
				t.Errorf("%s covers %v", path, scope)
			}
		}
		if !snapshot.New(input.Completed).Need(snapshot.In(kinds.NetworkPolicy, "shop")) {
			t.Errorf("%s does not cover shop", path)
		}
	}
}

func TestDiagnosticsBelowAFolderNamedForAProduct(t *testing.T) {
	for _, top := range []string{"", "elasticsearch/case-1/", "kibana/agent/x/"} {
		entries := []string{
			top + "manifest.json", diagnosticsManifest,
			top + "shop/pods.json", crashingPod,
			top + "shop/agent/a/variables.json", strings.Replace(crashingPod, `"p"`, `"seen-by-agent"`, 1),
			top + "shop/elasticsearch/a/nodes.json", "{broken",
		}
		for _, archive := range []string{zipped(entries...), tarred(entries...)} {
			input, err := read(archive)
			if err != nil || !slices.Equal(snapshot.Names(input.Written.Objects), []string{"p"}) {
				t.Errorf("below %q: got %+v, %v", top, input, err)
			}
		}
	}
}

func TestAListThatABundleCouldNotGetIsNotRead(t *testing.T) {
	const none = `{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicyList","items":[]}`
	input, err := read(zipped(
		"cluster-resources/network-policy-errors.json", `{"shop": "networkpolicies is forbidden", "b": "timeout"}`,
		"cluster-resources/network-policy/other.json", none,
		"cluster-resources/nodes-errors.json", `["timeout"]`,
		"cluster-resources/pods-errors.json", "null",
		"cluster-resources/pods/shop.json", "[{"+crashingBody+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	const failed = "the request failed when the bundle was made"
	for scope, want := range map[snapshot.Scope]string{
		snapshot.In(kinds.NetworkPolicy, "shop"):  snapshot.Forbidden,
		snapshot.In(kinds.NetworkPolicy, "b"):     failed,
		snapshot.In(kinds.NetworkPolicy, "other"): "",
		snapshot.In(kinds.Node, ""):               failed,
		snapshot.In(kinds.Pod, "shop"):            "",
	} {
		if access, known := snapshot.New(input.Completed).Access(scope); !known || access.Problem != want {
			t.Errorf("%v: got %+v, want %q", scope, access, want)
		}
	}
}
