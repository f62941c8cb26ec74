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
	forRollout = "rollout"
	forAddress = "address"
)

// stateOf says how far a report is from the condition.
func (f *waitFlags) stateOf(query inspect.Query, result *report.Services) waitState {
	if f.condition == forRollout {
		return f.rolloutState(query, result)
	}
	state := waitState{pending: f.pending(query, result)}
	if f.condition == forHealthy { // the other conditions are met by what was read, or not at all
		state.unread = result.Unread
	}
	return state
}

// pending describes what the Services of the targets still need.
func (f *waitFlags) pending(query inspect.Query, result *report.Services) []string {
	var reasons []string
	if len(query.Names)+len(query.Objects) == 0 {
		reasons = f.pendingInNamespace(query.Namespace, result)
	}
	for _, name := range query.Names {
		if service, exists := findService(result, query.Namespace, name); exists {
			reasons = append(reasons, f.pendingForService(service))
		} else {
			reasons = append(reasons, name+" does not exist")
		}
	}
	for _, object := range query.Objects {
		if named, exists := findNamed(result, object); exists {
			reasons = append(reasons, f.pendingForObject(named, result)...)
		} else {
			reasons = append(reasons, object+" does not exist")
		}
	}
	return slices.Compact(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }))
}

func findService(result *report.Services, namespace, name string) (service report.Service, exists bool) {
	for _, service := range result.Services {
		if service.Namespace == namespace && service.Name == name {
			return service, true
		}
	}
	return service, false
}

func findNamed(result *report.Services, as string) (named report.Named, exists bool) {
	for _, named := range result.Named {
		if named.As == as {
			return named, true
		}
	}
	return named, false
}

// pendingInNamespace skips Services and ports that are empty on purpose, because the user did not name
// them.
func (f *waitFlags) pendingInNamespace(namespace string, result *report.Services) []string {
	if len(result.Services) == 0 {
		return []string{"namespace " + namespace + " has no Service"}
	}
	isOptional := func(finding report.Finding) bool { return finding.Reason == report.ReasonOptionalPort }
	isEmpty := func(port report.Port) bool { return port.Ready == 0 }
	var reasons []string
	for _, service := range result.Services {
		if slices.ContainsFunc(service.Findings, isOptional) {
			service.Ports = slices.DeleteFunc(slices.Clone(service.Ports), isEmpty)
		}
		if service.Status != report.StatusIdle {
			reasons = append(reasons, f.pendingForService(service))
		}
	}
	for _, other := range result.Others {
		reasons = append(reasons, f.pendingForOther(other.Kind+"/"+other.Name, other))
	}
	return reasons
}

func (f *waitFlags) pendingForOther(name string, other report.Other) string {
	if i := slices.IndexFunc(other.Findings, f.stillCounts); i >= 0 {
		return fmt.Sprintf("%s has the finding %s", name, other.Findings[i].Code)
	}
	return ""
}

// pendingForService describes what a Service still needs, or returns "".
func (f *waitFlags) pendingForService(service report.Service) string {
	ready := service.ReadyAddresses
	var short []string
	for _, port := range service.Ports {
		ready = min(ready, port.Ready)
		if port.Ready < f.minReady {
			short = append(short, fmt.Sprintf("%d/%s", port.Port, port.Protocol))
		}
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
	case len(short) > 0:
		return fmt.Sprintf("%s has %d of %d ready addresses on port %s",
			service.Name, ready, f.minReady, strings.Join(short, ", "))
	case ready < f.minReady:
		return fmt.Sprintf("%s has %d of %d ready addresses", service.Name, ready, f.minReady)
	case service.OnlyUnreadyPods:
		return service.Name + " lists only Pods that are not ready"
	case f.condition == forHealthy && service.Status != report.StatusHealthy:
		return service.Name + " is " + string(service.Status)
	}
	return ""
}

// pendingForObject describes what the Services of a workload or a route still need.
func (f *waitFlags) pendingForObject(named report.Named, result *report.Services) []string {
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
	isIdle := func(service report.Service) bool { return service.Status == report.StatusIdle }
	if inUse := slices.DeleteFunc(slices.Clone(services), isIdle); len(inUse) > 0 {
		services = inUse // such as all but that of a node set with the count 0
	}
	var reasons []string
	for _, service := range services {
		reasons = append(reasons, f.pendingForService(service))
	}
	for _, other := range result.Others {
		switch {
		case other.Kind == named.Kind && other.Name == named.Name:
			reasons = append(reasons, f.pendingForOther(named.As, other))
		case named.Kind == "URL", named.Kind == "Gateway": // its faults are reported under its routes
			reasons = append(reasons, f.pendingForOther(other.Ref().String(), other))
		}
	}
	return reasons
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

// refusals are the ports on which every Pod has refused a connection during the wait. If a later probe of
// such a port cannot be made, the wait must go on.
type refusals map[string]bool

// unconfirmed records the ports that refuse connections now. It returns those that refused earlier and could
// not be probed this time.
func (r refusals) unconfirmed(services []report.Service) []string {
	isRefusal := func(finding report.Finding) bool { return finding.Code == report.PortNotListening }
	var pending []string
	for _, service := range services {
		for _, port := range service.Ports {
			name := fmt.Sprintf("%s:%d/%s", service.Name, port.Port, port.Protocol)
			switch {
			case port.Ready == 0 && slices.ContainsFunc(service.Findings, isRefusal):
				r[name] = true
			case port.Ready > 0 && port.Listening == 0 && r[name]:
				pending = append(pending, name+" refused, and has not been seen to listen since")
			}
		}
	}
	return pending
}
