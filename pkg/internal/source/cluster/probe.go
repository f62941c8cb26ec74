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
	answer: probe, maxQuestions: 512, concurrency: 32,
	timeLimit: 2700 * time.Millisecond, lifetime: 2 * time.Second, forPods: listener.SampleSize,
}

func probe(ctx context.Context, c *client, question snapshot.Question) (snapshot.Answer, error) {
	pod := c.pod(question)
	err := ctx.Err()
	switch {
	case err != nil:
	case question.Topic == snapshot.Sockets:
		sockets, err := readSockets(ctx, pod, question.Container)
		return snapshot.Answer{Value: sockets}, err
	case question.Topic == snapshot.HTTPPort:
		err = pod.GetByProxy(ctx, question.Scheme, strconv.Itoa(int(question.Port)))
	default:
		err = pod.Connect(ctx, question.Port)
	}
	if errors.Is(err, send.ErrRefused) {
		return snapshot.Answer{Port: snapshot.PortClosed}, nil
	}
	return snapshot.Answer{Port: snapshot.PortOpen}, err
}

// Sender returns what sends requests in the reader's cluster.
func (r *Reader) Sender(limits send.Limits) *send.Sender { return send.New(r.client.config, limits) }

func (c *client) pod(question snapshot.Question) send.Pod {
	return send.Pod{Config: c.config, Namespace: question.Namespace, Name: question.Pod}
}

// socketsCommand prints the kernel's socket tables. It needs no shell.
var socketsCommand = []string{"cat", "/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp", "/proc/net/udp6"}

// tablesLimit bounds what is kept of the tables, which is some thousands of listeners.
const tablesLimit = 1 << 20

var (
	errNoCat       = localProblem{"the image has no cat"}
	errTablesLarge = problem("the socket tables are too large")
)

// readSockets returns the sockets on which a Pod waits for traffic.
func readSockets(ctx context.Context, pod send.Pod, container string) ([]listener.Socket, error) {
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
			return nil, errTablesLarge
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	sockets, err := listener.ParseSockets(tables.String())
	if err != nil {
		return nil, problem(err.Error())
	}
	return sockets, nil
}
