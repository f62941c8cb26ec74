// Package cluster fills a snapshot from an API server. It changes nothing there.
package cluster

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptrace"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/internal/snapshot"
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
	// throttledRetries is how often client-go itself waits out a Retry-After.
	throttledRetries = 3
	// patience ends the retries for a server that is slow even to refuse, or has been waited for already.
	patience = 3 * time.Second
)

type client struct {
	host    string
	config  *rest.Config
	rest    *rest.RESTClient
	watches dynamic.Interface
	timeout time.Duration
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
	httpClient, err := rest.HTTPClientFor(config)
	if err == nil {
		c.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, httpClient)
	}
	if err == nil {
		c.watches, err = dynamic.NewForConfigAndClient(config, httpClient)
	}
	return c, err
}

// get hands a response to use, and tries again after a passing fault.
// use must keep nothing from an attempt that it fails.
func (c *client) get(ctx context.Context, request *rest.Request, silence time.Duration, use func(*bufio.Reader) error) error {
	request.MaxRetries(throttledRetries)
	started := time.Now()
	for attempt := 0; ; attempt++ {
		err := c.getOnce(ctx, request, silence, use)
		if err == nil || attempt == len(retryDelays) || !isPassing(err) || isRefusal(err) && time.Since(started) > patience {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(retryDelays[attempt]):
		}
	}
}

func (c *client) getOnce(ctx context.Context, request *rest.Request, silence time.Duration, use func(*bufio.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := silence
	if c.timeout > 0 {
		limit = c.timeout
	}
	timer := time.AfterFunc(limit, func() { cancel(timeoutError{limit}) })
	defer timer.Stop()
	progress := func() {
		if c.timeout == 0 {
			timer.Reset(limit)
		}
	}
	if c.timeout == 0 {
		timer.Stop() // until credentials are at hand: a login in a browser takes as long as it takes
	}
	response, err := request.Stream(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) { progress() }}))
	if err == nil {
		defer response.Close() //nolint:errcheck // it was only read
		body := bufio.NewReaderSize(watchedReader{response, progress}, 32<<10)
		if err = use(body); err == nil {
			_, err = body.WriteTo(io.Discard) // for the checksum, and to keep the connection
		}
		if err != nil && !errors.Is(err, errNotKubernetes) {
			err = fmt.Errorf("%w: %w", errIncomplete, err)
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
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
	request := c.rest.Get().AbsPath(path).SetHeader("Accept", "application/json")
	return c.get(ctx, request, silence, func(body *bufio.Reader) error { return readJSON(body, into) })
}

// readJSON tells JSON that broke off from what never was JSON, such as a login page.
func readJSON(body io.Reader, into any) error {
	err := json.NewDecoder(body).Decode(into)
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
		return errNotKubernetes
	}
	return err
}

// release is the first request. Alone, it opens the one connection that the rest
// share, runs a credential plugin once, and fails fast if there is no cluster.
func (c *client) release(ctx context.Context) (snapshot.Release, error) {
	var info version.Info
	err := c.getJSON(ctx, "/version", firstSilence, &info)
	release, parseErr := snapshot.ParseRelease(info.GitVersion)
	// A server may be told to behave as an older release.
	if emulated, err := snapshot.ParseRelease(info.EmulationMajor + "." + info.EmulationMinor); err == nil {
		release, parseErr = emulated, nil
	}
	switch {
	case err == nil && parseErr == nil:
		return release, nil
	case err == nil || isRefusal(err) && !isFatal(err):
		return snapshot.Release{Minor: snapshot.NewestMinor, Assumed: true}, nil
	}
	return snapshot.Release{}, err
}

// groups returns the versions that each API group is served in, or nil if that cannot be told.
func (c *client) groups(ctx context.Context) map[string][]string {
	var list metav1.APIGroupList
	if c.getJSON(ctx, "/apis", defaultSilence, &list) != nil {
		return nil
	}
	groups := map[string][]string{}
	for _, group := range list.Groups {
		for _, served := range group.Versions {
			groups[group.Name] = append(groups[group.Name], served.Version)
		}
	}
	return groups
}

var (
	errIncomplete    = errors.New("the answer broke off")
	errNotKubernetes = errors.New("the answer is not that of a Kubernetes API server")
)
