package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/report"
)

// This file draws one Service of `diff`, Pod by Pod.

func (s Style) portNumbers(ports []report.EndpointPort) string {
	var numbers []string
	for _, port := range ports {
		number := strconv.Itoa(int(port.Port))
		if port.Protocol != "TCP" {
			number += "/" + port.Protocol
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) == 0 {
		return ""
	}
	return Text(" on " + s.few(numbers, 3))
}

func (s Style) listing(listing *report.Listing) string {
	switch {
	case listing == nil:
		return "-"
	case listing.Presence == report.PresenceAbsent:
		return "left out"
	case listing.Presence == report.PresenceNotReady:
		return "not ready" + cmp.Or(s.portNumbers(listing.Ports), ", no port")
	}
	return "ready" + cmp.Or(s.portNumbers(listing.Ports), ", no port")
}

// backendGroup is backends that are the same in every column.
type backendGroup struct {
	rows     [][]string
	reasons  string
	backends []string
	drift    bool
	// agreed is what all cells of the rows say, if they say the same.
	agreed string
}

func (s Style) diffByPod(service report.ServiceDiff) string {
	out := s.paint(bold, Text(service.Namespace+"/"+service.Name)) + "\n"
	selector := "selector " + strings.ReplaceAll(labels(service.Selector), ",", ", ")
	switch {
	case len(service.Selector) == 0:
		out += "  no selector, so its endpoints are written by hand\n"
	case service.PodsUnread:
		out += wrap("  ", "    ", selector+"; the Pods were not read")
	default:
		out += wrap("  ", "    ", selector+" matches "+count(service.SelectedPods, "Pod"))
	}
	for _, group := range s.groupBackends(service.Backends) {
		out += "\n" + wrap("  ", "  ", s.few(group.backends, 3))
		if group.agreed != "" && !s.Wide {
			out += "    " + group.agreed + "\n" + group.reasons
		} else {
			out += table(group.rows, true, "    ") + group.reasons
		}
	}
	return out
}

func (s Style) groupBackends(backends []report.Backend) []*backendGroup {
	var groups []*backendGroup
	byLook := map[string]*backendGroup{}
	for _, backend := range backends {
		group := s.describeBackend(backend)
		look := fmt.Sprint(group.rows, group.reasons)
		if byLook[look] == nil {
			byLook[look] = group
			groups = append(groups, group)
		}
		name := strings.Join(backend.Addresses, " ")
		if backend.Pod != "" && name != "" {
			name = backend.Pod + " (" + name + ")"
		} else if name == "" {
			name = backend.Pod
		}
		byLook[look].backends = append(byLook[look].backends, name)
	}
	drifted := slices.DeleteFunc(slices.Clone(groups), func(g *backendGroup) bool { return !g.drift })
	return append(drifted, slices.DeleteFunc(groups, func(g *backendGroup) bool { return g.drift })...)
}

func (s Style) describeBackend(backend report.Backend) *backendGroup {
	group := &backendGroup{rows: [][]string{{"API", "PREDICTED", "PUBLISHED", ""}}}
	var reasons, said []string
	for i, side := range []report.Comparison{backend.Endpoints, backend.EndpointSlices} {
		if side.Predicted == nil && side.Published == nil {
			continue
		}
		api := []string{"Endpoints", "EndpointSlices"}[i]
		row := []string{api, s.listing(side.Predicted), s.listing(side.Published), ""}
		if side.Drift {
			group.drift, row[3] = true, s.paint(red, "<- differs")
			if row[1] == row[2] {
				row[3] += ": at " + Text(strings.Join(side.Published.Addresses, " "))
			}
		}
		group.rows = append(group.rows, row)
		said = append(said, row[1], row[2])
		if side.Predicted != nil {
			reasons = append(reasons, side.Predicted.Reasons...)
		}
	}
	said = slices.Compact(slices.DeleteFunc(said, func(cell string) bool { return cell == "-" }))
	if len(said) == 1 && !group.drift {
		group.agreed = said[0]
	}
	for i, reason := range reasons {
		if slices.Index(reasons, reason) == i {
			group.reasons += wrap("    why: ", "         ", reason)
		}
	}
	return group
}
