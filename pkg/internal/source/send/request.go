package send

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"kubectl-es-services/pkg/internal/model/targets"
)

// userAgent lets the owner of a server tell these requests from real ones.
const userAgent = "kubectl-es-services"

// longestHeader bounds what is read of a response. Its body is never read.
const longestHeader = 1 << 20

// exchange opens a connection, and sends a request over it if there is one.
// An error means that no connection was made, or that the way to the Pod broke.
func (s *Sender) exchange(ctx context.Context, request *Request, dial func() (net.Conn, error)) (Attempt, error) {
	if request == nil {
		return s.over(ctx, dial, func(net.Conn) (Attempt, error) { return Attempt{Outcome: Connected}, nil })
	}
	attempt, err := s.over(ctx, dial, request.send)
	// This is how servers that speak TLS answer a plain request. A handshake settles it, and sends no request.
	mayWantTLS := attempt.Outcome == Closed || attempt.Outcome == NotHTTP || attempt.Status == http.StatusBadRequest
	if request.URL.Scheme == "http" && mayWantTLS {
		secure, _ := s.over(ctx, dial, func(conn net.Conn) (Attempt, error) {
			_, certificate, err := request.handshake(conn)
			return Attempt{Certificate: certificate}, err
		})
		if secure.Certificate != nil {
			return Attempt{Outcome: OnlyTLS, Status: attempt.Status}, nil
		}
	}
	return attempt, err
}

// over has use talk over a new connection, within the time for an answer, and sorts out how that failed.
func (s *Sender) over(
	ctx context.Context, dial func() (net.Conn, error), use func(net.Conn) (Attempt, error),
) (Attempt, error) {
	conn, err := dial()
	if err != nil {
		return Attempt{}, err
	}
	defer conn.Close() //nolint:errcheck // it is a pipe
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stopWatching()
	_ = conn.SetDeadline(time.Now().Add(s.limits.Answer)) // this fails only on a closed pipe, and so does use
	attempt, err := use(conn)
	_, broke := errors.AsType[streamError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case err == nil:
	case ctx.Err() != nil, broke:
		return Attempt{}, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		attempt.Outcome = NoAnswer
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.ErrClosedPipe):
		attempt.Outcome = Closed
	case notTLS:
		attempt.Outcome = NotTLS
	case isAlert(err):
		attempt.Outcome = TLSRefused
	}
	return attempt, nil
}

// isAlert reports whether the server ended a TLS connection with an error. The type for that is not exported.
func isAlert(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "remote error"
}

// send makes the request. With an error, the Outcome is the one to assume if the error says no more.
func (r *Request) send(conn net.Conn) (Attempt, error) {
	attempt := Attempt{Outcome: NotHTTP}
	if r.URL.Scheme == "https" {
		var err error
		conn, attempt.Certificate, err = r.handshake(conn)
		if err != nil {
			return Attempt{Outcome: TLSRefused}, err
		}
		if r.VerifyTLS && (attempt.Certificate.Expired || attempt.Certificate.WrongName) {
			attempt.Outcome = BadCertificate
			return attempt, nil
		}
	}
	request := r.toHTTP()
	// A pipe has no buffer, and a server may speak first. A failure to write shows in the reading too.
	go func() { _ = request.Write(conn) }()
	reader := bufio.NewReader(io.LimitReader(conn, longestHeader))
	for {
		response, err := http.ReadResponse(reader, request) //nolint:bodyclose // closing it would read it
		if err != nil {
			return attempt, err
		}
		// An interim response, such as 103 Early Hints, is followed by the real one.
		if response.StatusCode >= http.StatusOK || response.StatusCode == http.StatusSwitchingProtocols {
			attempt.Outcome = Answered
			attempt.Status = response.StatusCode
			attempt.Redirect = redirectOf(response)
			return attempt, nil
		}
	}
}

func (r *Request) toHTTP() *http.Request {
	request := &http.Request{Method: http.MethodGet, URL: &r.URL, Header: http.Header{}, Close: true}
	if r.Head {
		request.Method = http.MethodHead
	}
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept", "*/*")
	for name, values := range r.Header {
		request.Header[name] = values
	}
	request.Host = cmp.Or(r.Header.Get("Host"), r.URL.Host)
	return request
}

// handshake accepts any certificate, so that it can say what is wrong with it.
func (r *Request) handshake(conn net.Conn) (net.Conn, *Certificate, error) {
	secure := tls.Client(conn, &tls.Config{ServerName: r.URL.Hostname(), InsecureSkipVerify: true})
	if err := secure.Handshake(); err != nil {
		return nil, nil, err
	}
	return secure, examine(secure.ConnectionState().PeerCertificates, r.URL.Hostname(), time.Now()), nil
}

func examine(chain []*x509.Certificate, host string, now time.Time) *Certificate {
	leaf := chain[0]
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := leaf.Verify(x509.VerifyOptions{Intermediates: intermediates, CurrentTime: now})
	return &Certificate{
		Certificate:   leaf,
		Expired:       now.After(leaf.NotAfter) || now.Before(leaf.NotBefore),
		WrongName:     leaf.VerifyHostname(host) != nil,
		UnknownIssuer: err != nil,
	}
}

func redirectOf(response *http.Response) Redirect {
	to, err := response.Location()
	if err != nil || response.StatusCode/100 != 3 {
		return 0
	}
	from := response.Request.URL
	sameResource := to.Hostname() == from.Hostname() && to.RequestURI() == from.RequestURI()
	switch {
	case sameResource && to.Scheme == "https" && from.Scheme == "http":
		return ToHTTPS
	case sameResource && to.Scheme == from.Scheme && portOf(to) == portOf(from) && len(response.Cookies()) == 0:
		return ToItself
	}
	return ToElsewhere
}

func portOf(address *url.URL) string {
	return cmp.Or(address.Port(), strconv.Itoa(int(targets.UsualPort(address.Scheme))))
}
