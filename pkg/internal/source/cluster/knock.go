package cluster

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Both knocks return nil for an open port, and errPortClosed for one that refused.

// knockOnLoopback has the container runtime connect to a port inside a Pod, and hang up without a word.
func knockOnLoopback(ctx context.Context, config *rest.Config, namespace, pod string, port int32) error {
	forward, err := forwardPort(ctx, config, namespace, pod, port)
	if err != nil {
		return err
	}
	defer forward.close()
	stopWaiting := context.AfterFunc(ctx, forward.close)
	defer stopWaiting()
	if err := forward.data.Close(); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, forward.data) }() // a greeting that nobody reads would block the rest
	err = forward.outcome()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// knockWithHTTP has the API server send "GET /" to a Pod's address. Any answer from the Pod will do.
func knockWithHTTP(ctx context.Context, config *rest.Config, namespace, pod, scheme, port string) error {
	address, err := podURL(config, namespace, scheme+":"+pod+":"+port, "proxy/")
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return err
	}
	// Not through a client, which would follow a redirect to wherever the Pod says.
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	if response.StatusCode < http.StatusBadRequest {
		return nil
	}
	return proxyFailure(response)
}

// proxyFailure tells an error page of the Pod, which is no failure here, from the API server's own.
func proxyFailure(response *http.Response) error {
	var status metav1.Status
	_ = json.NewDecoder(io.LimitReader(response.Body, 16<<10)).Decode(&status) // the Pod's page may be anything
	ofServer := status.Kind == "Status"
	switch {
	case ofServer && strings.Contains(status.Message, "connection refused"):
		return errPortClosed
	// The API server stamps all that passes through it, so a page without the stamp is a gateway's.
	case ofServer, response.Header.Get("Audit-Id") == "":
		status.Code = int32(response.StatusCode) //nolint:gosec // it has three digits
		return &apierrors.StatusError{ErrStatus: status}
	}
	return nil
}
