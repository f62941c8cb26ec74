package inspect_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/inspect"
)

var damageRounds = flag.Int("rounds", 6, "how many damaged copies of each recorded case are examined")

// damage removes or empties about one value in so many, as redaction and hand-editing do.
func damage(random *rand.Rand, value any, rarity int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			damage(random, item, rarity)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if random.IntN(rarity) > 0 ||
				slices.Contains([]string{"apiVersion", "kind", "name", "metadata", "items"}, key) {
				damage(random, value[key], rarity)
			} else if _, isText := value[key].(string); isText && random.IntN(4) == 0 && key != "creationTimestamp" {
				value[key] = ""
			} else {
				delete(value, key)
			}
		}
	}
}

// Whatever is missing from objects that can be read, every report is made without a panic.
func TestDamagedObjects(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/cases/*/objects.yaml")
	examined := 0
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		whole, err := yaml.YAMLToJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		for round := range *damageRounds {
			var list any
			if err := json.Unmarshal(whole, &list); err != nil {
				t.Fatal(err)
			}
			random := rand.New(rand.NewPCG(uint64(i), uint64(round)))
			damage(random, list, 8+random.IntN(60))
			damaged, _ := json.Marshal(list)
			source, err := inspect.Files([]string{"-"},
				inspect.FileOptions{
					Stdin: bytes.NewReader(damaged), KubeVersion: []string{"1.15", "1.23", "1.34"}[round%3],
				})
			if err != nil {
				continue
			}
			examined++
			_, explainErr := source.Explain(t.Context(), inspect.Query{})
			_, diffErr := source.Diff(t.Context(), inspect.Query{})
			_, versionsErr := source.Versions(t.Context(), inspect.VersionsQuery{})
			_, topologyErr := source.Topology(t.Context(), inspect.TopologyQuery{})
			if explainErr != nil || diffErr != nil || versionsErr != nil || topologyErr != nil {
				t.Errorf("%s, round %d: %v %v %v %v", path, round, explainErr, diffErr, versionsErr, topologyErr)
			}
		}
	}
	if examined < len(paths)**damageRounds/2 {
		t.Errorf("only %d copies could be read", examined)
	}
}
