package stream

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/limit"
)

// recorder notes what it is handed.
type recorder struct {
	places []string
	values []any
	logs   []Log
}

func (r *recorder) Decode(doc Document) inorder.Step {
	var value any
	err := json.Unmarshal(doc.JSON, &value)
	return func() error {
		r.places = append(r.places, fmt.Sprintf("%s:%d", doc.Kind, doc.Line))
		r.values = append(r.values, value)
		return err
	}
}

func (*recorder) Name(err error) error { return err }

func readAll(text io.Reader, handler Handler) error {
	var queue inorder.Queue
	err := Read(text, handler, &queue)
	if earlier := queue.Wait(); earlier != nil {
		return earlier
	}
	return err
}

func (r *recorder) EmptyList(of metav1.TypeMeta)    { r.places = append(r.places, "empty "+of.Kind) }
func (r *recorder) Log(log Log)                     { r.logs = append(r.logs, log) }
func (*recorder) Note(string, string)               {}
func (*recorder) Invalid(_ []byte, err error) error { return err }

func record(t *testing.T, text string) *recorder {
	t.Helper()
	r := &recorder{}
	if err := readAll(strings.NewReader(text), r); err != nil {
		t.Fatalf("%v in %.500q", err, text)
	}
	return r
}

func TestEachDocumentHasItsKindAndLine(t *testing.T) {
	const helmRelease = "NAME: shop\nLAST DEPLOYED: Fri\nNAMESPACE: shop\nHOOKS:\n---\nkind: A\nMANIFEST:\n" +
		"---\n# Source: b\nkind: B\n\nNOTES:\n1. Run: this: now\n---\nkind: Example\n"
	for text, want := range map[string]string{
		"# one\n\nkind: A\n---\n# two\nkind: B\n":                              "A:3 B:6",
		"apiVersion: v1\nitems:\n- kind: A\n  a: 1\n- kind: B\nkind: List\n":   "A:3 B:5",
		"{\"kind\":\"A\"}\n\n{\n\"kind\":\"B\"} {\"kind\":\"C\"}\nkind: D\n":   "A:1 B:3 C:4 D:5",
		"[\n{\"kind\":\"A\",\n\"a\":1},\n{\"a\":{\"kind\":1},\"kind\":\"B\"}]": "A:2 B:4",
		"{\"items\":[\n{\"metadata\":{}}],\n\"kind\":\"PodList\"}":             "Pod:2",
		`{"kind":"PodList","items":null}`:                                      "empty PodList",
		`{"kind":"AllowList","spec":{"items":[]}}`:                             "AllowList:1",
		helmRelease + helmRelease:                                              "A:6 B:10 A:21 B:25",
	} {
		r := &recorder{}
		// A byte at a time puts every place at the edge of a buffer.
		err := readAll(iotest.OneByteReader(strings.NewReader(text)), r)
		if got := strings.Join(r.places, " "); err != nil || got != want {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestLongListsKeepTheirLines(t *testing.T) {
	const items = 1200
	padding := strings.Repeat("x", 1000)
	for name, form := range map[string]struct{ start, item, between, end string }{
		"YAML": {"apiVersion: v1\nitems:\n", "- kind: A\n  a: " + padding + "\n", "", "kind: List\n"},
		"JSON": {"{\n\"items\":[\n", "{\"kind\":\"A\",\n\"a\":\"" + padding + "\"}", ",\n", "]}"},
		"KYAML": {
			"{\n  apiVersion: \"v1\",\n  items: [{\n", "    kind: \"A\", a: \"" + padding + "\",\n", "  }, {\n",
			"  }],\n  kind: \"List\",\n}\n",
		},
	} {
		r := record(t, form.start+strings.Repeat(form.item+form.between, items-1)+form.item+form.end)
		for i := range items {
			if want := fmt.Sprintf("A:%d", 3+2*i); len(r.places) != items || r.places[i] != want {
				t.Fatalf("%s: item %d of %d is %v, want %s", name, i, len(r.places),
					r.places[i:min(i+1, len(r.places))], want)
			}
		}
	}
}

var awkwardScalars = []string{
	"yes", "No", "on", "OFF", "y", "'yes'", "true", "False", "~", "null", "", "0", "-1", "+1", "010", "0o10", "0x1F",
	"1_000", "80.0", "1.50", "1e3", ".5", "2026-01-02", "2026-01-02T03:04:05Z", "1:30", "10.0.0.1", "a b", "a#b",
	`"a\tb\u00e9"`, "'it''s'", "!!str 1", "!!binary YQ==", "9223372036854775807", "=", "[a, 1, no]", "{a: off}",
}

func sameAsKubectl(t *testing.T, text string) {
	t.Helper()
	var want any
	if err := yaml.Unmarshal([]byte(text), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]any{want}, record(t, text).values); diff != "" {
		t.Errorf("%q: %s", text, diff)
	}
}

func TestYAMLMeansWhatItDoesToKubectl(t *testing.T) {
	for _, scalar := range awkwardScalars {
		sameAsKubectl(t, "a: "+scalar+"\n")
	}
	for _, text := range []string{
		"on: 1\n80: 2\n", "a: 1\nb: 2\na: {c: 3}\n", "a: |\n  one\n  two\nb: >-\n  one\n  two\n",
		"a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {<<: [*a, *b], z: 3}\nd: {x: 4, <<: *a}\ne: *b\n",
	} {
		sameAsKubectl(t, text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		data, err := yaml.Marshal(map[string]any{"root": randomValue(random, 4)})
		if err != nil {
			t.Fatal(err)
		}
		sameAsKubectl(t, string(data))
	}
}

func randomValue(random *rand.Rand, depth int) any {
	word := func() string { return awkwardScalars[random.IntN(len(awkwardScalars))] }
	switch shape := random.IntN(6); {
	case depth == 0 || shape == 0:
		return word()
	case shape == 1:
		return random.IntN(100000)
	case shape == 2:
		return strings.Repeat(word()+[]string{" ", "\n"}[random.IntN(2)], random.IntN(30))
	case shape == 3:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}
	}
	return map[string]any{word(): randomValue(random, depth-1), "key": randomValue(random, depth-1)}
}

func TestPlaceholdersAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\nb: 2\nc:\n  image: {{image}}\n":       "line 5: {{image}} is a placeholder",
		"a: '{{ fine }}'\nb: 2\nc: {{ name }}-db\nd: 1\n": "line 3: {{ name }} is a placeholder",
		"a: 1\n{% if x %}\nb: 2\n":                        "line 2: {% if x %} is a placeholder",
		"{\"a\": 1,\n\"b\": {{count}}}":                   "line 2: {{count}} is a placeholder",
		"a: 1\nb: {{ .Values.b }}\n":                      "line 2: this is a Helm template",
		"a: ${FINE}\nb: [{port: ${PORT}}]\nc: [${X}]\n":   "line 2: ${PORT} is a placeholder",
		"a: {b: '${FINE}',\n  c: db-${ENV:-dev}}\n":       "line 2: ${ENV:-dev} is a placeholder",
		"a: ${FINE}\n b: [\n":                             "line 2: invalid YAML",
		"{\"a\": \"${FINE}\",\n\"b\": [${PORT}]}":         "line 2: ${PORT} is a placeholder",
		"a: &a [*a]\n":     "levels of nesting",
		"a: &a {<<: *a}\n": "levels of nesting",
		"[\n{\"a\": \"" + strings.Repeat("x", 9000) + "\",\n}": "line 3: invalid JSON",
	} {
		if err := readAll(strings.NewReader(text), &recorder{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %q", text, err, want)
		}
	}
}

func TestOnlyTheEndOfALogIsKept(t *testing.T) {
	line := strings.Repeat("x", 99) + "\n"
	r := record(t, "==== START logs for container c of pod n/p ====\n"+strings.Repeat(line, 10_000)+
		"fatal==== END logs for container c of pod n/p ====\nkind: A\n")
	want := Log{"n", "p", "c", []byte(strings.Repeat(line, limit.LogBytes/len(line)) + "fatal")}
	if !cmp.Equal(r.logs, []Log{want}) || !cmp.Equal(r.places, []string{"A:10003"}) {
		t.Errorf("got %d logs and %v", len(r.logs), r.places)
	}
}
