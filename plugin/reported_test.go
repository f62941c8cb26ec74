package plugin_test

import (
	"path/filepath"
	"testing"
)

// These cases are about one input as it is, so they make no trip through a snapshot.
func TestReportedCases(t *testing.T) {
	for _, c := range loadCases(t, "testdata/reported/*") {
		t.Run(c.Name, func(t *testing.T) {
			checkCase(t, c, c.FileArgs())
			for _, step := range c.Runs {
				t.Run("run", func(t *testing.T) {
					args := step.Args
					t.Chdir(c.Dir)
					if !step.OwnSource {
						inside := c
						inside.Input, _ = filepath.Rel(c.Dir, c.Input) // it was joined from these
						args = append(append(args, inside.FileArgs()...), "-n", c.Namespace)
					}
					result := run(t, "", args...)
					for _, fault := range step.Check(result.status, result.stdout+result.stderr) {
						t.Error(fault)
					}
				})
			}
		})
	}
}
