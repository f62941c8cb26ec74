package plugin

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"kubectl-es-services/pkg/report"
)

func TestAwait(t *testing.T) {
	const never = time.Hour
	tests := map[string]struct {
		timeout, firstReport, ready time.Duration
		want                        string
	}{
		"ready in time":            {time.Minute, 0, 3 * time.Second, "[] <nil> after 3s"},
		"not in time":              {2500 * time.Millisecond, 0, never, "[web] <nil> after 2.5s"},
		"zero looks once":          {0, 2 * time.Second, never, "[web] <nil> after 2s"},
		"a slow first look counts": {time.Second, 4 * time.Second, 0, "[] <nil> after 4s"},
		"no first look":            {0, never, 0, "[] the cluster did not answer before the time-out after 5s"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				started := time.Now()
				flags := &waitFlags{timeout: test.timeout}
				_, state, err := await(t.Context(), flags, tickAfter(test.firstReport), func(*int) waitState {
					if time.Since(started) < test.ready {
						return waitState{pending: []string{"web"}}
					}
					return waitState{}
				})
				if got := fmt.Sprint(state.pending, " ", err, " after ", time.Since(started)); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		})
	}
}

func TestAnInterruptionIsNoTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(1500*time.Millisecond, interrupt)
		pending := func(*int) waitState { return waitState{pending: []string{"web"}} }
		_, _, err := await(ctx, &waitFlags{timeout: time.Minute}, tickAfter(0), pending)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAWaitGoesOnWhileAListIsLate(t *testing.T) {
	for arrival, want := range map[time.Duration]string{7 * time.Second: "0 after 7s", time.Hour: "1 after 9.5s"} {
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			flags := &waitFlags{timeout: 9500 * time.Millisecond}
			_, state, err := await(t.Context(), flags, tickAfter(0), func(*int) waitState {
				if time.Since(started) < arrival {
					return waitState{unread: []report.Unread{{What: "NetworkPolicies", Why: "no answer yet"}}}
				}
				return waitState{}
			})
			if got := fmt.Sprint(len(state.unread), " after ", time.Since(started)); err != nil || got != want {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}

// tickAfter is a watch that reports after a pause, and then every second.
func tickAfter(first time.Duration) func(context.Context, func(*int) error) error {
	return func(ctx context.Context, update func(*int) error) error {
		for pause := first; ; pause = time.Second {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(pause):
			}
			if err := update(new(int)); err != nil {
				return err
			}
		}
	}
}

func TestALagInARolloutCountsOnceItHasLasted(t *testing.T) {
	lag := report.Finding{Severity: report.SeverityWarning, Outlook: report.OutlookLagging}
	crash := report.Finding{Severity: report.SeverityWarning}
	lags, start := lagsInRollouts{}, time.Now()
	for i, step := range []struct {
		second   int
		service  report.Service
		expected bool
	}{
		{0, report.Service{Findings: []report.Finding{lag}}, false},
		{1, report.Service{RollingOut: true}, true},
		{90, report.Service{Findings: []report.Finding{lag}}, true},
		{100, report.Service{Findings: []report.Finding{lag}}, true},
		{111, report.Service{Findings: []report.Finding{lag}}, false},
		{112, report.Service{RollingOut: true}, true},
		{113, report.Service{Findings: []report.Finding{lag, crash}}, false},
	} {
		lags.allowShortLag(&step.service, start.Add(time.Duration(step.second)*time.Second))
		if step.service.RollingOut != step.expected {
			t.Errorf("step %d: rolling out is %t", i, step.service.RollingOut)
		}
	}
}
