package send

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

// GetByProxy has the API server send "GET /" to the Pod's address. It returns nil
// for any answer of the Pod, and ErrRefused for a closed port.
func (p Pod) GetByProxy(ctx context.Context, scheme, port string) error {
	p.Name = scheme + ":" + p.Name + ":" + port
	address, err := p.url("proxy/")
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	transport, err := rest.TransportFor(p.Config)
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
		return ErrRefused
	// The API server stamps all that passes through it, so a page without the stamp is a gateway's.
	case ofServer, response.Header.Get("Audit-Id") == "":
		status.Code = int32(response.StatusCode) //nolint:gosec // it has three digits
		return &apierrors.StatusError{ErrStatus: status}
	}
	return nil
}
