// Package compare compares a report with an earlier one: which Services are worse or better, and what changed.
package compare

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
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

// Mark adds the differences from the earlier report to the later one. A finding counts as new unless the earlier
// report has it.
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
		earlierOthers[other.Ref()] = other.Findings
	}
	for _, other := range now.Report.Others {
		markNew(other.Findings, earlierOthers[other.Ref()], nil, false)
	}
}

// markNew marks the findings that have no counterpart among the earlier ones, or only a less severe one.
func markNew(found, earlier []report.Finding, users []report.Object, allErrors bool) {
	unmatched := slices.Clone(earlier)
	for i, finding := range found {
		match := slices.IndexFunc(unmatched, func(old report.Finding) bool {
			return isSameFault(old, finding, users) && old.Severity.AtLeast(finding.Severity)
		})
		if match >= 0 {
			unmatched = slices.Delete(unmatched, match, match+1)
		}
		found[i].New = match < 0 || allErrors && findings.IsError(finding)
	}
}

// isSameFault reports whether two findings are the same fault. They are not if the later one affects another
// route or caller.
func isSameFault(old, now report.Finding, users []report.Object) bool {
	isNewlyAffected := func(user report.Object) bool { return names(now, user) && !names(old, user) }
	return old.Code == now.Code && !slices.ContainsFunc(users, isNewlyAffected)
}

func names(finding report.Finding, object report.Object) bool {
	return slices.ContainsFunc(finding.Objects, func(named report.Object) bool {
		return withoutVersion(named) == withoutVersion(object)
	})
}

// droppedPorts names the ports that had a ready address and were removed. They are worth a note, because we do
// not know every client.
func droppedPorts(old, now report.Service) []string {
	var dropped []string
	for _, was := range old.Ports {
		stays := slices.ContainsFunc(now.Ports, func(port report.Port) bool { return isSamePort(was, port) })
		if was.Ready > 0 && !stays && len(now.Ports) > 0 {
			name := now.Namespace + "/" + now.Name
			dropped = append(dropped, fmt.Sprintf("port %d/%s of %s", was.Port, was.Protocol, name))
		}
	}
	return dropped
}

func isSamePort(a, b report.Port) bool { return a.Port == b.Port && a.Protocol == b.Protocol }

// losesPort reports whether a port that had a ready address has none.
func losesPort(old, now report.Service) bool {
	return slices.ContainsFunc(now.Ports, func(port report.Port) bool {
		return port.Ready == 0 && slices.ContainsFunc(old.Ports, func(was report.Port) bool {
			return isSamePort(was, port) && was.Ready > 0
		})
	})
}

var statusRank = map[report.Status]int{report.StatusDegraded: 1, report.StatusDown: 2}

func isNewFault(finding report.Finding) bool { return finding.New && findings.IsFault(finding) }

func effectOn(old, now report.Service) report.Effect {
	known := old.Status != report.StatusUnknown && now.Status != report.StatusUnknown
	switch {
	case known && statusRank[now.Status] < statusRank[old.Status] && now.Status != report.StatusIdle:
		return report.EffectBetter
	case slices.ContainsFunc(now.Findings, isNewFault), known && statusRank[now.Status] > statusRank[old.Status],
		known && old.ReadyAddresses > 0 && now.Status == report.StatusIdle:
		return report.EffectWorse
	}
	return ""
}

func appendOther(others []report.Other, ref report.Object, found []report.Finding) []report.Other {
	if len(found) == 0 {
		return others
	}
	return append(others, report.Other{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Findings: found})
}
