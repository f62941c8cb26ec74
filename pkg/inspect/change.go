package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/views/compare"
	"kubectl-es-services/pkg/report"
)

// ChangeOptions are the options of WithChange.
type ChangeOptions struct {
	FileOptions
	// Prune says whether the objects that the manifests no longer have are deleted. If it is nil, they are
	// deleted only when the manifests are the output of a Helm chart.
	Prune *bool
	// DryRun sends each changed object, except Secrets, to the server as a dry run. Nothing is stored.
	DryRun bool
}

// proposal is the manifests that WithChange was given.
type proposal struct {
	snapshot.Contents
	originals ingest.Originals
	prune     overlay.Pruning
	dryRun    bool
}

// With is WithChange with the default options.
func (s *Source) With(paths []string, options FileOptions) (*Source, error) {
	return s.WithChange(paths, ChangeOptions{FileOptions: options})
}

// WithChange returns a source that answers as if the manifests at paths were applied. It changes nothing
// on a server. Explain then also says how each Service was before, and which findings are new.
// Without options.Namespace, manifests that name none go to the only one that files hold, else to "default".
func (s *Source) WithChange(paths []string, options ChangeOptions) (*Source, error) {
	switch {
	case s.change != nil || s.earlier != nil:
		return nil, errComparesAlready
	case options.DryRun && s.written != nil:
		return nil, errors.New("a dry run needs a cluster, and cannot go with files")
	}
	if options.Namespace == "" && s.written != nil {
		if held := snapshot.New(*s.written).NamespacesWith(kinds.Service); len(held) == 1 {
			options.Namespace = held[0]
		}
	}
	input, err := files.Read(paths, files.Options{
		Stdin: options.Stdin, Namespace: options.Namespace, Kustomization: options.Kustomization,
		AsManifests: true, KeepOriginals: true,
	})
	if err == nil && len(input.Originals) == 0 && len(input.Written.Objects) == 0 {
		err = fmt.Errorf("%s: the change is empty; check that the render did not fail", strings.Join(paths, ", "))
	}
	if err != nil {
		return nil, err
	}
	changed := *s
	changed.change = &proposal{Contents: input.Written, originals: input.Originals, dryRun: options.DryRun}
	changed.change.Notes = input.Completed.Notes
	switch {
	case options.Prune == nil:
	case *options.Prune:
		changed.change.prune = overlay.PruneAlways
	default:
		changed.change.prune = overlay.PruneNever
	}
	return &changed, nil
}

// Since returns a source whose Explain also says how each Service was in the
// earlier snapshot or dump at paths, what has changed, and which findings are new.
func (s *Source) Since(paths []string, options FileOptions) (*Source, error) {
	if s.change != nil || s.earlier != nil {
		return nil, errComparesAlready
	}
	options.NoChange = true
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
	change := snapshot.New(s.change.Contents)
	return lists.Filter(change.NamespacesWith(change.Kinds()...), func(name string) bool { return name != "" })
}

// changed provides what another provider has read, as it would be with the manifests applied.
type changed struct {
	provider
	change *overlay.Change
	notes  []string
	// unread is what could not be read, or asked, in order to work out the change.
	unread []report.Unread
	// atMoment chooses the state just after applying, in place of the one at the end.
	atMoment bool
	// final is the outcome if the provider reads files. Files are read completely at the start, so it never
	// changes.
	final *overlay.Outcome
}

// applyChange returns a provider that answers as if the proposal were applied to base.
func (s *Source) applyChange(ctx context.Context, base provider, ignore []report.Code) (provider, error) {
	p := s.change
	opened := changed{provider: base, notes: p.Notes}
	for _, gap := range p.Gaps {
		opened.unread = append(opened.unread,
			report.Unread{What: "some " + kinds.Plural(gap.Scope.Kind) + " of the change", Why: gap.Problem})
	}
	earlier := s.originals
	server, isLive := base.(*cluster.Reader)
	if isLive {
		var unread []report.Unread
		earlier, unread = server.Originals(ctx, p.originals)
		opened.unread = append(opened.unread, unread...)
	}
	opened.change = overlay.NewChange(p.Contents, p.originals, earlier, overlay.Options{Prune: p.prune, Ignore: ignore})
	if _, err := base.Fetch(ctx, cluster.Wanted{Scopes: opened.change.Needs()}); err != nil {
		return nil, err
	}
	if !isLive {
		opened.change.TakeCapacity(overlay.NewCapacity(earlier))
	} else if err := opened.askServer(ctx, server, p); err != nil {
		return nil, err
	}
	outcome, err := opened.change.Apply(base.Contents())
	if !isLive {
		opened.final = &outcome
	}
	return opened, err
}

