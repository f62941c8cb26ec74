// Package plugin is the command line of `kubectl es-services`. Each command has
// its own file; flags become options, and errors become exit statuses.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // the same logins as kubectl

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/plugin/internal/render"
)

const displayName = "kubectl es-services"

// The exit statuses.
const (
	exitFine     = 0
	exitFindings = 1
	exitFailed   = 2
)

// exitStatus ends a command that has printed all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app is what all commands share.
type app struct {
	genericiooptions.IOStreams
	kube *genericclioptions.ConfigFlags
	// out remembers a failed write, so that printing code need not check each.
	out *stickyWriter
}

// Run runs the plugin and returns its exit status. version may be empty.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams, version string) int {
	a := &app{IOStreams: streams, kube: genericclioptions.NewConfigFlags(true), out: &stickyWriter{Writer: streams.Out}}
	root := a.rootCommand(version)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	command, err := root.ExecuteContextC(ctx)
	if a.out.failed() {
		err = fmt.Errorf("cannot write the output: %w", a.out.err)
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err == nil || errors.Is(err, errOutputClosed) {
		return exitFine
	}
	if ctx.Err() == nil {
		message := errorLine(err.Error())
		if _, usage := errors.AsType[usageError](err); usage {
			message += "\nSee '" + command.CommandPath() + " --help'."
		}
		a.say(message)
	}
	return exitFailed
}

// errorLine masks the text, since an error may repeat an argument, such as a URL with its password.
func errorLine(text string) string {
	return "error: " + render.Text(strings.ReplaceAll(inspect.HideCredentials(text), "\n", ": "))
}

// say writes a line to standard error. There is nowhere to report a failure of that.
func (a *app) say(line string) { _, _ = fmt.Fprintln(a.ErrOut, line) }

func (a *app) rootCommand(version string) *cobra.Command {
	root := &cobra.Command{
		Use:         "kubectl-es_services",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: displayName},
		Short:       "Say why a Service does not work, and what holds an Elastic Stack upgrade",
		Example: `  # Why has the Service web no endpoints, and what fixes it?
  kubectl es-services explain web

  # What is wrong anywhere in the cluster?
  kubectl es-services explain -A

  # The endpoints are fine. What stops the API from reaching its database?
  kubectl es-services trace db:5432 --from deploy/api

  # Which Elastic Stack version still runs, and what holds it there?
  kubectl es-services versions -A

  # Ask the same of a dump or a support archive, with no cluster
  kubectl es-services explain -f eck-diagnostics.zip`,
		Version:            describeBuild(version),
		SilenceErrors:      true,
		SilenceUsage:       true,
		CompletionOptions:  cobra.CompletionOptions{DisableDefaultCmd: true},
		Args:               cobra.ArbitraryArgs,
		RunE:               runRoot,
		DisableSuggestions: true,

		SuggestionsMinimumDistance: 2,
	}
	root.SetIn(a.In)
	root.SetOut(a.out)
	root.SetErr(a.ErrOut)
	root.SetVersionTemplate(displayName + " {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.SetHelpFunc(printHelp)
	root.Flags().Bool("version", false, "Print the version of this plugin")

	a.kube.AddFlags(root.PersistentFlags())
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{connectionFlag: nil}
	})
	namespace := root.PersistentFlags().Lookup("namespace")
	namespace.Usage, namespace.Annotations = "The namespace to look at", nil

	root.AddCommand(
		a.explainCommand(), a.traceCommand(), a.listCommand(), a.diffCommand(), a.versionsCommand(),
		a.topologyCommand(), a.waitCommand(), a.snapshotCommand(),
		a.codesCommand(), a.completionCommand(), optionsCommand(), a.versionCommand(),
	)
	a.completeConnectionFlags(root)
	return root
}

func runRoot(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
	}
	return usagef("unknown command %q; for a Service of that name, run: %s explain %s", args[0], displayName, args[0])
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			return fmt.Errorf("use '%[1]s --version' for this plugin's version, "+
				"or '%[1]s versions' for the Elastic Stack's", displayName)
		},
	}
}

func describeBuild(version string) string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		version = cmp.Or(version, info.Main.Version)
	}
	return fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, "devel"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// arguments turns a wrong count into a usage error that says what is expected.
func arguments(least, most int, expected string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usagef("%s takes %s", command.Name(), expected)
		}
		return nil
	}
}
