package kustomize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n"

// build writes files, given as names and contents in turn, and builds their folder.
func build(t *testing.T, entries ...string) ([]Manifest, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for entry := range slices.Chunk(entries, 2) {
		if err := os.MkdirAll(filepath.Dir(entry[0]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(entry[0], []byte(entry[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Build(".")
}

func TestEachObjectKnowsWhereItWasWritten(t *testing.T) {
	manifests, err := build(t,
		"kustomization.yaml", "namePrefix: prod-\nresources: [base]\npatches: [{path: port.yaml}]\n",
		"port.yaml", strings.Replace(service, "80", "81", 1),
		"base/kustomization.yaml", "resources: [all.yaml]\nconfigMapGenerator: [{name: settings}]\n",
		"base/all.yaml", strings.Replace(service, "web", "web-api", 1)+"---\n"+service)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range manifests {
		got = append(got, fmt.Sprintf("%s:%d %t", filepath.ToSlash(m.File), m.Line, m.Patched))
	}
	want := []string{"base/all.yaml:1 false", "base/all.yaml:6 true", "kustomization.yaml:1 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMistakeGetsAMessageWithoutSecrets(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nstringData: {db: hunter}\n"
	const literals = "secretGenerator: [{name: s, literals: [a=hunter1, hunter2]}]"
	const fromFile = "secretGenerator: [{name: s, envs: [other]}]"
	for name, test := range map[string]struct{ kustomization, other, want string }{
		"a literal":           {literals, "", "expected key=value"},
		"a repeated key":      {fromFile, "a=hunter1\na=hunter2\n", "repeats the key `a`"},
		"bytes in a line":     {fromFile, "a=hunter\xff\n", "invalid utf8"},
		"a Secret's name":     {"resources: [other]", secret, "missing metadata.name"},
		"a Secret's kind":     {"resources: [other]", "metadata: {name: a}\ndata: {db: hunter}\n", "missing kind"},
		"a star":              {"resources: [other]", secret + "data: {a: *hunter}\n", "unknown anchor"},
		"a patch in a file":   {"patches: [{path: other}]", "stringData:\n  db: hunter\n", "unable to parse"},
		"a patch in place":    {"patches: [{patch: \"stringData:\\n  db: hunter\"}]", "", "unable to parse"},
		"an old patch":        {"patchesStrategicMerge: [other]", secret, "missing metadata.name"},
		"a missing file":      {"resources:\n- gone.yaml\n", "", "gone.yaml"},
		"a misspelled field":  {"resuorces: [other]", "", "resuorces"},
		"a patch for nothing": {"patches: [{path: other}]", secret + "metadata: {name: absent}\n", "absent"},
		"a panic":             {"namespace: a,b\nnamePrefix: p-\nresources: [other]", two, "namespaces"},
	} {
		_, err := build(t, "kustomization.yaml", test.kustomization, "other", test.other)
		got := fmt.Sprint(err)
		if !strings.Contains(got, test.want) || strings.Contains(got, "hunter") || strings.Contains(got, "104 117") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

const two = service + "---\napiVersion: v1\nkind: Pod\nmetadata: {name: web}\n"
