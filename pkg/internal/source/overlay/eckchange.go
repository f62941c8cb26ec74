package overlay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file says what ECK does with a change to a resource that exists already.

// oldAndNew returns an ECK resource as it is, and as a manifest has it. Both are nil unless the manifest replaces
// an ECK resource.
func oldAndNew(before *snapshot.Snapshot, manifest snapshot.Object) (old, wanted *eck.Resource) {
	wanted = eck.AsResource(manifest)
	if wanted == nil {
		return nil, nil
	}
	old = eck.Read(before, wanted.ID)
	if old == nil {
		return nil, nil
	}
	return old, wanted
}

// refusedByECK returns the changes to a running resource that ECK's webhook refuses.
func refusedByECK(before *snapshot.Snapshot, manifest snapshot.Object) []Difference {
	old, wanted := oldAndNew(before, manifest)
	if old == nil {
		return nil
	}
	return lists.Map(old.RefusedChanges(before, wanted), func(change eck.ClaimChange) Difference {
		return Difference{Field: change.Field, Before: change.Before, After: change.After}
	})
}

// rememberVersion records the version that a manifest takes an ECK resource away from.
func (d *draft) rememberVersion(manifest snapshot.Object) {
	old, wanted := oldAndNew(d.before, manifest)
	if old == nil {
		return
	}
	from := old.Reported()
	switch {
	case d.isRollback(old, wanted):
		from = d.highestStarted(old) // status.version also counts Pods that never started
	case d.before.IsUndeployed(old.Object):
		from = old.Desired()
	}
	d.contents.ReplacedVersions[old.Key()] = from
}

// isRollback reports whether a manifest lowers the version, in a case where that may be safe. Between two
// manifests, nothing shows whether a Pod has started, so only the annotation says so.
func (d *draft) isRollback(old, wanted *eck.Resource) bool {
	return isBelow(wanted.Desired(), old.Desired()) && (!d.before.IsUndeployed(old.Object) || wanted.AllowsDowngrade())
}

func isBelow(version, other string) bool {
	a, errA := semver.Parse(version)
	b, errB := semver.Parse(other)
	return errA == nil && errB == nil && a.LT(b)
}

// highestStarted returns the highest version at which a real Pod of a resource has started, or "".
func (d *draft) highestStarted(resource *eck.Resource) string {
	highest := ""
	for _, pod := range d.before.Namespace(resource.Namespace).PodsMatching(resource.Selector()) {
		version := pod.Labels[resource.Product.VersionLabel()]
		hasStarted := eck.HasStarted(pod) && !d.before.IsUndeployed(pod)
		if hasStarted && (highest == "" || isBelow(highest, version)) {
			highest = version
		}
	}
	return highest
}

// predictOperator reports a change that ECK does not carry out, although the state after it would be fine.
func (d *draft) predictOperator(u update) {
	old, wanted := oldAndNew(d.before, u.object)
	if old == nil {
		return
	}
	restarts := u.restarts
	if len(restarts) == 0 && wanted.Desired() != old.Desired() && len(stayingSets(old, wanted)) > 0 {
		restarts = []string{"spec.version"} // a snapshot file has too little of the other fields
	}
	fixedClass, cannotGrow := lists.Find(u.growing, d.change.forbidsGrowth)
	switch {
	case d.isRollback(old, wanted) && !wanted.AllowsDowngrade() && !isBelow(wanted.Desired(), d.highestStarted(old)):
		d.predict(u.object, report.Finding{
			Code: report.UnsupportedUpgradePath, Reason: report.ReasonRollbackRefused, Severity: report.SeverityError,
			Message: fmt.Sprintf("ECK's webhook refuses to take %s back from %s to %s, although no Pod runs at %[2]s.",
				old, old.Desired(), wanted.Desired()),
			Fix: &report.Fix{Summary: fmt.Sprintf("If no Pod has ever started at %s, add the annotation %s=true to "+
				"this change. Remove it afterwards.", old.Desired(), eck.AllowDowngrade)},
		})
	case wanted.PausedBy() != "" && len(restarts) > 0:
		d.predict(u.object, report.Finding{
			Code: report.RolloutStuck, Reason: report.ReasonPaused, Severity: report.SeverityInfo,
			Message: fmt.Sprintf("No Pod of %s will be replaced: it has the annotation %s.", old, wanted.PausedBy()),
			Fix:     &report.Fix{Summary: "Remove the annotation, unless the resource is paused on purpose."},
		})
	case cannotGrow:
		d.predict(u.object, report.Finding{
			Code: report.ReconciliationStalled, Reason: report.ReasonReconcileFails, Severity: report.SeverityError,
			Message: fmt.Sprintf("The volumes of %s cannot grow: StorageClass %s does not have allowVolumeExpansion.",
				old, fixedClass.Name),
			Fix: &report.Fix{Summary: "Rename the node set too: ECK then moves the data to new nodes. Or give the " +
				"StorageClass allowVolumeExpansion, if its driver can grow a volume."},
		})
	case holdsData(old) && !holdsData(wanted):
		d.predict(u.object, report.Finding{
			Code: report.ReconciliationStalled, Reason: report.ReasonShutdownStalled, Severity: report.SeverityError,
			Message: fmt.Sprintf("The change leaves %s without data nodes, so its shards have nowhere to go.", old),
			Fix:     &report.Fix{Summary: "Keep a node set that has a data role."},
		})
	case !wanted.HasNoBudget(eck.MaxUnavailable):
	case len(restarts) > 0 && (wanted.Desired() == old.Desired() || !eck.UpgradesAtOnce(wanted.Masters())):
		changes := findings.Fact("changes", prose.Few(restarts))
		d.predictNoBudget(wanted, eck.MaxUnavailable, "restart Pods, but maxUnavailable is 0", changes)
	case wanted.HasNoBudget(eck.MaxSurge) && gainsNodes(old, wanted) && gainsNodes(wanted, old):
		d.predictNoBudget(wanted, eck.MaxSurge, "replace Pods, but maxSurge and maxUnavailable are both 0")
	}
}

