package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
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
	for _, c := range candidates {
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
	name := w.Ref.Name
	if w.Ref.Kind == snapshot.Pod.Kind {
		name = strings.TrimRight(name, "-0123456789")
	}
	return coreName(name) == coreName(s.service.Name) || coreName(w.Ref.Name) == coreName(s.service.Name)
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
	return !namesOne && (somethingSpecific || !slices.ContainsFunc(miss.gaps, func(g gap) bool { return !g.isSlip() }))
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
		return !sharedKeys[keyName(g.haveKey)] && !slices.Contains([]string{"release", "instance"}, keyName(g.haveKey))
	}
	return !s.isNamed(g.value) || !s.hasOwnService(miss.workload)
}

func (s *subject) isNamed(value string) bool { return coreName(value) == coreName(s.service.Name) }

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

// objection returns why the selector must not be patched towards a near miss, or "".
func (s *subject) objection(miss nearMiss) string {
	for _, g := range miss.gaps {
		if s.picksPeers(miss.workload, g) {
			return fmt.Sprintf("Find out why no Pod has %s=%s. That label picks some Pods out of several, so changing it could send traffic to the wrong ones.", g.key, g.value)
		}
		if !s.isClearly(miss, g) {
			return fmt.Sprintf("If %s is the right workload, correct the selector. The labels alone do not prove that it is.", miss.workload.Ref)
		}
	}
	return s.overreach(miss.workload, miss.mended(s.service.Spec.Selector))
}

func (s *subject) picksPeers(w *snapshot.Workload, g gap) bool {
	switch {
	case g.kind == outdated:
		return false
	case g.kind == otherPeer, tellsPeersApart(g.key, g.value):
		return true
	case g.kind == shortened && peerValueWords.hasAny(wordsInOnlyOne(g.value, g.haveValue)):
		return true
	case g.haveKey == "":
		return setAtRunTime(w, g.key)
	}
	return tellsPeersApart(g.haveKey, g.haveValue) || setAtRunTime(w, g.haveKey)
}

// setAtRunTime reports whether something other than the template decides a label.
func setAtRunTime(w *snapshot.Workload, key string) bool {
	pods := snapshot.Filter(w.Pods, snapshot.IsActive)
	if len(pods) == 0 {
		return false
	}
	want := pods[0].Labels[key]
	if w.Template != nil {
		want = w.Template.Labels[key]
	}
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels[key] != want })
}

// isClearly reports whether there is proof enough that closing a gap leads to
// the same application. The wider the gap, the more it takes.
func (s *subject) isClearly(miss nearMiss, g gap) bool {
	named := miss.sameName || g.haveValue != "" && s.isNamed(g.haveValue)
	portsFit := s.declaresEveryTarget(miss.spec)
	switch g.kind {
	case respelled, movedKey:
		return true
	case outdated:
		// A Service named for a version is meant to follow that version alone.
		return !strings.Contains(spelling.Fold(s.service.Name), spelling.Fold(g.value))
	case typo:
		// One letter more or less is a slip; one letter changed is often another word.
		length := len(g.value)
		if len(spelling.Fold(g.value)) == len(spelling.Fold(g.haveValue)) {
			length -= 2
		}
		return named || portsFit && spelling.Distance(spelling.Fold(g.value), spelling.Fold(g.haveValue)) == 1 &&
			(length >= 5 || length >= 3 && !s.isNamed(g.value))
	case shortened:
		return named
	case strayKey:
		return miss.sameName || portsFit && !s.hasOwnService(miss.workload)
	case extraKey:
		if isNameKey(g.key) { // dropped only if another label still names the application
			return miss.sameName && hasNameKey(miss.mended(s.service.Spec.Selector))
		}
		inServiceName := slices.Contains(spelling.Words(s.service.Name), strings.ToLower(g.value))
		return miss.sameName || portsFit && !partKeys[keyName(g.key)] && !inServiceName
	}
	return false
}

// overreach returns why a selector is no way to reach one workload, or "".
func (s *subject) overreach(w *snapshot.Workload, selector map[string]string) string {
	if len(selector) == 0 {
		return "Select the labels of " + w.Ref.String() + " that do not change."
	}
	pods := snapshot.Filter(s.namespace.PodsMatching(selector), func(pod *corev1.Pod) bool { return !snapshot.IsFinished(pod) })
	templates := snapshot.Filter(s.namespace.TemplatesMatching(selector), func(other *snapshot.Workload) bool { return !other.IsBatch() })
	for _, other := range append(s.namespace.WorkloadsOf(pods), templates...) {
		if application(other) != application(w) {
			return fmt.Sprintf("Choose labels that only %s has. The obvious correction would also select %s.", w.Ref, other.Ref)
		}
	}
	if _, ofECK := eck.Identify(w.Ref.Namespace, selector); s.owned != nil && !ofECK {
		return "Select " + s.owned.Owner.Product.NameLabel() + "=" + s.owned.Owner.Name + "."
	}
	return ""
}
