package cluster

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
	"kubectl-es-services/pkg/internal/source/send"
)

// The three ways of probing share one limit, so that a Service takes under 3 s whichever are needed.
var probeAnswerer = &answerer{
	answer: probe, most: 512, together: 32,
	within: 2700 * time.Millisecond, lifetime: 2 * time.Second, forPods: listener.SampleSize,
}

func probe(ctx context.Context, c *client, question snapshot.Question) (string, error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if question.Topic == snapshot.Sockets {
		return readSockets(ctx, c.pod(question), question.Container)
	}
	err := connectToPort(ctx, c.pod(question), question)
	switch {
	case err == nil:
		return snapshot.PortOpen, nil
	case errors.Is(err, send.ErrRefused):
		return snapshot.PortClosed, nil
	}
	return "", err
}

func (c *client) pod(question snapshot.Question) send.Pod {
	return send.Pod{Config: c.config, Namespace: question.Namespace, Name: question.Pod}
}

func connectToPort(ctx context.Context, pod send.Pod, question snapshot.Question) error {
	if question.Topic == snapshot.HTTPPort {
		scheme, port, _ := strings.Cut(question.Detail, ":")
		return pod.GetByProxy(ctx, scheme, port)
	}
	port, err := strconv.ParseUint(question.Detail, 10, 16)
	if err != nil {
		return err
	}
	return pod.Connect(ctx, int32(port))
}

// socketsCommand prints the kernel's socket tables. It needs no shell.
var socketsCommand = []string{"cat", "/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp", "/proc/net/udp6"}

// tablesLimit bounds what is kept of the tables, which is some thousands of listeners.
const tablesLimit = 1 << 20

const (
	errNoCat       = problem(snapshot.NoCat)
	errTablesLarge = problem("the socket tables are too large")
)

// readSockets returns the lines of a Pod's socket tables that are not about connections.
func readSockets(ctx context.Context, pod send.Pod, container string) (string, error) {
	output, input := io.Pipe()
	defer output.Close() //nolint:errcheck // it only stops the writer
	go func() {
		// The exit status is 1 on a kernel without IPv6, which lacks two tables. The parser checks for the others.
		_, err := pod.Exec(ctx, send.Command{Container: container, Args: socketsCommand, Stdout: input})
		if errors.Is(err, send.ErrNoProgram) {
			err = errNoCat
		}
		input.CloseWithError(err)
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
