package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kubectl-es-services/plugin/internal/render"
)

// firstLookGrace lets the first read finish when the time-out is shorter than that.
const firstLookGrace = 5 * time.Second

var errWaitOver = errors.New("the wait is over")

// await watches until a report lacks nothing or the time is up. It returns the
// last report, and what was still lacking in it.
func await[Report any](
	parent context.Context, timeout time.Duration,
	watch func(context.Context, func(*Report) error) error, lacks func(*Report) []string,
) (last *Report, lacking []string, err error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	deadline := time.Now().Add(timeout)
	timer := time.AfterFunc(max(timeout, firstLookGrace), stop)
	defer timer.Stop()
	err = watch(ctx, func(result *Report) error {
		last = result
		lacking = lacks(result)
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

func (a *app) sayTimedOut(timeout time.Duration, lacking []string) {
	if len(lacking) > 0 {
		a.say(render.Text(fmt.Sprintf("Timed out after %s: %s.", timeout, strings.Join(lacking, "; "))))
	}
}
