package cluster

import (
	"net/http"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apistream "k8s.io/apimachinery/pkg/util/httpstream" //nolint:staticcheck // spdy.Upgrader still returns its type
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
)

// Exec and port-forward turn a request into streams. As kubectl does, they try a
// WebSocket, which proxies pass on, and then SPDY, which every release speaks.

// podURL is the address of a subresource of a Pod.
func podURL(config *rest.Config, namespace, pod, subresource string) (*url.URL, error) {
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	return server.JoinPath("/api/v1/namespaces", namespace, "pods", pod, subresource), nil
}

// spdyMayWork reports whether a WebSocket failed for being one.
func spdyMayWork(err error) bool {
	return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
}

func spdyTransport(config *rest.Config) (http.RoundTripper, spdy.Upgrader, error) {
	transport, upgrader, err := spdy.RoundTripperFor(config)
	return transport, typedUpgrader{upgrader}, err
}

// typedUpgrader keeps the status code of a refusal, which client-go turns into text.
type typedUpgrader struct{ spdy.Upgrader }

func (u typedUpgrader) NewConnection(response *http.Response) (apistream.Connection, error) {
	connection, err := u.Upgrader.NewConnection(response)
	if err != nil && response.StatusCode >= http.StatusBadRequest {
		refusal := &apierrors.StatusError{}
		refusal.ErrStatus.Code = int32(response.StatusCode) //nolint:gosec // it has three digits
		refusal.ErrStatus.Message = err.Error()
		return nil, refusal
	}
	return connection, err
}
