package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// answerer answers the questions of a topic, within limits that hold however many are asked.
type answerer struct {
	// answer is called concurrently. Its error becomes the Problem of the answer: see problemOf.
	answer func(ctx context.Context, c *client, question snapshot.Question) (snapshot.Answer, error)
	// maxQuestions is how many questions one report may ask, and concurrency how many of them at the same
	// time.
	maxQuestions, concurrency int
	// timeLimit is the time that all of them may take.
	timeLimit time.Duration
	// lifetime, if set, replaces answerLifetime for what changes while a Pod stays as it is.
	// The limits are then renewed for each report.
	lifetime time.Duration
	// forPods, if set, is the number of Pods that timeLimit and lifetime are meant for. Both grow for more
	// Pods.
	forPods int
}

// answerers holds every topic that a cluster can answer. Topics with the same answerer share its limits.
var answerers = map[snapshot.Topic]*answerer{
	snapshot.CurrentLog:  logAnswerer,
	snapshot.PreviousLog: logAnswerer,
	snapshot.RecentLog:   recentLogAnswerer,

	snapshot.Sockets:      probeAnswerer,
	snapshot.LoopbackPort: probeAnswerer,
	snapshot.HTTPPort:     probeAnswerer,

	snapshot.ElasticsearchNode: elasticsearchAnswerer,
}

// answerLifetime is how long a watch keeps an answer about a Pod that stays as it is.
// An answerer's limits are renewed after the same time.
const answerLifetime = time.Minute

// allowance is what an answerer has used of its limits.
type allowance struct {
	since time.Time
	asked int
	spent time.Duration
	// timeFactor multiplies timeLimit and lifetime.
	timeFactor time.Duration
}

const maxTimeFactor = 8

func (a *answerer) timeFactorFor(batch []snapshot.Question) time.Duration {
	if a.forPods == 0 {
		return 1
	}
	pods := map[string]bool{}
	for _, question := range batch {
		pods[question.Namespace+"/"+question.Pod] = true
	}
	return time.Duration(min((len(pods)+a.forPods-1)/a.forPods, maxTimeFactor))
}

// keptAnswer is an answer, with what is needed to know when it is out of date.
type keptAnswer struct {
	snapshot.Answer
	expires  time.Time
	podState string
}

// answerAll answers the questions that were not tried yet, and reports whether there were any.
func (r *Reader) answerAll(ctx context.Context, questions []snapshot.Question) bool {
	batches := map[*answerer][]snapshot.Question{}
	r.mutex.Lock()
	for _, question := range questions {
		_, tried := r.answers[question]
		if topic := answerers[question.Topic]; topic != nil && !tried {
			batches[topic] = append(batches[topic], question)
		}
	}
	r.mutex.Unlock()
	var answering sync.WaitGroup
	for topic, batch := range batches {
		answering.Go(func() { r.answerBatch(ctx, topic, batch) })
	}
	answering.Wait()
	return len(batches) > 0
}

// answerBatch answers questions in order, until the answerer's limits are reached.
func (r *Reader) answerBatch(ctx context.Context, topic *answerer, batch []snapshot.Question) {
	started := time.Now()
	before := r.spend(topic, batch, 0)
	timeLimit := topic.timeLimit * before.timeFactor
	lifetime := cmp.Or(topic.lifetime, answerLifetime) * before.timeFactor
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit-before.spent, timeoutError{timeLimit})
	defer cancel()
	var requests errgroup.Group
	requests.SetLimit(topic.concurrency)
	for i, question := range batch {
		requests.Go(func() error {
			kept := keptAnswer{podState: r.podState(question)}
			if before.asked+i < topic.maxQuestions {
				kept.Answer = r.answerOne(ctx, topic, question)
			} else {
				kept.Problem = fmt.Sprintf("only %d are read at a time; name the Service", topic.maxQuestions)
			}
			kept.expires = time.Now().Add(lifetime)
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.answers[question] = kept
			return nil
		})
	}
	_ = requests.Wait() // failures are in the answers
	r.spend(topic, nil, time.Since(started))
}

func (r *Reader) answerOne(ctx context.Context, topic *answerer, question snapshot.Question) snapshot.Answer {
	answer, err := topic.answer(ctx, r.client, question)
	if err == nil {
		return answer
	}
	// A socket that was given the deadline can notice it before the context does.
	if deadline, _ := ctx.Deadline(); time.Now().After(deadline) {
		<-ctx.Done()
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	_, isLocal := errors.AsType[localProblem](err)
	return snapshot.Answer{Problem: problemOf(err), TryAnother: isLocal}
}

// spend adds to what an answerer has used, and returns what it had used before.
func (r *Reader) spend(topic *answerer, batch []snapshot.Question, spent time.Duration) allowance {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	before := r.allowances[topic]
	if time.Since(before.since) >= answerLifetime {
		before = allowance{since: time.Now()}
	}
	before.timeFactor = max(before.timeFactor, topic.timeFactorFor(batch))
	after := before
	after.asked += len(batch)
	after.spent += spent
	r.allowances[topic] = after
	return before
}

// podState changes when the Pod of a question is replaced, or one of its containers starts or ends.
func (r *Reader) podState(question snapshot.Question) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	pod, found := r.held(snapshot.Key{Kind: kinds.Pod, Namespace: question.Namespace, Name: question.Pod}).(*corev1.Pod)
	if !found {
		return ""
	}
	state := fmt.Sprintln(pod.UID, snapshot.IsReady(pod))
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		state += fmt.Sprintln(status.RestartCount, status.State.Running != nil)
	}
	return state
}

// held returns an object that has been read, or nil. The mutex must be held.
func (r *Reader) held(key snapshot.Key) snapshot.Object {
	for _, scope := range key.Scope().Enclosing() {
		if read := r.slots[scope]; read != nil && read.objects[key] != nil {
			return read.objects[key]
		}
	}
	return nil
}

// untilStale returns how long all answers stay fresh, and at most longest.
func (r *Reader) untilStale(longest time.Duration) time.Duration {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, kept := range r.answers {
		longest = min(longest, time.Until(kept.expires))
	}
	return longest
}

// forgetStaleAnswers lets the next report ask again. Within a report answers stay, so that the report ends.
func (r *Reader) forgetStaleAnswers() {
	r.mutex.Lock()
	answers := maps.Clone(r.answers)
	maps.DeleteFunc(r.allowances, func(topic *answerer, _ allowance) bool { return topic.lifetime > 0 })
	r.mutex.Unlock()
	for question, kept := range answers {
		if time.Now().After(kept.expires) || kept.podState != r.podState(question) {
			r.mutex.Lock()
			delete(r.answers, question)
			r.mutex.Unlock()
		}
	}
}
