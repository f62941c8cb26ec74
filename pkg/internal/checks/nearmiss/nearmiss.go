package nearmiss

import (
	"maps"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// NearMiss is a candidate that a selector almost matches.
type NearMiss struct {
	Candidate
	Gaps []Gap
	cost int
	// sameName is true if the Service is named after the workload.
	sameName bool
}

// Neighbors are the workloads around a selector that matches none.
type Neighbors struct {
	// Misses are the close ones, best first and each application once.
	Misses []NearMiss
	// SameName has the Service's name, however far its labels are. It may be nil.
	SameName *Candidate
	// tooManyAlike is true if there are too many alike to compare them all.
	tooManyAlike bool
}

// Closest returns the best near miss and those that are about as close.
func (n Neighbors) Closest() []NearMiss {
	return lists.Filter(n.Misses, func(miss NearMiss) bool { return miss.cost <= n.Misses[0].cost+1 })
}

// Neighbors searches the index of the Service's namespace.
func (s Service) Neighbors(index *Index) Neighbors {
	candidates, tooManyAlike := index.near(s.object)
	found := Neighbors{tooManyAlike: tooManyAlike}
	var misses []NearMiss
	for _, c := range candidates {
		miss := NearMiss{Candidate: c, Gaps: gapsBetween(s.selector, c.Labels), sameName: s.isNamedAfter(c.Workload)}
		if miss.sameName && found.SameName == nil {
			found.SameName = &c
		}
		if len(miss.Gaps) > 0 && s.isOfTheRightProduct(miss) && s.isClose(miss) && !s.isSibling(miss) {
			miss.cost = costOf(miss)
			misses = append(misses, miss)
		}
	}
	slices.SortStableFunc(misses, func(a, b NearMiss) int { return a.cost - b.cost })
	seen := map[string]bool{}
	for _, miss := range misses {
		application := Application(miss.Workload)
		if !seen[application] {
			seen[application] = true
			found.Misses = append(found.Misses, miss)
		}
	}
	return found
}

func costOf(miss NearMiss) int {
	cost := 0
	for _, g := range miss.Gaps {
		cost += g.cost()
	}
	if miss.sameName {
		cost -= 2
	}
	return cost
}

// isOfTheRightProduct keeps ECK's products apart. An Elasticsearch and its
// Kibana usually share a name, and nothing else.
func (s Service) isOfTheRightProduct(miss NearMiss) bool {
	asked, asksForECK := eck.Identify(s.object.Namespace, s.selector)
	have, ofECK := eck.Identify(s.object.Namespace, miss.Labels)
	if asksForECK && ofECK && have.Product != asked.Product {
		return false
	}
	return s.owned == nil || miss.sameName
}

// isClose reports whether some label that says which application is meant
// points at the candidate. Sharing a release or a team is not enough.
func (s Service) isClose(miss NearMiss) bool {
	var nameAgrees, nameConflicts, sharesSpecific, sharesAnything bool
	for key, value := range s.selector {
		g, differs := lists.Find(miss.Gaps, func(g Gap) bool { return g.Key == key })
		agrees := !differs || g.resembles() && s.isPlausible(miss, g)
		switch {
		case isNameKey(key) && agrees:
			nameAgrees = true
		case isNameKey(key) && (g.HaveKey != "" || hasNameKey(miss.Labels)):
			nameConflicts = true
		}
		sharesSpecific = sharesSpecific || agrees && !isGeneric(key, value)
		sharesAnything = sharesAnything || agrees || g.kind == otherPeer
	}
	switch {
	case nameAgrees, s.owned != nil:
		return true
	case nameConflicts:
		return false
	case miss.sameName:
		return sharesAnything
	case hasNameKey(s.selector):
		return false
	}
	return sharesSpecific || lists.Every(miss.Gaps, func(g Gap) bool {
		return g.isSameLabel() || spelling.Transposed(g.Value, g.HaveValue)
	})
}

// isPlausible rules out a different application with a similar name. For example, Service cart with app=cart
// does not mean the workload card, if card has its own Service.
func (s Service) isPlausible(miss NearMiss, g Gap) bool {
	if g.isSameLabel() || miss.sameName {
		return true
	}
	if g.kind != unrelatedKey {
		return !s.nameRepeats(g.Value) || !s.hasOwnService(miss.Workload)
	}
	name := keyName(g.HaveKey)
	switch {
	case name == "release" || name == "instance" || sharedKeys[name]:
		return false
	case isNameKey(g.HaveKey) || partKeys[name]:
		return true
	}
	// On a Pod that has a name of its own, backend=orders says whom it calls.
	return !isNameKey(g.Key) || !hasNameKey(miss.Labels)
}

// isSibling reports whether a candidate is another part of the same application,
// so that the part which the Service asks for is simply not there.
func (s Service) isSibling(miss NearMiss) bool {
	if miss.sameName {
		return false
	}
	isOtherPart := slices.ContainsFunc(miss.Gaps, func(g Gap) bool { return s.namesOtherPart(miss, g) })
	fits := len(s.object.Spec.Ports) == 0 || s.declaresAnyTarget(miss.Spec)
	return isOtherPart && (s.hasOwnService(miss.Workload) || !fits)
}

func (s Service) namesOtherPart(miss NearMiss, g Gap) bool {
	if slices.Contains(traits.KeyWords(g.Key), "role") && g.kind == otherPeer {
		// A role that a template sets names a part, unless an operator may change it later.
		w := miss.Workload
		isFixed := w.Object != nil && len(w.Object.GetOwnerReferences()) == 0 && !setAtRunTime(w, g.Key)
		return isFixed && !isTypo(g.Value, g.HaveValue)
	}
	if !isNameKey(g.Key) && !partKeys[keyName(g.Key)] {
		return false
	}
	switch g.kind {
	case otherValue, extraKey:
		return true
	case otherPeer:
		return !isTypo(g.Value, g.HaveValue) && !setAtRunTime(miss.Workload, g.Key)
	case shortened:
		if s.differsByApplicationName(g) { // component=controller and component=shop-controller
			return false
		}
		return !s.isNamed(g.HaveValue) && (s.hasOwnService(miss.Workload) || len(traits.DeclaredPorts(miss.Spec)) > 0)
	}
	return false
}

// differsByApplicationName reports whether one value is the other with the application's name added.
func (s Service) differsByApplicationName(g Gap) bool {
	added := strings.Join(wordsInOnlyOne(g.Value, g.HaveValue), "-")
	for key, value := range s.selector {
		if key != g.Key && isNameKey(key) && spelling.Fold(value) == spelling.Fold(added) {
			return true
		}
	}
	return false
}

// fixed returns the selector, corrected so that it matches the candidate.
func (miss NearMiss) fixed(selector map[string]string) map[string]string {
	fixed := maps.Clone(selector)
	for _, g := range miss.Gaps {
		delete(fixed, g.Key)
	}
	for _, g := range miss.Gaps {
		if g.resembles() {
			fixed[g.HaveKey] = g.HaveValue
		}
	}
	return fixed
}

// MayBeLabeledLater reports whether a template lacks only labels that Pods get while they run, such as the
// label of an elected leader. A label that the template sets does not count.
func (miss NearMiss) MayBeLabeledLater() bool {
	return lists.Every(miss.Gaps, func(g Gap) bool {
		_, inTemplate := miss.Labels[g.Key]
		if inTemplate || g.resembles() || keyName(g.Key) == "version" {
			return false
		}
		return selectsSomePeers(g.Key, g.Value)
	})
}

// OtherRelease returns a workload with ready Pods that the selector misses only by a version, or by the color of a
// blue-green deployment.
func (n Neighbors) OtherRelease() (miss NearMiss, found bool) {
	namesRelease := func(g Gap) bool {
		isVersion := g.kind == outdated || keyName(g.Key) == "version"
		return g.HaveKey == g.Key && (isVersion || colorWords[g.Value] && colorWords[g.HaveValue])
	}
	return lists.Find(n.Misses, func(miss NearMiss) bool {
		return lists.Every(miss.Gaps, namesRelease) && slices.ContainsFunc(miss.Workload.Pods, snapshot.IsReady)
	})
}
