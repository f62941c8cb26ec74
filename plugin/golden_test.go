package plugin_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files, and the generated parts of the README and docs/")

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !*update {
		t.Fatal(err)
	}
	return string(data)
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(readFile(t, path), want); diff != "" {
		t.Errorf("%s is not what the program prints; if that is right, run make generate\n%s", path, diff)
	}
}

// keptLists is the long part of a snapshot file that repeats the descriptors.
var keptLists = regexp.MustCompile(`"kept":"(\\.|[^"\\])*"`)

func TestGoldenText(t *testing.T) {
	for name, lines := range map[string][]string{
		"explain": {
			"explain @selector-wrong-key", "explain @headless-without-ports", "explain a @headless-without-ports",
			"explain @tolerate-unready-1-23",
			"explain @named-port-missing", "explain @pods-failing", "explain @claim-unbound",
			"explain @controller-stopped", "explain @healthy-in-production",
			"explain @eck-1-0-portless-node-sets", "explain @eck-role-services", "explain @eck-kibana-too-new",
			"explain @manifests-before-deploy",
		},
		"list": {"list @healthy-but-unusual", "list -A @named-port-protocol", "list --problems @eck-role-services",
			"list --problems @healthy-but-unusual", "list -o wide @eck-mid-upgrade"},
		"diff": {
			"diff @healthy-but-unusual", "diff @tolerate-unready-1-23", "diff @controller-stopped",
			"diff @named-port-on-sidecar-1-32", "diff prod-es-master @eck-1-0-portless-node-sets",
		},
		"versions": {
			"versions @eck-mid-upgrade --target 9.1.3", "versions @eck-statefulset-holds-version",
			"versions @eck-whole-stack", "versions @eck-not-installed --min 8.10.0",
		},
		"topology": {
			"topology @eck-role-services", "topology @eck-1-0-portless-node-sets",
			"topology prod-es-http @eck-1-0-portless-node-sets -o wide", "topology @selector-wrong-key",
			"topology @one-pod-of-three-crashing", "topology @hand-written-endpoints",
			"topology --pod logs-es-hot-0 @eck-role-services",
			"topology --pod web-655db864b-df4pt @selector-wrong-key", "topology -o dot @eck-1-0-portless-node-sets",
			"topology -o mermaid @eck-1-0-portless-node-sets",
		},
		"json": {
			"explain -o json @selector-wrong-key", "diff -o json @pods-terminating",
			"versions -o json @eck-kibana-too-new", "topology -o json @pods-terminating",
		},
		"other": {"codes SelectorMismatch", "completion", "--help", "snapshot - @pods-terminating"},
	} {
		var transcript strings.Builder
		for _, line := range lines {
			result := run(t, "", words(t, line)...)
			result.stdout = keptLists.ReplaceAllString(result.stdout, `"kept":"…"`)
			fmt.Fprintf(&transcript, "$ %s\n%s%s[exit %d]\n\n", line, result.stdout, result.stderr, result.status)
		}
		expectFile(t, "testdata/golden/"+name+".txt", transcript.String())
	}
}

// Only a word that cannot be broken may pass column 80.
func TestExplainFitsEightyColumns(t *testing.T) {
	for _, c := range recordedCases(t) {
		result := run(t, "", append([]string{"explain", "-o", "wide"}, c.FileArgs()...)...)
		for line := range strings.Lines(result.stdout + result.stderr) {
			if utf8.RuneCountInString(line) > len("\n")+80 && len(strings.Fields(line)) > 1 {
				t.Errorf("%s: %s", c.Name, line)
			}
		}
	}
}
