package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/report"
)

// List draws a row for each Service.
func (s Style) List(services []report.Service, withNamespace bool) string {
	if len(services) == 0 {
		return ""
	}
	rows := [][]string{{"NAMESPACE", "NAME", "STATUS", "PODS", "READY", "PORTS", "CAUSE"}}
	if s.Wide {
		rows[0] = append(rows[0], "OWNER", "PURPOSE", "SELECTOR")
	}
	for _, service := range services {
		row := []string{
			cell(service.Namespace), cell(service.Name), s.paint(statusInk[service.Status], string(service.Status)),
			podCount(service.SelectedPods, service.PodsUnread), strconv.Itoa(service.ReadyAddresses),
			cell(s.ports(service)), cell(causeOfService(service)),
		}
		if s.Wide {
			owner := ""
			if service.Owner != nil {
				owner = service.Owner.String()
			}
			row = append(row, cell(owner), cell(service.Purpose), cell(labels(service.Selector)))
		}
		rows = append(rows, row)
	}
	return tableOfClusters(rows, withNamespace, func(i int) string { return services[i].Context })
}

// ports shows a port's own count where that is not the Service's.
func (s Style) ports(service report.Service) string {
	if service.ExternalName != "" {
		return "→ " + service.ExternalName
	}
	var ports []string
	for _, port := range service.Ports {
		text := portName(port)
		if port.Ready != service.ReadyAddresses {
			text += fmt.Sprintf("(%d)", port.Ready)
		}
		ports = append(ports, text)
	}
	return s.few(ports, 2)
}

func causeOfService(service report.Service) string {
	if service.RollingOut {
		return "rolling out"
	}
	return cause(service.Findings)
}

// cause names the first finding, in brackets if it is only info.
func cause(findings []report.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	first := findings[0]
	text := string(first.Code)
	switch {
	case first.Reason == "":
	case first.Code == report.PodStarting: // which reads as if all were well
		text = string(first.Reason)
	default:
		text += ": " + string(first.Reason)
	}
	if first.Severity == report.SeverityInfo {
		return "(" + text + ")"
	}
	return text
}

// Codes draws the catalogue. What to do is shown for a single code, or when wide.
func (s Style) Codes(codes []report.CodeInfo) string {
	var out string
	for _, info := range codes {
		out += s.paint(bold, string(info.Code)) + "  " + s.paint(faint, info.Severity) + "\n"
		out += wrap("    ", "    ", info.Meaning)
		if len(codes) == 1 || s.Wide {
			out += wrap("    ", "    ", "What to do: "+info.Action)
		}
	}
	return out
}

// Names draws what a report covers as `kubectl get -o name` does.
func Names(result any) string {
	var out strings.Builder
	add := func(kind, name string) { out.WriteString(Text(strings.ToLower(kind)+"/"+name) + "\n") }
	switch result := result.(type) {
	case *report.Services:
		for _, service := range result.Services {
			add("service", service.Name)
		}
	case *report.Diff:
		for _, service := range result.Services {
			add("service", service.Name)
		}
	case *report.Versions:
		for _, resource := range slices.Concat(result.Resources, result.OpenSearch) {
			if resource.Workload != nil {
				add(resource.Workload.Kind, resource.Workload.Name)
			} else {
				add(resource.Kind, resource.Name)
			}
		}
	}
	return out.String()
}
