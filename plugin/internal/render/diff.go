package render

import (
	"cmp"
	"fmt"
	"regexp"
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

// tableWidth is what the tables of diff must fit. They have more columns than text has room for.
const tableWidth = 100

// Diff draws each port of each Service. Those that differ or were named follow, Pod by Pod.
func (s Style) Diff(services []report.ServiceDiff, named, withNamespace bool) string {
	if len(services) == 0 {
		return ""
	}
	sections := []string{s.portTable(services, withNamespace, s.resolutionColumns()) + notCompared(services)}
	differing := slices.DeleteFunc(slices.Clone(services), func(service report.ServiceDiff) bool {
		return !Differs(service)
	})
	if len(differing) > 0 && !s.Wide {
		sections = append(sections, s.portTable(differing, withNamespace, append(portColumn(), apiColumns()...)))
	}
	for _, service := range services {
		if (named || s.Wide || len(services) == 1 || Differs(service)) && service.ExternalName == "" {
			sections = append(sections, s.diffByPod(service))
		}
	}
	return strings.Join(sections, "\n")
}

// notCompared says where the table cannot show a difference. Manifests have nothing published to compare.
func notCompared(services []report.ServiceDiff) string {
	var names []string
	for _, service := range services {
		if service.Drift == nil && len(service.Selector) > 0 && service.ExternalName == "" {
			names = append(names, service.Name)
		}
	}
	switch len(names) {
	case 0:
		return ""
	case len(services):
		return "The prediction was not compared with what is published.\n"
	}
	return wrap("", "  ", "The prediction was not compared with what is published for "+Style{}.few(names, 3)+".")
}

// diffColumn is a column of a table with one row for each port. The port is nil for a Service without any.
type diffColumn struct {
	header string
	// isOfService is true if only the first row of a Service has it.
	isOfService bool
	cell        func(report.ServiceDiff, *report.PortDiff) string
}

func portColumn() []diffColumn {
	return []diffColumn{{"PORT", false, func(_ report.ServiceDiff, port *report.PortDiff) string {
		if port == nil {
			return "none"
		}
		return Text(fmt.Sprintf("%d/%s", port.Port, port.Protocol))
	}}}
}

func (s Style) resolutionColumns() []diffColumn {
	pods := diffColumn{"PODS", true, func(service report.ServiceDiff, _ *report.PortDiff) string {
		if len(service.Selector) == 0 {
			return "-"
		}
		return podCount(service.SelectedPods, service.PodsUnread)
	}}
	all := slices.Concat([]diffColumn{pods}, portColumn(),
		[]diffColumn{{"TARGET", false, s.target}, {"READY", false, readyOnPort}})
	if s.Wide {
		all = append(all, apiColumns()...)
	}
	return append(all, diffColumn{"VERDICT", true, func(service report.ServiceDiff, _ *report.PortDiff) string {
		return s.verdict(service)
	}})
}

func apiColumns() []diffColumn {
	column := func(header string, listingOf func(report.Backend) *report.Listing) diffColumn {
		return diffColumn{header, false, func(service report.ServiceDiff, port *report.PortDiff) string {
			return readyIn(service.Backends, port, listingOf)
		}}
	}
	return []diffColumn{
		// Where the release has EndpointSlices, the proxy reads those.
		column("PREDICTED", func(b report.Backend) *report.Listing {
			return cmp.Or(b.EndpointSlices.Predicted, b.Endpoints.Predicted)
		}),
		column("ENDPOINTS", func(b report.Backend) *report.Listing { return b.Endpoints.Published }),
		column("ENDPOINTSLICES", func(b report.Backend) *report.Listing { return b.EndpointSlices.Published }),
	}
}

// portTable puts each name on a line of its own if the names are too long for a column.
func (s Style) portTable(services []report.ServiceDiff, withNamespace bool, shown []diffColumn) string {
	rows := [][]string{{"NAMESPACE", "NAME"}}
	for _, column := range shown {
		rows[0] = append(rows[0], column.header)
	}
	for _, service := range services {
		for i := range max(1, len(service.Ports)) {
			var port *report.PortDiff
			if i < len(service.Ports) {
				port = &service.Ports[i]
			}
			row := make([]string, 2, len(rows[0]))
			if i == 0 {
				row[0], row[1] = cell(service.Namespace), cell(service.Name)
			}
			for _, column := range shown {
				if i > 0 && column.isOfService {
					row = append(row, "")
				} else {
					row = append(row, column.cell(service, port))
				}
			}
			rows = append(rows, row)
		}
	}
	drawn := table(rows, withNamespace, "")
	if s.Wide || widestLine(drawn) <= tableWidth {
		return drawn
	}
	withoutNames := make([][]string, len(rows))
	for i, row := range rows {
		withoutNames[i] = row[2:]
	}
	var out strings.Builder
	for i, line := range slices.Collect(strings.Lines(table(withoutNames, true, "  "))) {
		if i > 0 && rows[i][1] != "" {
			out.WriteString(s.paint(bold, rows[i][0]+"/"+rows[i][1]) + "\n")
		}
		out.WriteString(line)
	}
	return out.String()
}

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func widestLine(text string) (widest int) {
	for line := range strings.SplitSeq(colorCode.ReplaceAllString(text, ""), "\n") {
		widest = max(widest, columns(line))
	}
	return widest
}

// target shows what a port's target is on the Pods, as "http → 8080".
func (s Style) target(service report.ServiceDiff, port *report.PortDiff) string {
	if port == nil || service.ExternalName != "" {
		return "-"
	}
	var numbers []string
	for _, number := range port.ResolvesTo {
		numbers = append(numbers, strconv.Itoa(int(number)))
	}
	target, resolved := port.TargetPort.String(), s.few(numbers, 2)
	switch {
	case resolved == target, resolved == "" && (service.ListedAddresses == 0 || port.Listed > 0):
		return Text(target)
	case len(service.Selector) == 0 && resolved != "": // hand-written endpoints do not use the targetPort
		return resolved
	}
	return Text(target + " → " + cmp.Or(resolved, "nothing"))
}

func readyOnPort(service report.ServiceDiff, port *report.PortDiff) string {
	switch {
	case service.ResolvesTo == report.ResolvesToUnknown:
		return "?"
	case service.ExternalName != "":
		return "-"
	case port == nil:
		return share(service.ReadyAddresses, service.ListedAddresses)
	}
	return share(port.Ready, port.Listed)
}

func share(ready, listed int) string {
	if listed == 0 {
		return "0"
	}
	return fmt.Sprintf("%d of %d", ready, listed)
}

// readyIn sums up one API for one port.
func readyIn(backends []report.Backend, port *report.PortDiff, listingOf func(report.Backend) *report.Listing) string {
	isForPort := func(listed report.EndpointPort) bool {
		return listed.Name == port.Name && listed.Protocol == port.Protocol
	}
	var known, listed, ready int
	for _, backend := range backends {
		listing := listingOf(backend)
		if listing == nil {
			continue
		}
		known++
		if listing.Presence != report.PresenceAbsent && (port == nil || slices.ContainsFunc(listing.Ports, isForPort)) {
			listed++
			if listing.Presence == report.PresenceReady {
				ready++
			}
		}
	}
	switch {
	case known == 0:
		return "-"
	case listed == 0:
		return "none"
	}
	return share(ready, listed) + " ready"
}

// verdict says what a Service resolves to, and names the ports that get no traffic.
func (s Style) verdict(service report.ServiceDiff) string {
	var empty []string
	for _, port := range service.Ports {
		if number := strconv.Itoa(int(port.Port)); port.Ready == 0 && !slices.Contains(empty, number) {
			empty = append(empty, number)
		}
	}
	text, color := "addresses and ports", green
	switch {
	case service.ExternalName != "":
		text, color = "an ExternalName", ""
	case service.ResolvesTo == report.ResolvesToUnknown:
		text, color = "unknown", yellow
	case service.ResolvesTo == report.ResolvesToNothing:
		text, color = "no addresses", red
	case len(empty) == 1:
		text, color = "port "+empty[0]+" is empty", red
	case len(empty) > 1:
		text, color = "ports "+s.few(empty, 2)+" are empty", red
	case service.ReadyAddresses == 0:
		text, color = "no address is ready", red
	case service.ResolvesTo == report.ResolvesToAddressesOnly:
		text, color = "addresses only", ""
	}
	switch {
	case !Differs(service):
		return s.paint(color, text)
	case color == red:
		return s.difference(service) + ", " + s.paint(red, text)
	}
	return s.difference(service)
}

func (s Style) difference(service report.ServiceDiff) string {
	if isTrue(service.Drift) {
		return s.paint(red, "DRIFT")
	}
	return s.paint(yellow, "APIS DISAGREE")
}

// podCount is a question mark where zero would be a guess.
func podCount(selected int, unread bool) string {
	if unread {
		return "?"
	}
	return strconv.Itoa(selected)
}
