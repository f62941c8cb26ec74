package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/report"
)

func isTrue(flag *bool) bool { return flag != nil && *flag }

// Differs reports whether an API is off its prediction, or the two disagree.
func Differs(service report.ServiceDiff) bool {
	return isTrue(service.Drift) || isTrue(service.APIsDisagree)
}

var resolutionText = map[report.Resolution]string{
	report.ResolvesToAddressesAndPorts: "addresses+ports", report.ResolvesToAddressesOnly: "addresses only",
	report.ResolvesToNothing: "nothing", report.ResolvesToUnknown: "unknown",
}

func (s Style) agreement(service report.ServiceDiff) string {
	switch {
	case isTrue(service.Drift):
		return s.paint(red, "DRIFT")
	case isTrue(service.APIsDisagree):
		return s.paint(yellow, "APIS DISAGREE")
	case service.Drift == nil && (service.APIsDisagree == nil || service.PodsUnread):
		return "not compared"
	case emptiness(service) != "": // "in sync" would read as fine
		return s.paint(yellow, emptiness(service))
	}
	return "in sync"
}

// emptiness says how a Service fails to carry traffic, or returns "".
func emptiness(service report.ServiceDiff) string {
	var ready, lostPorts bool
	for _, backend := range service.Backends {
		listing := cmp.Or(backend.EndpointSlices.Published, backend.Endpoints.Published)
		if listing != nil && listing.Presence == report.PresenceReady {
			ready = true
			lostPorts = lostPorts || forProxy(backend) != nil && len(forProxy(backend).Reasons) > 0
		}
	}
	switch {
	case service.ResolvesTo == report.ResolvesToNothing:
		return "EMPTY"
	case !ready:
		return "NONE READY"
	case service.ResolvesTo == report.ResolvesToAddressesOnly && lostPorts:
		return "NO PORTS"
	}
	return ""
}

// podCount is a question mark where zero would be a guess.
func podCount(selected int, unread bool) string {
	if unread {
		return "?"
	}
	return strconv.Itoa(selected)
}

// Diff draws an overview, then Pod by Pod the Services that differ or were named.
func (s Style) Diff(services []report.ServiceDiff, named, withNamespace bool) string {
	var sections []string
	if len(services) > 1 {
		sections = append(sections, s.diffOverview(services, withNamespace))
	}
	for _, service := range services {
		if named || s.Wide || len(services) == 1 || Differs(service) {
			sections = append(sections, s.diffDetail(service))
		}
	}
	return strings.Join(sections, "\n")
}

// forProxy is the prediction for the newer API, where the release has it.
func forProxy(backend report.Backend) *report.Listing {
	if backend.EndpointSlices.Predicted != nil {
		return backend.EndpointSlices.Predicted
	}
	return backend.Endpoints.Predicted
}

func (s Style) diffOverview(services []report.ServiceDiff, withNamespace bool) string {
	rows := [][]string{{"NAMESPACE", "NAME", "PODS", "RESOLVES TO", "PREDICTED", "ENDPOINTS", "SLICES", "VERDICT"}}
	for _, service := range services {
		rows = append(rows, []string{
			cell(service.Namespace), cell(service.Name), podCount(service.SelectedPods, service.PodsUnread),
			resolutionText[service.ResolvesTo],
			s.total(service.Backends, forProxy),
			s.total(service.Backends, func(b report.Backend) *report.Listing { return b.Endpoints.Published }),
			s.total(service.Backends, func(b report.Backend) *report.Listing { return b.EndpointSlices.Published }),
			s.agreement(service),
		})
	}
	legend := s.paint(faint, "2/3 :80 reads: 2 of 3 listed addresses are ready, on port 80.") + "\n"
	if slices.ContainsFunc(services, isEmptyAsPredicted) {
		legend += s.paint(faint, "EMPTY, NONE READY, NO PORTS: as predicted, but no traffic flows. See explain.") + "\n"
	}
	return table(rows, withNamespace, "") + legend
}

func isEmptyAsPredicted(service report.ServiceDiff) bool {
	return service.Drift != nil && !Differs(service) && emptiness(service) != ""
}

// total sums up one column: ready of listed, and the ports.
func (s Style) total(backends []report.Backend, column func(report.Backend) *report.Listing) string {
	var ready, listed int
	var ports []report.EndpointPort
	for _, backend := range backends {
		if listing := column(backend); listing != nil && listing.Presence != report.PresenceAbsent {
			listed++
			ports = append(ports, listing.Ports...)
			if listing.Presence == report.PresenceReady {
				ready++
			}
		}
	}
	if listed == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d%s", ready, listed, s.portNumbers(ports))
}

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
	return Text(" :" + strings.ReplaceAll(s.few(numbers, 3), ", ", ","))
}

func (s Style) listing(listing *report.Listing) string {
	switch {
	case listing == nil:
		return "-"
	case listing.Presence == report.PresenceAbsent:
		return "left out"
	case listing.Presence == report.PresenceNotReady:
		return "unready" + cmp.Or(s.portNumbers(listing.Ports), ", no port")
	}
	return "ready" + cmp.Or(s.portNumbers(listing.Ports), ", no port")
}

// backendGroup is backends that stand alike in every column.
type backendGroup struct {
	rows     [][]string
	reasons  string
	backends []string
	drift    bool
}

func (s Style) diffDetail(service report.ServiceDiff) string {
	name := s.paint(bold, Text(service.Namespace+"/"+service.Name))
	out := fmt.Sprintf("%s  %s  resolves to %s\n", name, s.agreement(service), resolutionText[service.ResolvesTo])
	selector := "selector " + strings.ReplaceAll(labels(service.Selector), ",", ", ")
	switch {
	case len(service.Selector) == 0:
		out += "  no selector, so its endpoints are written by hand\n"
	case service.PodsUnread:
		out += wrap("  ", "    ", selector+"; the Pods were not read")
	default:
		out += wrap("  ", "    ", selector+" matches "+count(service.SelectedPods, "Pod"))
	}
	if isEmptyAsPredicted(service) {
		out += "  The controllers publish what they should, but no traffic flows. See explain.\n"
	}
	for _, group := range s.groupBackends(service.Backends) {
		out += "\n" + wrap("  ", "  ", s.few(group.backends, 3)) + table(group.rows, true, "    ") + group.reasons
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
	var reasons []string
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
		if side.Predicted != nil {
			reasons = append(reasons, side.Predicted.Reasons...)
		}
	}
	for i, reason := range reasons {
		if slices.Index(reasons, reason) == i {
			group.reasons += wrap("    why: ", "         ", reason)
		}
	}
	return group
}
