package plugin

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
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
				_, lacking, err := await(t.Context(), test.timeout, tickAfter(test.firstReport), func(*int) []string {
					if time.Since(started) < test.ready {
						return []string{"web"}
					}
					return nil
				})
				if got := fmt.Sprint(lacking, " ", err, " after ", time.Since(started)); got != test.want {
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
		_, _, err := await(ctx, time.Minute, tickAfter(0), func(*int) []string { return []string{"web"} })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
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
