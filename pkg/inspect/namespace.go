package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// preferNamespaceError returns an error if the namespace does not exist. Otherwise it returns err, which may be
// nil. It keeps an error that already names the right namespace, because that is more useful.
func (n *session) preferNamespaceError(ctx context.Context, snap *snapshot.Snapshot, err error) error {
	missing, isMissing := errors.AsType[*NotFoundError](err)
	if err != nil && (!isMissing || len(missing.Elsewhere) > 0) {
		return err
	}
	return cmp.Or(n.requireNamespace(ctx, snap), err)
}

// requireNamespace returns a NotFoundError if the query's namespace is known not to exist.
// It costs a request only if nothing at all was found there.
func (n *session) requireNamespace(ctx context.Context, snap *snapshot.Snapshot) error {
	namespace := n.query.Namespace
	known := namespacesIn(snap)
	// In a comparison with an earlier state, a namespace that is gone is a result, not an error.
	if namespace == "" || n.earlier != nil || slices.Contains(known, namespace) {
		return nil
	}
	if n.written != nil {
		return n.namespaceNotInInput(known)
	}
	var missing error
	_, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		if snap.IsAbsent(snapshot.Key{Kind: kinds.Namespace, Name: namespace}) {
			snap.Try(snapshot.In(kinds.Namespace, ""))
			missing = notFound("namespace", "", namespace, namespacesIn(snap))
		}
	})
	if err != nil {
		return err
	}
	return missing
}

func (n *session) namespaceNotInInput(known []string) error {
	// A dump or a snapshot of an empty namespace has only lists with nothing in them.
	for scope := range n.written.Coverage {
		if scope.Namespace == n.query.Namespace {
			return nil
		}
	}
	if len(known) == 0 {
		return nil
	}
	missing := notFound("namespace", "", n.query.Namespace, known)
	if taken := n.written.TakenOf; taken != "" {
		return fmt.Errorf("the snapshot has no Services outside %s. There is %w", taken, missing)
	}
	if len(missing.Nearest) == 0 {
		return fmt.Errorf("the input has %w, only %s", missing, prose.Few(known))
	}
	return fmt.Errorf("the input has %w", missing)
}

// namespacesIn returns the namespaces that were read as objects, or that hold one.
func namespacesIn(snap *snapshot.Snapshot) []string {
	names := lists.Filter(snap.NamespacesWith(snap.Kinds()...), func(name string) bool { return name != "" })
	listed := snapshot.Names(snapshot.List[snapshot.Object](snap, kinds.Namespace, ""))
	return lists.Distinct(append(names, listed...))
}
