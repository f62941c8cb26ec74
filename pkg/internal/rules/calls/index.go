package calls

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Caller is a workload with one of its calls.
type Caller struct {
	Workload *snapshot.Workload
	// Call is shared by all workloads that have it from the same ConfigMap.
	*Call
}

// Index holds the callers of each Service, among all the workloads that were read.
type Index struct {
	snap       *snapshot.Snapshot
	workloads  []*snapshot.Workload
	byService  map[snapshot.Key][]Caller
	byWorkload map[*snapshot.Workload][]Caller
	// wanted are the namespaces and the ConfigMaps that were asked for.
	wanted     map[string]bool
	configMaps map[snapshot.Scope]bool
}

// In returns the Index of a snapshot. It asks for nothing: see WantCallersIn.
func In(snap *snapshot.Snapshot) *Index { return snapshot.Once(snap, newIndex) }

func newIndex(snap *snapshot.Snapshot) *Index {
	x := &Index{
		snap: snap, byService: map[snapshot.Key][]Caller{}, byWorkload: map[*snapshot.Workload][]Caller{},
		wanted: map[string]bool{}, configMaps: map[snapshot.Scope]bool{},
	}
	for _, namespace := range snap.NamespacesWith(append(slices.Clip(kinds.Workloads), kinds.Pod)...) {
		for _, w := range snap.Namespace(namespace).Workloads() {
			if w.Ref.Kind == kinds.Job.Kind && w.Wanted == 0 && !slices.ContainsFunc(w.Pods, snapshot.IsActive) {
				continue // it has finished
			}
			x.add(w)
		}
		x.markUnshared(snap.Namespace(namespace).Workloads())
	}
	return x
}

func (x *Index) add(w *snapshot.Workload) {
	made := callsOf(x.snap, w)
	if len(made) == 0 {
		return
	}
	callers := make([]Caller, len(made))
	for i, call := range made {
		callers[i] = Caller{w, call}
		x.byService[call.Service] = append(x.byService[call.Service], callers[i])
	}
	x.workloads = append(x.workloads, w)
	x.byWorkload[w] = callers
}

// markUnshared finds the ConfigMaps that only one of the workloads of a namespace loads whole.
func (x *Index) markUnshared(workloads []*snapshot.Workload) {
	loaders := map[string][]*snapshot.Workload{}
	for _, w := range workloads {
		for _, call := range x.MadeBy(w) {
			known := loaders[call.ConfigMap]
			if call.Source == FromSharedSetting && len(known) < 2 && !slices.Contains(known, w) {
				loaders[call.ConfigMap] = append(known, w)
			}
		}
	}
	for name, known := range loaders {
		for _, call := range x.MadeBy(known[0]) {
			if call.ConfigMap == name {
				call.HasOneLoader = len(known) == 1
			}
		}
	}
}

// Callers returns the workloads that name a Service, which may be missing, once for each port.
func (x *Index) Callers(service snapshot.Key) []Caller { return x.byService[service] }

// MadeBy returns the calls of a workload.
func (x *Index) MadeBy(w *snapshot.Workload) []Caller { return x.byWorkload[w] }

// All returns every call of every workload.
func (x *Index) All() []Caller { return slices.Concat(lists.Map(x.workloads, x.MadeBy)...) }

// Workloads returns those that make any call.
func (x *Index) Workloads() []*snapshot.Workload { return x.workloads }

// Want asks for what MadeBy needs in order to be complete: the ConfigMaps that a
// workload loads, and the Services of the other namespaces that it names.
func (x *Index) Want(w *snapshot.Workload) {
	for _, scope := range configMapsOf(w.Ref.Namespace, SettingsOf(w)) {
		x.snap.Want(scope)
	}
	x.wantCallees(w)
}

func (x *Index) wantCallees(w *snapshot.Workload) {
	for _, call := range x.MadeBy(w) {
		if x.snap.Service(call.Service.Namespace, call.Service.Name) == nil {
			x.snap.Try(snapshot.In(kinds.Service, call.Service.Namespace))
		}
	}
}

// WantCalleesOf asks for the Services of other namespaces that the workloads of this namespace call.
func (x *Index) WantCalleesOf(namespace string) {
	for _, w := range x.snap.Namespace(namespace).Workloads() {
		x.wantCallees(w)
	}
}

// WantCallersIn asks for the ConfigMaps that the workloads of a namespace load.
// That costs requests, so it is not for a Service that is healthy.
func (x *Index) WantCallersIn(namespace string) {
	if x.wanted[namespace] || !x.snap.Live {
		return
	}
	x.wanted[namespace] = true
	x.WantAllCallers(namespace)
}

// Selects reports whether a Service selects the Pods of a namespace that have some labels.
func Selects(snap *snapshot.Snapshot, key snapshot.Key, namespace string, podLabels map[string]string) bool {
	service := snap.Service(key.Namespace, key.Name)
	return service != nil && key.Namespace == namespace && len(service.Spec.Selector) > 0 &&
		snapshot.Matches(service.Spec.Selector, podLabels)
}

// mostConfigMaps bounds the requests of one report. Each ConfigMap costs one, since a list would bring all the others.
const mostConfigMaps = 5000

// WantAllCallers asks for every ConfigMap that a workload loads, in a namespace or in all, since
// any of them may name a Service. It is for an answer that one unseen caller would make wrong.
func (x *Index) WantAllCallers(namespace string) {
	x.wantConfigMaps(namespace, func(snapshot.ConfigMapRef) bool { return true })
}

// WantCertainCallers asks, in all namespaces, for the ConfigMaps from which a workload takes a single key.
// A host in one that is loaded whole may not be used, so its call is never a fault.
func (x *Index) WantCertainCallers() {
	if x.snap.Live && !x.wanted[""] {
		x.wanted[""] = true
		x.wantConfigMaps("", func(loaded snapshot.ConfigMapRef) bool { return loaded.Key != "" })
	}
}

func (x *Index) wantConfigMaps(namespace string, isWanted func(snapshot.ConfigMapRef) bool) {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = x.snap.NamespacesWith(append(slices.Clip(kinds.Workloads), kinds.Pod)...)
	}
	for _, home := range namespaces {
		for _, w := range x.snap.Namespace(home).Workloads() {
			settings := slices.Clone(SettingsOf(w))
			for i := range settings {
				settings[i].ConfigMaps = lists.Filter(settings[i].ConfigMaps, isWanted)
			}
			for _, scope := range configMapsOf(home, settings) {
				x.configMaps[scope] = true
				if len(x.configMaps) > mostConfigMaps && x.snap.Live {
					x.snap.CouldNotCheck("some ConfigMaps", fmt.Sprintf("only %d are read", mostConfigMaps))
					return
				}
				x.snap.Want(scope)
				if _, attempted := x.snap.Access(scope); !attempted && x.snap.WasLive && !x.snap.Predates(scope.Kind) {
					x.snap.CouldNotCheck("ConfigMaps in "+home, "not in the snapshot file")
				}
			}
		}
	}
}