func (c changed) outcome() overlay.Outcome {
	if c.final != nil {
		return *c.final
	}
	outcome, _ := c.change.Apply(c.provider.Contents()) // any error was returned when the source was opened
	return outcome
}

func (c changed) Contents() snapshot.Contents {
	outcome := c.outcome()
	contents := outcome.End
	if c.atMoment && outcome.Moment != nil {
		contents = *outcome.Moment
	}
	contents.Notes = slices.Concat(contents.Notes, c.notes, outcome.Notes())
	contents.RestsOn = c.change.Needs()
	contents.Unchecked = c.unread
	if outcome.CannotPrune {
		contents.Unchecked = append(slices.Clip(c.unread), report.Unread{
			What: "what to prune", Why: "no object of the change has an owner in Helm, Argo CD or Flux",
		})
	}
	return contents
}

// compare compares a report with the report on the earlier state, if the source has one.
func (n *session) compare(ctx context.Context, result *report.Services, snap *snapshot.Snapshot) error {
	now := compare.State{Report: result, Snapshot: snap}
	opened, isChanged := n.provider.(changed)
	base := opened.provider
	var err error
	switch {
	case n.earlier != nil:
		base, err = n.earlier.connect(ctx, cluster.Options{})
	case !isChanged:
		return nil
	}
	if err != nil {
		return err
	}
	before, err := n.over(base).explainState(ctx)
	if err != nil {
		return err
	}
	if err := n.addLostCallers(ctx, base, now); err != nil {
		return err
	}
	compare.AddRemoved(before, now, n.query.Ignore)
	if n.query.coversAll() {
		compare.AddMisdirected(before, now, n.query.Ignore)
	}
	if isChanged {
		err = n.judgeChange(ctx, opened, before, now)
	} else {
		compare.Mark(before, now)
	}
	result.Notes = snap.AllNotes()
	result.Unread = snap.Unread()
	return err
}

// withoutRemoved leaves out the names of Services that only the state before has. They get a finding, not an error.
func (n *session) withoutRemoved(snap *snapshot.Snapshot, names []string) []string {
	removed := slices.Collect(maps.Keys(snap.Deleted))
	if n.earlier != nil {
		removed = lists.Map(n.earlier.written.Objects, snapshot.KeyOf)
	}
	return lists.Filter(names, func(name string) bool {
		return !slices.ContainsFunc(removed, func(key snapshot.Key) bool {
			isCovered := n.query.Namespace == "" || n.query.Namespace == key.Namespace
			return key.Kind == kinds.Service && key.Name == name && isCovered
		})
	})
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

// judgeChange adds to the report on the end state what goes wrong on the way there, and marks what is new.
func (n *session) judgeChange(ctx context.Context, opened changed, before, end compare.State) error {
	end.Snapshot.AddUnread(before.Snapshot.Unread()...)
	outcome, ignore := opened.outcome(), n.query.Ignore
	ofImages := stack.ChangedImages(before.Snapshot, end.Snapshot, n.query.Namespace)
	predicted := slices.Concat(outcome.Predicted, ofImages)
	compare.AddForeseen(before, end, predicted, ignore, n.query.coversAll())
	if outcome.Moment != nil {
		opened.atMoment = true
		during := n.over(opened)
		moment, err := during.explainState(ctx)
		if err == nil {
			err = during.addLostCallers(ctx, opened.provider, moment)
		}
		if err != nil {
			return err
		}
		end.Snapshot.AddUnread(moment.Snapshot.Unread()...)
		compare.AddOutages(before, moment, end, ignore)
	}
	compare.Mark(before, end)
	compare.AddRefusals(end, outcome.Refused, ignore)
	compare.Locate(end, n.change.originals)
	end.Report.Deleted = outcome.Deleted
	for _, refusal := range outcome.Refused { // its finding says more
		end.Snapshot.Notes = lists.Filter(end.Snapshot.Notes, func(note string) bool { return note != refusal.Note() })
	}
	elsewhere := lists.Filter(n.ChangedNamespaces(), func(name string) bool { return name != n.query.Namespace })
	if n.query.Namespace != "" && len(elsewhere) > 0 {
		end.Snapshot.Note(fmt.Sprintf("The manifests also change %s, which this report leaves out. Use -A.",
			prose.Few(elsewhere)))
	}
	return nil
}
