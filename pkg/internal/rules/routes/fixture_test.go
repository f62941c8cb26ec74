package routes_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

// object writes a manifest. id is NAME or NAMESPACE/NAME, and may go on with more metadata after a comma.
func object(kind kinds.Kind, id, rest string) string {
	id, more, _ := strings.Cut(id, ",")
	namespace, name, hasNamespace := strings.Cut(id, "/")
	if !hasNamespace {
		namespace, name = "shop", id
	}
	if kinds.IsClusterScoped(kind) {
		namespace = "''"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s,%s}, %s}",
		kind.WithVersion("v1").GroupVersion(), kind.Kind, namespace, name, more, rest)
}

// cluster returns a snapshot of a server that has these objects and no others.
func cluster(t *testing.T, manifests ...string) *snapshot.Snapshot {
	t.Helper()
	contents := snapshot.Contents{WasLive: true, Coverage: map[snapshot.Scope]snapshot.Access{}}
	for _, descriptor := range kinds.All() {
		contents.Coverage[snapshot.In(descriptor.Kind, "")] = snapshot.Access{}
	}
	for _, manifest := range manifests {
		var header struct{ APIVersion, Kind string }
		data, err := yaml.YAMLToJSON([]byte(manifest))
		if err != nil || yaml.Unmarshal(data, &header) != nil {
			t.Fatalf("%s: %v", manifest, err)
		}
		api := ingest.Recognize(schema.FromAPIVersionAndKind(header.APIVersion, header.Kind))
		decoded := api.New("v1")
		if _, err := ingest.DecodeJSON(data, decoded); err != nil {
			t.Fatalf("%s: %v", manifest, err)
		}
		contents.Objects = append(contents.Objects, api.Keep(decoded, "v1"))
	}
	return snapshot.New(contents)
}

// selectFor takes "[METHOD] URL [Name:value...]".
func selectFor(t *testing.T, snap *snapshot.Snapshot, text string) routes.Selection {
	t.Helper()
	words := strings.Fields(text)
	if strings.HasPrefix(text, "http") {
		words = append([]string{""}, words...)
	}
	address, err := targets.ParseAddress(words[1])
	if err != nil {
		t.Fatal(err)
	}
	request, err := routes.NewRequest(address, words[0], words[2:])
	if err != nil {
		t.Fatal(err)
	}
	return routes.New(snap).Select("", request)
}

// gist names where each rule that may take the request sends it. A doubt follows after "? ".
func gist(selection routes.Selection) string {
	if len(selection.Choices) == 0 {
		return strings.TrimSuffix("none? "+selection.Gap, "? ")
	}
	return strings.Join(lists.Map(selection.Choices, func(choice routes.Choice) string {
		ends := lists.Map(choice.Matches, func(m routes.Match) string {
			switch {
			case m.Refused:
				return "refused"
			case m.Redirect != nil:
				redirect := m.RedirectOf(selection.Request)
				return fmt.Sprint(redirect.Status, " ", redirect.Location())
			case m.RewrittenBy != "":
				return m.Backends[0].Name + " " + m.BackendPath
			}
			return m.Backends[0].Name
		})
		return strings.TrimSuffix(strings.Join(ends, " or ")+"? "+choice.Doubt, "? ")
	}), " and ")
}

// expect takes the gist for each request. After "? " comes a part of the doubt.
func expect(t *testing.T, snap *snapshot.Snapshot, table map[string]string) {
	t.Helper()
	for request, want := range table {
		got := gist(selectFor(t, snap, request))
		gotEnds, gotDoubt, isDoubted := strings.Cut(got, "? ")
		wantEnds, wantDoubt, wantsDoubt := strings.Cut(want, "? ")
		if gotEnds != wantEnds || isDoubted != wantsDoubt || !strings.Contains(gotDoubt, wantDoubt) {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}
