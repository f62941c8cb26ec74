package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	discoveryv1 "k8s.io/api/discovery/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
)

const (
	serviceYAML = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n" +
		"spec:\n  selector:\n    app: web\n  ports:\n  - port: 80\n"
	podYAML = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web-0\n  labels:\n    app: web\n" +
		"spec:\n  containers:\n  - name: app\n"
	cleanYAML = serviceYAML + "---\n" + podYAML

	serviceBody = `"metadata":{"name":"web"},"spec":{"selector":{"app":"web"},"ports":[{"port":80}]}`
	podBody     = `"metadata":{"name":"web-0","labels":{"app":"web"}},"spec":{"containers":[{"name":"app"}]}`
	serviceJSON = `{"apiVersion":"v1","kind":"Service",` + serviceBody + `}`
	podJSON     = `{"apiVersion":"v1","kind":"Pod",` + podBody + `}`
)

func read(text string) (*Input, error) {
	return Read([]string{"-"}, Options{Stdin: strings.NewReader(text)})
}

func asItem(document string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(document, "\n"), "\n", "\n  ") + "\n"
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func write(to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	check(err)
}

func gzipped(text string) string {
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	write(writer, text)
	check(writer.Close())
	return out.String()
}

// zipped and tarred take names and contents in turn.
func zipped(entries ...string) string {
	var out strings.Builder
	writer := zip.NewWriter(&out)
	for entry := range slices.Chunk(entries, 2) {
		file, err := writer.Create(entry[0])
		check(err)
		write(file, entry[1])
	}
	check(writer.Close())
	return out.String()
}

func tarred(entries ...string) string {
	var out strings.Builder
	writer := tar.NewWriter(&out)
	for entry := range slices.Chunk(entries, 2) {
		check(writer.WriteHeader(&tar.Header{Name: entry[0], Size: int64(len(entry[1]))}))
		write(writer, entry[1])
	}
	check(writer.Close())
	return out.String()
}

const logSection = "==== START logs for container app of pod a/b ====\n{\"kind\": \"Pod\", \x00\n---\n" +
	"no newline==== END logs for container app of pod a/b ====\n"

