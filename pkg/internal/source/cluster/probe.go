package cluster

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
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
		return readSockets(ctx, c.config, question.Namespace, question.Pod, question.Container)
	}
	err := knock(ctx, c, question)
	switch {
	case err == nil:
		return snapshot.PortOpen, nil
	case errors.Is(err, errPortClosed):
		return snapshot.PortClosed, nil
	}
	return "", err
}

func knock(ctx context.Context, c *client, question snapshot.Question) error {
	if question.Topic == snapshot.HTTPPort {
		scheme, port, _ := strings.Cut(question.Detail, ":")
		return knockWithHTTP(ctx, c.config, question.Namespace, question.Pod, scheme, port)
	}
	port, err := strconv.ParseUint(question.Detail, 10, 16)
	if err != nil {
		return err
	}
	return knockOnLoopback(ctx, c.config, question.Namespace, question.Pod, int32(port))
}