func (d *draft) predictNoBudget(resource *eck.Resource, limit, need string, facts ...report.Fact) {
	d.predict(resource.Object, report.Finding{
		Code: report.ReconciliationStalled, Reason: report.ReasonRestartHeld, Severity: report.SeverityError,
		Message: fmt.Sprintf("ECK will never finish this change to %s: it must %s.", resource, need),
		Facts:   facts,
		Fix:     &report.Fix{Summary: "Set " + strings.Join(eck.BudgetPath(limit), ".") + " to 1."},
	})
}

// gainsNodes reports whether some node set has more nodes after than before.
func gainsNodes(before, after *eck.Resource) bool {
	return slices.ContainsFunc(after.NodeSets(), func(set eck.NodeSet) bool {
		return set.Count > before.NodeSet(set.Name).Count
	})
}

func holdsData(resource *eck.Resource) bool {
	return slices.ContainsFunc(resource.NodeSets(), func(set eck.NodeSet) bool {
		return set.Count > 0 && (set.HasRole("data") || slices.ContainsFunc(eck.Tiers, set.HasRole))
	})
}

// stayingSets returns the node sets that have Pods before and after a change.
func stayingSets(old, wanted *eck.Resource) []eck.NodeSet {
	return lists.Filter(wanted.NodeSets(), func(set eck.NodeSet) bool {
		return set.Count > 0 && old.NodeSet(set.Name).Count > 0
	})
}

func wholeResource(whole fields) *eck.Resource {
	return eck.AsResource(&unstructured.Unstructured{Object: whole})
}

// growingClasses compares two whole copies of a resource. It returns the StorageClasses that are named by claim
// templates which ask for more storage.
func growingClasses(before, after fields) []snapshot.Key {
	old, wanted := wholeResource(before), wholeResource(after)
	if old == nil || wanted == nil {
		return nil
	}
	var classes []snapshot.Key
	for _, set := range stayingSets(old, wanted) {
		for _, change := range eck.ClaimChanges(old.NodeSet(set.Name).WantedClaims(), set.WantedClaims()) {
			if change.Grows && change.Class != "" {
				classes = append(classes, snapshot.Key{Kind: kinds.StorageClass, Name: change.Class})
			}
		}
	}
	return classes
}

// fieldsThatRestart compares two whole copies of a resource. It returns the changed fields for
// which Pods that stay are restarted. It returns no values, because they may be secret.
func fieldsThatRestart(before, after fields) []string {
	old, wanted := wholeResource(before), wholeResource(after)
	if old == nil || wanted == nil {
		return nil
	}
	staying := stayingSets(old, wanted)
	if wanted.Product == eck.Elasticsearch && len(staying) == 0 {
		return nil
	}
	oldSpec, newSpec := child(before, "spec"), child(after, "spec")
	differences := differing(podSettings(oldSpec, staying), podSettings(newSpec, staying))
	return lists.Map(differences, func(difference Difference) string { return difference.Field })
}

// podSettings returns, by path, the values of a spec that go into the Pods of some node sets.
func podSettings(spec fields, sets []eck.NodeSet) map[string]string {
	flat := map[string]string{}
	for _, name := range []string{"version", "image", "config", "podTemplate", "daemonSet", "deployment"} {
		addValues(flat, "spec."+name, spec[name])
	}
	for _, entry := range snapshot.Maps(spec, "nodeSets") {
		name := snapshot.Text(entry, "name")
		if slices.ContainsFunc(sets, func(set eck.NodeSet) bool { return set.Name == name }) {
			addValues(flat, "spec.nodeSets["+name+"].config", entry["config"])
			addValues(flat, "spec.nodeSets["+name+"].podTemplate", entry["podTemplate"])
		}
	}
	return flat
}
