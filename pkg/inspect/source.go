// Package inspect is the plugin as a Go library: name a source, then ask it for a report.
//
//	source := inspect.Cluster(config, inspect.ClusterOptions{})
//	result, err := source.Explain(ctx, inspect.Query{Namespace: "shop"})
package inspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Source is a cluster, which is read anew for each report, or files, which are read once.
type Source struct {
	connect connector
	// commands writes the commands that reports print.
	commands          kubectl.Writer
	fallbackNamespace string
	// written is what files hold, without the objects that stand in for a deployment. It is nil for a cluster.
	written *snapshot.Contents
	// originals are the objects of the files in full, for laying a change over them.
	originals ingest.Originals
	// change is the manifests that With was given, and earlier the source that Since was.
	change  *proposal
	earlier *Source
}

// ClusterOptions are the options of Cluster.
type ClusterOptions struct {
	// KubectlFlags are repeated in printed commands, so that those reach the same cluster.
	KubectlFlags []string
	// FallbackNamespace is read, with a note, if all namespaces are asked for and forbidden.
	FallbackNamespace string
	// Progress is told of the objects in each page that arrives. It is called concurrently.
	Progress func(objects int)
}

// Cluster returns a source that reads from an API server. It changes nothing there.
func Cluster(config *rest.Config, options ClusterOptions) *Source {
	connect := func(ctx context.Context, reading cluster.Options) (provider, error) {
		reading.Progress = options.Progress
		return cluster.Connect(ctx, config, reading)
	}
	return &Source{
		connect:           connect,
		commands:          kubectl.Writer{Flags: options.KubectlFlags},
		fallbackNamespace: options.FallbackNamespace,
	}
}

// FileOptions are the options of Files.
type FileOptions struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Namespace is given to objects that have none. The default is "default".
	Namespace string
	// KubeVersion, such as 1.30, overrides the release that the input names or suggests.
	KubeVersion string
	// Kustomization is a folder to build as kubectl's -k does, from local files only.
	Kustomization string
	// SkipLogs leaves the logs in dumps and bundles unread.
	SkipLogs bool
	// SkipReadyLogs does that only for ready Pods. Only Trace, and Explain of named targets, use their logs.
	SkipReadyLogs bool
	// NoChange promises that With will not be called on the source. That saves memory.
	NoChange bool
}

// Files reads files, folders and archives. It contacts no server.
func Files(paths []string, options FileOptions) (*Source, error) {
	read := files.Options{
		Stdin: options.Stdin, Namespace: options.Namespace,
		Kustomization: options.Kustomization, SkipLogs: options.SkipLogs, SkipReadyLogs: options.SkipReadyLogs,
		KeepOriginals: !options.NoChange,
	}
	var err error
	if options.KubeVersion != "" {
		read.Release, err = snapshot.ParseRelease(options.KubeVersion)
		if err != nil {
			return nil, err
		}
	}
	input, err := files.Read(paths, read)
	if err != nil {
		return nil, err
	}
	return &Source{
		connect:  fixed{input.Completed}.connect,
		commands: kubectl.Writer{FromFiles: true},
		written:  &input.Written, originals: input.Originals,
	}, nil
}

// Query says what a report covers.
type Query struct {
	// Namespace is empty for all namespaces.
	Namespace string
	// Names are the Services, or for Versions the resources, as NAME or KIND/NAME. None means all.
	Names []string
	// Objects are workloads, Pods, ECK resources and users of Services, as KIND/NAME, such as deploy/web.
	// A URL stands for the Service that its route leads to.
	// A report on Services then covers those that they concern, and their own faults.
	Objects []string
	// Selector filters Services by their own labels, as kubectl's -l does.
	Selector string
	// Ignore are codes whose findings are left out.
	Ignore []report.Code
	// SkipLogs leaves the logs of containers unread.
	SkipLogs bool
	// Probe also finds what the ready Pods listen on, by exec, port-forward and the Pod proxy.
	// It has no effect on files.
	Probe bool
	// Hints adds to each Service that works the common reasons why it may still lose requests, as info.
	Hints bool
	// Rollouts makes a report on Services also say how far the rollouts of their workloads are. The report's
	// Unread then lists only what could change the state of a rollout.
	Rollouts bool
}

// topics returns what the query allows to be asked about Pods.
func (q Query) topics() []snapshot.Topic {
	var topics []snapshot.Topic
	if !q.SkipLogs {
		topics = append(topics, snapshot.CurrentLog, snapshot.PreviousLog, snapshot.RecentLog)
	}
	if q.Probe {
		topics = append(topics, snapshot.Sockets, snapshot.LoopbackPort, snapshot.HTTPPort)
	}
	return topics
}

func (q Query) labelSelector() (labels.Selector, error) {
	selector, err := labels.Parse(q.Selector)
	if err != nil {
		return nil, fmt.Errorf("invalid label selector %q: %w", q.Selector, err)
	}
	return selector, nil
}

// NotFoundError reports that something named in a query does not exist.
type NotFoundError struct {
	Kind      string
	Namespace string
	Name      string
	// Nearest are names that may have been meant, and Elsewhere the namespaces that have this one.
	Nearest, Elsewhere []string
}

func notFound(kind, namespace, name string, existing []string) *NotFoundError {
	nearest := spelling.Nearest(name[strings.LastIndex(name, "/")+1:], existing)
	return &NotFoundError{Kind: kind, Namespace: namespace, Name: name, Nearest: nearest}
}

func (e *NotFoundError) Error() string {
	text := fmt.Sprintf("no %s %q", e.Kind, e.Name)
	if e.Namespace != "" {
		text += " in namespace " + e.Namespace
	}
	if len(e.Elsewhere) > 0 {
		text += "; there is one in " + prose.Few(e.Elsewhere)
	}
	if len(e.Nearest) > 0 {
		text += "; did you mean " + strings.Join(e.Nearest, " or ") + "?"
	}
	return text
}

// provider is an opened source: a cluster, or files. It does all the I/O.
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
