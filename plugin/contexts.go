package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

const (
	// clustersAtOnce bounds the memory, and the logins that run side by side.
	clustersAtOnce = 8
	// clusterTimeLimit is for a login that waits for ever. Requests have their own, shorter limits.
	clusterTimeLimit = 2 * time.Minute
)

// flagsOfOneCluster pick a cluster or hold its credentials, which must not be sent to the others.
var flagsOfOneCluster = []string{
	"context", "cluster", "server", "tls-server-name", "certificate-authority",
	"user", "token", "username", "password", "client-certificate", "client-key",
	"filename", "kustomize", "kube-version", "since", "watch",
}

// contextFlags choose the clusters when a command asks many.
type contextFlags struct {
	names []string
	all   bool
}

func (a *app) addContextFlags(command *cobra.Command, f *contextFlags) {
	command.Flags().StringSliceVar(&f.names, "contexts", nil, "Ask the clusters of these `CONTEXTS`, as A,B")
	command.Flags().BoolVar(&f.all, "all-contexts", false, "Ask the cluster of every context in the kubeconfig")
	completeFlag(command, "contexts", a.completeContexts)
}

// given is also true for an empty list, which must not mean the current context.
func (f *contextFlags) given() bool { return f.all || f.names != nil }

func checkManyClusters(command *cobra.Command, f *serviceFlags) error {
	given := "--contexts"
	if f.contexts.all {
		given = "--all-contexts"
	}
	for _, name := range flagsOfOneCluster {
		if command.Flags().Changed(name) {
			return usagef("%s cannot go with --%s, which is for one cluster", given, name)
		}
	}
	switch {
	case f.contexts.all && f.contexts.names != nil:
		return usagef("give --contexts or --all-contexts, not both")
	case !f.contexts.all && len(f.contexts.names) == 0:
		return usagef("--contexts names no context")
	case f.output.format == "name":
		return usagef("%s cannot go with -o name, which does not say the cluster", given)
	}
	return f.output.validate()
}

// chosenContexts returns each context once: in the order given, or sorted if they are all.
func (a *app) chosenContexts(f *contextFlags) ([]string, error) {
	config, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	known := slices.Sorted(maps.Keys(config.Contexts))
	if f.all && len(known) == 0 {
		return nil, errors.New("the kubeconfig has no contexts; set KUBECONFIG or --kubeconfig")
	}
	if f.all {
		return known, nil
	}
	var chosen []string
	for _, name := range f.names {
		name = strings.TrimSpace(name)
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("context %q does not exist; %s", name, contextChoices(known))
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

// inContext returns an app that prints nothing, with the flags that this one would have with --context.
func (a *app) inContext(name string, stdin []byte) *app {
	kube := genericclioptions.NewConfigFlags(true)
	kube.Context = &name
	// The values are copied, since each context is read in a goroutine of its own.
	*kube.Namespace = *a.kube.Namespace
	*kube.KubeConfig, *kube.CacheDir = *a.kube.KubeConfig, *a.kube.CacheDir
	*kube.Timeout, *kube.DisableCompression = *a.kube.Timeout, *a.kube.DisableCompression
	*kube.ProxyURL, *kube.Insecure = *a.kube.ProxyURL, *a.kube.Insecure
	*kube.Impersonate, *kube.ImpersonateUID = *a.kube.Impersonate, *a.kube.ImpersonateUID
	*kube.ImpersonateGroup, *kube.ImpersonateUserExtra = *a.kube.ImpersonateGroup, *a.kube.ImpersonateUserExtra
	one := &app{kube: kube, out: &stickyWriter{Writer: io.Discard}}
	one.In, one.Out, one.ErrOut = bytes.NewReader(stdin), io.Discard, io.Discard
	return one
}

// clusterAnswer is what one of many clusters said.
type clusterAnswer[T any] struct {
	context string
	// query is what the report answers. Each context may have its own namespace.
	query  inspect.Query
	report *T
	err    error
}

// clusterQuestion asks one cluster for a report.
type clusterQuestion[T any] func(context.Context, *opened, inspect.Query) (*T, error)

// askClusters returns the answers and the failures, each in the order of the contexts.
func askClusters[T any](
	a *app, command *cobra.Command, f *serviceFlags, args []string, ask clusterQuestion[T],
) ([]clusterAnswer[T], []report.Unanswered, error) {
	if err := checkManyClusters(command, f); err != nil {
		return nil, nil, err
	}
	names, err := a.chosenContexts(&f.contexts)
	if err != nil {
		return nil, nil, err
	}
	var stdin []byte
	if slices.Contains(f.source.change.with, "-") {
		stdin, err = io.ReadAll(a.In)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read standard input: %w", err)
	}
	defer a.startProgress().stop()
	answers := make([]clusterAnswer[T], len(names))
	var asking errgroup.Group
	asking.SetLimit(clustersAtOnce)
	for i, name := range names {
		asking.Go(func() error {
			answers[i] = askInTime(command.Context(), a.inContext(name, stdin), *f, args, ask)
			answers[i].context = name
			return command.Context().Err()
		})
	}
	if err := asking.Wait(); err != nil {
		return nil, nil, err
	}
	return splitAnswers(answers)
}

// askInTime does not wait for the question to end: nothing can stop a login program that hangs. It gets its
// own copy of the flags, because opening a source changes them.
func askInTime[T any](
	ctx context.Context, one *app, f serviceFlags, args []string, ask clusterQuestion[T],
) clusterAnswer[T] {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answered := make(chan clusterAnswer[T], 1)
	go func() {
		source, query, err := one.prepare(ctx, &f, args)
		answer := clusterAnswer[T]{query: query, err: err}
		if err == nil {
			answer.report, answer.err = ask(ctx, source, query)
		}
		answered <- answer
	}()
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
		return clusterAnswer[T]{err: ctx.Err()}
	case <-time.After(clusterTimeLimit):
		return clusterAnswer[T]{err: fmt.Errorf("no answer within %s", clusterTimeLimit)}
	}
}

func splitAnswers[T any](all []clusterAnswer[T]) ([]clusterAnswer[T], []report.Unanswered, error) {
	var answered []clusterAnswer[T]
	var unanswered []report.Unanswered
	for _, answer := range all {
		if _, mistaken := errors.AsType[usageError](answer.err); mistaken {
			return nil, nil, answer.err
		}
		if answer.err == nil {
			answered = append(answered, answer)
		} else {
			unanswered = append(unanswered, report.Unanswered{Context: answer.context, Error: answer.err.Error()})
		}
	}
	return answered, unanswered, nil
}
