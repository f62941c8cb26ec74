//go:build e2e

package e2e

import (
	"flag"
	"os"
	"regexp"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files of the commands that need a cluster")

var timestamp = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT\S+`)

// expectGolden compares text with a golden file, the times of its lines aside.
func (l *lab) expectGolden(name, text string) {
	l.t.Helper()
	path, text := testdata+"/golden/"+name+".txt", timestamp.ReplaceAllString(text, "TIME")
	if *update {
		l.must(os.WriteFile(path, []byte(text), 0o644))
	} else if diff := cmp.Diff(l.read(path), text); diff != "" {
		l.t.Errorf(
			"%s is not what the program prints; if that is right, run make e2e ARGS='-run TestWaitAndWatch "+
				"-update'\n%s", path, diff)
	}
}
