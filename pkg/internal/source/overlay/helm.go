package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file has what is particular to Helm: the order of its hooks, and the objects that it refuses.

func annotationOf(object ingest.Original, name string) string {
	return snapshot.Text(parse(object.JSON), "metadata", "annotations", name)
}

// helmHooksOf returns the events on which Helm creates an object. There are none for an ordinary object.
func helmHooksOf(manifest ingest.Original) []string {
	return splitHooks(annotationOf(manifest, kinds.HelmHook))
}

// The commands of Helm, as the names of its hooks have them.
const (
	helmInstall = "install"
	helmUpgrade = "upgrade"
)

// helmCommandFor returns what Helm will do with manifests. It returns "" if they are not a render, or if
// another tool has deployed them.
func helmCommandFor(manifests, earlier ingest.Originals) string {
	isRender, replaces := false, false
	for key, manifest := range manifests {
		old, existed := earlier[key]
		if manifest.HelmTemplate != "" && annotationOf(old, kinds.HelmRelease) != "" {
			return helmUpgrade
		}
		isRender = isRender || manifest.HelmTemplate != ""
		replaces = replaces || existed
	}
	if isRender && !replaces {
		return helmInstall
	}
	return ""
}

// withoutIdleHooks leaves out the hooks that a command does not run.
func withoutIdleHooks(
	command string, contents snapshot.Contents, manifests ingest.Originals,
) (snapshot.Contents, ingest.Originals) {
	running := maps.Clone(manifests)
	maps.DeleteFunc(running, func(_ snapshot.Key, manifest ingest.Original) bool {
		hooks := helmHooksOf(manifest)
		return len(hooks) > 0 && !slices.Contains(hooks, "pre-"+command) && !slices.Contains(hooks, "post-"+command)
	})
	contents.Objects = lists.Filter(contents.Objects, func(object snapshot.Object) bool {
		_, isKnown := manifests[snapshot.KeyOf(object)]
		_, runs := running[snapshot.KeyOf(object)]
		return runs || !isKnown
	})
	return contents, running
}

// runsFirst reports whether Helm creates an object before it applies the ordinary manifests.
func (c *Change) runsFirst(key snapshot.Key) bool {
	return slices.Contains(helmHooksOf(c.originals[key]), "pre-"+c.helmCommand)
}

func (c *Change) weightOf(hook snapshot.Key) int {
	weight, _ := strconv.Atoi(annotationOf(c.originals[hook], kinds.HelmHookWeight)) // Helm also takes the rest as 0
	return weight
}

// isPassingHook reports whether Helm deletes a hook again before the Pods of the release can use it.
func (c *Change) isPassingHook(key snapshot.Key) bool {
	if !c.runsFirst(key) {
		return false
	}
	hook, old := c.originals[key], c.earlier[key]
	// The upgrade deletes what was an ordinary object of the release, although the hook has just made it anew.
	wasOrdinary := annotationOf(old, kinds.HelmRelease) != "" && len(helmHooksOf(old)) == 0
	return strings.Contains(annotationOf(hook, kinds.HelmHookDeletion), "hook-succeeded") ||
		wasOrdinary && annotationOf(hook, kinds.HelmPolicy) != "keep"
}

// mayBeNamedByRevision reports whether a Job may get another name than in the render, which is always revision 1.
func (c *Change) mayBeNamedByRevision(key snapshot.Key) bool {
	return c.helmCommand == helmUpgrade && key.Kind == kinds.Job && strings.HasSuffix(key.Name, "-1")
}

// isHookJob reports whether a manifest is a Job that Helm waits for.
func (c *Change) isHookJob(m manifest) bool {
	return c.helmCommand != "" && m.template != nil && snapshot.KindOf(m.object) == kinds.Job && isHook(m.object)
}

// predictHook reports a hook whose Pod cannot start.
func (d *draft) predictHook(m manifest) {
	c, key := d.change, snapshot.KeyOf(m.object)
	if !c.isHookJob(m) {
		return
	}
	finding, found := podRefused(m.podRefusal), m.podRefusal != ""
	before, during := surroundings{change: c, state: d.before}, d.after
	during.isForHook = true
	runsFirst, weight := c.runsFirst(key), c.weightOf(key)
	for _, n := range slices.Backward(needsOf(key.Namespace, m.template)) {
		_, isInChange := c.originals[n.object]
		isEarlierHook := c.runsFirst(n.object) && c.weightOf(n.object) <= weight
		comesTooLate := runsFirst && isInChange && !isEarlierHook
		early, isMissingEarly := before.unmet(n)
		late, isMissingLate := during.unmet(n)
		switch {
		case comesTooLate && isMissingEarly:
			finding, found = early.Finding, true
			finding.Message += " yet"
			finding.Fix = &report.Fix{Summary: "Helm runs this hook before it creates that. " +
				"Deploy it in an earlier release, or give the hook its own copy, as a hook with a lower weight."}
		case isMissingLate && (isMissingEarly || !runsFirst):
			finding, found = late.Finding, true
		}
	}
	if found {
		finding.Code, finding.Reason = report.RolloutStuck, report.ReasonHookFailed
		finding.Severity = report.SeverityError
		finding.Message = fmt.Sprintf("The %s will fail, because the Pods of its hook %s cannot start: %s.",
			c.helmCommand, snapshot.Ref(m.object), finding.Message)
		d.predict(m.object, finding)
	}
}

// isForeign reports whether an object of the render exists already, and is not part of the release.
func (c *Change) isForeign(key snapshot.Key) bool {
	manifest, old := c.originals[key], c.earlier[key]
	isOfRelease := manifest.HelmTemplate != "" && !strings.Contains(manifest.HelmTemplate, "/crds/")
	if c.helmCommand != helmUpgrade || !isOfRelease || old.JSON == nil || annotationOf(old, kinds.HelmRelease) != "" {
		return false
	}
	managers := snapshot.Maps(parse(old.JSON), "metadata", "managedFields")
	isHelm := func(entry fields) bool { return strings.HasPrefix(snapshot.Text(entry, "manager"), "helm") }
	isRecorded := len(managers) > 0 || old.File == "" // kubectl leaves the managers out of a dump
	wasHook := len(helmHooksOf(old)) > 0
	return (wasHook || isRecorded && !slices.ContainsFunc(managers, isHelm)) && len(helmHooksOf(manifest)) == 0
}
