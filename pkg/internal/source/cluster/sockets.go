package cluster

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
)

// socketsCommand is the only command that the plugin ever runs in a container. It needs no shell.
var socketsCommand = []string{"cat", "/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp", "/proc/net/udp6"}

// tablesLimit bounds what is kept of the tables, which is some thousands of listeners.
const tablesLimit = 1 << 20

var (
	errNoCat       = problem(snapshot.NoCat)
	errTablesLarge = problem("the socket tables are too large")
)

// readSockets returns the lines of a Pod's socket tables that are not about connections.
func readSockets(ctx context.Context, config *rest.Config, namespace, pod, container string) (string, error) {
	executor, err := socketsExecutor(config, namespace, pod, container)
	if err != nil {
		return "", err
	}
	output, input := io.Pipe()
	defer output.Close() //nolint:errcheck // it only stops the writer
	// The executor does not heed the context while it waits for the upgrade.
	stopWaiting := context.AfterFunc(ctx, func() { input.CloseWithError(context.Cause(ctx)) })
	defer stopWaiting()
	go func() {
		err := executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: input})
		input.CloseWithError(catOutcome(err))
	}()
	var tables strings.Builder
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if listener.Matters(lines.Text()) {
			tables.WriteString(lines.Text() + "\n")
		}
		if tables.Len() > tablesLimit {
			return "", errTablesLarge
		}
	}
	return tables.String(), lines.Err()
}

// catOutcome sorts out how the command ended. Each runtime has its own words for a missing program.
func catOutcome(err error) error {
	exit, ran := errors.AsType[exec.CodeExitError](err)
	switch {
	case err == nil:
		return nil
	case ran && exit.Code == 1: // a kernel without IPv6 lacks two tables; the parser sees whether the others came
		return nil
	case ran, strings.Contains(err.Error(), "executable file"), strings.Contains(err.Error(), "no such file"):
		return errNoCat
	}
	return err
}

func socketsExecutor(config *rest.Config, namespace, pod, container string) (remotecommand.Executor, error) {
	address, err := podURL(config, namespace, pod, "exec")
	if err != nil {
		return nil, err
	}
	address.RawQuery = url.Values{"container": {container}, "command": socketsCommand, "stdout": {"true"}}.Encode()
	overWebSocket, err := remotecommand.NewWebSocketExecutor(config, http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdyTransport(config)
	if err != nil {
		return nil, err
	}
	overSPDY, err := remotecommand.NewSPDYExecutorForTransports(transport, upgrader, http.MethodPost, address)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(overWebSocket, overSPDY, spdyMayWork)
}
