package plugin

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/plugin/internal/render"
)

// sourceFlags say where objects come from, and which of them a command covers.
type sourceFlags struct {
	files         pathList
	kustomization string
	kubeVersion   string
	allNamespaces bool
	selector      string
	change        changeFlags
	skipLogs      bool
	// readyLogs is true if the command reads the logs of ready Pods too.
	readyLogs bool
	// mayBeMissing is true if what the arguments name need not exist yet.
	mayBeMissing bool
}

func (f *sourceFlags) readsFiles() bool { return len(f.files) > 0 || f.kustomization != "" }

func (f *sourceFlags) addSource(command *cobra.Command) {
	flags := command.Flags()
	flags.VarP(&f.files, "filename", "f",
		"Read a file, folder or archive at `PATH`, and no cluster; - is standard input. Repeatable, or A,B")
	flags.StringVarP(&f.kustomization, "kustomize", "k", "", "Read the kustomization in `DIR`, and no cluster")
	flags.BoolP("recursive", "R", false, "Changes nothing: folders are always read recursively")
	flags.StringVar(&f.kubeVersion, "kube-version", "", "The Kubernetes `RELEASE` of the files, such as 1.30")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "Cover all namespaces")
}

func (f *sourceFlags) addTo(command *cobra.Command) {
	f.addSource(command)
	command.Flags().StringVarP(&f.selector, "selector", "l", "", "Cover only what has these `LABELS` itself")
}

// opened is a source and the namespace that the flags name, which is empty for all.
type opened struct {
	*inspect.Source
	namespace string
	progress  *progress
}

func (a *app) open(f *sourceFlags) (*opened, error) {
	namespace := *a.kube.Namespace
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil, usagef("%q is not a valid namespace name", namespace)
	}
	if err := f.checkChange(); err != nil {
		return nil, err
	}
	result := &opened{namespace: namespace, progress: a.startProgress()}
	var err error
	switch {
	case f.readsFiles():
		tuneGC(growthForFiles)
		result.Source, err = inspect.Files(f.files, inspect.FileOptions{
			Stdin: a.In, Namespace: namespace, KubeVersion: f.kubeVersion,
			NoChange:      len(f.change.with) == 0,
			Kustomization: f.kustomization, SkipLogs: f.skipLogs, SkipReadyLogs: !f.readyLogs,
		})
	case f.kubeVersion != "":
		err = usagef("--kube-version goes with -f; a cluster says its own release")
	default:
		tuneGC(growthForCluster)
		err = a.openCluster(result)
	}
	if err == nil {
		err = a.openChange(f, result)
	}
	if err != nil {
		result.progress.stop()
		return nil, err
	}
	if f.allNamespaces {
		result.namespace = ""
	}
	return result, nil
}

func (a *app) openCluster(into *opened) error {
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	into.namespace, _, err = a.kube.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return err
	}
	config.UserAgent = "kubectl-es_services"
	into.Source = inspect.Cluster(config, inspect.ClusterOptions{
		KubectlFlags: a.connectionFlags(), FallbackNamespace: into.namespace, Progress: into.progress.add,
	})
	return nil
}

// restConfig stops where kubectl would go on to try localhost:8080.
func (a *app) restConfig() (*rest.Config, error) {
	raw, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	contexts := slices.Sorted(maps.Keys(raw.Contexts))
	choices := contextChoices(contexts)
	name := *a.kube.Context
	if name == "" {
		name = raw.CurrentContext
	}
	if name != "" && raw.Contexts[name] == nil && (*a.kube.Context != "" || *a.kube.APIServer == "") {
		return nil, fmt.Errorf("context %q does not exist; %s", name, choices)
	}
	config, err := a.kube.ToRESTConfig()
	configured := *a.kube.APIServer != "" || *a.kube.ClusterName != "" ||
		name != "" && raw.Clusters[raw.Contexts[name].Cluster] != nil
	switch {
	case clientcmd.IsEmptyConfig(err), err == nil && !configured && config.Host == clientcmd.ClusterDefaults.Server:
		if name != "" {
			return nil, fmt.Errorf("context %q names no cluster that the kubeconfig has", name)
		}
		if len(contexts) > 0 {
			return nil, fmt.Errorf("no context is chosen; give --context: %s", choices)
		}
		return nil, errors.New("no cluster is configured; set KUBECONFIG or --kubeconfig, or read files with -f")
	case errors.Is(err, io.EOF): // client-go asked for a user name and got none
		return nil, fmt.Errorf("context %q has no credentials", name)
	}
	return config, err
}

func contextChoices(contexts []string) string {
	if len(contexts) == 0 {
		return "the kubeconfig has none"
	}
	return "the kubeconfig has " + strings.Join(contexts[:min(len(contexts), 8)], ", ")
}

// announceEmpty says on standard error that there is nothing to report on.
func (a *app) announceEmpty(what string, query inspect.Query) {
	a.say(render.Text(foundNone(what, query)))
}

func foundNone(what string, query inspect.Query) string {
	if len(query.Objects) > 0 {
		what += " for " + strings.Join(query.Objects, " or ")
	}
	if query.Selector != "" {
		what += " with the labels " + query.Selector
	}
	if query.Namespace != "" {
		what += " in namespace " + query.Namespace
	}
	return "Found no " + what + "."
}

// credentialFlags are never printed.
var credentialFlags = []string{"token", "username", "password", "client-certificate", "client-key"}

// addressFlags take a URL, which may hold a password.
var addressFlags = []string{"server", "proxy-url"}

// connectionFlags returns the flags of kubectl that the user gave, so that a printed
// command reaches the same cluster as the same user. It leaves out credentials.
func (a *app) connectionFlags() []string {
	defaults := kubectlFlags(genericclioptions.NewConfigFlags(true))
	var args []string
	kubectlFlags(a.kube).VisitAll(func(flag *pflag.Flag) {
		name, value := "--"+flag.Name, flag.Value.String()
		list, isList := flag.Value.(pflag.SliceValue)
		switch {
		case slices.Contains(credentialFlags, flag.Name):
		case value == defaults.Lookup(flag.Name).DefValue:
		case flag.Name == "namespace": // each command names that of its object
		case isList:
			for _, item := range list.GetSlice() {
				args = append(args, name, item)
			}
		case flag.Value.Type() == "bool":
			args = append(args, name)
		case slices.Contains(addressFlags, flag.Name):
			args = append(args, name, withoutUser(value))
		default:
			args = append(args, name, value)
		}
	})
	return args
}

func kubectlFlags(kube *genericclioptions.ConfigFlags) *pflag.FlagSet {
	flags := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	flags.SortFlags = false
	kube.AddFlags(flags)
	return flags
}

// withoutUser removes the user and the password from a URL, which may lack its scheme.
func withoutUser(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		return address[strings.LastIndex(address, "@")+1:]
	}
	return scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
}
