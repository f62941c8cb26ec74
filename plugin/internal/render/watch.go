package render

import (
	"cmp"
	"fmt"
	"time"

	"kubectl-es-services/pkg/report"
)

// This file draws the lines of --watch.

func changeLine(at time.Time, change report.Change, name string, state ...string) string {
	if change == report.ChangeDeleted {
		state = []string{"DELETED"}
	}
	return at.Format(time.RFC3339) + "  " + Text(name) + "  " + joined("  ", state...) + "\n"
}

// firstFault names the first finding, unless it is only info.
func firstFault(findings []report.Finding, withMessage bool) string {
	switch {
	case len(findings) == 0 || !isFault(findings[0]):
		return ""
	case withMessage:
		return Text(bracketed(findings[0].Code) + "  " + findings[0].Message)
	}
	return Text("[" + cause(findings) + "]")
}

// ServiceChange draws one line of a watch on Services.
func (s Style) ServiceChange(c report.ServiceChange, withMessage bool) string {
	status, situation := s.status(c.Status), Text(s.situation(c.Service))
	detail := firstFault(c.Findings, withMessage)
	switch {
	case c.RollingOut && c.Status == report.StatusDown:
		detail = "(rolling out)"
	case c.RollingOut:
		status, detail = "ROLLING OUT", ""
	case c.Root != nil:
		detail = joined("  ", detail, Text("root cause: "+objectName(*c.Root)))
	}
	return changeLine(c.Time, c.Change, fullName(c.Service), status, situation, detail)
}

// ResourceChange draws one line of a watch on versions.
func (s Style) ResourceChange(c report.ResourceChange) string {
	state := fmt.Sprintf("lowest %s, desired %s, Pods: %s",
		cmp.Or(c.Lowest, "none"), cmp.Or(c.Desired, "unknown"), podsPerVersion(c.Pods, c.WantedPods))
	return changeLine(c.Time, c.Change, c.Namespace+" "+c.Kind+"/"+c.Name,
		s.stateOf(c.Resource), Text(state), firstFault(c.Findings, true))
}
