package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/views/compare"
	"kubectl-es-services/pkg/report"
)

// With returns a source that answers as if the manifests at paths were applied. Nothing is
// sent to a server. Explain then also says how each Service fared before, and which findings are new.
// Without options.Namespace, manifests that name none go to the only one that files hold, else to "default".
func (s *Source) With(paths []string, options FileOptions) (*Source, error) {
	if s.change != nil || s.earlier != nil {
		return nil, errComparesAlready
	}
	if options.Namespace == "" && s.written != nil {
		if held := snapshot.New(*s.written).NamespacesWith(kinds.Service); len(held) == 1 {
			options.Namespace = held[0]
		}
	}
	input, err := files.Read(paths, files.Options{
		Stdin: options.Stdin, Namespace: options.Namespace, Kustomization: options.Kustomization, AsManifests: true,
	})
	if err != nil {
		return nil, err
	}
	change := input.Written
	change.Notes = input.Completed.Notes
	changed := *s
	changed.change = &change
	changed.connect = func(ctx context.Context, options cluster.Options) (provider, error) {
		return openChanged(ctx, s.connect, options, change)
	}
	return &changed, nil
}

// Since returns a source whose Explain also says how each Service fared in the
// earlier snapshot or dump at paths, what has changed, and which findings are new.
func (s *Source) Since(paths []string, options FileOptions) (*Source, error) {
	if s.change != nil || s.earlier != nil {
		return nil, errComparesAlready
	}
	earlier, err := Files(paths, options)
	if err != nil {
		return nil, err
	}
	compared := *s
	compared.earlier = earlier
	return &compared, nil
}

var errComparesAlready = errors.New("a source can be compared with one other state only")

// ChangedNamespaces returns the namespaces of the manifests that With was given, sorted.
func (s *Source) ChangedNamespaces() []string {
	if s.change == nil {
		return nil
	}
	change := snapshot.New(*s.change)
	return lists.Filter(change.NamespacesWith(change.Kinds()...), func(name string) bool { return name != "" })
}

// changed provides what another provider has read, with manifests laid over it.
type changed struct {
	provider
	change snapshot.Contents
	// atMoment chooses the state just after applying, in place of the one at the end.
	atMoment bool
	// final is the outcome if the provider is files, which hold all from the start.
	final *overlay.Outcome
}

func openChanged(
	ctx context.Context, connect connector, options cluster.Options, change snapshot.Contents,
) (provider, error) {
	base, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := base.Fetch(ctx, cluster.Wanted{Scopes: overlay.Needs(change.Objects)}); err != nil {
		return nil, err
	}
	opened := changed{provider: base, change: change}
	outcome, err := overlay.Apply(base.Contents(), change)
	if !outcome.End.Live {
		opened.final = &outcome
	}
	return opened, err
}

func (c changed) outcome() overlay.Outcome {
	if c.final != nil {
		return *c.final
	}
	outcome, _ := overlay.Apply(c.provider.Contents(), c.change) // it fails at opening, or never
	return outcome
}

func (c changed) Contents() snapshot.Contents {
	outcome := c.outcome()
	contents := outcome.End
	if c.atMoment && outcome.Moment != nil {
		contents = *outcome.Moment
	}
	contents.Notes = slices.Concat(contents.Notes, c.change.Notes, outcome.Notes())
	return contents
}

// compare sets a report beside that of the state before, if the source has one.
func (n *session) compare(ctx context.Context, result *report.Services, snap *snapshot.Snapshot) error {
	now := compare.State{Report: result, Snapshot: snap}
	var before compare.State
	var err error
	switch opened, isChanged := n.provider.(changed); {
	case isChanged:
		before, err = n.judgeChange(ctx, opened, now)
	case n.earlier != nil:
		before, err = n.lookBack(ctx, now)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	compare.Mark(before, now)
	result.Notes = snap.AllNotes()
	result.Unread = snap.Unread()
	return nil
}

// over returns the session as it would be on another provider.
func (n *session) over(other provider) *session {
	copied := *n
	copied.provider = other
	copied.confirmed = nil
	return &copied
}

func (n *session) explainState(ctx context.Context) (compare.State, error) {
	result := &report.Services{}
	snap, err := n.answerSettled(ctx, n.explainInto(result))
	return compare.State{Report: result, Snapshot: snap}, err
}

// lookBack returns the earlier state, and adds to now the Services that have gone since.
func (n *session) lookBack(ctx context.Context, now compare.State) (compare.State, error) {
	earlier, err := n.earlier.connect(ctx, cluster.Options{})
	if err != nil {
		return compare.State{}, err
	}
	before, err := n.over(earlier).explainState(ctx)
	if err != nil {
		return before, err
	}
	now.Report.Others = append(now.Report.Others, compare.Removed(before, now, n.query.Ignore)...)
	return before, n.addLostCallers(ctx, earlier, now)
}

// judgeChange returns the state without the change, and adds to end what goes wrong on the way there.
func (n *session) judgeChange(ctx context.Context, opened changed, end compare.State) (compare.State, error) {
	before, err := n.over(opened.provider).explainState(ctx)
	if err != nil {
		return before, err
	}
	if err := n.addLostCallers(ctx, opened.provider, end); err != nil {
		return before, err
	}
	end.Snapshot.AddUnread(before.Snapshot.Unread()...)
	outcome := opened.outcome()
	if outcome.Moment != nil {
		opened.atMoment = true
		during := n.over(opened)
		moment, err := during.explainState(ctx)
		if err == nil {
			err = during.addLostCallers(ctx, opened.provider, moment)
		}
		if err != nil {
			return before, err
		}
		end.Snapshot.AddUnread(moment.Snapshot.Unread()...)
		compare.AddOutages(before, moment, end, n.query.Ignore)
	}
	refusals := compare.Refusals(outcome.Refused, snapshot.New(opened.change), n.query.Ignore)
	end.Report.Others = append(refusals, end.Report.Others...)
	for _, refusal := range outcome.Refused { // its finding says more
		end.Snapshot.Notes = lists.Filter(end.Snapshot.Notes, func(note string) bool { return note != refusal.Note() })
	}
	elsewhere := lists.Filter(n.ChangedNamespaces(), func(name string) bool { return name != n.query.Namespace })
	if n.query.Namespace != "" && len(elsewhere) > 0 {
		end.Snapshot.Note(fmt.Sprintf("The manifests also change %s, which this report leaves out. Use -A.",
			prose.Few(elsewhere)))
	}
	return before, nil
}
