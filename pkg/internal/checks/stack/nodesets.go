package stack

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// nodeSet is the holders of one node set of an Elasticsearch.
type nodeSet struct {
	name     string
	wanted   int
	template holder
	pods     []holder
	labels   map[string]string
}

// podLabels returns the labels of a Pod, or those that a StatefulSet gives its Pods.
func (h holder) podLabels() map[string]string {
	if set, ok := h.object.(*appsv1.StatefulSet); ok {
		return set.Spec.Template.Labels
	}
	return h.object.GetLabels()
}

func (h holder) isMaster() bool { return eck.HasRoleLabel(h.podLabels(), "master") }

// nodeSets returns the node sets in the order of an upgrade.
func (m *member) nodeSets() []report.NodeSet {
	if m.id.Product != eck.Elasticsearch || !m.podsRead {
		return nil
	}
	sets := inRestartOrder(m.groupByNodeSet())
	masters := 0
	for _, set := range sets {
		if set.has("master") {
			masters += set.wanted
		}
	}
	// ECK then restarts together all Pods whose StatefulSet it has updated. From 3.3, it updates those of the
	// masters only once the others are done.
	together := eck.UpgradesAtOnce(masters)
	var rows []report.NodeSet
	taken, othersFirst := false, false
	for _, set := range sets {
		outdated := m.desired != nil && slices.ContainsFunc(set.pods, func(h holder) bool {
			return h.version != nil && h.version.LT(*m.desired)
		})
		othersFirst = othersFirst || outdated && !set.has("master")
		waits := set.has("master") && othersFirst && !same(set.template.version, m.desired)
		rows = append(rows, report.NodeSet{
			Name: set.name, Pods: countVersions(set.pods), WantedPods: set.wanted,
			ReadyPods: len(lists.Filter(set.pods, isReady)), Template: versionText(set.template.version),
			Next: outdated && !waits && (together || !taken),
		})
		taken = taken || outdated
	}
	return rows
}

func (m *member) groupByNodeSet() []*nodeSet {
	byName := map[string]*nodeSet{}
	named := func(name string) *nodeSet {
		if byName[name] == nil {
			byName[name] = &nodeSet{name: name}
		}
		return byName[name]
	}
	for _, h := range lists.Filter(m.holders, unfinished) {
		set := named(eck.NodeSetOf(h.podLabels()))
		set.labels = h.podLabels()
		if statefulSet, ok := h.object.(*appsv1.StatefulSet); ok {
			set.template = h
			set.wanted = int(ptr.Deref(statefulSet.Spec.Replicas, 1))
		} else {
			set.pods = append(set.pods, h)
		}
	}
	if m.isDeployed() && m.desired != nil {
		for _, specified := range m.resource.NodeSets() {
			set := named(specified.Name)
			set.wanted = specified.Count
			if set.labels == nil {
				set.labels = specified.Labels(*m.desired)
			}
		}
	}
	delete(byName, "")
	return slices.Collect(maps.Values(byName))
}

func (s *nodeSet) has(role string) bool { return eck.HasRoleLabel(s.labels, role) }

// follows reports whether ECK upgrades a node set only after another, because that has a colder tier.
func (s *nodeSet) follows(other *nodeSet) bool {
	if other.has("master") && !s.has("master") { // the last master must come last
		return false
	}
	tiers := []string{"data_hot", "data_warm", "data_cold", "data_frozen"}
	warmest := slices.IndexFunc(tiers, s.serves)
	return warmest >= 0 && slices.ContainsFunc(tiers[warmest+1:], other.serves)
}

func (s *nodeSet) serves(tier string) bool { return s.has(tier) || s.has("data") }

// inRestartOrder is ECK's order: by name with the masters last, but no data tier before a colder one.
func inRestartOrder(sets []*nodeSet) []*nodeSet {
	place := func(s *nodeSet) int {
		if s.has("master") {
			return 1
		}
		return 0
	}
	slices.SortFunc(sets, func(a, b *nodeSet) int { return cmp.Or(place(a)-place(b), cmp.Compare(a.name, b.name)) })
	var ordered []*nodeSet
	for len(sets) > 0 {
		next := slices.IndexFunc(sets, func(set *nodeSet) bool {
			return !slices.ContainsFunc(sets, func(other *nodeSet) bool {
				return set.follows(other) && !other.follows(set)
			})
		})
		next = max(next, 0)
		ordered = append(ordered, sets[next])
		sets = slices.Delete(sets, next, next+1)
	}
	return ordered
}
