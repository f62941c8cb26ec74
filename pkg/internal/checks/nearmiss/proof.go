package nearmiss

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file decides whether we are sure enough about a near miss to suggest a patch.

// Correction returns the selector that reaches the best near miss. Where that
// could send traffic to the wrong Pods, it returns advice in its place.
func (s Service) Correction(neighbors Neighbors) (selector map[string]string, advice string) {
	miss := neighbors.Misses[0]
	if g, found := lists.Find(miss.Gaps, func(g Gap) bool { return picksPeers(miss.Workload, g) }); found {
		return nil, fmt.Sprintf("Find out why no Pod has %s=%s. That label picks some Pods out of several, "+
			"so changing it could send traffic to the wrong ones.", g.Key, g.Value)
	}
	fixed := miss.fixed(s.selector)
	isClear := lists.Every(miss.Gaps, func(g Gap) bool { return s.leadsToSameApplication(miss, g) })
	if !isClear || !s.couldServe(miss.Candidate, fixed) {
		return nil, fmt.Sprintf("If %s is the right workload, correct the selector. "+
			"The labels alone do not prove that it is.", miss.Workload.Ref)
	}
	if advice := s.WhyTooBroad(miss.Workload, fixed); advice != "" {
		return nil, advice
	}
	if len(neighbors.Closest()) > 1 || neighbors.tooManyAlike {
		return nil, "Several workloads are about as close. Correct the selector for the one that is meant."
	}
	return fixed, ""
}

