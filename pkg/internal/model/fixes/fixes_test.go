package fixes

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// applied returns what the API server would make of a document and a patch.
func applied(t *testing.T, document string, p Patch) (string, error) {
	t.Helper()
	if p.Type == "merge" {
		result, err := jsonpatch.MergePatch([]byte(document), p.Body)
		return string(result), err
	}
	operations, err := jsonpatch.DecodePatch(p.Body)
	if err != nil {
		t.Fatal(err)
	}
	result, err := operations.Apply([]byte(document))
	return string(result), err
}

func decoded(t *testing.T, text string) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestPatchesChangeOnlyTheirField(t *testing.T) {
	const before = `{"sets": [{"name": "a"}, {"name": "b", "spec": {"size": 1, "keep": 2}}]}`
	sets := []string{"sets"}
	a, b := decoded(t, `{"name": "a"}`), decoded(t, `{"name": "b", "spec": {"size": 1}}`)
	for name, c := range map[string]struct {
		patch Patch
		want  string
	}{
		"a field that is set": {
			InEntry(sets, 1, b, 3, "spec", "size"),
			`{"sets": [{"name": "a"}, {"name": "b", "spec": {"size": 3, "keep": 2}}]}`,
		},
		"a field whose parent is absent": {
			InEntry(sets, 0, a, 3, "spec", "size"),
			`{"sets": [{"name": "a", "spec": {"size": 3}}, {"name": "b", "spec": {"size": 1, "keep": 2}}]}`,
		},
		"a removal": {
			InEntry(sets, 1, b, nil, "spec", "size"),
			`{"sets": [{"name": "a"}, {"name": "b", "spec": {"keep": 2}}]}`,
		},
		"one more entry": {
			Append(decoded(t, before), sets, "c"),
			`{"sets": [{"name": "a"}, {"name": "b", "spec": {"size": 1, "keep": 2}}, "c"]}`,
		},
		"the first entry": {
			Append(decoded(t, before), []string{"tls", "names"}, "c"),
			`{"tls": {"names": ["c"]}, ` + before[1:],
		},
	} {
		got, err := applied(t, before, c.patch)
		if err != nil || !jsonpatch.Equal([]byte(got), []byte(c.want)) {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}

func TestPatchOfAnEntryThatHasMovedFails(t *testing.T) {
	patch := InEntry([]string{"sets"}, 0, decoded(t, `{"name": "b"}`), 3, "size")
	got, err := applied(t, `{"sets": [{"name": "a"}, {"name": "b"}]}`, patch)
	if err == nil {
		t.Errorf("it changed another entry: %s", got)
	}
}

func TestFixSuitsWhoeverOwnsTheObject(t *testing.T) {
	ownedBy := func(apiVersion, kind string) metav1.ObjectMeta {
		return metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind}}}
	}
	labelled := func(key, value string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Labels: map[string]string{key: value}}
	}
	for name, c := range map[string]struct {
		metadata   metav1.ObjectMeta
		file, says string
		hasCommand bool
	}{
		"nobody":           {hasCommand: true},
		"a built-in owner": {metadata: ownedBy("apps/v1", "Deployment"), hasCommand: true},
		"an operator":      {metadata: ownedBy("db.example.com/v1", "Cluster"), says: "would undo a patch"},
		"Helm":             {metadata: labelled("heritage", "Helm"), says: "Helm manages it", hasCommand: true},
		"a file":           {file: "web.yaml", says: "change spec.type of Service/web in web.yaml"},
	} {
		service := &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: c.metadata}
		service.Name = "web"
		contents := snapshot.Contents{Undeployed: map[snapshot.Key]string{}}
		if c.file != "" {
			contents.Undeployed[snapshot.KeyOf(service)] = c.file
		}
		fix := Writer{Snap: snapshot.New(contents)}.Patch("Fix it.", service, Merge("NodePort", "spec", "type"))
		said := fix.Summary + strings.Join(fix.Warnings, " ")
		if !strings.Contains(said, c.says) || (fix.CommandLine.String() != "") != c.hasCommand {
			t.Errorf("%s: got %+v", name, fix)
		}
	}
}
