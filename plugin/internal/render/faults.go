package render

import (
	"slices"

	"kubectl-es-services/pkg/report"
)

// distinctFault is a finding, or the one finding that stands for all those of an outage.
type distinctFault struct {
	context string
	subject report.Object
	finding report.Finding
	// affected are the objects whose own findings it replaces.
	affected []report.Object
}

// distinctFaults returns each fault of a report once, with the outages first.
func distinctFaults(result *report.Services) []distinctFault {
	type place struct {
		context string
		findingOf
	}
	var all []distinctFault
	indexOf := map[place]int{}
	add := func(context string, subject report.Object, findings []report.Finding) {
		for i, finding := range findings {
			indexOf[place{context, findingOf{subject, i}}] = len(all)
			all = append(all, distinctFault{context: context, subject: subject, finding: finding})
		}
	}
	for _, service := range slices.Concat(result.Services, result.Causes) {
		add(service.Context, service.Ref(), service.Findings)
	}
	for _, other := range result.Others {
		add(other.Context, other.Ref(), other.Findings)
	}

	var faults []distinctFault
	replaced := map[int]bool{}
	for _, outage := range result.Outages {
		if outage.Finding == nil {
			continue
		}
		root := distinctFault{context: outage.Context, subject: outage.Root, finding: *outage.Finding}
		for position := 0; ; position++ {
			i, exists := indexOf[place{outage.Context, findingOf{outage.Root, position}}]
			if !exists {
				break
			}
			replaced[i] = replaced[i] || all[i].finding.Message == root.finding.Message
		}
		for _, affected := range outage.Affected {
			i, exists := indexOf[place{outage.Context, findingOf{affected.Object, affected.Finding}}]
			if exists && root.standsFor(all[i].finding) {
				root.replace(all[i])
				replaced[i] = true
			}
		}
		faults = append(faults, root)
	}
	for i, fault := range all {
		if !replaced[i] {
			faults = append(faults, fault)
		}
	}
	return faults
}

// standsFor reports whether a reviewer misses nothing if a finding is shown only under this fault.
func (f *distinctFault) standsFor(finding report.Finding) bool {
	return f.finding.Severity.AtLeast(finding.Severity) && (f.finding.New || !finding.New)
}

func (f *distinctFault) replace(other distinctFault) {
	const mostLocations = 10
	f.affected = append(f.affected, other.subject)
	for _, at := range other.finding.Locations {
		if len(f.finding.Locations) < mostLocations && !slices.Contains(f.finding.Locations, at) {
			f.finding.Locations = append(slices.Clip(f.finding.Locations), at)
		}
	}
}
