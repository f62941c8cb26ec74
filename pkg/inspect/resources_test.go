package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
)

func TestStuckResourcesAreToldOnce(t *testing.T) {
	source, err := inspect.Files([]string{"../../testdata/reported/resources-without-services/input.yaml"},
		inspect.FileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	others := func(query inspect.Query) string {
		result, err := source.Explain(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		var all []string
		for _, other := range result.Others {
			all = append(all, fmt.Sprintf("%s/%s %s", other.Kind, other.Name, gist(other.Findings)))
		}
		return strings.Join(all, "\n")
	}
	// Elasticsearch/nocert is stuck too, and its Services say so.
	const want = `Elasticsearch/keystore error ResourceInvalid
Elasticsearch/nomaster error ResourceInvalid
Elasticsearch/ok error UpgradeStalled
Kibana/nosvc error RefMissing
Kibana/typo error RefMissing`
	if got := others(inspect.Query{}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := others(inspect.Query{Names: []string{"ok-es-http"}}); got != "" {
		t.Errorf("for one Service, got\n%s", got)
	}
}
