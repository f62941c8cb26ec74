package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

type waitFlags struct {
	serviceFlags
	condition string
	minReady  int
	timeout   time.Duration
	began     time.Time
}

var waitConditions = []string{forReady, forHealthy, forRollout, forAddress}

func (a *app) waitCommand() *cobra.Command {
	f := &waitFlags{}
	command := &cobra.Command{
		Use:   "wait [TARGET...]",
		Short: "Wait for ready Services or a rollout, or say what is in the way",
		Long: argumentsHelp + `

Without a target, the whole namespace is waited for. What does not exist yet is
waited for too. On time-out, exits 1.

--for rollout waits until all Pods of a Deployment, StatefulSet or DaemonSet are
of its newest revision, and are ready addresses of its Services. It exits 1 at
once if waiting cannot help, such as for a missing image or a crash loop.
With --for ready and --for healthy, the old Pods count too.

--for address waits until a LoadBalancer Service or an Ingress has an address,
and prints it.

With --for version=VERSION, name Elastic Stack resources, such as es/logs. The
wait ends when all their Pods are ready at that version.`,
		Example: `  # In a deploy script: go on once every port of web has a ready address
  kubectl es-services wait web --timeout 2m

  # Has my deploy landed, and does it serve?
  kubectl es-services wait deploy/web --for rollout --timeout 5m

  # The same for every workload of a namespace
  kubectl es-services wait -n shop --for rollout

  # Wait for three addresses and for no warnings
  kubectl es-services wait web --for healthy --min-ready 3

  # Before DNS is set up
  kubectl es-services wait web --for address

  # Between two steps of an upgrade
  kubectl es-services wait es/logs --for version=8.19.4 --timeout 2h`,
		ValidArgsFunction: a.completeServices(&f.source),
		RunE: func(command *cobra.Command, args []string) error {
			return a.runWait(command.Context(), f, args)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.condition, "for", forReady,
		"The `CONDITION`: ready; healthy, which also allows no warning; rollout; address; or version=VERSION")
	flags.IntVar(&f.minReady, "min-ready", 1, "Wait for `N` ready addresses on every port")
	flags.DurationVar(&f.timeout, "timeout", 2*time.Minute, "Give up after this `DURATION`; 0 checks once")
	flags.VarP(&f.source.files, "filename", "f", "")
	flags.Lookup("filename").Hidden = true // it exists only so that the error can explain
	f.output.addTo(command)
	f.judge.addIgnore(command)
	addAllowUnknown(command, &f.allowUnknown)
	addLogsFlag(command, &f.logs)
	addProbeFlag(command, &f.probe)
	completeFlag(command, "for", cobra.FixedCompletions(waitConditions, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (f *waitFlags) validate(args []string) error {
	version, forVersion := strings.CutPrefix(f.condition, versionCondition)
	switch {
	case forVersion && !versionOrMinor.MatchString(version):
		return usagef("--for version= needs a version such as 8.19.4 or 8.19, not %q", version)
	case forVersion && f.minReady != 1:
		return usagef("--min-ready is for Services; --for version= waits for every Pod")
	case forVersion && f.probe:
		return usagef("--probe is for Services, not for --for version=")
	case !forVersion && !slices.Contains(waitConditions, f.condition):
		return usagef("--for must be ready, healthy, rollout, address or version=VERSION, not %q", f.condition)
	case f.condition == forAddress && (f.minReady != 1 || f.probe):
		return usagef("--for address looks at no Pod, so it cannot go with --min-ready or --probe")
	case f.minReady < 1:
		return usagef("--min-ready must be at least 1")
	case f.timeout < 0:
		return usagef("--timeout must not be negative")
	case len(f.source.files) > 0:
		return usagef("files do not change, so wait needs a cluster; use explain with -f")
	case forVersion && len(args) == 0:
		return usagef("--for version= needs the name of at least one resource, such as es/logs")
	case f.condition == forAddress && len(args) == 0:
		return usagef("--for address needs the name of at least one Service or Ingress")
	}
	return nil
}

func (a *app) runWait(parent context.Context, f *waitFlags, args []string) error {
	if err := f.validate(args); err != nil {
		return err
	}
	if version, forVersion := strings.CutPrefix(f.condition, versionCondition); forVersion {
		return a.runWaitForVersion(parent, f, version, args)
	}
	f.source.mayBeMissing = true
	f.began = time.Now()
	source, query, err := a.prepare(parent, &f.serviceFlags, args)
	if err != nil {
		return err
	}
	defer source.progress.stop()
	query.Rollouts = f.condition == forRollout
	watch := func(ctx context.Context, update func(*report.Services) error) error {
		return source.WatchServices(ctx, query, update)
	}
	refused := refusals{}
	printed := map[string]bool{}
	last, state, err := await(parent, f, watch, func(result *report.Services) waitState {
		source.progress.stop()
		state := f.stateOf(query, result)
		if !state.cannotSucceed {
			state.pending = append(refused.unconfirmed(result.Services), state.pending...)
		}
		if f.condition == forRollout && f.timeout > 0 && !f.isOver(state) {
			a.sayProgress(state.pending, printed)
		}
		return state
	})
	source.progress.stop()
	if err != nil {
		return err
	}
	return a.endWait(f, state, last, last.Notes, func(style render.Style) string {
		switch {
		case len(last.Rollouts) > 0:
			return style.Rollouts(last)
		case len(state.pending) > 0:
			return style.Report(last, len(args) > 0)
		case f.condition == forAddress:
			return addressLines(last)
		}
		return style.Headlines(last.Services)
	})
}

// endWait says why a wait failed, prints its last report, and returns the error for the exit status.
func (a *app) endWait(f *waitFlags, state waitState, last any, notes []string, text func(render.Style) string) error {
	switch pending := strings.Join(state.pending, "; "); {
	case state.cannotSucceed:
		a.say(render.Text("Gave up: " + pending + "."))
	case pending != "":
		a.say(render.Text(fmt.Sprintf("Timed out after %s: %s.", f.timeout, pending)))
	}
	if err := a.print(&f.output, last, notes, text); err != nil {
		return err
	}
	return f.outcomeOf(state).conclude()
}

// firstReadTime lets the first read finish when the time-out is shorter than that.
const firstReadTime = 5 * time.Second

var errWaitOver = errors.New("the wait is over")

// waitState describes how far a wait is from its end.
type waitState struct {
	// pending describes each thing that is still waited for.
	pending []string
	// unread is what was not read and could change that.
	unread []report.Unread
	// cannotSucceed is true if more waiting cannot help.
	cannotSucceed bool
	// refused is why the targets cannot be waited for at all.
	refused error
}

func (f *waitFlags) outcomeOf(state waitState) outcome {
	return outcome{failing: len(state.pending) > 0, unread: state.unread, gate: true, allowUnknown: f.allowUnknown}
}

// isOver reports whether there is nothing left to wait for. It waits for a read that failed or is late,
// because that is tried again. It does not wait for a read that is forbidden.
func (f *waitFlags) isOver(state waitState) bool {
	mayArrive := func(unread report.Unread) bool { return !unread.Forbidden }
	return state.cannotSucceed || state.refused != nil ||
		len(state.pending) == 0 && !slices.ContainsFunc(f.outcomeOf(state).blockingReads(), mayArrive)
}

// await watches until the wait is over or the time is up. It returns the last report and the last state.
func await[Report any](
	parent context.Context, f *waitFlags,
	watch func(context.Context, func(*Report) error) error, judge func(*Report) waitState,
) (last *Report, state waitState, err error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	deadline := time.Now().Add(f.timeout)
	timer := time.AfterFunc(max(f.timeout, firstReadTime), stop)
	defer timer.Stop()
	err = watch(ctx, func(result *Report) error {
		last = result
		state = judge(result)
		if f.isOver(state) {
			return errWaitOver
		}
		if len(state.pending) > 0 { // otherwise the first read is not complete yet
			timer.Reset(time.Until(deadline))
		}
		return nil
	})
	timedOut := ctx.Err() != nil && parent.Err() == nil
	switch {
	case errors.Is(err, errWaitOver), timedOut && last != nil:
		return last, state, state.refused
	case timedOut:
		return nil, state, errors.New("the cluster did not answer before the time-out")
	}
	return nil, state, err
}
