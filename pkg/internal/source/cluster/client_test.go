package cluster

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"
)

// hangingLogin does what client-go does while a credential plugin runs: it ignores the context.
type hangingLogin struct{ released chan struct{} }

func (h hangingLogin) RoundTrip(*http.Request) (*http.Response, error) {
	<-h.released
	return nil, errors.New("getting credentials: the plugin was stopped")
}

func TestAHangingLoginDoesNotOutlastTheContext(t *testing.T) {
	withRig(t, "connecting", func(r *rig) {
		login := hangingLogin{make(chan struct{})}
		defer close(login.released)
		r.Config.Wrap(func(http.RoundTripper) http.RoundTripper { return login })
		ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
		defer cancel()
		if _, err := Connect(ctx, r.Config, Options{}); !errors.Is(err, context.DeadlineExceeded) {
			r.t.Errorf("got %v", err)
		}
		r.expectElapsed(time.Minute)
	})
}
