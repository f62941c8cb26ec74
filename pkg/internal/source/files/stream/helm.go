package stream

import (
	"bytes"
	"regexp"
)

// `helm install --dry-run` and `helm get all` print a head, the manifests under
// headings, and then the chart's notes, which are free text.
var (
	helmHead    = regexp.MustCompile(`^NAME: \S+\s+LAST DEPLOYED: `)
	helmPlace   = regexp.MustCompile(`^NAME: \S+\s+LAST DEPLOYED: .*\s+NAMESPACE: ([a-z0-9-]+)\s`)
	helmSource  = regexp.MustCompile(`^# Source: ([^\s/]+/(?:\S+/)?(?:templates|crds)/\S+)\s*$`)
	helmHeading = regexp.MustCompile(`^(MANIFEST|NOTES):\s*$`)
)

func (s *scanner) isHelmHeading(line []byte) bool { return s.inHelmRelease && helmHeading.Match(line) }

// skipHelmSection skips to the next manifest. Notes may hold examples of manifests,
// so they end only with the head of another release.
func (s *scanner) skipHelmSection(start []byte) error {
	s.inHelmRelease = true
	if found := helmPlace.FindSubmatch(start); found != nil {
		s.releaseNamespace = string(found[1])
	}
	isNotes := bytes.HasPrefix(start, []byte("NOTES:"))
	for {
		if err := s.skipLine(); err != nil {
			return err
		}
		ahead, err := s.peek(lookAhead)
		if err != nil || len(ahead) == 0 || helmHead.Match(ahead) || !isNotes && isMarker(firstLine(ahead)) {
			return err
		}
	}
}
