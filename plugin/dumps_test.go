package plugin_test

import (
	"strings"
	"testing"
)

// These dumps hold what a real kubelet wrote. testdata/live/README.md says how to record them again.
func TestDumpsOfLiveCases(t *testing.T) {
	for _, c := range loadCases(t, "testdata/live/*") {
		if c.IsRecorded() {
			t.Run(c.Name, func(t *testing.T) { checkCase(t, c, []string{"-f", c.Dump()}) })
		}
	}
}

func TestLogsAreQuotedUnlessTurnedOff(t *testing.T) {
	const dump = " -n crash-missing-setting -f testdata/live/crash-missing-setting/dump "
	for _, command := range []string{"explain web", "trace web:80 --from deploy/web"} {
		for flag, want := range map[string]bool{"--logs": true, "--logs=false": false} {
			got := run(t, "", strings.Fields(command+dump+flag)...)
			if got.status != 1 || strings.Contains(got.stdout, "DATABASE_URL") != want {
				t.Errorf("%s %s: got %+v", command, flag, got)
			}
		}
	}
}
