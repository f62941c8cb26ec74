package cluster

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// transport wraps all that client-go puts around a request, a credential plugin included.
type transport struct{ next http.RoundTripper }

// RoundTrip returns when the request's context ends. client-go would first wait for
// the credential plugin, however long that hangs.
func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	type result struct {
		response *http.Response
		err      error
	}
	ctx := request.Context()
	done := make(chan result)
	go func() {
		response, err := t.next.RoundTrip(request)
		select {
		case done <- result{response, err}:
		case <-ctx.Done():
			if err == nil {
				_ = response.Body.Close() // nobody is waiting for it
			}
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-done:
		if pause, wanted := ctx.Value(retryAfterKey{}).(*time.Duration); wanted && answer.err == nil {
			seconds, _ := strconv.ParseUint(answer.response.Header.Get("Retry-After"), 10, 31)
			*pause = time.Duration(seconds) * time.Second
		}
		return answer.response, answer.err
	}
}

type retryAfterKey struct{}

// withRetryAfter has the transport store the Retry-After of a response, which client-go does not pass on.
func withRetryAfter(ctx context.Context, pause *time.Duration) context.Context {
	return context.WithValue(ctx, retryAfterKey{}, pause)
}
