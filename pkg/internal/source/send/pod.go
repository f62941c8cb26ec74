// Package send is the one way to reach into a Pod: by exec, by port-forward, or by the Pod proxy.
// On top of that it sends real requests, and records what became of them. It draws no conclusion.
// Everything goes through the API server, and nothing is created in the cluster.
package send

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apistream "k8s.io/apimachinery/pkg/util/httpstream" //nolint:staticcheck // spdy.Upgrader still returns its type
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/client-go/util/exec"
	"k8s.io/streaming/pkg/httpstream"
)

var (
	// ErrRefused means that nothing accepted a connection on the port.
	ErrRefused = errors.New("the connection was refused")
	// ErrNoProgram means that the container's image lacks the program that was to be run.
	ErrNoProgram = errors.New("the image has no such program")
)

// Pod names a Pod, and the API server by which it is reached.
type Pod struct {
	Config          *rest.Config
	Namespace, Name string
}

// url returns the address of a subresource of the Pod.
func (p Pod) url(subresource string) (*url.URL, error) {
	server, _, err := rest.DefaultServerUrlFor(p.Config)
	if err != nil {
		return nil, err
	}
	return server.JoinPath("/api/v1/namespaces", p.Namespace, "pods", p.Name, subresource), nil
}

// Command is a program to run in a container. Its arguments are passed as they are, without a shell.
type Command struct {
	Container string
	Args      []string
	// Stdin and Stderr may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Exec runs a command and returns its exit status. If the context ends first, the
// command's writers may still be written to for a moment.
func (p Pod) Exec(ctx context.Context, command Command) (status int, err error) {
	executor, err := p.executor(command)
	if err != nil {
		return 0, err
	}
	// The executor ignores the context while it waits for the upgrade.
	ended := make(chan error, 1)
	go func() {
		ended <- executor.StreamWithContext(ctx, remotecommand.StreamOptions{
			Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
		})
	}()
	select {
	case err := <-ended:
		return exitStatus(err)
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}

// exitStatus sorts out how a command ended. Each container runtime reports a missing program in its own way.
func exitStatus(err error) (int, error) {
	const cannotRun, notFound = 126, 127
	exit, ran := errors.AsType[exec.CodeExitError](err)
	switch {
	case err == nil:
		return 0, nil
	case ran && exit.Code != cannotRun && exit.Code != notFound:
		return exit.Code, nil
	case ran, strings.Contains(err.Error(), "executable file"), strings.Contains(err.Error(), "no such file"):
		return 0, ErrNoProgram
	}
	return 0, err
}

// Exec and port-forward turn a request into streams. As kubectl does, they try a
// WebSocket, which proxies pass on, and then SPDY, which every release speaks.

func (p Pod) executor(command Command) (remotecommand.Executor, error) {
	address, err := p.url("exec")
	if err != nil {
		return nil, err
	}
	query := url.Values{"container": {command.Container}, "command": command.Args, "stdout": {"true"}}
	if command.Stdin != nil {
		query.Set("stdin", "true")
	}
	if command.Stderr != nil {
		query.Set("stderr", "true")
	}
	address.RawQuery = query.Encode()
	overWebSocket, err := remotecommand.NewWebSocketExecutor(p.Config, http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdyTransport(p.Config)
	if err != nil {
		return nil, err
	}
	overSPDY, err := remotecommand.NewSPDYExecutorForTransports(transport, upgrader, http.MethodPost, address)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(overWebSocket, overSPDY, spdyMayWork)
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
