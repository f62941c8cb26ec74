package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// This file joins the reports of many clusters into one.

func (a *app) runServicesOfClusters(command *cobra.Command, f *serviceFlags, args []string, text servicesText) error {
	ask := func(ctx context.Context, source *opened, query inspect.Query) (*report.Services, error) {
		return source.Explain(ctx, query)
	}
	answers, unanswered, err := askClusters(a, command, f, args, ask)
	if err != nil {
		return err
	}
	merged := mergeServices(answers)
	merged.Unanswered = unanswered
	if f.problems && len(merged.Services) > 0 {
		a.keepProblems(merged)
	}
	asOneTable := command.Name() == "list"
	for _, answer := range answers {
		if len(answer.report.Services) == 0 {
			a.say(render.Text(answer.context + ": " + foundNone("Services", answer.query)))
		}
	}
	err = a.print(&f.output, merged, merged.Notes, func(style render.Style) string {
		var sections []string
		if asOneTable {
			sections = append(sections, text(style, merged, inspect.Query{Namespace: commonNamespace(answers)}))
		}
		for _, answer := range answers {
			own := f.source.change.comparisonText(style, answer.report)
			if !asOneTable {
				own = text(style, answer.report, answer.query) + own
			}
			if own != "" {
				sections = append(sections, style.Cluster(answer.context, own))
			}
		}
		return strings.Join(sections, "\n")
	})
	if err != nil {
		return err
	}
	return a.concludeForClusters(f.conclude(merged), unanswered)
}

func mergeServices(answers []clusterAnswer[report.Services]) *report.Services {
	merged := &report.Services{Services: []report.Service{}}
	var notes clusterNotes
	for _, answer := range answers {
		own := answer.report
		for _, service := range own.Services {
			service.Context = answer.context
			merged.Services = append(merged.Services, service)
		}
		for _, named := range own.Named {
			named.Context = answer.context
			merged.Named = append(merged.Named, named)
		}
		for _, cause := range own.Causes {
			cause.Context = answer.context
			merged.Causes = append(merged.Causes, cause)
		}
		for _, outage := range own.Outages {
			outage.Context = answer.context
			merged.Outages = append(merged.Outages, outage)
		}
		for _, other := range own.Others {
			other.Context = answer.context
			merged.Others = append(merged.Others, other)
		}
		notes.add(answer.context, own.Notes)
		merged.Deleted = append(merged.Deleted, own.Deleted...)
		merged.Unread = append(merged.Unread, unreadIn(answer.context, own.Unread)...)
	}
	merged.Notes = notes.lines()
	return merged
}

func (a *app) runVersionsOfClusters(command *cobra.Command, f *versionsFlags, args []string) error {
	ask := func(ctx context.Context, source *opened, query inspect.Query) (*report.Versions, error) {
		return source.Versions(ctx, f.query(query, args))
	}
	answers, unanswered, err := askClusters(a, command, &f.serviceFlags, nil, ask)
	if err != nil {
		return err
	}
	merged := mergeVersions(answers)
	merged.Unanswered = unanswered
	for _, answer := range answers {
		if len(answer.report.Resources) == 0 {
			a.say(render.Text(answer.context + ": " + foundNone("Elastic Stack resources", answer.query)))
		}
	}
	err = a.print(&f.output, merged, merged.Notes, func(style render.Style) string {
		return style.Versions(merged, commonNamespace(answers) == "")
	})
	if err != nil {
		return err
	}
	return a.concludeForClusters(f.concludeVersions(merged), unanswered)
}

func mergeVersions(answers []clusterAnswer[report.Versions]) *report.Versions {
	merged := &report.Versions{Resources: []report.Resource{}}
	var notes clusterNotes
	for _, answer := range answers {
		own := answer.report
		for _, resource := range own.Resources {
			resource.Context = answer.context
			merged.Resources = append(merged.Resources, resource)
		}
		for _, resource := range own.OpenSearch {
			resource.Context = answer.context
			merged.OpenSearch = append(merged.OpenSearch, resource)
		}
		if own.Plan != nil && len(own.Resources) > 0 {
			own.Plan.Context = answer.context
			merged.Plans = append(merged.Plans, *own.Plan)
		}
		merged.Lowest = lowerOf(merged.Lowest, own.Lowest)
		notes.add(answer.context, own.Notes)
		merged.Unread = append(merged.Unread, unreadIn(answer.context, own.Unread)...)
	}
	merged.Notes = notes.lines()
	return merged
}

// lowerOf returns the lower of two versions. It ignores one that is not set.
func lowerOf(one, other string) string {
	first, firstErr := semver.ParseTolerant(one)
	second, secondErr := semver.ParseTolerant(other)
	if firstErr != nil || secondErr == nil && second.LT(first) {
		return other
	}
	return one
}

// commonNamespace is empty unless every report is on the same one.
func commonNamespace[T any](answers []clusterAnswer[T]) string {
	var namespaces []string
	for _, answer := range answers {
		namespaces = append(namespaces, answer.query.Namespace)
	}
	if len(slices.Compact(namespaces)) != 1 {
		return ""
	}
	return namespaces[0]
}

// clusterNotes collects each note once, with the contexts that have it.
type clusterNotes struct {
	notes    []string
	contexts map[string][]string
}

func (n *clusterNotes) add(context string, notes []string) {
	if n.contexts == nil {
		n.contexts = map[string][]string{}
	}
	for _, note := range notes {
		if n.contexts[note] == nil {
			n.notes = append(n.notes, note)
		}
		n.contexts[note] = append(n.contexts[note], context)
	}
}

func (n *clusterNotes) lines() []string {
	lines := []string{}
	for _, note := range n.notes {
		lines = append(lines, strings.Join(n.contexts[note], ", ")+": "+note)
	}
	return lines
}

// concludeForClusters names the clusters that gave no report. A finding in another still exits 1.
func (a *app) concludeForClusters(concluded error, unanswered []report.Unanswered) error {
	for _, cluster := range unanswered {
		a.say(errorLine("context " + cluster.Context + ": " + cluster.Error))
	}
	if len(unanswered) > 0 && !errors.Is(concluded, exitStatus(exitFindings)) {
		return exitStatus(exitFailed)
	}
	return concluded
}

// unreadIn says which cluster each thing was not read in, for a report on many.
func unreadIn(context string, unread []report.Unread) []report.Unread {
	named := make([]report.Unread, len(unread))
	for i, one := range unread {
		one.What += " of context " + context
		named[i] = one
	}
	return named
}
