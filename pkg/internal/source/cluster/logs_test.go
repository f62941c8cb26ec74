package cluster

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func podWithLog(log string) *corev1.Pod {
	pod := fakeapi.Pod("shop", "web", 0, false)
	pod.Annotations = map[string]string{fakeapi.LogAnnotation: log}
	return pod
}

func logQuestion(number int) snapshot.Question {
	pod := fmt.Sprint("web-", number)
	return snapshot.Question{Topic: snapshot.PreviousLog, Namespace: "shop", Pod: pod, Container: "app"}
}

func (r *rig) ask(questions ...snapshot.Question) map[snapshot.Question]snapshot.Answer {
	r.t.Helper()
	r.want(Wanted{Questions: questions})
	return r.reader.Contents().Answers
}

func (r *rig) expectLog(text string) {
	r.t.Helper()
	if got := r.ask(logQuestion(0))[logQuestion(0)]; got.Text != text {
		r.t.Errorf("got %+v, want %q", got, text)
	}
}

func TestLogs(t *testing.T) {
	withRig(t, "each is read once", func(r *rig) {
		r.Put(podWithLog("panic: no config\n"))
		current := logQuestion(0)
		current.Topic = snapshot.CurrentLog
		r.ask(logQuestion(0), current)
		r.expectLog("panic: no config\n")
		r.expectRequests("/pods/web-0/log?container=app&limitBytes=262144&previous=true&tailLines=400", 1)
		r.expectRequests("previous=false", 1)
	})
	for lineLength, requests := range map[int]int{100: 1, 1 << 10: 2, 20 << 10: 3} {
		withRig(t, fmt.Sprintf("the end is kept of lines of %d bytes", lineLength), func(r *rig) {
			r.Put(podWithLog(strings.Repeat(strings.Repeat("x", lineLength)+"\n", 300) + "the cause\n"))
			if text := r.ask(logQuestion(0))[logQuestion(0)].Text; !strings.HasSuffix(text, "the cause\n") {
				r.t.Errorf("the last line is not among %d bytes", len(text))
			}
			r.expectRequests("/log", requests)
		})
	}
}

func TestALogThatCannotBeHad(t *testing.T) {
	const lost = "unable to retrieve container logs for containerd://1f"
	for want, fault := range map[string]fakeapi.Fault{
		"there is no such log": fakeapi.Refuse(http.StatusBadRequest),
		"forbidden":            fakeapi.Refuse(http.StatusForbidden),
		"the server answered 500 Internal Server Error": fakeapi.Refuse(http.StatusInternalServerError),
		"the Node no longer has it":                     fakeapi.Say(http.StatusOK, "text/plain", lost),
		"no answer within 3s":                           fakeapi.Hang,
	} {
		withRig(t, want, func(r *rig) {
			r.Break("/log", fault)
			if got := r.ask(logQuestion(0))[logQuestion(0)]; got != (snapshot.Answer{Problem: want}) {
				r.t.Errorf("got %+v", got)
			}
			r.expectRequests("/log", 1)
		})
	}
}

func TestLimitsHoldOverAllQuestions(t *testing.T) {
	questions := func(from, to int) (all []snapshot.Question) {
		for i := from; i < to; i++ {
			all = append(all, logQuestion(i))
		}
		return all
	}
	withRig(t, "on their number", func(r *rig) {
		r.Break("/log", fakeapi.Delay(time.Second))
		r.ask(questions(0, 10)...)
		answers := r.ask(questions(10, 100)...)
		r.expectRequests("/log", logAnswerer.maxQuestions)
		if got := answers[logQuestion(99)].Problem; !strings.Contains(got, "only 64 are read") {
			r.t.Errorf("got %q", got)
		}
	})
	withRig(t, "on their time", func(r *rig) {
		r.Break("/log", fakeapi.Hang)
		r.ask(questions(0, 40)...)
		r.ask(questions(40, 50)...)
		r.expectElapsed(logAnswerer.timeLimit)
	})
}

func TestAWatchAsksAgain(t *testing.T) {
	start := func(r *rig) {
		r.followPods()
		r.Put(podWithLog("first\n"))
		r.awaitChange()
		r.expectLog("first\n")
		r.Put(podWithLog("second\n"))
		r.awaitChange()
		r.expectLog("first\n")
	}
	withRig(t, "after a restart", func(r *rig) {
		start(r)
		restarted := podWithLog("second\n")
		restarted.Status.ContainerStatuses[0].RestartCount++
		r.Put(restarted)
		r.awaitChange()
		r.expectLog("second\n")
	})
	withRig(t, "after a minute", func(r *rig) {
		start(r)
		time.Sleep(answerLifetime)
		r.awaitChange()
		r.expectLog("second\n")
	})
}
