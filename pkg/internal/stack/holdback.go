package stack

import (
	"cmp"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// HeldBack returns the finding for a resource whose workload the operator will
// neither create nor update because of a resource that it refers to, or nil.
func HeldBack(snap *snapshot.Snapshot, id eck.ID) *report.Finding {
	if m := eckMember(snap, id); m.resource != nil {
		return m.heldBack(snap)
	}
	return nil
}

func (m *member) heldBack(snap *snapshot.Snapshot) *report.Finding {
	// One Pod at the wanted version shows that the operator has let it through.
	through := len(m.holdersAt(m.desired)) > 0 || same(m.desired, parse(m.resource.Reported()))
	if m.id.Product == eck.Elasticsearch || m.desired == nil || through {
		return nil
	}
	finding := &report.Finding{
		Code: report.UpgradeHeldBack, Severity: report.SeverityWarning,
		Evidence: []string{"spec.version: " + m.desired.String()}, Objects: []report.Object{m.ref},
	}
	var awaited []string
	for _, ref := range m.resource.References() {
		found, passes := referencedVersion(snap, m.resource, ref)
		if passes { // and ECK skips the remaining links
			break
		}
		if found == "" || eck.Allows(found, m.desired.String()) {
			continue
		}
		target := "the cluster behind " + ref.Field
		if ref.Target.Name != "" {
			target = ref.Target.String()
			if ref.Target.Namespace != m.ref.Namespace {
				target += " in " + ref.Target.Namespace
			}
			finding.Objects = append(finding.Objects, ref.Target.Ref())
		}
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("%s: %s, %s", ref.Field, target, found))
		if !slices.Contains(awaited, target) {
			awaited = append(awaited, target)
		}
	}
	if len(awaited) == 0 {
		return nil
	}
	minor := fmt.Sprintf("%d.%d", m.desired.Major, m.desired.Minor)
	finding.Message = fmt.Sprintf("ECK holds %s back until %s %s at %s.", m.ref, prose.List(awaited), prose.Agree(len(awaited), "is", "are"), minor)
	finding.Fix = &report.Fix{Summary: fmt.Sprintf("Bring %s to %s or later, on every Pod. ECK then goes on by itself.", prose.List(awaited), minor)}
	return finding
}

// referencedVersion returns the version of a link's target as the operator sees
// it, or words for why it has none, or "" if that cannot be told.
func referencedVersion(snap *snapshot.Snapshot, from *eck.Resource, ref eck.Reference) (version string, passes bool) {
	association, recorded := from.Association(ref)
	if association.Serverless || association.Version == "unknown_version" {
		return "", true
	}
	if ref.Target.Name == "" {
		return association.Version, false
	}
	target, known := eck.Read(snap, ref.Target)
	switch {
	case target != nil && snap.IsUndeployed(target.Object):
		return target.Desired(), false
	case target != nil && target.Reported() != "":
		return target.Reported(), false
	case recorded && association.Version != "":
		return association.Version, false
	case target == nil && known && !snap.IsUndeployed(from.Object) && (snap.Live || ref.Target.Namespace == from.Namespace):
		return "does not exist", false
	}
	lowest := text(eckMember(snap, ref.Target).lowest(anyHolder))
	if target != nil {
		return cmp.Or(lowest, "has no version yet"), false
	}
	return lowest, false
}
