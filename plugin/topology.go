package plugin

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) topologyCommand() *cobra.Command {
	f := &serviceFlags{}
	var pod string
	command := &cobra.Command{
		Use:   "topology [TARGET...]",
		Short: "Draw routes, Services, workloads and Pods as a tree or a graph",
		Long:  argumentsHelp,
		Example: `  # Which Service reaches which Pods?
  kubectl es-services topology -n logging

  # Which Services select this Pod, and does each send it traffic?
  kubectl es-services topology --pod logs-es-hot-0

  # A picture for the incident note
  kubectl es-services topology -o dot | dot -Tsvg >topology.svg`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE: func(command *cobra.Command, args []string) error {
			return a.runTopology(command, f, args, strings.TrimPrefix(pod, "pod/"))
		},
	}
	f.source.addTo(command)
	f.output.addTo(command, "wide", "dot", "mermaid")
	f.source.change.addWith(command)
	f.judge.addIgnore(command)
	addAllowUnknown(command, &f.allowUnknown)
	addLogsFlag(command, &f.logs)
	command.Flags().StringVar(&pod, "pod", "", "Start from the Pod with this `NAME`")
	completeFlag(command, "pod", a.completeFromCluster("pods", true))
	return command
}

func (a *app) runTopology(command *cobra.Command, f *serviceFlags, args []string, pod string) error {
	source, query, err := a.prepare(command.Context(), f, args)
	if err != nil {
		return err
	}
	graph, err := source.Topology(command.Context(), inspect.TopologyQuery{Query: query, Pod: pod})
	source.progress.stop()
	if err != nil {
		return err
	}
	if len(graph.Nodes) == 0 {
		a.announceEmpty("Services", query)
	}
	err = a.print(&f.output, graph, graph.Notes, func(style render.Style) string {
		switch {
		case f.output.format == "dot":
			return render.DOT(graph)
		case f.output.format == "mermaid":
			return render.Mermaid(graph)
		case pod != "":
			return style.PodTree(graph)
		}
		return style.Tree(graph)
	})
	if err != nil {
		return err
	}
	isUnknown := func(node report.Node) bool { return node.Status == report.StatusUnknown }
	return f.outcome(false, slices.ContainsFunc(graph.Nodes, isUnknown), graph.Unread).conclude()
}
