// Package cluster fills a snapshot from an API server. It changes nothing there.
package cluster

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"sync/atomic"
	"time"

	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// Without --request-timeout, a request is given up when the server has been
// silent this long. A total limit would cut off a large list that is flowing.
const (
	dialTimeout    = 4 * time.Second
	firstSilence   = 8 * time.Second
	defaultSilence = 15 * time.Second
)

// retryDelays are the pauses before a failed request is sent again.
var retryDelays = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond, time.Second}

const (
	// longestThrottling is how long one read waits, in all, for a server that asks for a pause.
	// Kubernetes asks for up to 32 seconds at a time.
	longestThrottling = 40 * time.Second
	// retryTimeLimit ends the retries for a server that is slow even to refuse.
	retryTimeLimit = 3 * time.Second
)

type client struct {
	host    string
	config  *rest.Config
	rest    *rest.RESTClient
	timeout time.Duration
	// refusesProtobuf is set once the server, or a proxy before it, has done so.
	refusesProtobuf atomic.Bool
}

func newClient(config *rest.Config) (*client, error) {
	config = rest.CopyConfig(config)
	c := &client{host: publicHost(config.Host), config: config, timeout: config.Timeout}
	config.Timeout = 0 // applied to each request below, as it must not end a watch
	config.QPS, config.RateLimiter = -1, nil
	// Since 1.33 every read of Endpoints draws a deprecation warning that the user cannot act on.
	config.WarningHandler, config.WarningHandlerWithContext = rest.NoWarnings{}, rest.NoWarnings{}
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	if config.Dial == nil {
		config.Dial = (&net.Dialer{Timeout: dialTimeout, KeepAlive: 30 * time.Second}).DialContext
	}
	inner, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	c.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: transport{inner}})
	return c, err
}

// get hands a response to use, and tries again after a transient fault.
// use must keep nothing from an attempt that it fails.
func (c *client) get(
	ctx context.Context, request *rest.Request, silence time.Duration, use func(*bufio.Reader) error,
) error {
	request.MaxRetries(0) // a pause inside client-go would look like a silent server
	started := time.Now()
	for attempt := 0; ; attempt++ {
		var pause time.Duration
		err := c.getOnce(withRetryAfter(ctx, &pause), request, silence, use)
		if err == nil || attempt == len(retryDelays) || !isTransient(err) {
			return err
		}
		limit := retryTimeLimit
		if pause > 0 {
			limit = cmp.Or(c.timeout, longestThrottling)
		}
		if isRefusal(err) && time.Since(started)+pause > limit {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(max(pause, retryDelays[attempt])):
		}
	}
}

func (c *client) getOnce(
	ctx context.Context, request *rest.Request, silence time.Duration, use func(*bufio.Reader) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := cmp.Or(c.timeout, silence)
	timer := time.AfterFunc(limit, func() { cancel(timeoutError{limit}) })
	defer timer.Stop()
	progress := func() {}
	if c.timeout == 0 {
		timer.Stop() // it starts after the login, which can take long in a browser
		progress = func() { timer.Reset(limit) }
	}
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) { progress() }})
	response, err := request.Stream(traced)
	if err == nil {
		defer response.Close() //nolint:errcheck // it was only read
		err = readBody(watchedReader{response, progress}, use)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func readBody(response io.Reader, use func(*bufio.Reader) error) error {
	body := bufio.NewReaderSize(response, 32<<10)
	err := use(body)
	if err == nil {
		_, err = body.WriteTo(io.Discard) // for the checksum, and to keep the connection
	}
	_, understood := errors.AsType[problem](err)
	if err == nil || understood || isRefusal(err) {
		return err
	}
	return fmt.Errorf("%w: %w", errIncomplete, err)
}

type watchedReader struct {
	io.Reader
	progress func()
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.progress()
	return r.Reader.Read(p)
}

func (c *client) getJSON(ctx context.Context, path string, silence time.Duration, into any) error {
	return c.receiveJSON(ctx, c.rest.Get().AbsPath(path), silence, into)
}

func (c *client) receiveJSON(ctx context.Context, request *rest.Request, silence time.Duration, into any) error {
	request.SetHeader("Accept", "application/json")
	return c.get(ctx, request, silence, func(body *bufio.Reader) error { return readJSON(body, into) })
}

// readJSON returns errNotKubernetes for an answer that is not a JSON object, such as a login page. JSON that
// is only cut short keeps its own error.
func readJSON(body io.Reader, into any) error {
	err := json.NewDecoder(body).Decode(into)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	if malformed || wrongType {
		return errNotKubernetes
	}
	return err
}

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

// withRetryAfter makes the transport store the Retry-After header of a response, which client-go does not
// return.
func withRetryAfter(ctx context.Context, pause *time.Duration) context.Context {
	return context.WithValue(ctx, retryAfterKey{}, pause)
}
