package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

type timeoutError struct{ after time.Duration }

func (e timeoutError) Error() string { return fmt.Sprintf("no answer within %s", e.after) }

func statusCode(err error) int {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(status.Status().Code)
	}
	return 0
}

// isRefusal reports whether the server answered, with an error.
func isRefusal(err error) bool { return statusCode(err) != 0 }

// isFatal reports whether no other request could fare better.
func isFatal(err error) bool {
	return apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled)
}

// isPassing reports whether the same request may well succeed in a moment.
// A time-out has cost enough already.
func isPassing(err error) bool {
	code := statusCode(err)
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError ||
		errors.Is(err, errIncomplete) || utilnet.IsProbableEOF(err) || utilnet.IsConnectionReset(err) || utilnet.IsHTTP2ConnectionLost(err) ||
		code == 0 && strings.Contains(err.Error(), "stream error") // HTTP/2's type for it is not exported
}

const forbidden = "forbidden"

// problem is an error whose text is fit for a note.
type problem string

func (p problem) Error() string { return string(p) }

// problemOf says in a few words why a read failed. It goes into notes and
// snapshot files, so it names no user and no host.
func problemOf(err error) string {
	if worded, ok := errors.AsType[problem](err); ok {
		return string(worded)
	}
	if timeout, ok := errors.AsType[timeoutError](err); ok {
		return timeout.Error()
	}
	switch code := statusCode(err); {
	case code == http.StatusForbidden:
		return forbidden
	case code != 0:
		return fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	case errors.Is(err, errNotKubernetes):
		return errNotKubernetes.Error()
	}
	return "the connection failed"
}

// explain turns the failure of a request into one line that names the cause.
func (c *client) explain(err error) error {
	cause := err
	if request, ok := errors.AsType[*url.Error](err); ok {
		cause = request.Err
	}
	_, timedOut := errors.AsType[timeoutError](err)
	certificate, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, unreachable := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded) && !unreachable:
		return err
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("%s rejected your credentials (Unauthorized): they have expired or are wrong; log in again", c.host)
	case strings.HasPrefix(cause.Error(), "getting credentials"): // client-go gives it no type
		line, _, _ := strings.Cut(cause.Error(), "\n")
		return fmt.Errorf("cannot log in to %s: %s", c.host, line)
	case timedOut:
		return fmt.Errorf("the cluster at %s timed out: %w; --request-timeout sets another limit", c.host, cause)
	case untrusted:
		return fmt.Errorf("the certificate of %s is not trusted: %w", c.host, certificate.Err)
	case unreachable && network.Op == "remote error":
		return fmt.Errorf("%s rejected your credentials: %w", c.host, network.Err)
	case unreachable:
		return fmt.Errorf("cannot reach the cluster at %s: %w", c.host, network.Err)
	}
	return fmt.Errorf("cannot read from %s: %w", c.host, cause)
}

// publicHost drops a password from the address of a server.
func publicHost(host string) string {
	if address, err := url.Parse(host); err == nil && address.User != nil {
		address.User = nil
		return address.String()
	}
	return host
}
