package stack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/kubectl"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// Options choose the resources, and what to hold them against.
type Options struct {
	Namespace string // empty for all
	// Names are NAME or KIND/NAME. None means all.
	Names       []string
	Selector    labels.Selector
	Min, Target *semver.Version
	Ignore      []report.Code
	Commands    kubectl.Writer
}

// Versions reports on the stack. It also returns the names that matched nothing,
// and the names that there are.
func Versions(snap *snapshot.Snapshot, options Options) (result report.Versions, missing, existing []string) {
	all := members(snap, options.Namespace)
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
	for _, m := range all {
		if len(options.Names) > 0 && !slices.ContainsFunc(options.Names, m.isCalled) || !m.matches(options.Selector) {
			continue
		}
		if m.rank() < 0 {
			result.OpenSearch = append(result.OpenSearch, m.report(snap, Options{Ignore: options.Ignore, Commands: options.Commands}))
			continue
		}
		elastic, result.Resources = append(elastic, m), append(result.Resources, m.report(snap, options))
		if own := m.lowest(anyHolder); own != nil && (lowest == nil || own.LT(*lowest)) {
			lowest = own
		}
	}
	result.Lowest = text(lowest)
	if options.Target != nil {
		result.Plan = plan(elastic, *options.Target)
	}
	return result, missing, existing
}

func (m *member) isCalled(name string) bool {
	kind, bare, qualified := strings.Cut(name, "/")
	if !qualified {
		return name == m.ref.Name
	}
	spellings := []string{strings.ToLower(m.ref.Kind)}
	if m.rank() >= 0 {
		product := eck.Products[m.rank()]
		spellings = append(spellings, product.Resource, product.Infix)
	}
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".") // `kubectl get -o name` adds the group
	return bare == m.ref.Name && slices.Contains(spellings, kind)
}

func (m *member) matches(selector labels.Selector) bool {
	return selector == nil || selector.Empty() ||
		m.resource != nil && selector.Matches(labels.Set(m.resource.Object.GetLabels())) ||
		slices.ContainsFunc(m.holders, func(h holder) bool { return selector.Matches(labels.Set(h.object.GetLabels())) })
}

func (m *member) report(snap *snapshot.Snapshot, options Options) report.Resource {
	lowest := m.lowest(anyHolder)
	running := func(h holder) bool {
		return h.pod != nil && h.pod.Status.Phase == corev1.PodRunning && !snap.IsUndeployed(h.pod)
	}
	resource := report.Resource{
		Kind: m.ref.Kind, Namespace: m.ref.Namespace, Name: m.ref.Name,
		Lowest: text(lowest), LowestLive: text(m.lowest(running)), Desired: text(m.desired),
		Pods: m.podCounts(), HeldBy: refs(m.holdersAt(lowest)), State: m.state(),
	}
	var found []report.Finding
	if m.workload != nil {
		resource.Workload = ptr.To(m.workload.Ref)
		if i := slices.IndexFunc(m.holders, func(h holder) bool { return h.version == nil }); i >= 0 {
			snap.Note(fmt.Sprintf("Image %s names no version, so it does not count for %s.", m.holders[i].source, m.ref))
		}
	} else {
		found = m.labelFindings(snap, options.Commands)
	}
	if m.resource != nil {
		resource.Desired, resource.Reported = m.resource.Desired(), m.resource.Reported()
		if held := m.heldBack(snap); held != nil {
			resource.State, found = report.UpgradeStateHeldBack, append(found, *held)
		}
		found = append(found, m.unsupportedPath()...)
	}
	if resource.State == report.UpgradeStateUpgrading || resource.State != report.UpgradeStateHeldBack && m.justReplaced(snap) {
		if stalls := m.stalls(snap, options.Commands); len(stalls) > 0 {
			resource.State, found = report.UpgradeStateUpgrading, append(found, stalls...)
		}
	}
	found = append(found, m.againstBounds(options)...)
	resource.Findings = findings.Arrange(found, options.Ignore)
	return resource
}

func (m *member) podCounts() []report.VersionCount {
	var versions semver.Versions
	for _, h := range m.holders {
		if h.pod != nil && h.version != nil && unfinished(h) {
			versions = append(versions, *h.version)
		}
	}
	semver.Sort(versions)
	counts := []report.VersionCount{}
	for i, version := range versions {
		if i == 0 || version.NE(versions[i-1]) {
			counts = append(counts, report.VersionCount{Version: version.String()})
		}
		counts[len(counts)-1].Count++
	}
	return counts
}

// state leaves finished Pods aside: one that lingers is no upgrade in progress.
func (m *member) state() report.UpgradeState {
	lowest := m.lowest(unfinished)
	mixed := slices.ContainsFunc(m.holders, func(h holder) bool { return unfinished(h) && h.version != nil && !same(h.version, lowest) })
	switch {
	case lowest == nil:
		return report.UpgradeStateUnknown
	case mixed, m.desired != nil && !same(m.desired, lowest):
		return report.UpgradeStateUpgrading
	case m.desired == nil && m.workload == nil: // an upgrade may have been asked for
		return report.UpgradeStateUnknown
	}
	return report.UpgradeStateSteady
}

func (m *member) againstBounds(options Options) []report.Finding {
	var found []report.Finding
	if lowest := m.lowest(anyHolder); options.Min != nil && lowest != nil && lowest.LT(*options.Min) {
		found = append(found, report.Finding{
			Code: report.BelowMinimumVersion, Severity: report.SeverityError,
			Message: fmt.Sprintf("%s is below the minimum, %s.", lowest, options.Min), Objects: refs(m.holdersAt(lowest)),
		})
	}
	if options.Target != nil {
		if reason := m.forbids(*options.Target); reason != "" {
			found = append(found, report.Finding{
				Code: report.UnsupportedUpgradePath, Severity: report.SeverityError, Message: reason, Objects: []report.Object{m.ref},
			})
		}
	}
	return found
}
