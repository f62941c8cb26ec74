package stack

import (
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

func one(finding report.Finding) []report.Finding { return []report.Finding{finding} }

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

// finding returns an error about the member itself.
func (m *member) finding(code report.Code, message string, facts ...report.Fact) report.Finding {
	return report.Finding{
		Code: code, Severity: report.SeverityError, Message: message, Facts: facts,
		Subject: m.ref, Objects: []report.Object{m.ref},
	}
}

// quoted is a fact in the words of the operator, which may hold a URL with a password.
func quoted(label, words string) report.Fact { return findings.Fact(label, mask.Text(words)) }

// lasted reports whether a state that began then is at least so old. One whose start is not known is.
func (m *member) lasted(then time.Time, atLeast time.Duration) bool {
	return then.IsZero() || m.snap.Time.Sub(then) >= atLeast
}

// forHowLong returns " for 5m", or "" for what is new or has no known start.
func (m *member) forHowLong(then time.Time) string {
	if then.IsZero() || !m.lasted(then, time.Minute) {
		return ""
	}
	return " for " + duration.ShortHumanDuration(m.snap.Time.Sub(then))
}

func latest(times ...time.Time) time.Time {
	var last time.Time
	for _, t := range times {
		if t.After(last) {
			last = t
		}
	}
	return last
}

// patch returns a fix that patches the member's resource.
func (m *member) patch(summary string, p fixes.Patch) *report.Fix {
	return fixes.Writer{Snap: m.snap, Commands: m.commands}.Resource(summary, m.id, p)
}
