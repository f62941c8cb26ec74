package inspect

import (
	"context"
	"io"
	"iter"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/cluster"
	"kubectl-es-services/pkg/internal/files"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/lists"
	"kubectl-es-services/pkg/internal/resolve"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/internal/stack"
	"kubectl-es-services/pkg/report"
)

// Snapshot is what was read, cut down to what is safe to share. Files reads it back.
type Snapshot struct {
	// Notes say what could not be read.
	Notes    []string
	contents snapshot.Contents
}

// Snapshot reads all that any report on a namespace, or on all if that is empty, would use.
func (s *Source) Snapshot(ctx context.Context, namespace string) (*Snapshot, error) {
	wantedKinds := slices.Concat(explainKinds, versionKinds, kinds.Workloads, []kinds.Kind{kinds.Event, kinds.Claim})
	n, err := s.open(ctx, Query{Namespace: namespace, SkipLogs: true}, cluster.Options{}, wantedKinds...)
	if err != nil {
		return nil, err
	}
	result := &report.Services{}
	snap, err := n.answerSettled(ctx, func(snap *snapshot.Snapshot, services iter.Seq[*resolve.Service]) {
		snap.Want(snapshot.In(kinds.Node, ""))
		stack.Versions(snap, stack.Options{Namespace: n.query.Namespace})
		n.explainInto(result)(snap, services)
	})
	if err != nil {
		return nil, err
	}
	contents := snap.Contents
	if s.written != nil {
		contents = onlyNamespace(*s.written, namespace)
	} else if n.query.Namespace != "" {
		contents = withoutBystanders(contents, result.Services)
	}
	return &Snapshot{Notes: result.Notes, contents: contents}, nil
}

// withoutBystanders drops the Pods of other namespaces that a wide search read and no finding is about.
func withoutBystanders(contents snapshot.Contents, services []report.Service) snapshot.Contents {
	concerned := map[report.Object]bool{}
	for _, service := range services {
		for _, finding := range service.Findings {
			for _, object := range finding.Objects {
				concerned[object] = true
			}
		}
	}
	delete(contents.Coverage, snapshot.In(kinds.Pod, ""))
	contents.Objects = lists.Filter(contents.Objects, func(object snapshot.Object) bool {
		_, askedFor := contents.Coverage[snapshot.In(kinds.Pod, object.GetNamespace())]
		return snapshot.KindOf(object) != kinds.Pod || askedFor || concerned[snapshot.Ref(object)]
	})
	return contents
}

// onlyNamespace keeps other namespaces out of a file that is meant to be passed on.
func onlyNamespace(contents snapshot.Contents, namespace string) snapshot.Contents {
	if namespace == "" {
		return contents
	}
	contents.Objects = lists.Filter(contents.Objects, func(object snapshot.Object) bool {
		return object.GetNamespace() == namespace || object.GetNamespace() == ""
	})
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, scope := range slices.SortedFunc(maps.Keys(contents.Coverage), snapshot.Scope.Compare) {
		switch access := contents.Coverage[scope]; {
		case scope.Namespace == namespace, scope.Kind == kinds.Node:
			coverage[scope] = access
		case scope == snapshot.In(scope.Kind, ""):
			coverage[snapshot.In(scope.Kind, namespace)] = access
		}
	}
	contents.Coverage = coverage
	return contents
}

// Encode writes the snapshot as JSON, and returns the number of objects.
func (s *Snapshot) Encode(out io.Writer) (int, error) { return files.Write(out, s.contents) }

// WriteFile writes the snapshot whole or not at all, and returns the number of objects.
// It is YAML if the name ends in .yaml or .yml, else JSON; .gz after that compresses it.
func (s *Snapshot) WriteFile(path string) (int, error) { return files.WriteFile(path, s.contents) }
