package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"kubectl-es-services/pkg/report"
)

func (s Style) changeLine(
	at time.Time, change report.Change, name string, findings []report.Finding, withMessage bool, state ...string,
) string {
	parts := append([]string{at.Format(time.RFC3339), Text(name)}, state...)
	switch {
	case change == report.ChangeDeleted:
		parts = append(parts[:2], "DELETED")
	case len(findings) > 0 && findings[0].Severity != report.SeverityInfo:
		parts = append(parts, "["+string(findings[0].Code)+"]")
		if withMessage {
			parts = append(parts, Text(findings[0].Message))
		}
	}
	return strings.Join(parts, "  ") + "\n"
}

// ServiceChange draws one line of a watch on Services.
func (s Style) ServiceChange(c report.ServiceChange, withMessage bool) string {
	return s.changeLine(c.Time, c.Change, c.Namespace+"/"+c.Name, c.Findings, withMessage,
		s.status(c.Status), Text(s.situation(c.Service)))
}

// ResourceChange draws one line of a watch on versions.
func (s Style) ResourceChange(c report.ResourceChange) string {
	state := fmt.Sprintf("lowest %s, desired %s, Pods: %s",
		cmp.Or(c.Lowest, "none"), cmp.Or(c.Desired, "unknown"), podsPerVersion(c.Pods, c.WantedPods))
	return s.changeLine(c.Time, c.Change, c.Namespace+" "+c.Kind+"/"+c.Name, c.Findings, true,
		s.paint(stateInk[c.State], strings.ToUpper(string(c.State))), Text(state))
}
