package stack

import (
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/labels"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

// Options choose the resources, and the versions to compare them with.
type Options struct {
	Namespace string // empty for all
	// Names are NAME or KIND/NAME. None means all.
	Names []string

	Selector    labels.Selector
	Min, Target *semver.Version
	// TargetIsOpen is true if the user named only its minor.
	TargetIsOpen bool
	// Via are the releases to stop at on the way to Target, in order.
	Via      semver.Versions
	Ignore   []report.Code
	Commands kubectl.Writer
	// OnTheWay are the faults of Services and policies that block the connections of each resource.
	OnTheWay map[eck.ID][]report.Finding
	// Ask lets the Elasticsearch of a live cluster be asked.
	Ask bool
	// Previous are the resources of a watch's last report. They show an upgrade
	// that has left no trace in the objects but a Pod that is not ready yet.
	Previous []report.Resource
}

// Versions reports on the stack. It also returns the names that matched nothing,
// and the names that there are.
func Versions(snap *snapshot.Snapshot, options Options) (result report.Versions, missing, existing []string) {
	all := members(snap, options.Commands, options.Namespace)
	for _, m := range all {
		existing = append(existing, m.ref.Name)
	}
	for _, name := range options.Names {
		if !slices.ContainsFunc(all, func(m *member) bool { return m.isCalled(name) }) {
			missing = append(missing, name)
		}
	}
	result.Resources = []report.Resource{}
	var elastic []*member
	var lowest *semver.Version
	rows := map[*member]report.Resource{}
	for _, m := range all {
		named := len(options.Names) == 0 || slices.ContainsFunc(options.Names, m.isCalled)
		if !named || !m.matches(options.Selector) {
			continue
		}
		if m.rank() < 0 {
			unbounded := Options{Ignore: options.Ignore, Ask: options.Ask, Previous: options.Previous}
			result.OpenSearch = append(result.OpenSearch, m.report(unbounded))
			continue
		}
		elastic = append(elastic, m)
		rows[m] = m.report(options)
		result.Resources = append(result.Resources, rows[m])
		if own := m.lowest(anyHolder); own != nil && (lowest == nil || own.LT(*lowest)) {
			lowest = own
		}
	}
	result.Lowest = versionText(lowest)
	if options.Target != nil {
		result.Plan = plan(elastic, rows, options)
		noteLeftBehind(all, elastic, *options.Target)
	}
	return result, missing, existing
}

func (m *member) isCalled(name string) bool {
	kind, bare, qualified := strings.Cut(name, "/")
	if !qualified {
		return name == m.ref.Name
	}
	spellings := []string{strings.ToLower(m.ref.Kind), strings.ToLower(m.workloadKind())}
	if m.rank() >= 0 {
		product := eck.Products[m.rank()]
		spellings = append(spellings, kinds.Of(product.Kind).Resource, product.Infix)
	}
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".") // `kubectl get -o name` adds the group
	return bare == m.ref.Name && kind != "" && slices.Contains(spellings, kind)
}

// shortName is a name for which isCalled holds.
func (m *member) shortName() string {
	if m.workload != nil {
		return strings.ToLower(m.ref.Kind) + "/" + m.ref.Name
	}
	return m.id.Product.Infix + "/" + m.ref.Name
}

func (m *member) matches(selector labels.Selector) bool {
	if selector == nil || selector.Empty() {
		return true
	}
	if m.resource != nil && selector.Matches(labels.Set(m.resource.Object.GetLabels())) {
		return true
	}
	return slices.ContainsFunc(m.holders, func(h holder) bool {
		return selector.Matches(labels.Set(h.object.GetLabels()))
	})
}
