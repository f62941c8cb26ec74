package files

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/text/lists"
)

// logs are the ends of the logs of Pods, and other answers beyond objects.
type logs struct {
	answers map[snapshot.Question]snapshot.Answer
	// unnamed are logs whose marks name the Pod and not the container, as eck-diagnostics writes them.
	unnamed map[snapshot.Question][]string
	bytes   int
}

var (
	// timestamps start each line that must-gather saves.
	timestamps = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d) `)
	// operatorScript is from the log of one of ECK's init containers that did its work.
	operatorScript = regexp.MustCompile(`Init script successful|Keystore initialization successful|` +
		`Keystore already initialized|configuration (successfully prepared|already initialized)|` +
		`^vm\.max_map_count = \d+\s*$`)
	elasticsearchLog = regexp.MustCompile(`"service\.name": ?"ES_ECS"|"component": ?"o\.e\.|org\.elasticsearch\.`)
)

const tooManyLogs = "the input holds more logs than are kept"

func (c *collector) podOf(question snapshot.Question) *corev1.Pod {
	key := snapshot.Key{Kind: kinds.Pod, Namespace: question.Namespace, Name: question.Pod}
	pod, _ := c.objectAt(key).(*corev1.Pod)
	return pod
}

// wantsLog is true of a Pod that is not known yet, since a tar may hold its log first.
func (c *collector) wantsLog(question snapshot.Question) bool {
	pod := c.podOf(question)
	if pod != nil && snapshot.IsReady(pod) {
		// Half of the room stays for the Pods that fail.
		return !c.options.SkipLogs && !c.options.SkipReadyLogs && c.logs.bytes < limit.HeldBytes/2
	}
	return !c.options.SkipLogs
}

func (r *fileReader) readLogFile(question snapshot.Question, marked bool, content io.Reader) error {
	// Now that every Pod before this file is known, its log may not be needed.
	if err := r.queue.Wait(); err != nil || !r.wantsLog(question) {
		return err
	}
	if marked {
		r.logOfPath = question
		err := stream.ReadLogs(content, r, &r.queue)
		if errors.Is(err, stream.ErrLogCutShort) { // its end would mislead, but the objects are complete
			return nil
		}
		return err
	}
	tail, err := stream.Tail(content)
	if mustGatherLog.MatchString(fullPath(r.file)) {
		tail = timestamps.ReplaceAll(tail, nil)
	}
	r.logs.keep(question, tail)
	return err
}

// Log keeps a marked log.
func (r *fileReader) Log(log stream.Log) {
	question := snapshot.Question{
		Topic: snapshot.CurrentLog, Namespace: log.Namespace, Pod: log.Pod, Container: log.Container,
	}
	if r.logOfPath.Topic == snapshot.PreviousLog {
		question.Topic = snapshot.PreviousLog
		// In this file, eck-diagnostics marks a log as NAMESPACE/CONTAINER. Only the path names the Pod.
		if log.Container == "" && log.Pod != r.logOfPath.Pod {
			question.Pod, question.Container = r.logOfPath.Pod, log.Pod
		}
	}
	if r.wantsLog(question) {
		r.logs.keep(question, log.Tail)
	}
}

// readAnswer keeps a file whole, or not at all.
func (c *collector) readAnswer(question snapshot.Question, content io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(content, limit.ObjectBytes+1))
	if len(text) > 0 && len(text) <= limit.ObjectBytes && c.logs.makeRoom(len(text)) {
		c.logs.answers[question] = snapshot.Answer{Text: string(text)}
	}
	return err
}

func (l *logs) makeRoom(size int) bool {
	const overhead = 256
	if l.bytes+size+overhead > limit.HeldBytes {
		return false
	}
	l.bytes += size + overhead
	return true
}

func (l *logs) keep(question snapshot.Question, text []byte) {
	refused := bytes.HasPrefix(text, []byte("Request log error: ")) // from cluster-info dump
	lost := logline.KubeletProblem(string(text))
	switch {
	case len(text) == 0 && l.answers[question].Text != "": // must-gather's failed try leaves an empty file
	case !l.makeRoom(len(text)):
		if len(l.answers) < limit.Entries {
			l.answers[question] = snapshot.Answer{Problem: tooManyLogs}
		}
	case refused:
		l.answers[question] = snapshot.Answer{Problem: "it could not be read when the input was saved"}
	case lost != "":
		l.answers[question] = snapshot.Answer{Problem: lost}
	case question.Container == "":
		l.unnamed[question] = append(l.unnamed[question], string(text))
	default:
		l.answers[question] = snapshot.Answer{Text: string(text)}
	}
}

// answers returns all that was kept, now that every Pod is known.
func (c *collector) answers() map[snapshot.Question]snapshot.Answer {
	answers := c.logs.answers
	for question, texts := range c.logs.unnamed {
		if pod := c.podOf(question); pod != nil {
			container, text := findContainer(texts, pod)
			if container != "" {
				question.Container = container
				answers[question] = snapshot.Answer{Text: text}
			}
		}
	}
	// While a container waits to be started again, its log is that of the run that ended.
	for question, answer := range maps.Clone(answers) {
		if question.Topic != snapshot.CurrentLog || !isWaiting(c.podOf(question), question.Container) {
			continue
		}
		question.Topic = snapshot.PreviousLog
		if answers[question].Text == "" {
			answers[question] = answer
		}
	}
	return answers
}

// findContainer picks one of a Pod's logs, which have no order, if it is clear which container wrote it.
func findContainer(texts []string, pod *corev1.Pod) (container, text string) {
	texts = lists.Filter(texts, func(text string) bool {
		return strings.TrimSpace(text) != "" && !operatorScript.MatchString(text)
	})
	own := lists.Filter(texts, elasticsearchLog.MatchString)
	const elasticsearch = "elasticsearch"
	isElasticsearch := func(c corev1.Container) bool { return c.Name == elasticsearch }
	switch {
	case len(own) == 1 && slices.ContainsFunc(pod.Spec.Containers, isElasticsearch):
		return elasticsearch, own[0]
	case len(texts) == 1 && len(pod.Spec.Containers) == 1 && pod.Status.Phase == corev1.PodRunning:
		return pod.Spec.Containers[0].Name, texts[0]
	}
	return "", ""
}

func isWaiting(pod *corev1.Pod, container string) bool {
	if pod == nil {
		return false
	}
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	return slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool {
		return status.Name == container && status.State.Waiting != nil
	})
}
