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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"kubectl-es-services/pkg/internal/model/snapshot"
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

// isFatal reports whether all other requests would fail too.
func isFatal(err error) bool {
	return apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled)
}

// isTransient reports whether the same request is likely to succeed in a moment. A time-out does not count,
// because a retry would make the user wait even longer.
func isTransient(err error) bool {
	if code := statusCode(err); code != 0 {
		return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
	}
	return errors.Is(err, errIncomplete) ||
		utilnet.IsProbableEOF(err) || utilnet.IsConnectionReset(err) || utilnet.IsHTTP2ConnectionLost(err) ||
		strings.Contains(err.Error(), "stream error") // HTTP/2's type for it is not exported
}

// isLoginFailure reports whether credentials were rejected, or could not be had.
func isLoginFailure(err error) bool {
	// client-go gives the failure of a credential plugin no type.
	return apierrors.IsUnauthorized(err) || err != nil && strings.Contains(err.Error(), "getting credentials")
}

// failureIn returns the error for a Status that came as a 200, in place of objects, as some proxies send it.
func failureIn(status metav1.Status) error {
	// A 404 is not trusted, since it would mean that there are no such objects.
	if status.Code < http.StatusBadRequest || status.Code == http.StatusNotFound {
		return errFailureStatus
	}
	return &apierrors.StatusError{ErrStatus: status}
}

var errIncomplete = errors.New("the answer broke off")

const (
	errNotKubernetes problem = "the answer is not that of a Kubernetes API server"
	errFailureStatus problem = "the server sent a failure in place of the objects"
)

const (
	forbidden        = snapshot.Forbidden
	connectionFailed = "the connection failed"
)

// problem is an error whose text is safe to show in a note.
type problem string

func (p problem) Error() string { return string(p) }

// localProblem is a problem of one container or Pod, which another may not have.
type localProblem struct{ problem }

func (p localProblem) Unwrap() error { return p.problem }

// problemOf says in a few words why a read failed. It goes into notes and
// snapshot files, so it names no user and no host.
func problemOf(err error) string {
	if known, ok := errors.AsType[problem](err); ok {
		return string(known)
	}
	if timeout, ok := errors.AsType[timeoutError](err); ok {
		return timeout.Error()
	}
	switch code := statusCode(err); {
	case code == http.StatusForbidden:
		return forbidden
	case code != 0:
		return fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	}
	return connectionFailed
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
		const advice = "they have expired or are wrong; log in again"
		return fmt.Errorf("%s rejected your credentials (Unauthorized): %s", c.host, advice)
	case isLoginFailure(err):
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
	return fmt.Errorf("cannot read from %s: %w", c.host, withoutPage(cause))
}

// withoutPage rewords an error into which client-go has put the body of an answer that was no
// Status. A proxy's one short line, such as "no healthy upstream", is kept; a page is not.
func withoutPage(err error) error {
	body, foreign := apierrors.StatusCause(err, metav1.CauseTypeUnexpectedServerResponse)
	if !foreign {
		return err
	}
	code := statusCode(err)
	text := fmt.Sprintf("the answer is %d %s", code, http.StatusText(code))
	const longestLine = 120
	switch line := body.Message; {
	case line == "" || line == "unknown": // client-go's word for a body that is no text
	case len(line) > longestLine || strings.ContainsAny(line, "<\n"):
		text += ", with a page that is not from Kubernetes; a proxy may be in the way"
	default:
		text += fmt.Sprintf(": %q", line)
	}
	status := metav1.Status{Code: int32(code), Message: text} //nolint:gosec // it has three digits
	return &apierrors.StatusError{ErrStatus: status}
}

// publicHost drops a password from the address of a server.
func publicHost(host string) string {
	if address, err := url.Parse(host); err == nil && address.User != nil {
		address.User = nil
		return address.String()
	}
	return host
}
