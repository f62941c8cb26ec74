package render

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

var worstFirst = []report.Status{
	report.StatusDown, report.StatusDegraded, report.StatusUnknown,
	report.StatusHealthy, report.StatusIdle, report.StatusExternal,
}

func portName(port report.Port) string { return fmt.Sprintf("%d/%s", port.Port, port.Protocol) }

// situation is the verdict in a few words.
func (s Style) situation(service report.Service) string {
	var all, empty []string
	for _, port := range service.Ports {
		all = append(all, portName(port))
		if port.Ready == 0 {
			empty = append(empty, portName(port))
		}
	}
	predicted := ""
	if service.Basis == report.BasisPrediction {
		predicted = " (predicted)"
	}
	switch {
	case service.ExternalName != "":
		return "an ExternalName for " + service.ExternalName
	case service.Status == report.StatusExternal:
		return "an ExternalName, so endpoints do not apply"
	case service.Status == report.StatusUnknown && slices.ContainsFunc(service.Findings, isNotListening):
		return "its Pods refuse a port that may not be in use"
	case service.Status == report.StatusUnknown:
		return "what would tell was not read; see the notes"
	case service.Status == report.StatusIdle:
		return "empty on purpose"
	case len(empty) > 0 && slices.ContainsFunc(service.Findings, isRefusal):
		return "nothing answers on " + s.few(empty, 2)
	case len(empty) == 1:
		return "port " + empty[0] + " has no endpoints" + predicted
	case len(empty) > 1:
		return "ports " + s.few(empty, 2) + " have no endpoints" + predicted
	case len(all) == 0:
		return count(service.ReadyAddresses, "ready address") + ", no ports" + predicted
	}
	return count(service.ReadyAddresses, "ready address") + " on " + s.few(all, 2) + predicted
}

func (s Style) headline(service report.Service) string {
	name, situation := Text(fullName(service)), Text(s.situation(service))
	if service.RollingOut {
		situation += ", rolling out"
	}
	gap := "  "
	if columns(name)+len(service.Status)+columns(situation)+4 > width {
		gap = "\n  "
	}
	return s.paint(bold, name) + "  " + s.status(service.Status) + gap + situation + "\n"
}

// Headlines draws one verdict for each Service, and the first fault of one that has any.
func (s Style) Headlines(services []report.Service) string {
	var out strings.Builder
	for _, service := range services {
		out.WriteString(s.headline(service))
		if len(service.Findings) > 0 && isFault(service.Findings[0]) {
			first := service.Findings[0]
			out.WriteString(s.block("Cause", bold, first.Message+" "+bracketed(first.Code)))
		}
	}
	return out.String()
}

// sections draws Services worst first, and then the causes outside them. Unless they
// were asked for by name, the roots of outages lead, those that are fine are only counted,
// those that only suffer from another's fault are named under it, and mere info is left out.
func (s Style) sections(o outages, services []report.Service, named bool, causes []report.Service) []string {
	sorted := slices.SortedStableFunc(slices.Values(services), func(a, b report.Service) int {
		return slices.Index(worstFirst, a.Status) - slices.Index(worstFirst, b.Status)
	})
	everything := named || s.Wide || len(services) == 1
	var roots, rest, lesser, portless []string
	for _, outage := range o.apart {
		if outage.Finding.Severity == report.SeverityError {
			roots = append(roots, s.outageSection(o, outage))
		} else {
			lesser = append(lesser, s.outageSection(o, outage))
		}
	}
	add := func(service report.Service, withNotes bool) {
		section := s.section(o, service, withNotes)
		if !everything && o.takesOthersDown(service) {
			roots = append(roots, section)
		} else {
			rest = append(rest, section)
		}
	}
	for _, service := range sorted {
		switch {
		case everything || needsSection(o, service):
			add(service, everything)
		case slices.ContainsFunc(service.Findings, isPortless):
			portless = append(portless, fullName(service))
		}
	}
	for _, cause := range causes {
		if s.Wide || needsSection(o, cause) {
			add(cause, s.Wide)
		}
	}
	sections := slices.Concat(roots, rest, lesser)
	if len(portless) > 0 { // they look broken in kubectl's output, so silence would not reassure
		sections = append(sections, wrap("", "  ", fmt.Sprintf("Not a fault: %s. Headless without ports gives DNS "+
			"names only; explain one by name to get a Service for traffic. [%s]",
			s.few(portless, 3), report.HeadlessWithoutPorts)))
	}
	return sections
}

func isPortless(finding report.Finding) bool { return finding.Code == report.HeadlessWithoutPorts }

func isNotListening(finding report.Finding) bool { return finding.Code == report.PortNotListening }

func isRefusal(finding report.Finding) bool {
	return isNotListening(finding) && finding.Severity == report.SeverityError
}

func isFault(finding report.Finding) bool { return finding.Severity != report.SeverityInfo }

func needsSection(o outages, service report.Service) bool {
	troubled := service.Status == report.StatusDown || service.Status == report.StatusUnknown ||
		slices.ContainsFunc(service.Findings, isFault)
	return troubled && !o.explainsAll(service.Ref(), service.Findings) || len(o.affected[service.Ref()]) > 0
}

// section draws one Service. Of a root that is idle, a note is the cause.
func (s Style) section(o outages, service report.Service, withNotes bool) string {
	withNotes = withNotes || service.Status == report.StatusIdle
	var findings []report.Finding
	for _, finding := range o.abridged(service.Ref(), service.Findings) {
		if withNotes || isFault(finding) {
			findings = append(findings, finding)
		}
	}
	section := s.headline(service)
	if service.Purpose != "" && service.Owner != nil {
		section += wrap("  ", "  ", fmt.Sprintf("Made by ECK for %s. Purpose: %s.", service.Owner, service.Purpose))
	}
	section += s.findings(findings) + s.breaks(service.Breaks)
	return section + s.affectedLines(o, o.affected[service.Ref()], true)
}

// breaks draws what fails with a Service, each on a line of its own.
func (s Style) breaks(lines []string) string {
	const shown = 4
	if len(lines) == 0 {
		return ""
	}
	if !s.Wide && len(lines) > shown+1 {
		lines = append(slices.Clip(lines[:shown]), fmt.Sprintf("and %d more", len(lines)-shown))
	}
	out := "\n" + s.block("Breaks", red, lines[0])
	for _, line := range lines[1:] {
		out += wrap(textIndent, textIndent, line)
	}
	return out
}

func tally(services []report.Service) string {
	counts := map[report.Status]int{}
	for _, service := range services {
		counts[service.Status]++
	}
	always := []report.Status{report.StatusDown, report.StatusDegraded, report.StatusHealthy}
	var parts []string
	for _, status := range worstFirst {
		if counts[status] > 0 || slices.Contains(always, status) {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return strings.Join(parts, ", ")
}