// sameObjects are forms of cleanYAML.
var sameObjects = map[string]string{
	"CRLF":                   strings.ReplaceAll(cleanYAML, "\n", "\r\n"),
	"CR":                     strings.ReplaceAll(cleanYAML, "\n", "\r"),
	"a BOM on each file":     "\uFEFF" + serviceYAML + "\uFEFF" + podYAML,
	"UTF-16 from PowerShell": inUTF16("\uFEFF"+strings.ReplaceAll(cleanYAML, "\n", "\r\n"), binary.LittleEndian),
	"UTF-16, big-endian":     inUTF16("\uFEFF"+serviceJSON+podJSON, binary.BigEndian),
	"a Windows-1252 comment": serviceYAML + "# caf\xe9\n---\n" + podYAML,
	"empty documents": "%YAML 1.1\n---\n# nothing\n---\n\n--- # first\n" + serviceYAML +
		"...\n---\nnull\n---\n" + podYAML + "---",
	"warnings": "Warning: v1 Endpoints is deprecated in v1.33+\nW0101 12:00:00.1 x.go:1] y\n" +
		serviceYAML + "Warning: again\n" + podYAML,
	"in a code fence": "```yaml\n" + serviceYAML + "```\n```json\n" + podJSON + "\n```\n",
	"indented":        "  " + strings.ReplaceAll(serviceYAML, "\n", "\n  ") + "\n---\n" + podYAML,
	"a YAML List":     "apiVersion: v1\nitems:\n" + asItem(serviceYAML) + asItem(podYAML) + "kind: List\n",
	"two YAML Lists, joined": "apiVersion: v1\nitems:\n" + asItem(serviceYAML) +
		"kind: List\napiVersion: v1\nitems:\n" + asItem(podYAML) + "kind: List\n",
	"joined, with the kind first": serviceYAML +
		strings.Replace(podYAML, "apiVersion: v1\nkind: Pod", "kind: Pod\napiVersion: v1", 1),
	"Helm 4's warning": "level=WARN msg=\"--dry-run is deprecated\"\n" + cleanYAML,
	"copied from a terminal": "$ kubectl get svc web -o yaml\n" + serviceYAML +
		"[jo@lab ~]$ k get pod web-0 -o yaml\n" + podYAML + "jo@lab:~/shop$ ",
	"copied from PowerShell": "PS C:\\Users\\jo> kubectl get svc,pods -o yaml\n" + cleanYAML,
	"copied from zsh":        "➜  shop git:(main) kubectl get svc,pods -o yaml\n" + cleanYAML,
	"a YAML sequence":        asItem(serviceYAML) + asItem(podYAML),
	"anchors across items": asItem(strings.Replace(serviceYAML, "selector:", "selector: &l", 1)) +
		asItem(strings.Replace(podYAML, "    app: web", "    <<: *l", 1)),
	"JSON back to back":         serviceJSON + podJSON,
	"JSON Lines":                serviceJSON + "\n" + podJSON + "\n",
	"JSON between YAML markers": "--- " + serviceJSON + "\n---\n" + podYAML,
	"a JSON array":              "[\n" + serviceJSON + ",\n" + podJSON + "]",
	"Lists in a List": `{"kind":"List","apiVersion":"v1","items":[` +
		`{"kind":"List","apiVersion":"v1","items":[` + serviceJSON + `]},` + podJSON + `]}`,
	"typed lists with logs": `{"kind":"ServiceList","apiVersion":"v1","items":[{` + serviceBody + "}]}\n" +
		logSection + `{"items":[{` + podBody + `}],"kind":"PodList","apiVersion":"v1"}`,
	"typed YAML with logs": "apiVersion: v1\nitems:\n- {" + serviceBody + "}\nkind: ServiceList\n" + logSection +
		podYAML,
	"gzip": gzipped(cleanYAML),
	"zip": zipped("a/S.YAML", serviceYAML, `b\p.Json.gz`, gzipped(podJSON), "README.md", "{",
		"__MACOSX/._a.yaml", "\x00"),
	"tar.gz": gzipped(tarred("./s.yml", serviceYAML, "../p.manifest", podJSON)),
	"diagnostics with products": zipped("ns/elasticsearch/logs/stats.json", "{\"broken", "s.json", serviceJSON,
		"p.json", podJSON, "manifest.json", `{"diagType":"eck-diagnostics"}`),
}

