package plugin

import (
	"slices"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

type versionsFlags struct {
	serviceFlags
	min, target string
	via         []string
	ask         bool
}

func (a *app) versionsCommand() *cobra.Command {
	f := &versionsFlags{}
	command := &cobra.Command{
		Use:   "versions [NAME...]",
		Short: "Show the lowest running Elastic Stack version, and what holds it",
		Long: `Versions are computed from the labels of Pods and StatefulSets, as ECK does, and
from images where there is no ECK. NAME may be KIND/NAME, such as es/logs.
An ECK resource that is stuck gets its cause, in an upgrade or not.

Exits 1 if there is a finding at or above --fail-on.`,
		Example: `  # Where does the upgrade stand, and why is it not moving?
  kubectl es-services versions -n logging

  # Why is the cluster yellow, and what do its nodes really run?
  kubectl es-services versions es/logs --ask-elasticsearch

  # Follow a rolling upgrade
  kubectl es-services versions --watch

  # What is the lowest version in any of our clusters?
  kubectl es-services versions -A --all-contexts

  # Fail a pipeline if anything is older
  kubectl es-services versions -A --min 8.19.0

  # In which order, and with which stops, do I get to 9.1.5?
  kubectl es-services versions --target 9.1.5

  # The same, with the commands for the stop at 8.19
  kubectl es-services versions --target 9.1.5 --via 8.19.5`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, args []string) error { return a.runVersions(command, f, args) },
	}
	f.source.addTo(command)
	a.addContextFlags(command, &f.contexts)
	f.output.addTo(command, "wide", "name")
	f.judge.addTo(command)
	addAllowUnknown(command, &f.allowUnknown)
	addLogsFlag(command, &f.logs)
	addWatchFlag(command, &f.watch)
	command.Flags().StringVar(&f.min, "min", "", "Report an error for whatever is below this `VERSION`")
	command.Flags().StringVar(&f.target, "target", "", "Print the order of upgrades that leads to this `VERSION`")
	command.Flags().StringSliceVar(&f.via, "via", nil,
		"With --target, the release to use at a stop; one `VERSION` for each")
	command.Flags().BoolVar(&f.ask, "ask-elasticsearch", false,
		"Also ask Elasticsearch, through a port-forward. Reads the elastic user's Secret")
	return command
}

func (a *app) runVersions(command *cobra.Command, f *versionsFlags, args []string) error {
	if f.contexts.given() {
		return a.runVersionsOfClusters(command, f, args)
	}
	source, common, err := a.prepare(command.Context(), &f.serviceFlags, nil)
	if err != nil {
		return err
	}
	defer source.progress.stop()
	query := f.query(common, args)
	if f.watch {
		return a.watchVersions(command.Context(), source, query, &f.output)
	}
	result, err := source.Versions(command.Context(), query)
	source.progress.stop()
	if err != nil {
		return err
	}
	if len(result.Resources) == 0 {
		a.announceEmpty("Elastic Stack resources", common)
	}
	err = a.print(&f.output, result, result.Notes, func(style render.Style) string {
		return style.Versions(result, common.Namespace == "")
	})
	if err != nil {
		return err
	}
	return f.concludeVersions(result)
}

func (f *versionsFlags) query(common inspect.Query, names []string) inspect.VersionsQuery {
	common.Names = names
	return inspect.VersionsQuery{Query: common, Min: f.min, Target: f.target, Via: f.via, AskElasticsearch: f.ask}
}

func (f *versionsFlags) concludeVersions(result *report.Versions) error {
	fails := func(resource report.Resource) bool { return f.judge.fails(resource.Findings) }
	failing := slices.ContainsFunc(slices.Concat(result.Resources, result.OpenSearch), fails)
	return outcome{failing: failing, unread: result.Unread, gate: f.min != "", allowUnknown: f.allowUnknown}.conclude()
}
