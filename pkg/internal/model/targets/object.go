package targets

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Object is KIND/NAME as kubectl takes it.
type Object struct {
	// Kinds has more than one where several groups have a kind of that name, as Traefik's do.
	Kinds []kinds.Kind
	Name  string
}

// Rollout is Argo's kind. It is known only by its ReplicaSets and Pods, or by its manifest.
var Rollout = kinds.Kind{Group: "argoproj.io", Kind: "Rollout"}

// ParseObject reads deploy/web, es/logs or ingresses.networking.k8s.io/site.
func ParseObject(text string) (Object, error) {
	word, name, _ := strings.Cut(text, "/")
	meant := KindsCalled(word)
	if len(meant) == 0 || name == "" || strings.Contains(name, "/") {
		return Object{}, fmt.Errorf(
			"%q is not KIND/NAME of a workload, a Pod, an ECK resource or what uses a Service", text)
	}
	return Object{meant, name}, nil
}

// KindsCalled returns the kinds that a word means, if they lead to Services.
func KindsCalled(word string) []kinds.Kind {
	if slices.Contains([]string{"rollout", "rollouts", "rollout.argoproj.io"}, strings.ToLower(word)) {
		return []kinds.Kind{Rollout}
	}
	return lists.Filter(kinds.AllNamed(word), leadsToServices)
}

func leadsToServices(kind kinds.Kind) bool {
	return kind == kinds.Pod || kind == kinds.Endpoints || kind == kinds.Gateway ||
		slices.Contains(kinds.Workloads, kind) || eck.ProductOf(kind) != nil || kinds.Of(kind).Role != ""
}

// KindWords returns the words for those kinds: in the singular, and short.
func KindWords() []string {
	var words []string
	for _, kind := range kinds.Where(func(d *kinds.Descriptor) bool { return leadsToServices(d.Kind) }) {
		words = append(append(words, strings.ToLower(kind.Kind)), kinds.Of(kind).ShortNames...)
	}
	return lists.Distinct(words)
}
