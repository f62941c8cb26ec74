package cluster

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
)

// errPortClosed is what reading from a forwarded port gives if the Pod refused the connection.
var errPortClosed = errors.New("the Pod refused the connection")

// dialPod connects to a TCP port of a Pod, through the API server's port-forward.
// The container runtime dials localhost inside the Pod, and does so only after this
// returns: if that fails, it is Read that says why. The context bounds only the dialing.
func dialPod(ctx context.Context, config *rest.Config, namespace, pod string, port int32) (net.Conn, error) {
	forward, err := forwardPort(ctx, config, namespace, pod, port)
	if err != nil {
		return nil, err
	}
	// A pipe has the deadlines that the streams lack.
	near, far := net.Pipe()
	connection := &podConn{Conn: near, failure: make(chan error, 1)}
	go func() {
		_, _ = io.Copy(forward.data, far)
		forward.close()
	}()
	go func() {
		_, _ = io.Copy(far, forward.data)
		if err := forward.outcome(); err != nil {
			connection.failure <- err
		}
		_ = far.Close()
	}()
	return connection, nil
}

// podConn ends with the runtime's complaint, if it had one, in place of a bare EOF.
type podConn struct {
	net.Conn
	failure chan error
}

func (c *podConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	return n, c.cause(err)
}

func (c *podConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	return n, c.cause(err)
}

func (c *podConn) cause(err error) error {
	if err == nil {
		return nil
	}
	select {
	case failure := <-c.failure:
		c.failure <- failure // for the next call
		return failure
	default:
		return err
	}
}

// forwardedPort is one connection in the port-forward protocol, which takes two streams.
type forwardedPort struct {
	connection httpstream.Connection
	data       httpstream.Stream
	complaints httpstream.Stream
}

func (f *forwardedPort) close() { _ = f.connection.Close() }

// outcome waits until the runtime is done with the connection, and returns its complaint.
func (f *forwardedPort) outcome() error {
	complaint, err := io.ReadAll(io.LimitReader(f.complaints, 4<<10))
	switch {
	case strings.Contains(strings.ToLower(string(complaint)), "connection refused"):
		return errPortClosed
	case len(complaint) > 0:
		return errors.New(string(complaint))
	}
	return err
}

func forwardPort(ctx context.Context, config *rest.Config, namespace, pod string, port int32) (*forwardedPort, error) {
	dialer, err := portForwardDialer(config, namespace, pod)
	if err != nil {
		return nil, err
	}
	// client-go's dialers take no context, so one that is too slow is left to finish alone.
	opened := make(chan *forwardedPort)
	failed := make(chan error, 1)
	go func() {
		forward, err := openStreams(dialer, port)
		if err != nil {
			failed <- err
			return
		}
		select {
		case opened <- forward:
		case <-ctx.Done():
			forward.close()
		}
	}()
	select {
	case forward := <-opened:
		return forward, nil
	case err := <-failed:
		return nil, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func portForwardDialer(config *rest.Config, namespace, pod string) (httpstream.Dialer, error) {
	address, err := podURL(config, namespace, pod, "portforward")
	if err != nil {
		return nil, err
	}
	overWebSocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(address, config)
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdyTransport(config)
	if err != nil {
		return nil, err
	}
	overSPDY := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: transport}, http.MethodPost, address)
	return portforward.NewFallbackDialerForStreaming(overWebSocket, overSPDY, spdyMayWork), nil
}

func openStreams(dialer httpstream.Dialer, port int32) (*forwardedPort, error) {
	connection, _, err := dialer.Dial(portforward.PortForwardProtocolV1Name)
	if err != nil {
		return nil, err
	}
	open := func(streamType string) (httpstream.Stream, error) {
		headers := http.Header{}
		headers.Set(corev1.StreamType, streamType)
		headers.Set(corev1.PortHeader, strconv.Itoa(int(port)))
		headers.Set(corev1.PortForwardRequestIDHeader, "0")
		return connection.CreateStream(headers)
	}
	forward := &forwardedPort{connection: connection}
	forward.complaints, err = open(corev1.StreamTypeError)
	if err == nil {
		forward.data, err = open(corev1.StreamTypeData)
	}
	if err != nil {
		forward.close()
		return nil, err
	}
	return forward, nil
}
