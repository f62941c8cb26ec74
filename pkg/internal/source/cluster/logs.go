package cluster

import (
	"context"
	"io"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
)

var logAnswerer = &answerer{answer: readLog, maxQuestions: 64, concurrency: 32, timeLimit: 3 * time.Second}

// recentLogAnswerer has limits of its own, so that ready Pods never use up those of the Pods that fail.
var recentLogAnswerer = &answerer{answer: readLog, maxQuestions: 96, concurrency: 32, timeLimit: 5 * time.Second}

// maxLogBytes is the most that one request for a log reads.
const maxLogBytes = 256 << 10

// logTails are the numbers of lines to ask for. The first holds a long Java stack trace. The byte limit
// cuts off the end of a tail, where the cause is, so a log with very long lines is asked again for fewer.
var logTails = []int{400, 20, 1}

// readLog returns the end of a container's log.
func readLog(ctx context.Context, c *client, question snapshot.Question) (snapshot.Answer, error) {
	var text string
	for _, lines := range logTails {
		var err error
		text, err = c.logTail(ctx, question, lines)
		switch {
		case apierrors.IsBadRequest(err), apierrors.IsNotFound(err): // the container has not run, or the Pod is gone
			return snapshot.Answer{}, problem("there is no such log")
		case err != nil:
			return snapshot.Answer{}, err
		}
		if len(text) < maxLogBytes {
			break
		}
	}
	if why := logline.KubeletProblem(text); why != "" {
		return snapshot.Answer{}, problem(why)
	}
	return snapshot.Answer{Text: text}, nil
}

func (c *client) logTail(ctx context.Context, question snapshot.Question, lines int) (string, error) {
	request := c.rest.Get().AbsPath("/api/v1").Namespace(question.Namespace).
		Resource("pods").Name(question.Pod).SubResource("log").
		Param("container", question.Container).
		Param("previous", strconv.FormatBool(question.Topic == snapshot.PreviousLog)).
		Param("tailLines", strconv.Itoa(lines)).
		Param("limitBytes", strconv.Itoa(maxLogBytes))
	if question.Topic == snapshot.RecentLog {
		request.Param("timestamps", "true")
	}
	if start := question.Start; start != (snapshot.LogStart{}) {
		age := start.Age
		if age == 0 {
			age = time.Since(start.Time)
		}
		// An age, unlike a time, does not depend on the Node's clock agreeing with ours.
		request.Param("sinceSeconds", strconv.Itoa(max(0, int(age.Seconds()))+1))
	}
	body, err := request.MaxRetries(0).Stream(ctx)
	if err != nil {
		return "", err
	}
	defer body.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(io.LimitReader(body, maxLogBytes))
	return string(text), err
}
