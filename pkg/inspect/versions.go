package inspect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver/v4"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/checks/trace"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/report"
)

// VersionsQuery is a Query for Versions.
type VersionsQuery struct {
	Query
	// Min gives each resource below it the finding BelowMinimumVersion.
	Min string
	// Target adds the plan for upgrading the stack to it.
	Target string
	// Via are the releases to stop at on the way to Target. A stop that none of them names has no command.
	Via []string
	// MayBeMissing lets Names match nothing. The report then lists those under Missing.
	MayBeMissing bool
	// AskElasticsearch also asks each ECK cluster for its nodes, its health and why a
	// shard is unassigned. That reads the elastic user's Secret, and forwards a port.
	AskElasticsearch bool
}

var versionKinds = append([]kinds.Kind{kinds.Pod, kinds.StatefulSet}, eck.Kinds()...)

// Versions returns the lowest running version of each Elastic Stack resource, and what holds it there.
func (s *Source) Versions(ctx context.Context, query VersionsQuery) (*report.Versions, error) {
	n, options, err := s.openVersions(ctx, query, false)
	if err != nil {
		return nil, err
	}
	result, err := n.versions(ctx, options, query.MayBeMissing)
	if err != nil || len(result.Resources) == 0 {
		err = n.preferNamespaceError(ctx, snapshot.New(n.contents()), err)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func parseMinimum(text string) (*semver.Version, error) {
	if text == "" {
		return nil, nil
	}
	version, err := semver.ParseTolerant(text)
	if err != nil {
		return nil, fmt.Errorf("the minimum version %q is not a version such as 8.19.4", text)
	}
	return &version, nil
}

func (s *Source) openVersions(ctx context.Context, query VersionsQuery, follow bool) (*session, stack.Options, error) {
	options := stack.Options{
		Names: query.Names, Ignore: query.Ignore, Commands: s.commands, Ask: query.AskElasticsearch,
	}
	var err error
	options.Min, err = parseMinimum(query.Min)
	if err != nil {
		return nil, options, err
	}
	options.TargetIsOpen = strings.Count(query.Target, ".") < 2
	options.Target, options.Via, err = stack.ParseRoute(query.Target, query.Via)
	if err != nil {
		return nil, options, err
	}
	marks := append([]string{"dns"}, stack.Marks...) // a policy may keep the stack from the DNS Pods
	n, err := s.open(ctx, query.Query, cluster.Options{PodMarks: marks, Follow: follow}, versionKinds...)
	if err != nil {
		return nil, options, err
	}
	n.topics = append(n.topics, snapshot.ElasticsearchFile) // which costs no request, and so needs no flag
	if query.AskElasticsearch {
		n.topics = append(n.topics, snapshot.ElasticsearchNode)
	}
	options.Namespace = n.query.Namespace
	options.Selector = n.selector
	return n, options, nil
}

func (n *session) versions(ctx context.Context, options stack.Options, mayBeMissing bool) (*report.Versions, error) {
	var result report.Versions
	var missing, existing []string
	snap, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		tracer := n.newTracer(snap, options.Ignore, trace.Options{})
		options.OnTheWay = map[eck.ID][]report.Finding{}
		for _, resource := range eck.TryAll(snap, options.Namespace) {
			options.OnTheWay[resource.ID] = connectionFaults(tracer, resource)
		}
		result, missing, existing = stack.Versions(snap, options)
	})
	if err != nil {
		return nil, err
	}
	if failure := n.failure(kinds.Pod); failure != nil && len(result.Resources) == 0 {
		return nil, failure
	}
	result.Missing = missing
	if len(missing) > 0 && !mayBeMissing {
		return nil, notFound("Elastic Stack resource", options.Namespace, missing[0], existing)
	}
	// A check that passes because nothing could be seen would be a wrong answer.
	for _, resource := range result.Resources {
		if (options.Min != nil || options.Target != nil) && !snap.Need(snapshot.In(kinds.Pod, resource.Namespace)) {
			unread := fmt.Errorf("the Pods of namespace %s were not read, so their versions cannot be checked",
				resource.Namespace)
			return nil, errors.Join(unread, n.failure(kinds.Pod))
		}
	}
	result.Notes = snap.AllNotes()
	result.Unread = snap.Unread()
	return &result, nil
}
