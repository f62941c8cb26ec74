package diagnose

import (
	"maps"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/spelling"
)

// nearMiss is a candidate that a selector almost matches.
type nearMiss struct {
	candidate
	gaps []gap
	cost int
	// sameName is true if the Service is named after the workload, or ECK made both for one resource.
	sameName bool
}

// nearMisses returns the close workloads, best first and each application once.
func (s *subject) nearMisses() (misses []nearMiss, crowded bool) {
	candidates, crowded := s.candidatesIn(s.namespace).near(s.service)
	asked, asksForECK := eck.Identify(s.service.Namespace, s.service.Spec.Selector)
	for _, c := range candidates {
		// An Elasticsearch and its Kibana usually share a name, and nothing else.
		if id, ofECK := eck.Identify(s.service.Namespace, c.labels); asksForECK && ofECK && id.Product != asked.Product {
			continue
		}
		miss := nearMiss{candidate: c, gaps: gapsBetween(s.service.Spec.Selector, c.labels), sameName: s.namedAfter(c.workload)}
		if len(miss.gaps) == 0 || s.owned != nil && !miss.sameName || !s.isClose(miss) {
			continue
		}
		for _, g := range miss.gaps {
			miss.cost += g.cost()
		}
		if miss.sameName {
			miss.cost -= 2
		}
		misses = append(misses, miss)
	}
	slices.SortStableFunc(misses, func(a, b nearMiss) int { return a.cost - b.cost })
	seen := map[string]bool{}
	return slices.DeleteFunc(misses, func(miss nearMiss) bool {
		app := application(miss.workload)
		again := seen[app]
		seen[app] = true
		return again
	}), crowded
}

func (s *subject) namedAfter(w *snapshot.Workload) bool {
	if s.owned != nil {
		return application(w) == s.owned.Owner.String()
	}
	return bearsName(w, s.service.Name)
}

// bearsName takes web-0 and web-1, without an owner, for a workload called web.
func bearsName(w *snapshot.Workload, name string) bool {
	return coreName(w.Ref.Name) == coreName(name) ||
		w.Ref.Kind == kinds.Pod.Kind && coreName(strings.TrimRight(w.Ref.Name, "-0123456789")) == coreName(name)
}

// isClose reports whether some label that says which application is meant
// points at the candidate. Sharing a release or a team is not enough.
func (s *subject) isClose(miss nearMiss) bool {
	var namesOne, nameAgrees, nameConflicts, somethingSpecific, something bool
	for key, value := range s.service.Spec.Selector {
		agrees, peer := true, false
		if i := slices.IndexFunc(miss.gaps, func(g gap) bool { return g.key == key }); i >= 0 {
			g := miss.gaps[i]
			agrees, peer = g.resembles() && s.isPlausible(miss, g), g.kind == otherPeer
			nameConflicts = nameConflicts || isNameKey(key) && !agrees && (g.haveKey != "" || hasNameKey(miss.labels))
		}
		namesOne = namesOne || isNameKey(key)
		nameAgrees = nameAgrees || isNameKey(key) && agrees
		somethingSpecific = somethingSpecific || agrees && !isGeneric(key, value)
		something = something || agrees || peer
	}
	switch {
	case nameAgrees, s.owned != nil:
		return true
	case nameConflicts:
		return false
	case miss.sameName:
		return something
	}
	return !namesOne && (somethingSpecific || !slices.ContainsFunc(miss.gaps, func(g gap) bool { return !g.isSlip() && !spelling.Transposed(g.value, g.haveValue) }))
}

func hasNameKey(labels map[string]string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(labels)), isNameKey)
}

// isPlausible rules out a look-alike: Service cart, which selects app=cart, does
// not mean the workload card that has a Service of its own.
func (s *subject) isPlausible(miss nearMiss, g gap) bool {
	switch {
	case g.isSlip() || miss.sameName:
		return true
	case g.kind == strayKey:
		// On a Pod that has a name of its own, backend=orders says whom it calls.
		name := keyName(g.haveKey)
		return name != "release" && name != "instance" && !sharedKeys[name] && (isNameKey(g.haveKey) || partKeys[name] || !isNameKey(g.key) || !hasNameKey(miss.labels))
	}
	return !s.nameRepeats(g.value) || !s.hasOwnService(miss.workload)
}

func (s *subject) isNamed(value string) bool { return coreName(value) == coreName(s.service.Name) }

func (s *subject) nameRepeats(value string) bool {
	return s.isNamed(value) || strings.Contains(hyphenated(s.service.Name), hyphenated(value))
}

func (s *subject) hasOwnService(w *snapshot.Workload) bool {
	return len(w.Pods) > 0 && len(s.namespace.ServicesSelecting(w.Pods[0])) > 0
}

// mended returns the selector with every gap closed.
func (miss nearMiss) mended(selector map[string]string) map[string]string {
	mended := maps.Clone(selector)
	for _, g := range miss.gaps {
		delete(mended, g.key)
	}
	for _, g := range miss.gaps {
		if g.resembles() {
			mended[g.haveKey] = g.haveValue
		}
	}
	return mended
}
