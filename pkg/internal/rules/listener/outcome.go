package listener

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// SampleSize is how many Pods of one Service are probed.
const SampleSize = 8

// Outcome is what probing found for one port of a Service.
type Outcome struct {
	Port corev1.ServicePort
	// Backends counts the ready backends on the port, tried or not.
	Backends int
	// Seen has an entry for each Pod of the sample. It is empty if probing is off.
	Seen []Observation
	// Refused names the Pods that refuse. If several Pods of one revision of a workload
	// were tried and all refuse, the other Pods of that revision are assumed to refuse too.
	Refused map[string]bool
}

// Probe judges a sample of the ready Pods among the addresses of a Service, on one of its ports.
func Probe(snap *snapshot.Snapshot, namespace string, port corev1.ServicePort, addresses resolve.Addresses) Outcome {
	outcome := Outcome{Port: port, Backends: addresses.ReadyOn(port), Refused: map[string]bool{}}
	if !snap.Probing {
		return outcome
	}
	revisionOf := func(target Observation) string { return RevisionOf(target.Pod) }
	revisions := lists.GroupBy(targetsOf(snap, namespace, port, addresses), revisionOf)
	for i, sample := range Sample(revisions) {
		var seen []Observation
		for _, target := range sample {
			seen = append(seen, observe(snap, target, port))
		}
		refusing := lists.Filter(seen, isIn(Refusing))
		if len(refusing) == len(seen) && len(seen) > 1 {
			refusing = revisions[i]
		}
		for _, o := range refusing {
			outcome.Refused[o.Pod.Name] = true
		}
		outcome.Seen = append(outcome.Seen, slices.DeleteFunc(seen, isIn(pending))...)
	}
	return outcome
}

// targetsOf returns one target for each ready Pod. An address without a Pod cannot be probed, and
// a Pod that is published while it is not ready is not expected to listen.
func targetsOf(
	snap *snapshot.Snapshot, namespace string, port corev1.ServicePort, all resolve.Addresses,
) []Observation {
	var targets []Observation
	taken := map[string]bool{}
	for _, address := range all {
		published, serves := address.PortFor(port)
		if !address.Ready || !serves || taken[address.Pod] {
			continue
		}
		pod := snapshot.Get[*corev1.Pod](snap, kinds.Pod, namespace, address.Pod)
		ip, err := netip.ParseAddr(address.IP)
		if err != nil || pod == nil || !snapshot.IsReady(pod) || !snapshot.IsActive(pod) || snap.IsUndeployed(pod) {
			continue
		}
		taken[address.Pod] = true
		targets = append(targets, Observation{Pod: pod, Target: Socket{port.Protocol, ip, published.Port}})
	}
	slices.SortFunc(targets, func(a, b Observation) int { return cmp.Compare(a.Pod.Name, b.Pod.Name) })
	return targets
}

// RevisionOf returns a key that is equal for Pods which were made from the same template.
func RevisionOf(pod *corev1.Pod) string {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return owner.Kind + "/" + owner.Name + "/" + pod.Labels["controller-revision-hash"]
	}
	return "Pod/" + pod.Name
}

// Sample picks at most SampleSize items from groups. Each group gets one place in turn, so
// that no canary is missed. Within a group, the items are picked at even distances.
func Sample[T any](groups [][]T) [][]T {
	sizes := make([]int, len(groups))
	left := SampleSize
	for round := range SampleSize {
		for i, group := range groups {
			if left > 0 && round < len(group) {
				sizes[i]++
				left--
			}
		}
	}
	picked := make([][]T, len(groups))
	for i, group := range groups {
		for place := range sizes[i] {
			picked[i] = append(picked[i], group[place*len(group)/sizes[i]])
		}
	}
	return picked
}

func isIn(state State) func(Observation) bool {
	return func(o Observation) bool { return o.State == state }
}

// In returns the observations that have a state.
func (o Outcome) In(state State) []Observation { return lists.Filter(o.Seen, isIn(state)) }

// AllRefuse reports whether no backend accepts traffic on the port.
func (o Outcome) AllRefuse() bool { return o.Backends > 0 && len(o.Refused) == o.Backends }

// AllListen reports whether every Pod that was tried accepts traffic on the port, and one was.
func (o Outcome) AllListen() bool { return len(o.Seen) > 0 && lists.Every(o.Seen, isIn(Listening)) }

// Summary says in a few words what was found.
func (o Outcome) Summary() string {
	var summary string
	refusing := o.In(Refusing)
	unknown := o.In(Unknown)
	switch {
	case len(o.Seen) == 0:
		return "no ready Pod to try"
	case len(refusing) > 0:
		summary = fmt.Sprintf("%s %s on %s", prose.Count(len(refusing), "Pod"),
			prose.Agree(len(refusing), "does not listen", "do not listen"), refusing[0].TargetPort())
	case len(unknown) > 0:
		summary = fmt.Sprintf("not known for %s (%s)", prose.Count(len(unknown), "Pod"), unknown[0].Why)
	default:
		summary = fmt.Sprintf("%s %s on %s", prose.Count(len(o.Seen), "Pod"),
			prose.Agree(len(o.Seen), "listens", "listen"), o.Seen[0].TargetPort())
	}
	if untried := o.Backends - len(o.Seen); untried > 0 {
		summary += fmt.Sprintf("; %d more not tried", untried)
	}
	return summary
}

// TargetPort returns "8080/TCP".
func (o Observation) TargetPort() string {
	return Socket{Protocol: o.Target.Protocol, Port: o.Target.Port}.String()
}
