package plugin_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSARIFPutsEachFindingAtItsLine(t *testing.T) {
	broken := strings.Replace(apiService, "targetPort: http", "targetPort: web", 1)
	before := saved(t, "before.yaml", manifests("", apiService, apiDeployment))
	file := saved(t, "my change.yaml", manifests("", apiDeployment, broken))
	for _, test := range []struct{ input, with, want string }{
		{"", file, "NamedPortUnresolved error new /my%20change.yaml:5"},
		{rendered(broken, apiDeployment), "-", "NamedPortUnresolved error new api/templates/all.yaml:1"},
	} {
		result := run(t, test.input, "explain", "-f", before, "--with", test.with, "-o", "sarif")
		var log struct {
			Version string
			Runs    []struct {
				Results []struct {
					RuleID, Level, BaselineState string
					Locations                    []struct {
						PhysicalLocation struct {
							ArtifactLocation struct{ URI string }
							Region           struct{ StartLine int }
						}
					}
				}
			}
		}
		err := json.Unmarshal([]byte(result.stdout), &log)
		if err != nil || log.Version != "2.1.0" || result.status != 1 {
			t.Fatalf("got %+v and %v", result, err)
		}
		found := log.Runs[0].Results[0]
		at := found.Locations[0].PhysicalLocation
		place := at.ArtifactLocation.URI
		if strings.HasPrefix(place, "file:///") {
			place = place[strings.LastIndex(place, "/"):]
		}
		got := fmt.Sprintf("%s %s %s %s:%d", found.RuleID, found.Level, found.BaselineState, place, at.Region.StartLine)
		if got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
