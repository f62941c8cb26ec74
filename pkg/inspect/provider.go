package inspect

import (
	"context"
	"errors"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
)

// provider is an opened source: a cluster, or files. All I/O is behind it.
type provider interface {
	// Contents returns everything that has been read so far.
	Contents() snapshot.Contents
	// Fetch reads what was not tried yet, and reports whether there was any such thing.
	// What cannot be read is recorded in Contents. An error means that nothing can be.
	Fetch(ctx context.Context, wanted cluster.Wanted) (bool, error)
	// Refresh reads some kinds again, to tell a lasting state from a passing one.
	Refresh(ctx context.Context, wantedKinds []kinds.Kind, namespaces []string) error
	// Failure returns why an attempt to read a scope failed, or nil.
	Failure(scope snapshot.Scope) error
	// AwaitChange returns when a new report may differ from the last.
	AwaitChange(ctx context.Context) error
}

// connector opens a source.
type connector func(ctx context.Context, options cluster.Options) (provider, error)

var errWatchFiles = errors.New("files do not change; watching needs a cluster")

// fixed provides contents that are complete from the start, as those of files are.
type fixed struct{ contents snapshot.Contents }

func (f fixed) connect(_ context.Context, options cluster.Options) (provider, error) {
	if options.Follow {
		return nil, errWatchFiles
	}
	return f, nil
}

func (f fixed) Contents() snapshot.Contents                         { return f.contents }
func (fixed) Fetch(context.Context, cluster.Wanted) (bool, error)   { return false, nil }
func (fixed) Refresh(context.Context, []kinds.Kind, []string) error { return nil }
func (fixed) Failure(snapshot.Scope) error                          { return nil }
func (fixed) AwaitChange(context.Context) error                     { return errWatchFiles }
