package stack

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// effect is what a problem means for its resource. The severity and the condition both follow from it.
type effect int

const (
	// blocks means that the resource cannot reach its spec until someone acts.
	blocks effect = iota
	// fails means that the resource does not work, and degrades that a part of it does not.
	fails
	degrades
	// missesBound means that the resource does not meet a version that the user asked for.
	missesBound
	warns
	informs
)

// problem is a finding that has no severity yet.
type problem struct {
	report.Finding
	effect effect
}

func one(p problem) []problem { return []problem{p} }

func (p problem) with(effect effect) problem {
	p.effect = effect
	return p
}

// final marks those problems that block as ones that no waiting will cure.
func final(found []problem) []problem {
	for i := range found {
		if found[i].effect == blocks {
			found[i].Outlook = report.OutlookFinal
		}
	}
	return found
}

func anyHasEffect(found []problem, effects ...effect) bool {
	return slices.ContainsFunc(found, func(p problem) bool { return slices.Contains(effects, p.effect) })
}

func asFindings(found []problem) []report.Finding {
	return lists.Map(found, func(p problem) report.Finding {
		switch p.effect {
		case blocks, fails, missesBound:
			p.Severity = report.SeverityError
		case degrades, warns:
			p.Severity = report.SeverityWarning
		case informs:
			p.Severity = report.SeverityInfo
		}
		return p.Finding
	})
}

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

// problem returns a problem about the member itself. Its effect is blocks, unless the caller changes that.
func (m *member) problem(code report.Code, message string, facts ...report.Fact) problem {
	subject := m.ref
	if m.workload != nil {
		subject = m.workload.Ref
	}
	return problem{Finding: report.Finding{
		Code: code, Message: message, Facts: facts, Subject: subject, Objects: []report.Object{subject},
	}}
}

// warningOn returns a warning about some of the member's Pods or StatefulSets.
func (m *member) warningOn(holders []holder, code report.Code, message string, facts ...report.Fact) problem {
	finding := m.problem(code, message, facts...)
	finding.Objects = refs(holders)
	return finding.with(warns)
}

// quoted returns a fact with a message of the operator. It hides credentials, since a URL may include a
// password.
func quoted(label, words string) report.Fact { return findings.Fact(label, mask.Text(words)) }

// lasted reports whether a state has lasted for at least some time. That is assumed if its start is not known.
func (m *member) lasted(then time.Time, atLeast time.Duration) bool {
	return then.IsZero() || m.snap.Time.Sub(then) >= atLeast
}

// zeroForDump returns zero for a dump, and the allowance otherwise. We take the newest timestamp in a dump as its
// time. A stuck namespace gets no new timestamps, so a dump cannot show how long the last state has lasted.
func (m *member) zeroForDump(allowance time.Duration) time.Duration {
	if !m.snap.FromServer() {
		return 0
	}
	return allowance
}

// forHowLong returns " for 5m", or "" for what is new or has no known start.
func (m *member) forHowLong(then time.Time) string { return prose.ForHowLong(then, m.snap.Time) }

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// lastEdited returns when the member's resource was changed or, if that is not known, created.
func (m *member) lastEdited() time.Time {
	return latest(m.resource.Changed(), m.resource.Object.GetCreationTimestamp().Time)
}

// patch returns a fix that patches the member's resource.
func (m *member) patch(summary string, p fixes.Patch) *report.Fix {
	return fixes.Writer{Snap: m.snap, Commands: m.commands}.Resource(summary, m.id, p)
}

// annotate returns a fix that sets an annotation of the member's resource, or removes it if the value is nil.
func (m *member) annotate(summary, key string, value any) *report.Fix {
	writer := fixes.Writer{Snap: m.snap, Commands: m.commands}
	return writer.Patch(summary, m.resource.Object, fixes.Merge(value, "metadata", "annotations", key))
}
