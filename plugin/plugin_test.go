package plugin_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"kubectl-es-services/plugin"
	"kubectl-es-services/plugin/internal/cases"
)

// TestMain works from the top of the repository, as the README's commands do, and with no kubeconfig.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"KUBECONFIG": os.DevNull, "KUBERNETES_SERVICE_HOST": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	if err := os.Chdir(".."); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type outcome struct {
	stdout, stderr string
	status         int
}

func run(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := plugin.Run(t.Context(), args,
		genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &stdout, ErrOut: &stderr}, "v1.2.3")
	return outcome{stdout.String(), stderr.String(), status}
}

// words splits a command line, and takes @name for the file of a recorded case.
func words(t *testing.T, line string) []string {
	t.Helper()
	var args []string
	for word := range strings.FieldsSeq(line) {
		if name, ok := strings.CutPrefix(word, "@"); ok {
			c := loadCases(t, "testdata/*/"+name)[0]
			args = append(append(args, c.FileArgs()...), "-n", c.Namespace)
		} else {
			args = append(args, word)
		}
	}
	return args
}

func loadCases(t *testing.T, pattern string) []cases.Case {
	t.Helper()
	all, err := cases.Load(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func recordedCases(t *testing.T) []cases.Case {
	t.Helper()
	return append(loadCases(t, "testdata/cases/*"), loadCases(t, "testdata/manifests/*")...)
}

func decode(t *testing.T, result outcome, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(result.stdout), into); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
}

func checkCase(t *testing.T, c cases.Case, source []string) {
	t.Helper()
	for _, fault := range c.Check(func(command string, into any) {
		decode(t, run(t, "", append([]string{command, "-n", c.Namespace, "-o", "json"}, source...)...), into)
	}) {
		t.Error(fault)
	}
}

// Each case must hold as it was recorded, and after a trip through a snapshot file.
func TestCases(t *testing.T) {
	for _, c := range recordedCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			checkCase(t, c, c.FileArgs())
			saved := filepath.Join(t.TempDir(), "saved.yaml.gz")
			result := run(t, "", append([]string{"snapshot", saved, "-A", "-n", c.Namespace}, c.FileArgs()...)...)
			if result.status != 0 {
				t.Fatal(result)
			}
			c.Notes = nil // they are about the original files
			checkCase(t, c, []string{"-f", saved})
		})
	}
}

func TestExitStatusIsTheSameForEveryFormat(t *testing.T) {
	unknown := "{apiVersion: v1, kind: Service, metadata: {name: a, uid: a}, spec: {selector: {a: b}}}"
	for line, want := range map[string]int{
		"explain @selector-wrong-key":                           1,
		"explain @selector-wrong-key --fail-on none":            0,
		"explain @selector-wrong-key --ignore selectormismatch": 0,
		"explain @one-pod-of-three-crashing":                    0,
		"explain @one-pod-of-three-crashing --fail-on warning":  1,
		"explain @healthy-but-unusual --fail-on warning":        0,
		"explain @headless-without-ports svc/a peers/a":         0,
		"list @selector-wrong-key":                              0,
		"topology @selector-wrong-key":                          0,
		"diff @selector-wrong-key":                              0,
		"diff @controller-stopped":                              1,
		"diff @tolerate-unready-1-23":                           1,
		"versions @eck-mid-upgrade":                             0,
		"versions @eck-mid-upgrade --fail-on warning":           1,
		"versions @eck-mid-upgrade --min 8.9.2":                 0,
		"versions @eck-mid-upgrade --min 8.10":                  1,
		"versions @eck-mid-upgrade --target 8.0.0":              1,
		"versions @eck-not-installed --min 8.0.0":               0,
		"explain -f -":                        2,
		"list -f -":                           2,
		"diff -f -":                           2,
		"explain -f - -A @selector-wrong-key": 1,
	} {
		for _, format := range []string{"", "wide", "json", "yaml", "jsonpath={.notes}", "go-template={{.notes}}"} {
			if got := run(t, unknown, append(words(t, line), "-o", format)...); got.status != want || got.stdout == "" {
				t.Errorf("%s -o %s: got %+v, want exit %d and a report", line, format, got, want)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"explain":                                     "no cluster is configured",
		"explain --context prod":                      `context "prod" does not exist`,
		"explain --kubeconfig absent":                 "cannot read the kubeconfig",
		"explain -f absent.yaml":                      "absent.yaml: no such file",
		"explain wbe @selector-wrong-key":             `no Service "wbe" in namespace shop; did you mean web?`,
		"explain web @selector-wrong-key -n other":    "there is one in shop",
		"explain other/web @selector-wrong-key":       "neither svc/NAME",
		"explain web -l a=b":                          "not both",
		"explain -l a==(b @selector-wrong-key":        "invalid label selector",
		"explain -n A_B":                              "not a valid namespace",
		"explain -o xml":                              `unknown output format "xml"`,
		"explain -o jsonpath={":                       "--output",
		"explain --fail-on info":                      "--fail-on must be",
		"explain --ignore Selector":                   "did you mean SelectorMismatch",
		"explain --kube-version 1.30":                 "goes with -f",
		"explain -f - --kube-version new":             "not a Kubernetes release",
		"explain -f - --watch":                        "--watch needs a cluster",
		"explain --nope":                              "unknown flag",
		"versions lgos @eck-mid-upgrade":              "did you mean logs?",
		"versions --min soon @eck-mid-upgrade":        "not a version",
		"topology --pod logs-es-hot @eck-mid-upgrade": "did you mean logs-es-hot-0",
		"wait --for address":                          "at least one Service",
		"wait web -f x":                               "wait needs a cluster",
		"wait web --for delete":                       "--for must be",
		"snapshot":                                    "the file to write",
		"snapshot go.mod -f go.mod":                   "also the input",
		"codes Nope":                                  `no code "Nope"`,
		"version":                                     "version, or 'kubectl es-services versions'",
		"explian":                                     "did you mean explain?",
		"frontend":                                    "kubectl es-services explain frontend",
	} {
		got := run(t, "", words(t, line)...)
		first, _, _ := strings.Cut(got.stderr, "\n")
		if got.status != 2 || got.stdout != "" || !strings.Contains(first, want) {
			t.Errorf("%s: got %+v, want exit 2 and %q", line, got, want)
		}
	}
}

func TestTemplatesAndSelectors(t *testing.T) {
	const fullKind = "elasticsearch.elasticsearch.k8s.elastic.co"
	for line, want := range map[string]string{
		"explain @selector-wrong-key -o jsonpath={.services[0].findings[0].fix.readyAddressesAfter}":  "2",
		"list @eck-mid-upgrade -l common.k8s.elastic.co/type=kibana -o go-template={{.services|len}}": "1",

		"versions @eck-whole-stack -l common.k8s.elastic.co/type=logstash -o jsonpath={.lowest}": "8.19.0-SNAPSHOT",

		"versions @eck-whole-stack kb/obs " + fullKind + "/obs -o jsonpath={.lowest}":                  "8.18.3",
		"list @one-pod-of-three-crashing --ignore ContainerCrashing -o jsonpath={.services[0].status}": "healthy",
		"explain @selector-wrong-key --ignore SelectorMismatch -o jsonpath={.services[0].status}":      "down",
	} {
		if got := run(t, "", words(t, line)...); got.stdout != want {
			t.Errorf("%s: got %+v, want %s", line, got, want)
		}
	}
}