func picksPeers(w *snapshot.Workload, g Gap) bool {
	switch {
	case g.kind == outdated:
		return false
	case g.kind == otherPeer, selectsSomePeers(g.Key, g.Value):
		return true
	case g.kind == shortened && peerValueWords.HasAny(wordsInOnlyOne(g.Value, g.HaveValue)):
		return true
	case g.HaveKey == "":
		return setAtRunTime(w, g.Key)
	}
	return selectsSomePeers(g.HaveKey, g.HaveValue) || setAtRunTime(w, g.HaveKey)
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

// couldServe checks the name and the ports of a candidate, and ignores how close its labels are. If the right
// workload was deleted, the closest one is often a read replica, an exporter or a worker.
func (s Service) couldServe(c Candidate, selector map[string]string) bool {
	// A selector with ECK's name label says which product is meant, whatever the Service is called.
	if _, asksForECK := eck.Identify(s.object.Namespace, s.selector); asksForECK || s.isNamedAfter(c.Workload) {
		return true
	}
	its := wordsIn(c.Workload.Ref.Name, c.Labels)
	ours := wordsIn(s.object.Name, selector)
	for _, word := range spelling.Words(s.object.Name) {
		// api-canary, api-v2 and api-staging each mean one of several, and not this one.
		picksOne := peerValueWords[word] || environmentWords[word] || word == "v"+spelling.Digits(word)
		if picksOne && !its[word] {
			return false
		}
	}
	for word := range its {
		isSecondary := peerValueWords[word] && !leaderWords[word] && word != "stable"
		if !ours[word] && (sideJobWords[word] || isSecondary) {
			return false
		}
	}
	if len(traits.OwnPorts(c.Spec)) == 0 || len(s.object.Spec.Ports) == 0 {
		// Pods need not declare ports. Then the workload must at least have its application's name.
		return isNamedAfterLabel(c) || s.declaresEveryTarget(c.Spec)
	}
	return s.declaresEveryTarget(c.Spec)
}

func wordsIn(name string, labels map[string]string) spelling.Set {
	words := spelling.Words(name)
	for _, value := range labels {
		words = append(words, spelling.Words(value)...)
	}
	return spelling.SetOf(strings.Join(words, " "))
}

// leadsToSameApplication reports whether closing a gap leads to the same application.
// The larger the difference, the more other evidence it needs.
func (s Service) leadsToSameApplication(miss NearMiss, g Gap) bool {
	named := miss.sameName || g.HaveValue != "" && s.isNamed(g.HaveValue)
	switch g.kind {
	case respelled, movedKey:
		return true
	case typo:
		return named || s.isSurelyTypo(miss, g)
	case shortened:
		return named
	case unrelatedKey:
		return miss.sameName || !s.hasOwnService(miss.Workload)
	case outdated:
		return miss.sameName || !s.selectsVersionOnPurpose(miss, g)
	case extraKey:
		return s.mayDrop(miss, g)
	}
	return false
}

// selectsVersionOnPurpose reports whether the Service is meant for one version. That is so if its name includes
// the version, or if another Service selects the current Pods.
func (s Service) selectsVersionOnPurpose(miss NearMiss, g Gap) bool {
	if s.nameRepeats(g.Value) {
		return true
	}
	_, ofECK := eck.Identify(s.object.Namespace, miss.Labels)
	return s.hasOwnService(miss.Workload) && !ofECK && !strings.HasPrefix(keyName(g.Key), "chart")
}

func (s Service) isSurelyTypo(miss NearMiss, g Gap) bool {
	want, have := spelling.Fold(g.Value), spelling.Fold(g.HaveValue)
	switch {
	case s.nameRepeats(g.Value): // the Service's name has the same spelling, so it is no typo
		return (want+"s" == have || want == have+"s") && !s.hasOwnService(miss.Workload)
	case spelling.Transposed(want, have): // in a short acronym, swapped letters may be another word
		return len(want) > 3 || isNamedAfterLabel(miss.Candidate) || !s.hasOwnService(miss.Workload)
	case len(want) == len(have): // one letter changed is often another word, or the next in a series
		return spelling.Distance(want, have) == 1 && len(want) >= 5 && want[len(want)-1] == have[len(have)-1]
	}
	return spelling.Distance(want, have) == 1 && len(want) >= 3
}

// mayDrop reports whether it is safe to remove a label from the selector. It is careful with unknown keys,
// because they may select one member of a set.
func (s Service) mayDrop(miss NearMiss, g Gap) bool {
	name := keyName(g.Key)
	if sharedKeys[name] && !placeKeys[name] {
		return miss.sameName || !s.nameRepeats(g.Value)
	}
	// The label may belong to a deleted part of the application. The workload with the same name would then be
	// the wrong part.
	if !miss.sameName || s.lacksEveryNamedTarget(miss.Spec) {
		return false
	}
	switch {
	case isNameKey(g.Key):
		return hasNameKey(miss.fixed(s.selector))
	case partKeys[name] || placeKeys[name]:
		return true
	}
	return miss.Workload.Ref.Kind != kinds.StatefulSet.Kind && spelling.Digits(g.Value) == ""
}

// WhyTooBroad returns advice if a selector would match more than the workload, or would not last. Otherwise it
// returns "".
func (s Service) WhyTooBroad(w *snapshot.Workload, selector map[string]string) string {
	if len(selector) == 0 {
		return "Select the labels of " + w.Ref.String() + " that do not change."
	}
	var reached []*snapshot.Workload
	for _, pod := range s.namespace.PodsMatching(selector) {
		if !snapshot.IsFinished(pod) {
			reached = append(reached, s.namespace.WorkloadOf(pod))
		}
	}
	for _, other := range s.namespace.TemplatesMatching(selector) {
		if !other.IsBatch() {
			reached = append(reached, other)
		}
	}
	for _, other := range slices.Compact(reached) {
		if Application(other) != Application(w) {
			return fmt.Sprintf("Choose labels that only %s has. The obvious correction would also select %s.",
				w.Ref, other.Ref)
		}
	}
	_, ofECK := eck.Identify(w.Ref.Namespace, selector)
	if s.owned != nil && !ofECK {
		return "Select " + s.owned.Owner.Product.NameLabel() + "=" + s.owned.Owner.Name + "."
	}
	return ""
}
