package plugin

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// The conditions of wait that are about Services.
const (
	forReady   = "ready"
	forHealthy = "healthy"
	forAddress = "address"
)

// lacking says what is still to come before the wait is over.
func (f *waitFlags) lacking(query inspect.Query, result *report.Services) []string {
	var lacks []string
	for _, name := range query.Names {
		isNamed := func(service report.Service) bool {
			return service.Name == name && service.Namespace == query.Namespace
		}
		if i := slices.IndexFunc(result.Services, isNamed); i >= 0 {
			lacks = append(lacks, f.shortfall(result.Services[i]))
		} else {
			lacks = append(lacks, name+" does not exist")
		}
	}
	for _, object := range query.Objects {
		if i := slices.IndexFunc(result.Named, func(named report.Named) bool { return named.As == object }); i >= 0 {
			lacks = append(lacks, f.shortfallsOf(result.Named[i], result)...)
		} else {
			lacks = append(lacks, object+" does not exist")
		}
	}
	return slices.Compact(slices.DeleteFunc(lacks, func(lack string) bool { return lack == "" }))
}

// shortfall says what a Service still lacks, or returns "".
func (f *waitFlags) shortfall(service report.Service) string {
	ready := service.ReadyAddresses
	for _, port := range service.Ports {
		ready = min(ready, port.Ready)
	}
	switch {
	case f.condition == forAddress && len(service.ExternalAddresses) > 0:
		return ""
	case f.condition == forAddress && !service.LoadBalancer:
		return service.Name + " is not of type LoadBalancer, so it gets no address"
	case f.condition == forAddress:
		return service.Name + " has no address"
	case service.Status == report.StatusExternal: // there is nothing to wait for
		return ""
	case ready < f.minReady:
		return fmt.Sprintf("%s has %d of %d ready addresses", service.Name, ready, f.minReady)
	case f.condition == forHealthy && service.Status != report.StatusHealthy:
		return service.Name + " is " + string(service.Status)
	}
	return ""
}

// shortfallsOf says what the Services of a workload or a route lack.
func (f *waitFlags) shortfallsOf(named report.Named, result *report.Services) []string {
	if f.condition == forAddress && named.Kind == "Ingress" {
		if len(named.ExternalAddresses) > 0 {
			return nil
		}
		return []string{named.As + " has no address"}
	}
	services := slices.DeleteFunc(slices.Clone(result.Services), func(service report.Service) bool {
		isOwn := func(ref report.Object) bool { return ref.Namespace == service.Namespace && ref.Name == service.Name }
		return !slices.ContainsFunc(named.Services, isOwn) || f.condition == forAddress && !service.LoadBalancer
	})
	switch {
	case len(services) == 0 && f.condition == forAddress:
		return []string{named.As + " has no Service of type LoadBalancer"}
	case len(services) == 0:
		return []string{named.As + " has no Service"}
	}
	var lacks []string
	for _, service := range services {
		lacks = append(lacks, f.shortfall(service))
	}
	for _, other := range result.Others {
		if other.Kind == named.Kind && other.Name == named.Name && slices.ContainsFunc(other.Findings, f.stillCounts) {
			lacks = append(lacks, fmt.Sprintf("%s has the finding %s", named.As, other.Findings[0].Code))
		}
	}
	return lacks
}

// stillCounts reports whether a finding of a named object keeps the wait from ending.
func (f *waitFlags) stillCounts(finding report.Finding) bool {
	if f.condition == forHealthy {
		return finding.Severity.AtLeast(report.SeverityWarning)
	}
	return f.condition == forReady && finding.Code == report.ServiceMissing
}

// addressLines has a line for each Ingress and Service that has an address.
func addressLines(result *report.Services) string {
	var lines strings.Builder
	add := func(name string, addresses []string) {
		if len(addresses) > 0 {
			fmt.Fprintln(&lines, render.Text(name+"  "+strings.Join(addresses, " ")))
		}
	}
	for _, named := range result.Named {
		add(named.String(), named.ExternalAddresses)
	}
	for _, service := range result.Services {
		add(service.Namespace+"/"+service.Name, service.ExternalAddresses)
	}
	return lines.String()
}
