package trace

import (
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func ingressRule(match kinds.PathMatch, path string) routeRule {
	route := &networkingv1.Ingress{TypeMeta: metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "Ingress"}}
	return routeRule{Rule: kinds.Rule{Match: match, Path: path}, route: route}
}

func TestTheLongestPathWins(t *testing.T) {
	rules := []routeRule{
		ingressRule(kinds.Prefix, "/a"), ingressRule(kinds.Prefix, "/a/b"), ingressRule(kinds.Prefix, "/a/b/"),
		ingressRule(kinds.Exact, "/a"), ingressRule(kinds.Exact, "/c/"), ingressRule(kinds.Prefix, "/d/"),
	}
	const none = -1
	for path, want := range map[string]int{
		"/a": 3, "/a/": 0, "/a/bc": 0, "/a/b": 2, "/a/b/c": 2, "/c/": 4, "/d": 5,
		"/ab": none, "/A": none, "/c": none, "/c/d": none, "/": none,
	} {
		matches := matchRules(rules, "shop.example.com", path, anyHost)
		switch {
		case want == none && len(matches) == 0:
		case want == none || len(matches) == 0 || matches[0].String() != rules[want].String():
			t.Errorf("%s: got %v, want rule %d", path, matches, want)
		}
	}
}

func TestACloserHostRanksHigher(t *testing.T) {
	previous := noHost
	for _, patterns := range [][]string{nil, {"*.com"}, {"x.test", "*.example.com"}, {"*.com", "A.example.com"}} {
		rank := rankAmong(patterns, "a.example.com", false)
		if rank <= previous {
			t.Errorf("%v ranks %d, and the one before %d", patterns, rank, previous)
		}
		previous = rank
	}
	if rank := rankAmong([]string{"*.com"}, "a.example.com", true); rank != noHost {
		t.Errorf("a wildcard for one label took two, with rank %d", rank)
	}
}
