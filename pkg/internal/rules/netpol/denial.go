package netpol

import (
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// maxRulesCompared bounds the search for the nearest rule, which is only a hint.
const maxRulesCompared = 100

// Denial says why a connection is denied.
type Denial struct {
	// Summary is one clause that says how the nearest rule differs from the connection.
	Summary  string
	Facts    []report.Fact
	Policies []report.Object
}

// Dialed is the address and port that the client connected to, before a Service translated them. A rule
// that names these, and not those of the server's Pod, is a common mistake.
type Dialed struct {
	End  End
	Port Port
	// Server is what to call the server in a sentence.
	Server string
}

// Explain says why Decide denies a connection.
func (x *Index) Explain(direction Direction, connection Connection, dialed Dialed) Denial {
	subject, peer := connection.Sides(direction)
	subjectName, peerName := "the client", dialed.Server
	if direction == Ingress {
		subjectName, peerName = peerName, subjectName
	}
	isolation := x.Isolating(direction, subject.Pod)
	denial := Denial{
		Policies: snapshot.Refs(isolation.Named()),
		Facts: []report.Fact{
			findings.Factf("isolated by", "%s in %s", isolation, subject.Pod.Namespace),
			findings.Factf("needed", "%s %s on %s", preposition(direction), endText(peer), connection.Port),
		},
	}
	if mistyped, found := x.MeantFor(direction, subject.Pod, connection.Port); found {
		denial.Summary = "NetworkPolicy/" + mistyped.Policy.Name + " " + mistyped.Difference
		denial.Policies = append(denial.Policies, snapshot.Ref(mistyped.Policy))
		denial.Facts = append(denial.Facts, mistyped.Fact())
		return denial
	}
	rule, label, lacksLabel := x.missingLabel(isolation, connection, peer)
	if !lacksLabel {
		rule = x.nearest(isolation, connection, peer, dialed)
	}
	if rule == nil {
		verbs := prose.Agree(isolation.Count(), "isolates %s and has", "isolate %s and have")
		denial.Summary = fmt.Sprintf("%s "+verbs+" no %s rule", isolation, subjectName, lower(direction))
		return denial
	}
	if ref := snapshot.Ref(rule.Policy); !slices.Contains(denial.Policies, ref) {
		denial.Policies = append(denial.Policies, ref)
	}
	denial.Facts = append(denial.Facts, findings.Factf("nearest rule", "%s: %s %s on %s",
		rule.Policy.Name, preposition(direction), rule.PeersText(), rule.PortsText()))
	contrast := x.contrast(direction, rule, connection, dialed, peerName)
	if lacksLabel {
		contrast = fmt.Sprintf("selects namespaces with %s; namespace %s has no label %s",
			selector{label}, peer.Pod.Namespace, label.Key)
	}
	denial.Summary = "NetworkPolicy/" + rule.Policy.Name + " " + contrast
	return denial
}

func lower(direction Direction) string { return strings.ToLower(string(direction)) }

func preposition(direction Direction) string {
	if direction == Egress {
		return "to"
	}
	return "from"
}

func endText(end End) string {
	known := end.IP.IsValid() && !end.IP.IsUnspecified()
	switch {
	case end.selectable():
		return prose.Labels(withoutControllerLabels(end.Pod.Labels)) + " in " + end.Pod.Namespace
	case known:
		return end.IP.String()
	case end.Pod != nil:
		return "a Node's address"
	}
	return "an address outside the cluster"
}

// contrast says what a rule lets through, and how the connection differs.
func (x *Index) contrast(direction Direction, rule *Rule, connection Connection, dialed Dialed, name string) string {
	verb := "admits "
	if direction == Egress {
		verb = "allows "
	}
	_, peer := connection.Sides(direction)
	portFits := rule.covers(connection.Port, PortNames(connection.Server.Pod, connection.Port))
	peerFits := x.admits(rule, peer).Answer != No
	switch {
	case peerFits && rule.covers(dialed.Port, nil):
		return fmt.Sprintf("%s%s, the Service's port; a policy sees the Pod's, %s", verb, dialed.Port, connection.Port)
	case peerFits:
		return fmt.Sprintf("%s%s, not %s", verb, rule.PortsText(), connection.Port)
	case direction == Egress && dialed.End.IP.IsValid() && x.admits(rule, dialed.End).Answer == Yes:
		return fmt.Sprintf("%sthe Service's address, %s; a policy sees the Pod's", verb, dialed.End.IP)
	case !portFits:
		return fmt.Sprintf("%s%s on %s, and no rule has %s on %s", verb, rule.PeersText(), rule.PortsText(), name,
			connection.Port)
	}
	closest := slices.MaxFunc(rule.Peers, func(a, b Peer) int { return likeness(a, peer) - likeness(b, peer) })
	return verb + rule.PeersText() + "; " + x.difference(closest, rule.Policy, peer, name)
}

// difference says why a peer of a rule does not match one end of a connection.
func (x *Index) difference(peer Peer, policy *networkingv1.NetworkPolicy, end End, name string) string {
	switch {
	case end.Pod != nil && peer.IPBlock != nil && end.IP.IsUnspecified():
		return name + " is inside the cluster"
	case end.Pod != nil && peer.IPBlock != nil:
		return name + " is at " + end.IP.String()
	case end.Pod == nil:
		return name + " is " + endText(end)
	case end.Pod.Spec.HostNetwork:
		return name + " is on the host network, where selectors do not see it"
	case !peer.pods.matches(end.Pod.Labels):
		return name + " has " + peer.pods.failing(end.Pod.Labels)
	case peer.NamespaceSelector == nil:
		return name + " is in namespace " + end.Pod.Namespace + ", not " + policy.Namespace
	case peer.namespaceNames() != nil && !slices.Contains(peer.namespaceNames(), end.Pod.Namespace):
		return name + " is in namespace " + end.Pod.Namespace
	}
	labels, known := x.namespaceLabels(end.Pod.Namespace)
	if failing := peer.namespaces.failing(labels); known && failing != "" {
		return "namespace " + end.Pod.Namespace + " has " + failing
	}
	return name + " is in namespace " + end.Pod.Namespace
}

// nearest returns the rule that was most likely meant for a connection, or nil if there is none.
func (x *Index) nearest(isolation Isolation, connection Connection, peer End, dialed Dialed) *Rule {
	candidates := slices.Concat(
		first(isolation.RulesFor(connection.Server.Pod, connection.Port), maxRulesCompared),
		first(isolation.RulesFor(nil, dialed.Port), maxRulesCompared),
		first(isolation.Rules(), maxRulesCompared))
	if len(candidates) == 0 {
		return nil
	}
	scores := lists.Map(candidates, func(rule *Rule) int {
		return portScore(rule, connection, dialed.Port) + x.peerScore(rule, peer, dialed.End)
	})
	return candidates[slices.Index(scores, slices.Max(scores))]
}

// A rule that names this port or peer was more likely written for the connection than one that allows any.
const (
	namesIt   = 10
	nearMiss  = 7
	openToAny = 3
)

func portScore(rule *Rule, connection Connection, dialed Port) int {
	port := connection.Port
	otherProtocol := func(listed networkingv1.NetworkPolicyPort) bool {
		return listed.Port != nil && listed.Port.IntVal == port.Number
	}
	switch {
	case len(rule.Ports) == 0:
		return openToAny
	case rule.covers(port, PortNames(connection.Server.Pod, port)) || rule.covers(dialed, nil):
		return namesIt
	case slices.ContainsFunc(rule.Ports, otherProtocol):
		return nearMiss
	}
	return 0
}

func (x *Index) peerScore(rule *Rule, peer, dialed End) int {
	switch {
	case len(rule.Peers) == 0:
		return openToAny
	case x.admits(rule, peer).Answer == Yes:
		return namesIt
	case dialed.IP.IsValid() && x.admits(rule, dialed).Answer == Yes:
		return nearMiss
	}
	return slices.Max(lists.Map(rule.Peers, func(listed Peer) int { return likeness(listed, peer) }))
}

// likeness is from 0 to 4: how much a peer's Pod selector looks as if it were meant for an end.
func likeness(peer Peer, end End) int {
	if end.Pod == nil || len(peer.pods) == 0 {
		return 0
	}
	sum := 0
	for _, r := range peer.pods {
		value, has := end.Pod.Labels[r.Key]
		switch {
		case holds(r, end.Pod.Labels):
			sum += 4
		case has && len(spelling.Nearest(value, r.Values)) > 0:
			sum += 3
		case has:
			sum++
		}
	}
	return sum / len(peer.pods)
}

func first(rules func(func(*Rule) bool), most int) []*Rule {
	var taken []*Rule
	for rule := range rules {
		if len(taken) == most {
			break
		}
		taken = append(taken, rule)
	}
	return taken
}
