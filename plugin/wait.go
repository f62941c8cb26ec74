package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

type waitFlags struct {
	serviceFlags
	condition string
	minReady  int
	timeout   time.Duration
}

var waitConditions = []string{"ready", "healthy"}

func (a *app) waitCommand() *cobra.Command {
	f := &waitFlags{}
	command := &cobra.Command{
		Use:   "wait SERVICE...",
		Short: "Wait until Services have ready addresses, or say why they do not",
		Long:  `A Service that does not exist yet is waited for too. On time-out, exits 1.`,
		Example: `  # In a deploy script: go on once every port of web has a ready address
  kubectl es-services wait web --timeout 2m

  # Wait for three addresses and for no warnings
  kubectl es-services wait web --for healthy --min-ready 3`,
		Args:              arguments(1, -1, "the name of at least one Service"),
		ValidArgsFunction: a.completeServices(&f.source),
		RunE:              func(command *cobra.Command, args []string) error { return a.runWait(command.Context(), f, args) },
	}
	flags := command.Flags()
	flags.StringVar(&f.condition, "for", "ready", "The `CONDITION`: ready, or healthy, which also allows no warning")
	flags.IntVar(&f.minReady, "min-ready", 1, "Wait for `N` ready addresses on every port")
	flags.DurationVar(&f.timeout, "timeout", 2*time.Minute, "Give up after this `DURATION`; 0 checks once")
	flags.StringArrayVarP(&f.source.files, "filename", "f", nil, "")
	flags.Lookup("filename").Hidden = true // known only to be refused in plain words
	f.output.addTo(command)
	f.judge.addIgnore(command)
	addLogsFlag(command, &f.logs)
	completeFlag(command, "for", cobra.FixedCompletions(waitConditions, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (f *waitFlags) validate() error {
	switch {
	case !slices.Contains(waitConditions, f.condition):
		return usagef("--for must be ready or healthy, not %q", f.condition)
	case f.minReady < 1:
		return usagef("--min-ready must be at least 1")
	case f.timeout < 0:
		return usagef("--timeout must not be negative")
	case len(f.source.files) > 0:
		return usagef("files do not change, so wait needs a cluster; use explain with -f")
	}
	return nil
}

// shortfall says what a Service still lacks, or returns "".
func (f *waitFlags) shortfall(name string, services []report.Service) string {
	i := slices.IndexFunc(services, func(service report.Service) bool { return service.Name == name })
	if i < 0 {
		return name + " does not exist"
	}
	service := services[i]
	ready := service.ReadyAddresses
	for _, port := range service.Ports {
		ready = min(ready, port.Ready)
	}
	switch {
	case service.Status == report.StatusExternal: // there is nothing to wait for
		return ""
	case ready < f.minReady:
		return fmt.Sprintf("%s has %d of %d ready addresses", name, ready, f.minReady)
	case f.condition == "healthy" && service.Status != report.StatusHealthy:
		return name + " is " + string(service.Status)
	}
	return ""
}

// firstLookGrace lets the first read finish when the time-out is shorter than that.
const firstLookGrace = 5 * time.Second

var errWaitOver = errors.New("the wait is over")

func (a *app) runWait(parent context.Context, f *waitFlags, args []string) error {
	if err := f.validate(); err != nil {
		return err
	}
	source, query, err := a.prepare(&f.serviceFlags, args)
	if err != nil {
		return err
	}
	defer source.progress.stop()
	last, lacking, err := f.await(parent, source, query)
	source.progress.stop()
	if err != nil {
		return err
	}
	if len(lacking) > 0 {
		a.say(render.Text(fmt.Sprintf("Timed out after %s: %s.", f.timeout, strings.Join(lacking, "; "))))
	}
	err = a.print(&f.output, last, last.Notes, func(style render.Style) string {
		if len(lacking) > 0 {
			return style.Explain(last.Services, true, last.Causes...)
		}
		return style.Headlines(last.Services)
	})
	if err != nil {
		return err
	}
	return conclude(len(lacking) > 0, false)
}

// await returns the last report, and what was still lacking in it.
func (f *waitFlags) await(parent context.Context, source *opened, query inspect.Query) (last *report.Services, lacking []string, err error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	deadline := time.Now().Add(f.timeout)
	timer := time.AfterFunc(max(f.timeout, firstLookGrace), stop)
	defer timer.Stop()
	err = source.WatchServices(ctx, query, func(result *report.Services) error {
		source.progress.stop()
		last, lacking = result, nil
		for _, name := range query.Names {
			if shortfall := f.shortfall(name, result.Services); shortfall != "" {
				lacking = append(lacking, shortfall)
			}
		}
		if len(lacking) == 0 {
			return errWaitOver
		}
		timer.Reset(time.Until(deadline))
		return nil
	})
	timedOut := ctx.Err() != nil && parent.Err() == nil
	switch {
	case errors.Is(err, errWaitOver), timedOut && last != nil:
		return last, lacking, nil
	case timedOut:
		return nil, nil, errors.New("the cluster did not answer before the time-out")
	}
	return nil, nil, err
}
