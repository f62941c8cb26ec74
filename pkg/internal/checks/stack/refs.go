package stack

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// missingRefs reports the references to resources or Services that do not exist.
func (m *member) missingRefs() []problem {
	var found []problem
	for _, ref := range m.resource.References() {
		// The operator drops its record of a link whose target has gone.
		association, _ := m.resource.Association(ref)
		isLinked := association.URL != "" && len(m.resource.UnreadyLinks()) == 0 && !m.resource.Lags()
		if ref.Target.Name == "" || isLinked && m.isDeployed() {
			continue
		}
		if target := eck.Read(m.snap, ref.Target); target != nil {
			found = append(found, m.missingService(ref)...)
		} else {
			found = append(found, m.missingTarget(ref)...)
		}
	}
	for i := range found {
		for _, link := range m.resource.UnreadyLinks() {
			found[i].Facts = append(found[i].Facts, linkFact(link))
		}
		// Elasticsearch runs without its monitoring, but ECK never finishes applying it.
		if m.id.Product == eck.Elasticsearch && m.resource.Phase() != eck.PhaseApplying {
			found[i].effect = warns
		}
	}
	for _, ref := range m.resource.RemoteClusters() {
		for _, missing := range m.missingTarget(ref) {
			found = append(found, missing.with(warns))
		}
	}
	return found
}

func (m *member) missingTarget(ref eck.Reference) []problem {
	if eck.Read(m.snap, ref.Target) != nil {
		return nil
	}
	meant, near := m.resource.NearMiss(m.snap, ref)
	absence := "does not exist"
	if !m.snap.IsAbsent(ref.Target.Key()) {
		if !near {
			return nil
		}
		absence = "is not in the input"
	}
	finding := m.problem(report.RefMissing,
		fmt.Sprintf("%s refers to %s, which %s.", m.ref, m.describeTarget(ref), absence),
		findings.Fact(ref.Field, "name "+ref.Target.Name))
	finding.Fix = advice(fmt.Sprintf("Correct spec.%s, or create %s.", ref.Field, ref.Target))
	kind := ref.Target.Product.Kind
	existing := snapshot.Names(snapshot.List[snapshot.Object](m.snap, kind, ref.Target.Namespace))
	if near {
		finding.Facts = append(finding.Facts, findings.Fact("nearest", meant.String()))
		finding.Objects = append(finding.Objects, meant.Ref())
		finding.Fix = m.patch("Refer to "+meant.String()+".", m.rename(ref, meant.Name))
		return one(finding)
	}
	finding.Facts = append(finding.Facts, alternatives(ref.Target.Name, existing)...)
	if elsewhere := m.namespacesWith(ref.Target); len(elsewhere) > 0 {
		finding.Facts = append(finding.Facts, findings.Fact("same name in", prose.Few(elsewhere)))
		finding.Fix = advice(fmt.Sprintf("If that is the one, set the namespace in spec.%s.", ref.Field))
	}
	return one(finding)
}

func (m *member) namespacesWith(id eck.ID) []string {
	m.snap.Try(snapshot.Scope{Kind: id.Product.Kind, Name: id.Name})
	return lists.Filter(m.snap.NamespacesWith(id.Product.Kind), func(namespace string) bool {
		return snapshot.Get[snapshot.Object](m.snap, id.Product.Kind, namespace, id.Name) != nil
	})
}

// alternatives names what may have been meant: the nearest names, or else a few of all.
func alternatives(typed string, existing []string) []report.Fact {
	if nearest := spelling.Nearest(typed, existing); len(nearest) > 0 {
		return []report.Fact{findings.Fact("nearest", prose.List(nearest))}
	}
	if len(existing) > 0 {
		return []report.Fact{findings.Fact("there "+prose.Agree(len(existing), "is", "are"), prose.Few(existing))}
	}
	return nil
}

