package render

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/report"
)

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
