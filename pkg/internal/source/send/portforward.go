package send

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
)

// Dial opens a connection that ends at a TCP port of the Pod, by port-forward.
// The container runtime dials localhost inside the Pod, and does so only after this
// returns: if that fails, it is Read that says why. The context bounds only the dialing.
func (p Pod) Dial(ctx context.Context, port int32) (net.Conn, error) {
	forward, err := p.forward(ctx, port)
	if err != nil {
		return nil, err
	}
	near, far := newPipe()
	go func() {
		_, _ = io.Copy(forward.data, far)
		forward.close()
	}()
	go func() {
		_, _ = io.Copy(far, forward.data)
		far.end(forward.outcome())
	}()
	return near, nil
}

// Connect has the container runtime connect to a port on the Pod's localhost, and sends nothing.
// It returns nil for an open port, and ErrRefused for a closed one.
func (p Pod) Connect(ctx context.Context, port int32) error {
	forward, err := p.forward(ctx, port)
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

// forwardedPort is one connection in the port-forward protocol, which takes two streams.
type forwardedPort struct {
	connection httpstream.Connection
	data       httpstream.Stream
	problems   httpstream.Stream
}

func (f *forwardedPort) close() { _ = f.connection.Close() }

// outcome waits until the runtime is done with the connection, and returns its error.
func (f *forwardedPort) outcome() error {
	problem, err := io.ReadAll(io.LimitReader(f.problems, 4<<10))
	switch {
	case strings.Contains(strings.ToLower(string(problem)), "connection refused"):
		return ErrRefused
	case strings.Contains(string(problem), "connection reset"), strings.Contains(string(problem), "broken pipe"):
		return nil // the Pod accepted the connection, and then ended it
	case len(problem) > 0:
		return errors.New(string(problem))
	}
	return err
}

func (p Pod) forward(ctx context.Context, port int32) (*forwardedPort, error) {
	dialer, err := p.portForwardDialer()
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

func (p Pod) portForwardDialer() (httpstream.Dialer, error) {
	address, err := p.url("portforward")
	if err != nil {
		return nil, err
	}
	overWebSocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(address, p.Config)
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdyTransport(p.Config)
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
	forward.problems, err = open(corev1.StreamTypeError)
	if err == nil {
		forward.data, err = open(corev1.StreamTypeData)
	}
	if err != nil {
		forward.close()
		return nil, err
	}
	return forward, nil
}
