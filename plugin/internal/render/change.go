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
		if withMessage {
			parts = append(parts, "["+string(findings[0].Code)+"]", Text(findings[0].Message))
		} else {
			parts = append(parts, "["+Text(cause(findings))+"]")
		}
	}
	return strings.Join(parts, "  ") + "\n"
}

// ServiceChange draws one line of a watch on Services.
func (s Style) ServiceChange(c report.ServiceChange, withMessage bool) string {
	name, situation := c.Namespace+"/"+c.Name, Text(s.situation(c.Service))
	switch {
	case !c.RollingOut:
		return s.changeLine(c.Time, c.Change, name, c.Findings, withMessage, s.status(c.Status), situation)
	case c.Status == report.StatusDown:
		return s.changeLine(c.Time, c.Change, name, nil, false, s.status(c.Status), situation, "(rolling out)")
	}
	return s.changeLine(c.Time, c.Change, name, nil, false, "ROLLING OUT", situation)
}

// ResourceChange draws one line of a watch on versions.
func (s Style) ResourceChange(c report.ResourceChange) string {
	state := fmt.Sprintf("lowest %s, desired %s, Pods: %s",
		cmp.Or(c.Lowest, "none"), cmp.Or(c.Desired, "unknown"), podsPerVersion(c.Pods, c.WantedPods))
	return s.changeLine(c.Time, c.Change, c.Namespace+" "+c.Kind+"/"+c.Name, c.Findings, true,
		s.stateOf(c.Resource), Text(state))
}
