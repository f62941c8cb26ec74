package diagnose

import (
	"slices"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Calls returns who calls whom in the snapshot.
func (d *Checker) Calls() *calls.Index {
	return once(d, "", func() *calls.Index { return calls.NewIndex(d.snap) })
}

// Zone returns the records of the cluster's DNS.
func (d *Checker) Zone() *dns.Zone {
	return once(d, "", func() *dns.Zone { return dns.NewZone(d.snap, "") })
}

// callersOf returns the workloads that name a Service. Only for one that fails are ConfigMaps fetched.
func callersOf(f *facts, status report.Status) []report.Object {
	if status == report.StatusDown || status == report.StatusDegraded {
		f.Calls().WantCallersIn(f.service.Namespace)
		f.snap.HoldsSetting(snapshot.SettingHosts) // if not, a note says why no caller is shown
	}
	callers := f.Calls().Callers(snapshot.KeyOf(f.service))
	return slices.Compact(lists.Map(callers, func(caller calls.Caller) report.Object { return caller.Workload.Ref }))
}
