// Package compare sets a report beside an earlier one: which Services are worse or better, and what changed.
package compare

import (
	"fmt"
	"slices"
	"sync"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// State is a report and what it was made from.
type State struct {
	Report   *report.Services
	Snapshot *snapshot.Snapshot
}

func keyOf(service report.Service) snapshot.Key {
	return snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}
}

func (s State) byKey() map[snapshot.Key]report.Service {
	services := map[snapshot.Key]report.Service{}
	for _, service := range s.Report.Services {
		services[keyOf(service)] = service
	}
	return services
}

// Mark adds to the report of now how it differs from before. A finding is new unless it is known to be old.
func Mark(before, now State) {
	earlier, changes := before.byKey(), newChangeFinder(before.Snapshot, now.Snapshot)
	var dropped []string
	for i := range now.Report.Services {
		service := &now.Report.Services[i]
		old, existed := earlier[keyOf(*service)]
		markNew(service.Findings, old.Findings, service.UsedBy, losesPort(old, *service))
		switch {
		case existed:
			service.Before = old.Status
			service.Effect = effectOn(old, *service)
			service.Changes = changes.around(keyOf(*service))
			dropped = append(dropped, droppedPorts(old, *service)...)
		case before.Snapshot.Want(snapshot.In(kinds.Service, service.Namespace)):
			service.Effect = report.EffectAdded
		default:
			now.Snapshot.Note(fmt.Sprintf("Namespace %s is not in the earlier state, so all its faults count as new.",
				service.Namespace))
		}
	}
	if len(dropped) > 0 {
		now.Snapshot.Note("No longer offered, so any client that uses it fails: " + prose.Few(dropped) + ".")
	}
	earlierOthers := map[report.Object][]report.Finding{}
	for _, other := range before.Report.Others {
		earlierOthers[refOf(other)] = other.Findings
	}
	for _, other := range now.Report.Others {
		markNew(other.Findings, earlierOthers[refOf(other)], nil, false)
	}
}

func refOf(other report.Other) report.Object {
	return report.Object{Kind: other.Kind, Namespace: other.Namespace, Name: other.Name}
}

// markNew marks the findings of a code that is found more often, or is graver, than before,
// and those that befall a user of the Service whom it did not.
func markNew(found, earlier []report.Finding, users []report.Object, allErrors bool) {
	unmatched := slices.Clone(earlier)
	for i, finding := range found {
		befallen := lists.Filter(users, func(user report.Object) bool { return names(finding, user) })
		match := slices.IndexFunc(unmatched, func(old report.Finding) bool {
			return old.Code == finding.Code && old.Severity.AtLeast(finding.Severity) &&
				lists.Every(befallen, func(user report.Object) bool { return names(old, user) })
		})
		if match >= 0 {
			unmatched = slices.Delete(unmatched, match, match+1)
		}
		found[i].New = match < 0 || allErrors && finding.Severity == report.SeverityError
	}
}

func names(finding report.Finding, object report.Object) bool {
	return slices.ContainsFunc(finding.Objects, func(named report.Object) bool {
		return named.Kind == object.Kind && named.Namespace == object.Namespace && named.Name == object.Name
	})
}

// droppedPorts names the ports that served and that the Service no longer has. Not every client is known.
func droppedPorts(old, now report.Service) []string {
	var dropped []string
	for _, was := range old.Ports {
		stays := slices.ContainsFunc(now.Ports, func(port report.Port) bool {
			return was.Port == port.Port && was.Protocol == port.Protocol
		})
		if was.Ready > 0 && !stays && len(now.Ports) > 0 {
			name := now.Namespace + "/" + now.Name
			dropped = append(dropped, fmt.Sprintf("port %d/%s of %s", was.Port, was.Protocol, name))
		}
	}
	return dropped
}

// losesPort reports whether a port that had a ready address has none.
func losesPort(old, now report.Service) bool {
	return slices.ContainsFunc(now.Ports, func(port report.Port) bool {
		return port.Ready == 0 && slices.ContainsFunc(old.Ports, func(was report.Port) bool {
			return was.Port == port.Port && was.Protocol == port.Protocol && was.Ready > 0
		})
	})
}

