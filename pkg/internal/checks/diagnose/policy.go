package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/netpol"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Policies returns the index of NetworkPolicies.
func (d *Checker) Policies() *netpol.Index { return snapshot.Once(d.snap, netpol.New) }

// closedPort is a port of a Service, with the Pods on which policy admits no client to that port.
type closedPort struct {
	port corev1.ServicePort
	pods []*corev1.Pod
	// target and isolation are those of the first Pod.
	target    netpol.Port
	isolation netpol.Isolation
}

func (c *closedPort) add(pod *corev1.Pod, target netpol.Port, isolation netpol.Isolation) {
	if len(c.pods) == 0 {
		c.target = target
		c.isolation = isolation
	}
	c.pods = append(c.pods, pod)
}

func networkPolicies(f *facts) []report.Finding {
	if len(f.pods) == 0 || !f.snap.Need(snapshot.In(kinds.NetworkPolicy, f.service.Namespace)) {
		return nil
	}
	var found []report.Finding
	for _, port := range f.service.Spec.Ports {
		blocked := closedPort{port: port}
		unused := closedPort{port: port}
		for _, pod := range f.servers {
			isolation := f.Policies().Isolating(netpol.Ingress, pod)
			number, resolves := f.targetOn(pod, port)
			target := netpol.Port{Number: number, Protocol: port.Protocol}
			switch {
			case len(isolation) == 0 || !resolves:
			case !isolation.Opens(pod, target):
				blocked.add(pod, target, isolation)
			case admitsNobody(f, isolation, pod, target):
				unused.add(pod, target, isolation)
			}
		}
		if len(blocked.pods) > 0 {
			found = append(found, blockedPort(f, blocked))
		} else if len(unused.pods) == len(f.servers) && len(f.servers) > 0 {
			found = append(found, portWithoutClients(f, unused)...)
		}
	}
	return found
}

func blockedPort(f *facts, closed closedPort) report.Finding {
	number := closed.target.Number
	finding := closed.finding(f, report.NetworkPolicyBlocksPort)
	finding.Message = fmt.Sprintf("NetworkPolicies isolate %s, and no rule admits port %s from anywhere.",
		prose.Count(len(closed.pods), "Pod"), closed.target)
	named := closed.isolation.Named()
	for _, policy := range named {
		admitted := "admits " + netpol.PortsAdmitted(policy)
		finding.Facts = append(finding.Facts, findings.Fact("policy "+policy.Name, admitted))
	}
	if more := closed.isolation.Count() - len(named); more > 0 {
		finding.Facts = append(finding.Facts, findings.Factf("", "and %d more", more))
	}
	finding.Fix = advice(fmt.Sprintf("Admit port %d from the clients that need it.", number))
	if closed.isolation.Opens(closed.pods[0], netpol.Port{Number: closed.port.Port, Protocol: closed.port.Protocol}) {
		finding.Fix = advice(fmt.Sprintf("Admit %d in place of %d. A policy sees the Pod's port, not the Service's.",
			number, closed.port.Port))
	}
	closed.explainByTypo(f, &finding)
	if other := closed.otherwiseAdmittedBy(f); other != "" {
		finding.Severity = report.SeverityInfo
		finding.Facts = append(finding.Facts, findings.Fact("may admit it", other))
	} else if slices.ContainsFunc(kinds.OtherClusterPolicies, f.snap.Predates) {
		finding.Facts = append(finding.Facts,
			findings.Fact("not checked", "newer kinds of cluster-wide policy; the snapshot file lacks them"))
	}
	return finding
}

func (c *closedPort) finding(f *facts, code report.Code) report.Finding {
	workloads := workloadNames(f, c.pods)
	return report.Finding{
		Code: code, Severity: report.SeverityWarning,
		Ports: []int32{c.port.Port}, TargetPorts: []int32{c.target.Number},
		Objects: f.with(slices.Concat(snapshot.Refs(c.isolation.Named()), sample(c.pods))...),
		Facts: []report.Fact{
			findings.Factf("port "+servicePortText(c.port), "leads to %d on %s", c.target.Number, workloads),
		},
	}
}

