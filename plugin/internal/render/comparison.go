package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// Comparison draws which Services are worse or better than before, and what changed for each.
// occasion ends the sentence "No Service is worse", as "with this change" does.
func (s Style) Comparison(result *report.Services, occasion string) string {
	var out strings.Builder
	if len(result.Deleted) > 0 {
		out.WriteString(s.paint(bold, "Deleted "+occasion) + "\n" + s.deleted(result.Deleted))
	}
	if expected := expectations(result); len(expected) > 0 {
		out.WriteString(s.paint(bold, "To expect "+occasion) + "\n" + strings.Join(expected, ""))
	}
	worse := s.effects(result.Services, isWorse)
	if worse == "" && !slices.ContainsFunc(result.Others, hasNewFault) {
		out.WriteString(wrap("", "  ", "No Service is worse "+occasion+"."))
	} else if worse != "" {
		out.WriteString(s.paint(bold, "Worse "+occasion) + "\n" + worse)
	}
	if better := s.effects(result.Services, isBetter); better != "" {
		out.WriteString(s.paint(bold, "Better "+occasion) + "\n" + better)
	}
	var others, warned, lasting []string
	for _, other := range result.Others {
		switch {
		case slices.ContainsFunc(other.Findings, isNewError):
			others = append(others, other.Kind+"/"+other.Name)
		case hasNewFault(other):
			warned = append(warned, other.Kind+"/"+other.Name)
		}
	}
	for _, service := range result.Services {
		if service.Effect == "" && service.Before != "" && slices.ContainsFunc(service.Findings, isFault) {
			lasting = append(lasting, service.Namespace+"/"+service.Name)
		}
	}
	if len(others) > 0 {
		out.WriteString(wrap("", "  ", "New faults beyond Services: "+s.few(others, 5)+"."))
	}
	if len(warned) > 0 {
		out.WriteString(wrap("", "  ", "New warnings: "+s.few(warned, 5)+"."))
	}
	if len(lasting) > 0 {
		out.WriteString(wrap("", "  ", "At fault before too, which does not count: "+s.few(lasting, 5)+"."))
	}
	return out.String()
}

// deleted names all objects, in a line for each namespace.
func (s Style) deleted(objects []report.Object) string {
	names := map[string][]string{}
	for _, object := range objects {
		place := "in " + cmp.Or(object.Namespace, "the cluster")
		names[place] = append(names[place], object.String())
	}
	var out strings.Builder
	for _, place := range slices.Sorted(maps.Keys(names)) {
		out.WriteString(wrap("  ", "    ", place+": "+strings.Join(names[place], ", ")))
	}
	return out.String()
}

// expectations returns a line for each thing that the rollout will do, and that is no fault.
func expectations(result *report.Services) []string {
	var lines []string
	add := func(findings []report.Finding) {
		for _, finding := range findings {
			isAboutRollout := finding.Code == report.OutageDuringRollout || finding.Code == report.RolloutStuck
			if finding.New && isAboutRollout && !isFault(finding) {
				lines = append(lines, wrap("  ", "    ", fmt.Sprintf("%s [%s]", finding.Message, finding.Code)))
			}
		}
	}
	for _, service := range result.Services {
		add(service.Findings)
	}
	for _, other := range result.Others {
		add(other.Findings)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func isNewFault(finding report.Finding) bool { return finding.New && isFault(finding) }

func isNewError(finding report.Finding) bool {
	return isNewFault(finding) && finding.Severity == report.SeverityError
}

func hasNewFault(other report.Other) bool { return slices.ContainsFunc(other.Findings, isNewFault) }

func isWorse(service report.Service) bool {
	becameUnknown := service.Status == report.StatusUnknown && service.Before != report.StatusUnknown
	return service.Effect == report.EffectWorse || becameUnknown ||
		service.Before == "" && slices.ContainsFunc(service.Findings, isNewFault)
}

func isBetter(service report.Service) bool { return service.Effect == report.EffectBetter }

// effects draws the chosen Services. Those with the same changes, such as a Service and its headless twin, share them.
func (s Style) effects(services []report.Service, chosen func(report.Service) bool) string {
	var lists []string
	headings := map[string]string{}
	for _, service := range services {
		if !chosen(service) {
			continue
		}
		list := s.fieldChanges(service.Changes)
		if headings[list] == "" {
			lists = append(lists, list)
		}
		before := cmp.Or(string(service.Before), "new")
		headings[list] += wrap("  ", "    ",
			fmt.Sprintf("%s/%s: %s -> %s", service.Namespace, service.Name, before, service.Status))
	}
	var out strings.Builder
	for _, list := range lists {
		out.WriteString(headings[list] + list)
	}
	return out.String()
}

func (s Style) fieldChanges(changes []report.FieldChange) string {
	const shown = 6
	var out strings.Builder
	for i, change := range changes {
		if i == shown && !s.Wide {
			fmt.Fprintf(&out, "    and %d more; use -o wide\n", len(changes)-shown)
			break
		}
		out.WriteString(wrap("    ", "      ", describeFieldChange(change)))
	}
	return out.String()
}

// shortField leaves out the steps that every path has.
var shortField = strings.NewReplacer(
	"spec.template.metadata.labels.", "Pod label ", "metadata.labels.", "label ",
	"spec.template.spec.", "", "spec.selector.", "selector ")

func describeFieldChange(change report.FieldChange) string {
	field := strings.TrimPrefix(shortField.Replace(change.Field), "spec.")
	switch {
	case field == "" && change.After == "":
		return change.Object.String() + " is gone"
	case field == "":
		return change.Object.String() + " is new"
	case change.After == "":
		return fmt.Sprintf("%s %s: %s is removed", change.Object, field, change.Before)
	case change.Before == "":
		return fmt.Sprintf("%s %s: %s is added", change.Object, field, change.After)
	}
	return fmt.Sprintf("%s %s: %s -> %s", change.Object, field, change.Before, change.After)
}
