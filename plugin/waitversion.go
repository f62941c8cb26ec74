package plugin

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

const versionCondition = "version="

// versionOrMinor matches a release such as 8.19.4, or a minor version such as 8.19, which means any of its
// releases.
var versionOrMinor = regexp.MustCompile(`^\d+\.\d+(\.\d+(-[\w.-]+)?)?$`)

// runWaitForVersion is the gate between two steps of an upgrade.
func (a *app) runWaitForVersion(ctx context.Context, f *waitFlags, version string, names []string) error {
	source, common, err := a.prepare(ctx, &f.serviceFlags, nil)
	if err != nil {
		return err
	}
	defer source.progress.stop()
	common.Names = names
	watch := func(ctx context.Context, update func(*report.Versions) error) error {
		return source.WatchVersions(ctx, inspect.VersionsQuery{Query: common, MayBeMissing: true}, update)
	}
	last, state, err := await(ctx, f, watch, func(result *report.Versions) waitState {
		source.progress.stop()
		var pending []string
		for _, name := range result.Missing {
			pending = append(pending, name+" does not exist")
		}
		for _, resource := range slices.Concat(result.Resources, result.OpenSearch) {
			if reason := whyNotAtVersion(resource, version); reason != "" {
				pending = append(pending, resource.Kind+"/"+resource.Name+" "+reason)
			}
		}
		return waitState{pending: pending, unread: result.Unread}
	})
	source.progress.stop()
	if err != nil {
		return err
	}
	return a.endWait(f, state, last, last.Notes, func(style render.Style) string { return style.Versions(last, false) })
}

// whyNotAtVersion says what keeps a resource from being safely at a version, or returns "".
func whyNotAtVersion(resource report.Resource, version string) string {
	matches := func(other string) bool { return other == version || strings.HasPrefix(other, version+".") }
	var existing, arrived int
	for _, group := range resource.Pods {
		existing += group.Count
		if matches(group.Version) {
			arrived += group.Count
		}
	}
	wanted := max(existing, resource.WantedPods, 1)
	isOtherImage := func(finding report.Finding) bool { return finding.Code == report.ImageVersionMismatch }
	switch {
	case slices.ContainsFunc(resource.Findings, isOtherImage):
		return "runs an image of another version than its spec.version"
	case existing == 0 && resource.WantedPods == 0:
		return "has no Pods"
	case arrived < wanted:
		return fmt.Sprintf("has %d of %d Pods at %s", arrived, wanted, version)
	case resource.ReadyPods < wanted:
		return fmt.Sprintf("has %d of %d Pods ready", resource.ReadyPods, wanted)
	case resource.State == report.UpgradeStateUpgrading:
		return "is still upgrading"
	case resource.Reported != "" && !matches(resource.Reported): // ECK holds others back by this
		return "still has status.version " + resource.Reported
	case resource.Health == "red":
		return "is red"
	}
	return ""
}