// explainByTypo looks for a policy that would open the port if its podSelector had no typo. It adds that policy
// to the finding, and reports whether there is one.
func (c *closedPort) explainByTypo(f *facts, finding *report.Finding) bool {
	mistyped, found := f.Policies().MeantFor(netpol.Ingress, c.pods[0], c.target)
	if found {
		finding.Facts = append(finding.Facts, mistyped.Fact())
		finding.Objects = append(finding.Objects, snapshot.Ref(mistyped.Policy))
		finding.Fix = advice("Correct the podSelector of NetworkPolicy/" + mistyped.Policy.Name +
			", if it was meant for these Pods.")
	}
	return found
}

// otherwiseAdmittedBy names something else that may admit the port, or returns "".
func (c *closedPort) otherwiseAdmittedBy(f *facts) string {
	pod := c.pods[0]
	for _, tunnel := range netpol.TunnelPorts {
		for rule := range c.isolation.RulesFor(pod, tunnel) {
			if !f.Policies().NamesNoPod(rule) {
				return fmt.Sprintf("a mesh tunnel on port %d", tunnel.Number)
			}
		}
	}
	return f.Policies().Other(netpol.Ingress, pod)
}

func admitsNobody(f *facts, isolation netpol.Isolation, pod *corev1.Pod, target netpol.Port) bool {
	for rule := range isolation.RulesFor(pod, target) {
		if !f.Policies().NamesNoPod(rule) {
			return false
		}
	}
	return true
}

// portWithoutClients is for a port that is open only to Pods that do not exist. Manifests
// often admit what is installed elsewhere, so there the rule must also look like a typo.
func portWithoutClients(f *facts, closed closedPort) []report.Finding {
	finding := closed.finding(f, report.PolicyAdmitsNoPod)
	finding.Message = fmt.Sprintf("Every rule that admits port %s names Pods that do not exist.", closed.target)
	var meant *snapshot.Workload
	for _, rule := range closed.isolation.FirstRulesFor(closed.pods[0], closed.target) {
		finding.Facts = append(finding.Facts, findings.Fact("policy "+rule.Policy.Name, "admits "+rule.PeersText()))
		meant = cmp.Or(meant, f.Policies().MeantBy(rule))
	}
	isMistyped := closed.explainByTypo(f, &finding)
	mayLackClients := f.endpoints.Undeployed && !f.snap.Live
	if meant == nil && !isMistyped && mayLackClients || closed.otherwiseAdmittedBy(f) != "" {
		return nil
	}
	if isMistyped {
		return one(finding)
	}
	finding.Fix = advice("Nothing is wrong if the client is yet to come. For one that exists, " +
		"`trace --from` writes the policy that admits it.")
	if meant != nil {
		labels := prose.Labels(netpol.LabelsOf(meant))
		finding.Facts = append(finding.Facts, findings.Fact(meant.Ref.String(), "has "+labels))
		finding.Fix = advice("Correct the rule's labels, if it was meant for " + meant.Ref.String() + ".")
	} else if servesOnOtherPort(f, closed.port) {
		finding.Severity = report.SeverityInfo // such as metrics, in a cluster without a scraper
	}
	return one(finding)
}

// servesOnOtherPort reports whether some client is admitted to another port of the Service.
func servesOnOtherPort(f *facts, closed corev1.ServicePort) bool {
	pod := f.servers[0]
	isolation := f.Policies().Isolating(netpol.Ingress, pod)
	return slices.ContainsFunc(f.service.Spec.Ports, func(port corev1.ServicePort) bool {
		number, resolves := f.targetOn(pod, port)
		target := netpol.Port{Number: number, Protocol: port.Protocol}
		return port != closed && resolves && !admitsNobody(f, isolation, pod, target)
	})
}
