package netpol

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
)

// NamesNoPod reports whether a rule is sure to name no Pod, and no workload that
// could make one. It asks for more only once what was read shows none.
func (x *Index) NamesNoPod(rule *Rule) bool {
	namesNoPod, known := x.namesNoPod[rule]
	if !known {
		namesNoPod = len(rule.Peers) > 0 && lists.Every(rule.Peers, func(peer Peer) bool {
			return x.selectsNoPod(peer, rule.Policy.Namespace)
		})
		x.namesNoPod[rule] = namesNoPod
	}
	return namesNoPod
}

func (x *Index) selectsNoPod(peer Peer, home string) bool {
	return peer.IPBlock == nil && lists.Every(x.namespacesOf(peer, home), func(namespace string) bool {
		return x.snap.HasPodsOf(namespace) && !x.hasMatch(namespace, peer.pods) && x.snap.HasWorkloadsOf(namespace)
	})
}

// namespacesOf returns the namespaces in which a peer names Pods. "" stands for all.
func (x *Index) namespacesOf(peer Peer, home string) (namespaces []string) {
	switch {
	case peer.NamespaceSelector == nil:
		return []string{home}
	case peer.namespaceNames() != nil:
		return peer.namespaceNames()
	case len(peer.namespaces) == 0 || !x.snap.HasAllNamespaces():
		return []string{""}
	}
	for _, namespace := range snapshot.List[snapshot.Object](x.snap, kinds.Namespace, "") {
		if x.namespaceMatches(peer.namespaces, namespace.GetName()) != No {
			namespaces = append(namespaces, namespace.GetName())
		}
	}
	return namespaces
}

// hasMatch reports whether a selector matches a Pod or a template. One that names no value is assumed to match.
func (x *Index) hasMatch(name string, wanted selector) bool {
	namespace := x.snap.Namespace(name)
	starts := requiredLabelsOf(wanted)
	if starts == nil {
		return len(namespace.Pods) > 0 || len(namespace.Workloads()) > 0
	}
	isMatch := func(pod *corev1.Pod) bool { return wanted.matches(pod.Labels) }
	for _, start := range starts {
		if namespace.HasPodMatching(start, isMatch) {
			return true
		}
	}
	homes := []string{name}
	if name == "" {
		homes = x.snap.NamespacesWith(kinds.Workloads...)
	}
	makesMatch := func(w *snapshot.Workload) bool { return wanted.matches(w.TemplateLabels()) }
	for _, home := range homes {
		for _, start := range starts {
			if slices.ContainsFunc(x.snap.Namespace(home).TemplatesMatching(start), makesMatch) {
				return true
			}
		}
	}
	return false
}

// requiredLabelsOf returns sets of labels that an index can look up. Everything that the selector matches has one of
// these sets. Labels that only a controller sets are left out.
func requiredLabelsOf(wanted selector) []map[string]string {
	common := withoutControllerLabels(wanted.written().MatchLabels)
	if len(common) > 0 {
		return []map[string]string{common}
	}
	r, _ := lists.Find(wanted, func(r requirement) bool {
		return r.Operator == metav1.LabelSelectorOpIn && !traits.IsSetByController(r.Key)
	})
	return lists.Map(r.Values, func(value string) map[string]string { return map[string]string{r.Key: value} })
}
