package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// Report draws all that `explain` found: the Services, then the faults of other objects, then the tally.
func (s Style) Report(result *report.Services, named bool) string {
	o := s.newOutages(result)
	sections := s.sections(o, withoutRepeats(result), named, result.Causes)
	var refusals []string
	faulty := 0
	for _, other := range result.Others {
		isFaulty := slices.ContainsFunc(other.Findings, isFault)
		if isFaulty {
			faulty++
		}
		if !named && !s.Wide && (!isFaulty || o.explainsAll(other.Ref(), other.Findings)) {
			continue
		}
		findings := o.abridged(other.Ref(), other.Findings)
		section := s.otherHeadline(other.Ref(), findings) + s.findings(findings)
		if other.Findings[0].Code == report.ChangeRefused { // all else may follow from it
			refusals = append(refusals, section)
		} else {
			sections = append(sections, section)
		}
	}
	sections = append(refusals, sections...)
	if len(result.Services) > 1 {
		line := tally(result.Services)
		if faulty > 0 {
			line += "; " + count(faulty, "other object") + " at fault"
		}
		sections = append(sections, line+"\n")
	}
	return strings.Join(sections, "\n")
}

// withoutRepeats returns the Services without the notes that only repeat the fault of another object.
func withoutRepeats(result *report.Services) []report.Service {
	type fault struct {
		subject report.Object
		code    report.Code
	}
	underOthers := map[fault]bool{}
	for _, other := range result.Others {
		for _, finding := range other.Findings {
			underOthers[fault{finding.Subject, finding.Code}] = true
		}
	}
	isRepeat := func(finding report.Finding) bool {
		return !isFault(finding) && underOthers[fault{finding.Subject, finding.Code}]
	}
	services := slices.Clone(result.Services)
	for i, service := range services {
		services[i].Findings = slices.DeleteFunc(slices.Clone(service.Findings), isRepeat)
	}
	return services
}

func (s Style) otherHeadline(object report.Object, findings []report.Finding) string {
	severity := findings[0].Severity
	word := s.paint(severityInk[severity], strings.ToUpper(string(severity)))
	return s.paint(bold, Text(objectName(object))) + "  " + word + "\n"
}

var severityInk = map[report.Severity]ink{report.SeverityError: red, report.SeverityWarning: yellow}

// ListOthers draws a row for each object that is at fault and is no existing Service.
func (s Style) ListOthers(others []report.Other, withNamespace bool) string {
	if len(others) == 0 {
		return ""
	}
	rows := [][]string{{"NAMESPACE", "OTHER", "SEVERITY", "CAUSE"}}
	for _, other := range others {
		severity := other.Findings[0].Severity
		rows = append(rows, []string{
			cell(other.Namespace), cell(other.Kind + "/" + other.Name),
			s.paint(severityInk[severity], string(severity)), cell(cause(other.Findings)),
		})
	}
	return tableOfClusters(rows, withNamespace, func(i int) string { return others[i].Context })
}
