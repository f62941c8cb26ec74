package inspect

import (
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// Probed returns a source of files as if it were a cluster, in which the container "app" of each Pod gives an answer.
func (s *Source) Probed(sockets func(pod string) snapshot.Answer) *Source {
	contents := *s.written
	contents.Live = true
	contents.Answers = map[snapshot.Question]snapshot.Answer{}
	for _, object := range contents.Objects {
		if pod, isPod := object.(*corev1.Pod); isPod {
			question := snapshot.Question{
				Topic: snapshot.Sockets, Namespace: pod.Namespace, Pod: pod.Name, Container: "app",
			}
			contents.Answers[question] = sockets(pod.Name)
		}
	}
	return &Source{connect: fixed{contents}.connect}
}
