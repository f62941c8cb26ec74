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

// missingRefs reports the links that lead to nothing.
func (m *member) missingRefs() []report.Finding {
	var found []report.Finding
	for _, ref := range m.resource.References() {
		// The operator drops its record of a link whose target has gone.
		association, _ := m.resource.Association(ref)
		isLinked := association.URL != "" && len(m.resource.UnreadyLinks()) == 0 && !m.resource.Lags()
		if ref.Target.Name == "" || isLinked && m.isDeployed() {
			continue
		}
		target, known := eck.Read(m.snap, ref.Target)
		switch {
		case target != nil:
			found = append(found, m.missingService(ref)...)
		case known:
			found = append(found, m.missingTarget(ref)...)
		}
	}
	for i := range found {
		for _, link := range m.resource.UnreadyLinks() {
			found[i].Facts = append(found[i].Facts, linkFact(link))
		}
		if m.id.Product == eck.Elasticsearch { // its links are for monitoring, and it runs without them
			found[i].Severity = report.SeverityWarning
		}
	}
	return found
}

func (m *member) missingTarget(ref eck.Reference) []report.Finding {
	meant, near := m.resource.NearMiss(m.snap, ref)
	// Files may hold only a part of what there is, and manifests may refer to what runs already.
	complete := m.snap.FromServer() || m.isDeployed() && len(m.resource.UnreadyLinks()) > 0 ||
		!m.isDeployed() && eck.HasDeployedPeers(m.snap, ref.Target)
	if !complete && !near {
		return nil
	}
	absence := "does not exist"
	if !complete {
		absence = "is not in the input"
	}
	finding := m.finding(report.RefMissing,
		fmt.Sprintf("%s refers to %s, which %s.", m.ref, m.describeTarget(ref), absence),
		findings.Fact(ref.Field, "name "+ref.Target.Name))
	finding.Fix = advice(fmt.Sprintf("Correct spec.%s, or create %s.", ref.Field, ref.Target))
	kind := ref.Target.Product.Kind
	existing := snapshot.Names(snapshot.List[snapshot.Object](m.snap, kind, ref.Target.Namespace))
	if near {
		finding.Facts = append(finding.Facts, findings.Fact("nearest", meant.String()))
		finding.Objects = append(finding.Objects, meant.Ref())
		finding.Fix = m.patch("Refer to "+meant.String()+".", rename(ref, meant.Name))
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

// missingService reports a serviceName that the operator waits for in vain.
func (m *member) missingService(ref eck.Reference) []report.Finding {
	if ref.Service == ref.Target.HTTPService() || len(m.resource.UnreadyLinks()) == 0 {
		return nil
	}
	namespace := ref.Target.Namespace
	known := m.snap.Need(snapshot.In(kinds.Service, namespace))
	services := snapshot.List[*corev1.Service](m.snap, kinds.Service, namespace)
	if !known || slices.Contains(snapshot.Names(services), ref.Service) {
		return nil
	}
	fronting := lists.Filter(services, func(service *corev1.Service) bool {
		id, _ := eck.Identify(namespace, service.Spec.Selector)
		return id == ref.Target && eck.Owned(service) == nil
	})
	finding := m.finding(report.RefMissing,
		fmt.Sprintf("%s goes to %s through Service %s, which does not exist.",
			m.ref, m.describeTarget(ref), ref.Service),
		findings.Fact(ref.Field, "serviceName "+ref.Service))
	finding.Facts = append(finding.Facts, alternatives(ref.Service, snapshot.Names(fronting))...)
	finding.Fix = advice(fmt.Sprintf("Create that Service, or remove serviceName from spec.%s to go through %s.",
		ref.Field, ref.Target.HTTPService()))
	return one(finding)
}

// rename points a link at another name.
func rename(ref eck.Reference, name string) fixes.Patch {
	path := strings.Split("spec."+ref.Field, ".")
	if ref.Index < 0 {
		return fixes.Merge(name, append(path, "name")...)
	}
	return fixes.InEntry(path, ref.Index, map[string]any{"name": ref.Target.Name}, name, "name")
}
