package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/spelling"
)

// This file decides whether a near miss is proof enough for a patch.
// docs/fixes.md has the same rules as a table.

// objection returns why the selector must not be patched towards a near miss, or "".
func (s *subject) objection(miss nearMiss) string {
	if i := slices.IndexFunc(miss.gaps, func(g gap) bool { return picksPeers(miss.workload, g) }); i >= 0 {
		return fmt.Sprintf("Find out why no Pod has %s=%s. That label picks some Pods out of several, so changing it could send traffic to the wrong ones.",
			miss.gaps[i].key, miss.gaps[i].value)
	}
	mended := miss.mended(s.service.Spec.Selector)
	if !s.couldServe(miss.candidate, mended) || slices.ContainsFunc(miss.gaps, func(g gap) bool { return !s.isClearly(miss, g) }) {
		return fmt.Sprintf("If %s is the right workload, correct the selector. The labels alone do not prove that it is.", miss.workload.Ref)
	}
	return s.overreach(miss.workload, mended)
}

func picksPeers(w *snapshot.Workload, g gap) bool {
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
	pods := lists.Filter(w.Pods, snapshot.IsActive)
	if len(pods) == 0 {
		return false
	}
	want := pods[0].Labels[key]
	if w.Template != nil {
		want = w.Template.Labels[key]
	}
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels[key] != want })
}

// couldServe holds names and ports against a candidate, whatever its labels say.
// The last workload standing is often the replicas, the exporter or the worker.
func (s *subject) couldServe(c candidate, selector map[string]string) bool {
	if s.namedAfter(c.workload) {
		return true
	}
	wordsIn := func(name string, labels map[string]string) wordSet {
		return wordsOf(strings.Join(spelling.Words(name+" "+strings.Join(slices.Collect(maps.Values(labels)), " ")), " "))
	}
	its, ours := wordsIn(c.workload.Ref.Name, c.labels), wordsIn(s.service.Name, selector)
	// api-canary, api-v2 and api-staging each mean one of several, and not this one.
	if slices.ContainsFunc(spelling.Words(s.service.Name), func(word string) bool {
		return !its[word] && (peerValueWords[word] || environmentWords[word] || word == "v"+digitsOf(word))
	}) {
		return false
	}
	for word := range its {
		if !ours[word] && (sideJobWords[word] || peerValueWords[word] && !leaderWords[word] && word != "stable") {
			return false
		}
	}
	// Pods need not declare ports. Then the workload must at least bear its application's name.
	undeclared := len(declaredPorts(c.spec, false)) == 0 || len(s.service.Spec.Ports) == 0
	return s.declaresEveryTarget(c.spec) || undeclared && namesItself(c)
}

func namesItself(c candidate) bool {
	for key, value := range c.labels {
		if isNameKey(key) && bearsName(c.workload, value) {
			return true
		}
	}
	return false
}

// isClearly reports whether closing a gap leads to the same application.
// The wider the gap, the more it takes.
func (s *subject) isClearly(miss nearMiss, g gap) bool {
	named := miss.sameName || g.haveValue != "" && s.isNamed(g.haveValue)
	switch g.kind {
	case respelled, movedKey:
		return true
	case typo:
		return named || s.isSurelyTypo(miss, g)
	case shortened:
		return named
	case strayKey:
		return miss.sameName || !s.hasOwnService(miss.workload)
	case outdated:
		// A Service that is named for a version, or stands beside one that follows the workload, pins on purpose.
		_, ofECK := eck.Identify(s.service.Namespace, miss.labels)
		pinned := s.nameRepeats(g.value) || s.hasOwnService(miss.workload) && !ofECK && !strings.HasPrefix(keyName(g.key), "chart")
		return miss.sameName || !pinned
	case extraKey:
		return s.mayDrop(miss, g)
	}
	return false
}

func (s *subject) isSurelyTypo(miss nearMiss, g gap) bool {
	want, have := spelling.Fold(g.value), spelling.Fold(g.haveValue)
	switch {
	case s.nameRepeats(g.value): // written twice, so meant
		return (want+"s" == have || want == have+"s") && !s.hasOwnService(miss.workload)
	case spelling.Transposed(want, have): // among acronyms, that too is another word
		return len(want) > 3 || namesItself(miss.candidate) || !s.hasOwnService(miss.workload)
	case len(want) == len(have): // one letter changed is often another word, or the next in a series
		return spelling.Distance(want, have) == 1 && len(want) >= 5 && want[len(want)-1] == have[len(have)-1]
	}
	return spelling.Distance(want, have) == 1 && len(want) >= 3
}

// mayDrop is strict with keys that it does not know: they may pick a member or a use.
func (s *subject) mayDrop(miss nearMiss, g gap) bool {
	name, mended := keyName(g.key), miss.mended(s.service.Spec.Selector)
	switch {
	case isNameKey(g.key):
		return miss.sameName && hasNameKey(mended)
	case partKeys[name] || placeKeys[name]:
		return miss.sameName
	case sharedKeys[name]:
		return miss.sameName || !s.nameRepeats(g.value)
	}
	return miss.sameName && miss.workload.Ref.Kind != kinds.StatefulSet.Kind && digitsOf(g.value) == ""
}

// overreach returns why a selector is no way to reach one workload, or "".
func (s *subject) overreach(w *snapshot.Workload, selector map[string]string) string {
	if len(selector) == 0 {
		return "Select the labels of " + w.Ref.String() + " that do not change."
	}
	pods := lists.Filter(s.namespace.PodsMatching(selector), func(pod *corev1.Pod) bool { return !snapshot.IsFinished(pod) })
	templates := lists.Filter(s.namespace.TemplatesMatching(selector), func(other *snapshot.Workload) bool { return !other.IsBatch() })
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