var gravity = map[report.Status]int{report.StatusDegraded: 1, report.StatusDown: 2}

func isFault(finding report.Finding) bool { return finding.Severity.AtLeast(report.SeverityWarning) }

func isNewFault(finding report.Finding) bool { return finding.New && isFault(finding) }

func effectOn(old, now report.Service) report.Effect {
	known := old.Status != report.StatusUnknown && now.Status != report.StatusUnknown
	switch {
	case known && gravity[now.Status] < gravity[old.Status] && now.Status != report.StatusIdle:
		return report.EffectBetter
	case slices.ContainsFunc(now.Findings, isNewFault), known && gravity[now.Status] > gravity[old.Status],
		known && old.ReadyAddresses > 0 && now.Status == report.StatusIdle:
		return report.EffectWorse
	}
	return ""
}

// AddRemoved adds a finding for each Service of the earlier report that no longer exists.
// It takes the place of the findings of the callers that cannot resolve its name.
func AddRemoved(before, now State, ignore []report.Code) {
	var others []report.Other
	told := map[report.Object]bool{}
	called := sync.OnceValue(func() *calls.Index { return calls.NewIndex(now.Snapshot) }) // mostly none is gone
	for _, old := range before.Report.Services {
		// The later state stands for all that there is, even if it is manifests.
		wasRead := now.Snapshot.Want(snapshot.In(kinds.Service, old.Namespace))
		if !wasRead || now.Snapshot.Presence(keyOf(old)) == snapshot.Present {
			continue
		}
		ref := report.Object{APIVersion: "v1", Kind: kinds.Service.Kind, Namespace: old.Namespace, Name: old.Name}
		finding := report.Finding{
			Code: report.ServiceRemoved, Severity: report.SeverityWarning, Objects: []report.Object{ref},
			Message: fmt.Sprintf("%s was %s in the earlier state, and is gone.", ref, old.Status),
			Fix:     &report.Fix{Summary: "If anything still calls it, deploy it again."},
		}
		callers := runningCallers(called(), keyOf(old))
		if len(callers) > 0 && (old.ReadyAddresses > 0 || old.Status == report.StatusExternal) {
			finding.Severity = report.SeverityError
			names := lists.Map(callers, report.Object.String)
			finding.Facts = []report.Fact{findings.Fact("still named by", prose.Few(names))}
			finding.Objects = append(finding.Objects, callers...)
			for _, caller := range callers {
				told[withoutVersion(caller)] = true
			}
			finding.Fix.Summary = "Deploy it again, or change the settings of its callers."
		}
		if now.Snapshot.Deleted[keyOf(old)] {
			finding.Message = fmt.Sprintf("%s is %s, and the change deletes it.", ref, old.Status)
			finding.Fix.Summary = "Keep it in the manifests until nothing calls it. " +
				"If they are only a part of the release, use --prune=false."
		}
		others = appendOther(others, ref, findings.ArrangeIn(now.Snapshot, []report.Finding{finding}, ignore))
	}
	for _, other := range now.Report.Others {
		if told[refOf(other)] {
			other.Findings = slices.DeleteFunc(other.Findings, func(finding report.Finding) bool {
				return finding.Code == report.NameNotResolved
			})
		}
		others = appendOther(others, refOf(other), other.Findings)
	}
	now.Report.Others = others
}

func runningCallers(called *calls.Index, service snapshot.Key) []report.Object {
	running := lists.Filter(called.Callers(service), func(caller calls.Caller) bool {
		return caller.Workload.Wanted > 0
	})
	return slices.Compact(lists.Map(running, func(caller calls.Caller) report.Object { return caller.Workload.Ref }))
}

func appendOther(others []report.Other, ref report.Object, found []report.Finding) []report.Other {
	if len(found) == 0 {
		return others
	}
	return append(others, report.Other{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Findings: found})
}

// AddFindings adds to a Service what only a comparison can find. With a fault, it no longer counts as healthy.
func AddFindings(service *report.Service, found []report.Finding) {
	if len(found) == 0 {
		return
	}
	service.Findings = findings.Arrange(slices.Concat(service.Findings, found), nil)
	if service.Status == report.StatusHealthy && slices.ContainsFunc(found, isFault) {
		service.Status = report.StatusDegraded
	}
}
