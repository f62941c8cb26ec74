package render

import (
	"cmp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// This file draws each outage of a report once, under its root.

// outages looks up the outages of a report.
type outages struct {
	chains   report.Chains
	services map[report.Object]report.Service
	// rootOf has the root of each finding that is drawn under another object.
	rootOf map[findingOf]report.Object
	// affected has what each root with a section of its own takes down.
	affected map[report.Object][]report.Affected
	// apart are the outages that need a section, because their root has none.
	apart []report.Outage
}

// findingOf is a position among the findings of an object.
type findingOf struct {
	object report.Object
	index  int
}

func fullName(service report.Service) string { return service.Namespace + "/" + service.Name }

// objectName returns "shop/web" for a Service, and "Ingress shop/site" for anything else.
func objectName(object report.Object) string {
	return strings.TrimPrefix(qualified(object), "Service ")
}

func qualified(object report.Object) string {
	return object.Kind + " " + joined("/", object.Namespace, object.Name)
}

func (s Style) newOutages(result *report.Services) outages {
	o := outages{
		chains: report.NewChains(result.Services, result.Causes), services: map[report.Object]report.Service{},
		rootOf: map[findingOf]report.Object{}, affected: map[report.Object][]report.Affected{},
	}
	for _, service := range slices.Concat(result.Services, result.Causes) {
		o.services[service.Ref()] = service
	}
	for _, outage := range result.Outages {
		if s.Wide && hasFixForEach(outage) {
			continue
		}
		if _, hasSection := o.services[outage.Root]; hasSection {
			o.affected[outage.Root] = append(o.affected[outage.Root], outage.Affected...)
		} else if outage.Finding != nil {
			o.apart = append(o.apart, outage)
		} else {
			continue
		}
		for _, affected := range outage.Affected {
			o.rootOf[findingOf{affected.Object, affected.Finding}] = outage.Root
		}
	}
	return o
}

// hasFixForEach reports whether the findings of an outage each need a new policy of their own.
func hasFixForEach(outage report.Outage) bool {
	return outage.Root.Kind == "Namespace" && (outage.Finding.Fix == nil || outage.Finding.Fix.Patch == nil)
}

// explainsAll reports whether all that is wrong with an object is drawn under others.
func (o outages) explainsAll(object report.Object, findings []report.Finding) bool {
	explainsAny := false
	for i, finding := range findings {
		_, isExplained := o.rootOf[findingOf{object, i}]
		if !isExplained && isFault(finding) && finding.Code != report.OrderedStartBlocked {
			return false
		}
		explainsAny = explainsAny || isExplained
	}
	return explainsAny
}

// takesOthersDown leaves out the Services that merely have the same failing Pods.
func (o outages) takesOthersDown(service report.Service) bool {
	return slices.ContainsFunc(o.affected[service.Ref()], func(affected report.Affected) bool {
		return affected.Steps > 0 && affected.Status == report.StatusDown
	})
}

// abridged returns the findings of an object without what is drawn under another one.
func (o outages) abridged(object report.Object, findings []report.Finding) []report.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		if root, found := o.rootOf[findingOf{object, i}]; found {
			o.abridge(o.services[object], &findings[i], objectName(root))
		}
	}
	return findings
}

func (o outages) abridge(service report.Service, finding *report.Finding, root string) {
	way, _ := o.chains.From(service, *finding)
	if len(way) == 0 {
		finding.Facts = []report.Fact{{Value: "The evidence and the fix are under " + root + "."}}
		finding.Fix = nil
		return
	}
	if len(way) > 1 && service.Name != "" {
		names := []string{fullName(service)}
		for _, link := range way {
			names = append(names, fullName(link))
		}
		chain := report.Fact{Label: "chain", Value: strings.Join(names, " → ")}
		finding.Facts = append(slices.Clip(finding.Facts), chain)
	}
	last := way[len(way)-1]
	if own := commandOf(*finding); own == "" || len(last.Findings) > 0 && own == commandOf(last.Findings[0]) {
		finding.Fix = &report.Fix{Summary: "Fix " + root + ", which is the root of this."}
	}
}

func commandOf(finding report.Finding) string {
	if finding.Fix == nil {
		return ""
	}
	return finding.Fix.Command
}

// outageSection draws an outage whose root is no Service.
func (s Style) outageSection(o outages, outage report.Outage) string {
	var breaks []string
	for _, affected := range distinct(outage.Affected) {
		breaks = append(breaks, o.services[affected.Object].Breaks...)
	}
	findings := []report.Finding{*outage.Finding}
	return s.otherHeadline(outage.Root, findings) + s.findings(findings) + s.breaks(breaks) +
		s.affectedLines(o, outage.Affected, false)
}

// distinct returns each affected object once.
func distinct(all []report.Affected) []report.Affected {
	seen := map[report.Object]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(affected report.Affected) bool {
		wasSeen := seen[affected.Object]
		seen[affected.Object] = true
		return wasSeen
	})
}

// affectedLines draws what a root takes down, one line for each status.
func (s Style) affectedLines(o outages, all []report.Affected, rootIsService bool) string {
	const shown = 8
	var out strings.Builder
	all = distinct(all)
	for _, status := range append(slices.Clip(worstFirst), "") {
		var samePods, direct, indirect []string
		for _, affected := range all {
			if affected.Status != status {
				continue
			}
			name := objectName(affected.Object) + s.routesTo(o.services[affected.Object])
			switch {
			case rootIsService && affected.Steps == 0:
				samePods = append(samePods, name)
			case rootIsService && affected.Steps == 1, affected.Steps == 0:
				direct = append(direct, name)
			default:
				indirect = append(indirect, name)
			}
		}
		lead := cmp.Or(string(status), "failing")
		if rootIsService {
			lead = "Also " + lead
		} else {
			lead = strings.ToUpper(lead[:1]) + lead[1:]
		}
		through := ", and through it "
		if len(direct) > 1 {
			through = ", and through them "
		}
		if names := joined(through, s.few(direct, shown), s.few(indirect, shown)); names != "" {
			out.WriteString(wrap("  ", "    ", lead+" because of this: "+names))
		}
		if len(samePods) > 0 {
			out.WriteString(wrap("  ", "    ", lead+" with the same Pods: "+s.few(samePods, shown)))
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n" + out.String()
}

// routesTo names, in brackets, the routes by which users notice that a Service is down.
func (s Style) routesTo(service report.Service) string {
	var routes []string
	for _, user := range service.UsedBy {
		if user.Kind == "Ingress" || user.Kind == "VirtualService" || strings.Contains(user.Kind, "Route") {
			routes = append(routes, user.String())
		}
	}
	if len(routes) == 0 {
		return ""
	}
	return " (" + s.few(routes, 1) + ")"
}

// ListOutages draws a row for each outage.
func (s Style) ListOutages(all []report.Outage, withNamespace bool) string {
	if len(all) == 0 {
		return ""
	}
	rows := [][]string{{"NAMESPACE", "ROOT", "CAUSE", "AFFECTS"}}
	for _, outage := range all {
		code := ""
		if outage.Finding != nil {
			code = string(outage.Finding.Code)
		}
		var names []string
		for _, affected := range distinct(outage.Affected) {
			names = append(names, affected.Name)
		}
		rows = append(rows, []string{
			cell(outage.Root.Namespace), cell(outage.Root.String()), cell(code), cell(s.few(names, 2)),
		})
	}
	return tableOfClusters(rows, withNamespace, func(i int) string { return all[i].Context })
}
