package plugin_test

import "testing"

// These dumps hold what a real kubelet wrote. testdata/live/README.md says how to record them again.
func TestDumpsOfLiveCases(t *testing.T) {
	for _, c := range loadCases(t, "testdata/live/*") {
		if c.IsRecorded() {
			t.Run(c.Name, func(t *testing.T) { checkCase(t, c, []string{"-f", c.Dump()}) })
		}
	}
}
