package inspect_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// answers are what the reports on a source claim, a line each.
type answers struct {
	alarms, patches []string
	// hedged are the alarms that say what they could not check.
	hedged []string
	notes  string
}

func (a *answers) add(subject string, findings []report.Finding) {
	for _, finding := range findings {
		if finding.Severity == report.SeverityInfo {
			continue
		}
		claim := fmt.Sprint(subject, " ", finding.Code)
		a.alarms = append(a.alarms, claim)
		if finding.Reason != "" {
			a.alarms = append(a.alarms, fmt.Sprint(claim, " ", finding.Reason))
		}
		if slices.ContainsFunc(finding.Facts, func(fact report.Fact) bool { return fact.Label == "not checked" }) {
			a.hedged = append(a.hedged, claim)
		}
		if fix := finding.Fix; fix != nil && fix.Patch != nil {
			a.patches = append(a.patches, fmt.Sprint(claim, " ", fix.Target, " ", string(fix.Patch)))
		}
	}
}

func answersOf(t *testing.T, source *inspect.Source) answers {
	t.Helper()
	query := inspect.Query{SkipLogs: true}
	services, err := source.Explain(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	versions, err := source.Versions(t.Context(), inspect.VersionsQuery{Query: query})
	if err != nil {
		t.Fatal(err)
	}
	a := answers{notes: strings.Join(slices.Concat(services.Notes, versions.Notes), "\n")}
	for _, service := range services.Services {
		a.add(service.Namespace+"/"+service.Name, service.Findings)
	}
	for _, other := range services.Others {
		a.add(other.Kind+"/"+other.Name, other.Findings)
	}
	for _, resource := range versions.Resources {
		a.add(resource.Kind+"/"+resource.Name, resource.Findings)
	}
	return a
}

func savedFrom(t *testing.T, source *inspect.Source, namespace string) []byte {
	t.Helper()
	var file bytes.Buffer
	saved, err := source.Snapshot(t.Context(), namespace)
	if err == nil {
		_, err = saved.Encode(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func reopened(t *testing.T, file []byte) *inspect.Source {
	t.Helper()
	source, err := inspect.Files([]string{"-"}, inspect.FileOptions{Stdin: bytes.NewReader(file)})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// openCase returns nil for a case whose input is meant to be refused, or is more than a file.
func openCase(t *testing.T, expected string) *inspect.Source {
	t.Helper()
	c := struct{ Input, KubeVersion, Namespace string }{Input: "objects.yaml"}
	data, err := os.ReadFile(expected)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		t.Fatal(err)
	}
	input := filepath.Join(filepath.Dir(expected), c.Input)
	if info, err := os.Stat(input); err != nil || info.IsDir() {
		return nil
	}
	source, _ := inspect.Files([]string{input}, inspect.FileOptions{KubeVersion: c.KubeVersion, Namespace: c.Namespace})
	return source
}

func beyond(claims []string, allowed ...[]string) []string {
	all := slices.Concat(allowed...)
	return slices.DeleteFunc(slices.Clone(claims), func(claim string) bool { return slices.Contains(all, claim) })
}

// Every case goes through a file of each format. So a new check that takes a
// field which a file lacks for an empty one fails here, on its own case.
func TestSnapshotsClaimNoMoreThanTheyHold(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/*/*/expected.json")
	tried := 0
	for _, path := range paths {
		source := openCase(t, path)
		if source == nil {
			continue
		}
		tried++
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			whole, file := answersOf(t, source), savedFrom(t, source, "")
			old := asFormat1(t, file)
			for name, file := range map[string][]byte{
				"format 2": file, "format 1": old, "format 1, saved anew": savedFrom(t, reopened(t, old), ""),
			} {
				got := answersOf(t, reopened(t, file))
				if invented := beyond(got.alarms, whole.alarms, got.hedged); len(invented) > 0 {
					t.Errorf("%s gives %q; does a check need to ask Snapshot.Holds?", name, invented)
				}
				if wrong := beyond(got.patches, whole.patches); len(wrong) > 0 {
					t.Errorf("%s gives other patches: %q", name, wrong)
				}
				lost := beyond(whole.alarms, got.alarms)
				if len(lost) > 0 && (name == "format 2" || !strings.Contains(got.notes, "not in the snapshot file")) {
					t.Errorf("%s loses %q, with the notes %q", name, lost, got.notes)
				}
			}
		})
	}
	if tried < 80 {
		t.Errorf("only %d cases were tried", tried)
	}
}
