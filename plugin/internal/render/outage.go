package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

// outages tells each fault once: under the root of its chain, or under the first Service that its Pods fail.
type outages struct {
	chains report.Chains
	// victims are the Services that suffer from the fault of another, by its name.
	victims map[string][]victim
	// toldUnder has the Service under which the fault of a Pod is told.
	toldUnder map[podFault]string
}

type victim struct {
	report.Service
	// steps is the length of its chain to the root, or 0 if it shares a fault.
	steps int
	// byRoute is true if what it shares is a route, and not Pods.
	byRoute bool
}

type podFault struct {
	pod  report.Object
	code report.Code
}

func fullName(service report.Service) string { return service.Namespace + "/" + service.Name }

// newOutages takes Services in the order in which they are drawn, and the causes outside them.
func newOutages(services, causes []report.Service) outages {
	o := outages{report.NewChains(services, causes), map[string][]victim{}, map[podFault]string{}}
	for _, service := range slices.Concat(services, causes) {
		blamed := map[string]bool{}
		for _, finding := range service.Findings {
			teller, steps := o.tellerOf(service, finding)
			if teller == "" {
				o.tell(service, finding)
			} else if !blamed[teller] {
				blamed[teller] = true
				o.victims[teller] = append(o.victims[teller], victim{service, steps, isOfRoute(finding)})
			}
		}
	}
	return o
}

// isOfRoute reports whether a finding is about a route as a whole, and so the same for all its backends.
func isOfRoute(finding report.Finding) bool {
	return finding.Code == report.IngressClassMissing ||
		finding.Code == report.RouteNotAccepted && finding.Reason != report.ReasonGrantMissing
}

// podFaults returns nothing for a finding that is about neither the state of Pods nor a whole route.
func podFaults(finding report.Finding) []podFault {
	if isOfRoute(finding) {
		return []podFault{{finding.Subject, finding.Code}}
	}
	if finding.Severity == report.SeverityInfo {
		return nil
	}
	var faults []podFault
	for _, object := range finding.Pods {
		faults = append(faults, podFault{object, finding.Code})
	}
	return faults
}

func (o outages) tell(service report.Service, finding report.Finding) {
	for _, fault := range podFaults(finding) {
		if o.toldUnder[fault] == "" {
			o.toldUnder[fault] = fullName(service)
		}
	}
}

// tellerOf names the other Service under which the cause of a finding is told, or returns "".
func (o outages) tellerOf(service report.Service, finding report.Finding) (name string, steps int) {
	if root, steps, _ := o.chains.Root(service, finding); root != nil {
		return fullName(*root), steps
	}
	for _, fault := range podFaults(finding) {
		name = o.toldUnder[fault]
		if name == "" || name == fullName(service) {
			return "", 0
		}
	}
	return name, 0
}

// isOnlyVictim reports whether all that is wrong with a Service is told under others.
func (o outages) isOnlyVictim(service report.Service) bool {
	toldElsewhere := false
	for _, finding := range service.Findings {
		teller, _ := o.tellerOf(service, finding)
		follows := finding.Severity == report.SeverityInfo || finding.Code == report.OrderedStartBlocked
		if teller == "" && !follows {
			return false
		}
		toldElsewhere = toldElsewhere || teller != ""
	}
	return toldElsewhere
}

func (o outages) hasVictims(service report.Service) bool {
	return len(o.victims[fullName(service)]) > 0
}

// takesOthersDown leaves out the Services that merely have the same failing Pods.
func (o outages) takesOthersDown(service report.Service) bool {
	return slices.ContainsFunc(o.victims[fullName(service)], func(v victim) bool {
		return v.steps > 0 && v.Status == report.StatusDown
	})
}

// abridged returns a finding without what is drawn under another Service.
func (o outages) abridged(service report.Service, finding report.Finding) report.Finding {
	teller, _ := o.tellerOf(service, finding)
	if teller == "" {
		return finding
	}
	way, _ := o.chains.From(service, finding)
	if len(way) == 0 {
		finding.Facts = []report.Fact{{Value: "The evidence and the fix are under " + teller + "."}}
		finding.Fix = nil
		return finding
	}
	if len(way) > 1 {
		names := []string{fullName(service)}
		for _, link := range way {
			names = append(names, fullName(link))
		}
		chain := report.Fact{Label: "chain", Value: strings.Join(names, " → ")}
		finding.Facts = append(slices.Clip(finding.Facts), chain)
	}
	root := way[len(way)-1]
	if own := commandOf(finding); own == "" || len(root.Findings) > 0 && own == commandOf(root.Findings[0]) {
		finding.Fix = &report.Fix{Summary: "Fix " + teller + ", which is the root of this."}
	}
	return finding
}

func commandOf(finding report.Finding) string {
	if finding.Fix == nil {
		return ""
	}
	return finding.Fix.Command
}

// victimsOf draws the lines that say what else a Service takes down.
func (s Style) victimsOf(o outages, service report.Service) string {
	var out strings.Builder
	for _, status := range worstFirst {
		var routed, alike, direct, indirect []string
		for _, v := range o.victims[fullName(service)] {
			switch {
			case v.Status != status:
			case v.byRoute:
				routed = append(routed, fullName(v.Service))
			case v.steps == 0:
				alike = append(alike, s.withRoutes(v.Service))
			case v.steps > 1:
				indirect = append(indirect, s.withRoutes(v.Service))
			default:
				direct = append(direct, s.withRoutes(v.Service))
			}
		}
		const shown = 5
		through := ", and through it "
		if len(direct) > 1 {
			through = ", and through them "
		}
		if names := joined(through, s.few(direct, shown), s.few(indirect, shown)); names != "" {
			out.WriteString(wrap("  ", "    ", "Also "+string(status)+" because of this: "+names))
		}
		if len(routed) > 0 {
			out.WriteString(wrap("  ", "    ", "Also "+string(status)+" by the same route: "+s.few(routed, shown)))
		}
		if len(alike) > 0 {
			out.WriteString(wrap("  ", "    ", "Also "+string(status)+" with the same Pods: "+s.few(alike, shown)))
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n" + out.String()
}

// withRoutes names a Service, and the routes by which users notice that it is down.
func (s Style) withRoutes(service report.Service) string {
	var routes []string
	for _, user := range service.UsedBy {
		if user.Kind == "Ingress" || user.Kind == "VirtualService" || strings.Contains(user.Kind, "Route") {
			routes = append(routes, user.String())
		}
	}
	if len(routes) == 0 {
		return fullName(service)
	}
	return fullName(service) + " (" + s.few(routes, 1) + ")"
}
