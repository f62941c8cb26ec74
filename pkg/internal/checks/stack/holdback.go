package stack

import (
	"cmp"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// heldBack reports a resource whose workload the operator will neither create
// nor update because of the version of a resource that it refers to.
func (m *member) heldBack() []problem {
	if m.resource == nil || m.id.Product == eck.Elasticsearch || m.desired == nil {
		return nil
	}
	// One Pod at the wanted version shows that the operator has let it through.
	if len(m.holdersAt(m.desired)) > 0 || same(m.desired, parseVersion(m.resource.Reported())) {
		return nil
	}
	finding := m.problem(report.UpgradeHeldBack, "", findings.Fact("spec.version", m.desired.String()))
	finding.Outlook = report.OutlookFinal
	if !m.waitsForever() {
		finding.effect, finding.Outlook = warns, report.OutlookPassing
	}
	var wanted []string
	for _, ref := range m.resource.References() {
		found, passes := m.referencedVersion(ref)
		if passes { // and ECK skips the remaining links
			break
		}
		if found == "" || eck.Allows(found, m.desired.String()) {
			continue
		}
		target := m.describeTarget(ref)
		if ref.Target.Name != "" {
			finding.Objects = append(finding.Objects, ref.Target.Ref())
		}
		finding.Facts = append(finding.Facts, findings.Factf(ref.Field, "%s, %s", target, found))
		if !slices.Contains(wanted, target) {
			wanted = append(wanted, target)
		}
	}
	if len(wanted) == 0 || m.isUnattended() {
		return nil
	}
	finding.Message = fmt.Sprintf("ECK holds %s back until %s %s at %s.",
		m.ref, prose.List(wanted), prose.Agree(len(wanted), "is", "are"), minor(*m.desired))
	finding.Fix = advice(fmt.Sprintf("Bring %s to %s or later, on every Pod. ECK then goes on by itself.",
		prose.List(wanted), minor(*m.desired)))
	return one(finding)
}

func (m *member) describeTarget(ref eck.Reference) string {
	switch {
	case ref.Target.Name == "":
		return "the cluster behind " + ref.Field
	case ref.Target.Namespace != m.ref.Namespace:
		return ref.Target.String() + " in " + ref.Target.Namespace
	}
	return ref.Target.String()
}

// referencedVersion returns the version of a reference's target, as the operator sees it. If the target has none
// yet, it returns a phrase that says so. It returns "" if the version is not known. passes is true if ECK does
// not check the version.
func (m *member) referencedVersion(ref eck.Reference) (version string, passes bool) {
	association, _ := m.resource.Association(ref)
	if association.Serverless || association.Version == "unknown_version" {
		return "", true
	}
	if ref.Target.Name == "" {
		return association.Version, false
	}
	target := eck.Read(m.snap, ref.Target)
	switch {
	case target != nil && m.snap.IsUndeployed(target.Object):
		return versionText(parseVersion(target.Desired())), false
	case target != nil && target.Reported() != "":
		return target.Reported(), false
	case association.Version != "":
		return association.Version, false
	}
	lowest := versionText(eckMember(m.snap, m.commands, ref.Target).lowest(anyHolder))
	if target != nil {
		return cmp.Or(lowest, "has no version yet"), false
	}
	return lowest, false
}

// waitsForever reports whether the member waits for a resource whose own spec has a version that is too low.
func (m *member) waitsForever() bool {
	return slices.ContainsFunc(m.resource.References(), func(ref eck.Reference) bool {
		if ref.Target.Name == "" {
			return false
		}
		target := eck.Read(m.snap, ref.Target)
		isKnown := target != nil && parseVersion(target.Desired()) != nil
		return isKnown && !eck.Allows(target.Desired(), m.resource.Desired())
	})
}
