package plugin

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// completionScript is what kubectl looks for on PATH to complete a plugin's arguments.
const completionScript = `#!/bin/sh
exec kubectl es-services __complete "$@"
`

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion",
		Short: "Print the script that gives this plugin tab completion",
		Long: `kubectl 1.26 and later complete a plugin through a program on PATH that is named
kubectl_complete-es_services. krew cannot install that file, so this prints it.
Completion for kubectl itself must be set up in your shell.`,
		Example: `  # Install it in a folder that is on PATH
  kubectl es-services completion >~/.local/bin/kubectl_complete-es_services
  chmod +x ~/.local/bin/kubectl_complete-es_services`,
		Args:              arguments(0, 0, "no arguments: one script serves every shell"),
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(command *cobra.Command, _ []string) { command.Print(completionScript) },
	}
}

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // a flag name is wrong in this package, which every test would show
	}
}

// offer returns the names that continue what was typed. Names from a file may hold anything.
func offer(names []string, typed string) ([]string, cobra.ShellCompDirective) {
	isUnsafeInShell := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("`$\\", r) }
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, typed) || strings.ContainsFunc(name, isUnsafeInShell)
	})
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

func completeCodes(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var codes []string
	for _, info := range report.Catalogue() {
		codes = append(codes, string(info.Code))
	}
	return offer(codes, typed)
}

func (a *app) completeConnectionFlags(root *cobra.Command) {
	completeFlag(root, "namespace", a.completeFromCluster("namespaces", false))
	for _, flag := range []string{"context", "cluster", "user"} {
		completeFlag(root, flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			config, _ := a.kube.ToRawKubeConfigLoader().RawConfig() // without one there is nothing to offer
			return offer(map[string][]string{
				"context": slices.Collect(maps.Keys(config.Contexts)),
				"cluster": slices.Collect(maps.Keys(config.Clusters)),
				"user":    slices.Collect(maps.Keys(config.AuthInfos)),
			}[flag], typed)
		})
	}
}

// completeContexts continues the last name of a list.
func (a *app) completeContexts(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	config, _ := a.kube.ToRawKubeConfigLoader().RawConfig() // without one there is nothing to offer
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var lists []string
	for name := range config.Contexts {
		if !slices.Contains(strings.Split(earlier, ","), name) {
			lists = append(lists, earlier+name)
		}
	}
	return offer(lists, typed)
}

// completionTimeout keeps a dead cluster from freezing the prompt.
const completionTimeout = 2 * time.Second

func (a *app) completeFromCluster(resource string, namespaced bool) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if files := command.Flags().Lookup("filename"); files != nil && files.Changed { // -f contacts no server
			return offer(nil, typed)
		}
		names, _ := a.namesInCluster(command.Context(), resource, namespaced) // an error would garble the prompt
		return offer(names, typed)
	}
}

func (a *app) namesInCluster(ctx context.Context, resource string, namespaced bool) ([]string, error) {
	config, err := a.restConfig()
	if err != nil {
		return nil, err
	}
	config.Timeout, config.WarningHandler = completionTimeout, rest.NoWarnings{}
	client, err := metadata.NewForConfig(config)
	namespace := ""
	if namespaced && err == nil {
		namespace, _, err = a.kube.ToRawKubeConfigLoader().Namespace()
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	objects := client.Resource(corev1.SchemeGroupVersion.WithResource(resource)).Namespace(namespace)
	list, err := objects.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names, nil
}

// completeServices offers Services, then the kinds that continue what was typed, and after KIND/ its objects.
func (a *app) completeServices(f *sourceFlags) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		candidates := a.targetsLike(command, f, typed)
		given := func(name string) bool { return slices.Contains(args, name) }
		names, directive := offer(slices.DeleteFunc(candidates, given), typed)
		if len(names) > 0 || typed == "" || strings.Contains(typed, "/") {
			return names, directive
		}
		for _, kind := range append(inspect.ObjectKinds(), "svc") {
			names = append(names, kind+"/")
		}
		names, directive = offer(names, typed)
		return names, directive | cobra.ShellCompDirectiveNoSpace
	}
}

func (a *app) targetsLike(command *cobra.Command, f *sourceFlags, typed string) []string {
	prefix, _, qualified := strings.Cut(typed, "/")
	switch {
	case slices.Contains(f.files, "-"):
		return nil
	case !qualified && !f.readsFiles():
		names, _ := a.namesInCluster(command.Context(), "services", true) // an error would garble the prompt
		return names
	case !qualified:
		return a.namesInSource(command.Context(), f, "svc")
	}
	kind := prefix
	if named, _ := inspect.ParseTarget(prefix + "/name"); named.Namespace != "" && !named.IsObject() {
		kind = "svc"
		*a.kube.Namespace = prefix
	}
	var targets []string
	for _, name := range a.namesInSource(command.Context(), f, kind) {
		targets = append(targets, prefix+"/"+name)
	}
	return targets
}

func (a *app) namesInSource(ctx context.Context, f *sourceFlags, kind string) []string {
	f.change = changeFlags{}
	source, err := a.open(f)
	if err != nil {
		return nil
	}
	source.progress.stop()
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	names, _ := source.Names(ctx, kind, source.namespace) // an error would garble the prompt
	return names
}