func TestEveryFormGivesTheSameObjects(t *testing.T) {
	want, err := read(cleanYAML)
	if err != nil || len(want.Written.Objects) != 2 {
		t.Fatal(want, err)
	}
	for name, text := range sameObjects {
		t.Run(name, func(t *testing.T) {
			got, err := read(text)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want.Written.Objects, got.Written.Objects) +
				cmp.Diff(want.Completed.Notes, got.Completed.Notes); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestJoinedOutputsKeepEveryObjectWhole(t *testing.T) {
	const slice = "addressType: IPv4\napiVersion: discovery.k8s.io/v1\nkind: EndpointSlice\nmetadata:\n  name: a\n"
	list := "apiVersion: v1\nitems:\n" + asItem(podYAML) + "kind: List\n"
	for _, heading := range []string{"", "Next:\n", "The next one:\n", "# next\n"} {
		outputs := []string{slice, serviceYAML, list, strings.Replace(slice, "name: a", "name: b", 1)}
		for range outputs {
			outputs = append(outputs[1:], outputs[0])
			text := heading + strings.Join(outputs, heading)
			input, err := read(text)
			if err != nil || len(input.Written.Objects) != len(outputs) {
				t.Fatalf("got %+v, %v of %s", input, err, text)
			}
			for _, object := range input.Written.Objects {
				if slice, ok := object.(*discoveryv1.EndpointSlice); ok && slice.AddressType != "IPv4" {
					t.Errorf("%s lost its addressType in %s", slice.Name, text)
				}
			}
		}
	}
}

func TestALongStringIsOneValue(t *testing.T) {
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:"
	numbers := strings.Repeat("1,", limit.Mebibyte/2)
	for name, data := range map[string]string{
		"a block":     "\n  a: |\n" + strings.Repeat("    [,\n", limit.Mebibyte/3),
		"plain":       "\n  a: " + numbers,
		"in quotes":   "\n  a: '[" + numbers + "\n    " + numbers + "]'",
		"in brackets": " {\n  a: \"\\\"" + numbers + "\",\n}",
	} {
		if _, err := read(configMap + data + "\n---\n" + serviceYAML); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLongYAMLListIsReadInPieces(t *testing.T) {
	const pods = 1500
	padding := "  annotations:\n    note: |\n      - no item\n      " + strings.Repeat("x", 2000) + "\n"
	var items strings.Builder
	for i := range pods {
		items.WriteString(asItem(fmt.Sprintf("metadata:\n  name: p%d\n  uid: u\n%s", i, padding)))
	}
	input, err := read("apiVersion: v1\nitems:\n" + items.String() + "kind: PodList\n")
	if err != nil || len(input.Written.Objects) != pods {
		t.Fatalf("got %v, want %d Pods", err, pods)
	}
	_, err = read("apiVersion: v1\nitems:\n" + items.String() + "- a: b: c\nkind: PodList\n")
	if want := fmt.Sprintf("line %d:", 3+strings.Count(items.String(), "\n")); err == nil ||
		!strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func aliasBomb(seed string, levels, width int) string {
	text := "a0: &a0 " + seed + "\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), width))
	}
	return text
}

func serviceWith(old, replacement string) string {
	return strings.Replace(serviceYAML, old, replacement, 1)
}

var refused = map[string][2]string{
	"nothing":           {"", "no Kubernetes objects found"},
	"other YAML":        {"replicas: 3\n", "no Kubernetes objects found"},
	"a table":           {"NAME   TYPE        CLUSTER-IP\nweb    ClusterIP   10.0.0.1\n", "again with -o yaml"},
	"describe":          {"Name:      web\nNamespace: shop\n", "kubectl describe"},
	"a template":        {serviceWith("name: web", "name: {{ .Release.Name }}"), "helm template"},
	"a quoted template": {serviceWith("app: web", `app: "{{ .Values.app }}"`), "helm template"},
	"binary":            {"\x7fELF\x02\x00\x00\x00", "neither YAML nor JSON"},
	"matchLabels": {serviceWith("app: web", "matchLabels: {app: web}"),
		"line 1: Service/web: spec.selector.matchLabels: this selector is a plain map"},
	"an unquoted true": {"---\n" + serviceWith("app: web", "leader: true"),
		"line 2: Service/web: spec.selector.leader: true is not a string"},
	"a quoted port": {serviceWith("port: 80", `port: "80"`), `spec.ports[0].port: "80" must be a whole number`},
	"a quoted policy port": {
		"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, " +
			"spec: {egress: [{ports: [{port: '53'}]}]}}", "without quotes",
	},
	"a quoted targetPort":   {serviceYAML + "    targetPort: '8080'\n", "spec.ports[0].targetPort"},
	"no ports":              {serviceWith("  ports:\n  - port: 80\n", ""), "spec.ports: required"},
	"a bad label":           {serviceWith("app: web", "app: a b"), "spec.selector.app"},
	"no name":               {serviceWith("name: web", "labels: {}"), "metadata.name is missing"},
	"a miscased kind field": {serviceWith("kind:", "Kind:"), "lacks apiVersion or kind"},
	"a misspelled kind":     {serviceWith("Service", "Sevrice"), "kind: Service"},
	"a non-breaking space":  {serviceWith("apiVersion: v1", "apiVersion:\u00a0v1"), "non-breaking space"},
	"a number with a point": {strings.Replace(serviceJSON, "80", "80.5", 1),
		"spec.ports[0].port: 80.5 must be a whole number"},
	"the wrong group": {serviceWith("Service", "Deployment"), "apiVersion: apps/v1"},
	"a version as a number": {"{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, " +
		"metadata: {name: a}, spec: {version: 8.1}}", "spec.version: 8.1 is not a string"},
	"a selector off its own": {"{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, " +
		"spec: {selector: {matchLabels: {a: b}}, template: {}}}", "does not match"},
	"bad YAML":                 {podYAML + "---\na: b\n\tc: d\n", "line 12: invalid YAML"},
	"a heading":                {serviceYAML + "=== the Pods ===\n" + podYAML, "line 10: this line is not YAML"},
	"a heading on top":         {"Saved on Monday\n" + podYAML, "line 1: this line is not YAML"},
	"an item without its dash": {asItem(serviceYAML) + " " + asItem(podYAML)[1:], "line 11: kind comes a second time"},
	"a second name":            {serviceYAML + "metadata: {name: db}\n", "line 10: metadata comes a second time"},
	"items twice": {"items:\n" + asItem(serviceYAML) + "items: []\nkind: List\n",
		"line 11: items comes a second"},
	"two objects in one": {strings.TrimSuffix(serviceJSON, "}") + ",\n" + podJSON[1:],
		"line 2: metadata comes a second"},
	"a comment above JSON":  {"// saved today\n{\n \"kind\": \"Pod\"\n}", "JSON has no comments"},
	"UTF-16 without a BOM":  {inUTF16(serviceJSON, binary.LittleEndian), "byte order mark"},
	"bad JSON":              {"[\n" + podJSON + ",\n{\"a\":\n tru}]", "line 4: invalid JSON"},
	"JSON cut short":        {serviceJSON + podJSON[:50], "cut short"},
	"a YAML List cut short": {"apiVersion: v1\nitems:\n" + asItem(serviceYAML), "cut short"},
	"a log cut short":       {serviceJSON + "\n" + logSection[:60], "cut short"},
	"gzip cut short":        {gzipped(cleanYAML)[:60], "cut short"},
	"a zip cut short":       {zipped("a.yaml", cleanYAML)[:90], "cut short"},
	"a tar cut short":       {tarred("a.yaml", cleanYAML)[:600], "standard input:a.yaml: the input is cut short"},
	"a bad entry": {zipped("k8s/elasticsearch/base/a.yaml", "kind: Pod: c", "b.yaml", cleanYAML),
		"k8s/elasticsearch/base/a.yaml: line 1"},
	"a newer snapshot": {"{apiVersion: v1, kind: ConfigMap, metadata: {name: es-services-snapshot}, " +
		"data: {format: '4'}}", "upgrade the plugin"},
	"deep JSON":         {`{"a":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}", "levels of nesting"},
	"deep YAML":         {"a: " + strings.Repeat("[", 1000) + strings.Repeat("]", 1000), "levels of nesting"},
	"Lists without end": {strings.Repeat("[", 20) + strings.Repeat("]", 20), "lists inside each other"},
	"gzip without end":  {gzipped(gzipped(gzipped(gzipped(gzipped(cleanYAML))))), "archives inside each other"},
	"many aliases":      {aliasBomb("x", 9, 9), "aliases expanded"},
	"a billion replicas": {"{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, " +
		"spec: {replicas: 1000000000, template: {}}}", "limit for a prediction"},
}

func TestRefusals(t *testing.T) {
	large := map[string][2]string{
		"a long string":   {`{"a":"` + strings.Repeat("x", limit.ObjectBytes) + `"}`, "one object is larger"},
		"a long line":     {"a: " + strings.Repeat("x", limit.ObjectBytes), "one object is larger"},
		"many values":     {"a: [" + strings.Repeat("0,", 2*limit.ObjectValues) + "]", "values in one object"},
		"many in JSON":    {`{"a":[` + strings.Repeat("0,", limit.ObjectValues+1) + "0]}", "values in one object"},
		"long aliases":    {aliasBomb(strings.Repeat("x", limit.Mebibyte), 1, 100), "aliases expanded"},
		"endless newline": {gzipped(strings.Repeat("\n", 2*limit.Mebibyte)), "between two objects"},
		"many objects":    {gzipped("[" + strings.Repeat("{},", limit.Objects) + "{}]"), "1000000 objects"},
		"many entries":    {zipped(slices.Repeat([]string{"a/", ""}, limit.Entries+1)...), "entries"},
	}
	for _, inputs := range []map[string][2]string{refused, large} {
		for name, input := range inputs {
			t.Run(name, func(t *testing.T) {
				if _, err := read(input[0]); err == nil || !strings.Contains(err.Error(), input[1]) ||
					strings.Contains(err.Error(), "\n") {
					t.Errorf("got %v, want one line with %q", err, input[1])
				}
			})
		}
	}
}

func TestNotes(t *testing.T) {
	var newer strings.Builder
	for i := range 50 {
		fmt.Fprintf(&newer,
			`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p%d","uid":"u"},"spec":{"future":1}}`, i)
	}
	for name, test := range map[string][2]string{
		"a miscased field": {serviceYAML + "    targetport: 1\n",
			"standard input: Service/web: unknown field spec.ports[0].targetport is ignored. Did you mean targetPort?"},
		"a misspelled field": {serviceWith("selector", "selectors"), "Did you mean selector?"},
		"in an ECK resource": {"{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, " +
			"metadata: {name: a}, spec: {nodesets: []}}", "spec.nodesets is ignored. Did you mean nodeSets?"},
		"a newer cluster": {newer.String(), "another Kubernetes release: Pod spec.future."},
		"a retired version": {"{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}}",
			"extensions/v1beta1 is retired"},
		"two copies that differ": {strings.ReplaceAll(serviceYAML+serviceWith("80", "81"), "name: web",
			"name: web\n  uid: u"), "Service/web is in the input twice"},
		"a repeated key":   {serviceYAML + "  selector: {}\n", "line 10"},
		"another document": {serviceYAML + "---\nhello\n", "line 11: skipped"},
		"a chart's values": {zipped("values.yaml", "a: b", "a.yaml", serviceYAML),
			"not a Kubernetes object in standard input:values.yaml"},
		"a refusal":        {"Error from server (Forbidden): pods is forbidden\n" + serviceYAML, "pods is forbidden"},
		"two equal copies": {serviceYAML + serviceYAML, ""},
	} {
		input, err := read(test[0])
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		notes := slices.DeleteFunc(input.Completed.Notes,
			func(note string) bool { return strings.HasPrefix(note, "This is a prediction") })
		if len(notes) != min(1, len(test[1])) || !strings.Contains(strings.Join(notes, ""), test[1]) {
			t.Errorf("%s: got %q, want one note with %q", name, notes, test[1])
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a/services.YML": serviceYAML, "a/pods.json": "",
		"b/pods.json": `{"apiVersion":"v1","kind":"List","items":[]}`, "notes.txt": "{", ".git/x.json": "{",
	} {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	check(os.Symlink(dir, filepath.Join(dir, "loop.yaml")))
	input, err := Read([]string{dir}, Options{Namespace: "a"})
	if err != nil {
		t.Fatal(err)
	}
	snap := snapshot.New(input.Completed)
	if len(input.Written.Objects) != 1 || snap.Need(snapshot.In(kinds.Pod, "a")) ||
		!snap.Need(snapshot.In(kinds.Pod, "b")) {
		t.Errorf("an empty file is unknown and an empty list is none; got %v", input.Completed.Coverage)
	}
	if notes := strings.Join(input.Completed.Notes, ""); !strings.Contains(notes, "loop.yaml") {
		t.Errorf("the link to a folder was skipped in silence: %q", notes)
	}
}

// Whatever is read can be written, and that reads back as the same number of objects.
func FuzzRead(f *testing.F) {
	for _, text := range sameObjects {
		f.Add([]byte(text))
	}
	for _, input := range refused {
		f.Add([]byte(input[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		input, err := Read([]string{"-"}, Options{Stdin: bytes.NewReader(data)})
		if err != nil {
			return
		}
		var saved bytes.Buffer
		written, err := snapfile.Write(&saved, input.Written)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Read([]string{"-"}, Options{Stdin: &saved})
		if err != nil || len(again.Written.Objects) != written {
			t.Fatalf("%d objects were written, and reading them gave %v", written, err)
		}
	})
}
