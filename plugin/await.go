package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// firstLookGrace lets the first read finish when the time-out is shorter than that.
const firstLookGrace = 5 * time.Second

var errWaitOver = errors.New("the wait is over")

// waited is how far a wait has come.
type waited struct {
	// lacking says what is still to come.
	lacking []string
	// unread is what was not read and could change that.
	unread []report.Unread
	// isHopeless is true if no waiting can bring what is lacking.
	isHopeless bool
	// refused is why the targets cannot be waited for at all.
	refused error
}

func (f *waitFlags) outcomeOf(state waited) outcome {
	return outcome{failing: len(state.lacking) > 0, unread: state.unread, gate: true, allowUnknown: f.allowUnknown}
}

// isOver reports whether there is nothing left to wait for. A read that failed or
// is late is tried again. One that is forbidden will stay so.
func (f *waitFlags) isOver(state waited) bool {
	mayArrive := func(unread report.Unread) bool { return !unread.Forbidden }
	return state.isHopeless || state.refused != nil ||
		len(state.lacking) == 0 && !slices.ContainsFunc(f.outcomeOf(state).doubts(), mayArrive)
}

// await watches until the wait is over or the time is up. It returns the last report, and how far it had come.
func await[Report any](
	parent context.Context, f *waitFlags,
	watch func(context.Context, func(*Report) error) error, judge func(*Report) waited,
) (last *Report, state waited, err error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	deadline := time.Now().Add(f.timeout)
	timer := time.AfterFunc(max(f.timeout, firstLookGrace), stop)
	defer timer.Stop()
	err = watch(ctx, func(result *Report) error {
		last = result
		state = judge(result)
		if f.isOver(state) {
			return errWaitOver
		}
		if len(state.lacking) > 0 { // otherwise the first read is not complete yet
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

func (a *app) sayTimedOut(timeout time.Duration, lacking []string) {
	if len(lacking) > 0 {
		a.say(render.Text(fmt.Sprintf("Timed out after %s: %s.", timeout, strings.Join(lacking, "; "))))
	}
}