// missingService reports a serviceName that the operator waits for, and that does not exist.
func (m *member) missingService(ref eck.Reference) []problem {
	if ref.Service == ref.Target.HTTPService() || len(m.resource.UnreadyLinks()) == 0 {
		return nil
	}
	namespace := ref.Target.Namespace
	m.snap.Need(snapshot.In(kinds.Service, namespace))
	services := snapshot.List[*corev1.Service](m.snap, kinds.Service, namespace)
	if !m.snap.IsAbsent(snapshot.Key{Kind: kinds.Service, Namespace: namespace, Name: ref.Service}) {
		return nil
	}
	selecting := lists.Filter(services, func(service *corev1.Service) bool {
		id, _ := eck.Identify(namespace, service.Spec.Selector)
		return id == ref.Target && eck.Owned(service) == nil
	})
	finding := m.problem(report.RefMissing,
		fmt.Sprintf("%s goes to %s through Service %s, which does not exist.",
			m.ref, m.describeTarget(ref), ref.Service),
		findings.Fact(ref.Field, "serviceName "+ref.Service))
	finding.Facts = append(finding.Facts, alternatives(ref.Service, snapshot.Names(selecting))...)
	finding.Fix = advice(fmt.Sprintf("Create that Service, or remove serviceName from spec.%s to go through %s.",
		ref.Field, ref.Target.HTTPService()))
	return one(finding)
}

// rename points a link at another name.
func (m *member) rename(ref eck.Reference, name string) fixes.Patch {
	path := strings.Split("spec."+ref.Field, ".")
	if ref.Index < 0 {
		return fixes.Merge(name, append(path, "name")...)
	}
	entry := m.resource.Maps(path...)[ref.Index]
	if ref.Field == eck.RemoteClustersField {
		return fixes.InEntry(path, ref.Index, entry, name, "elasticsearchRef", "name")
	}
	return fixes.InEntry(path, ref.Index, entry, name, "name")
}

// unreadyLinks reports associations that keep the operator from touching the workload.
func (m *member) unreadyLinks() []problem {
	links := m.resource.UnreadyLinks()
	failed := slices.ContainsFunc(links, func(link eck.Link) bool { return link.Status == "Failed" })
	since := m.lastEdited()
	if len(links) == 0 || !failed && !m.lasted(since, podDelay) {
		return nil
	}
	finding := m.problem(report.ReconciliationStalled,
		fmt.Sprintf("ECK cannot connect %s to what it refers to.", m.ref))
	finding.Reason = report.ReasonAssociationPending
	for _, link := range links {
		finding.Facts = append(finding.Facts, linkFact(link))
	}
	events := m.warnings(eventAssociation)
	if len(events) > 0 {
		// Most of these Events only say that it is not configured. Look for the one with the cause.
		withCause := max(0, slices.IndexFunc(events, func(event *corev1.Event) bool {
			return !strings.HasSuffix(event.Message, "is not configured")
		}))
		finding.Facts = append(finding.Facts, quoted("Event", events[withCause].Message))
	}
	finding.Fix = m.seeOperatorLog("Check that each target runs, and that its Service has a port named https, " +
		"or http without TLS.")
	for _, ref := range m.resource.References() {
		if ref.Target.Name == "" {
			finding.Fix.Summary = "Check that the Secret in spec." + ref.Field + " exists, and that its url and " +
				"credentials work from the operator's Pod."
		}
	}
	return one(finding)
}

// unlicensedRemoteClusters reports links that the operator leaves out, and goes on without.
func (m *member) unlicensedRemoteClusters() []problem {
	if len(m.resource.RemoteClusters()) == 0 {
		return nil
	}
	event, found := lists.Find(m.warnings(eventAssociation), func(event *corev1.Event) bool {
		return strings.Contains(event.Message, "enterprise feature")
	})
	if !found {
		return nil
	}
	finding := m.problem(report.ReconciliationStalled,
		"ECK does not connect the remote clusters of "+m.ref.String()+": that needs an enterprise license.",
		quoted("Event", event.Message))
	finding.Reason = report.ReasonLicenseMissing
	finding.Fix = advice("Install a license or start a trial, or remove spec.remoteClusters.")
	return one(finding.with(warns))
}

// missingSecureSettings reports a Secret that the operator leaves out of the keystore, and goes on without.
func (m *member) missingSecureSettings() []problem {
	const words = "Secure settings secret not found"
	event, found := lists.Find(m.stillCurrent(m.warnings(eventUnexpected)), func(event *corev1.Event) bool {
		return strings.HasPrefix(event.Message, words)
	})
	if !found {
		return nil
	}
	finding := m.problem(report.RefMissing, m.ref.String()+" runs without a Secret of its secureSettings.",
		quoted("Event", event.Message))
	finding.effect = warns
	finding.Fix = advice("Create the Secret, or correct its name. ECK then restarts the Pods with it.")
	return one(finding)
}

func linkFact(link eck.Link) report.Fact {
	return findings.Factf("association", "%s (%s)", link.Status, link.Field)
}
