package render

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// Comparison draws which Services fare worse or better than before, and what changed for each.
// occasion ends the sentence "No Service is worse", as "with this change" does.
func (s Style) Comparison(result *report.Services, occasion string) string {
	var out strings.Builder
	worse := s.effects(result.Services, isWorse)
	if worse == "" && !slices.ContainsFunc(result.Others, hasNewFault) {
		out.WriteString(wrap("", "  ", "No Service is worse "+occasion+"."))
	} else if worse != "" {
		out.WriteString(s.paint(bold, "Worse "+occasion) + "\n" + worse)
	}
	if better := s.effects(result.Services, isBetter); better != "" {
		out.WriteString(s.paint(bold, "Better "+occasion) + "\n" + better)
	}
	var others, lasting []string
	for _, other := range result.Others {
		if hasNewFault(other) {
			others = append(others, other.Kind+"/"+other.Name)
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
	if len(lasting) > 0 {
		out.WriteString(wrap("", "  ", "At fault before too, which does not count: "+s.few(lasting, 5)+"."))
	}
	return out.String()
}

func isNewFault(finding report.Finding) bool { return finding.New && isFault(finding) }

func hasNewFault(other report.Other) bool { return slices.ContainsFunc(other.Findings, isNewFault) }

func isWorse(service report.Service) bool {
	becameUnknown := service.Status == report.StatusUnknown && service.Before != report.StatusUnknown
	return service.Effect == report.EffectWorse || becameUnknown ||
		service.Before == "" && slices.ContainsFunc(service.Findings, isNewFault)
}

func isBetter(service report.Service) bool { return service.Effect == report.EffectBetter }

func (s Style) effects(services []report.Service, chosen func(report.Service) bool) string {
	const shown = 6
	var out strings.Builder
	for _, service := range services {
		if !chosen(service) {
			continue
		}
		before := string(service.Before)
		if before == "" {
			before = "new"
		}
		out.WriteString(wrap("  ", "    ",
			fmt.Sprintf("%s/%s: %s -> %s", service.Namespace, service.Name, before, service.Status)))
		for i, change := range service.Changes {
			if i == shown && !s.Wide {
				fmt.Fprintf(&out, "    and %d more; use -o wide\n", len(service.Changes)-shown)
				break
			}
			out.WriteString(wrap("    ", "      ", describeFieldChange(change)))
		}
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
