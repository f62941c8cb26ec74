package cluster

import (
	"fmt"
	"net/http"
	"testing"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func inNamespaces(kind kinds.Kind, count int) []snapshot.Scope {
	var scopes []snapshot.Scope
	for i := range count {
		scopes = append(scopes, snapshot.In(kind, fmt.Sprint("team-", i)))
	}
	return scopes
}

func named(kind kinds.Kind, namespace string, count int) []snapshot.Scope {
	var scopes []snapshot.Scope
	for i := range count {
		scopes = append(scopes, snapshot.Scope{Kind: kind, Namespace: namespace, Name: fmt.Sprint("name-", i)})
	}
	return scopes
}

func workloadsOfNamespaces(count int) []snapshot.Scope {
	var scopes []snapshot.Scope
	for _, namespace := range inNamespaces(kinds.ReplicaSet, count) {
		scopes = append(scopes, snapshot.WorkloadScopes(namespace.Namespace)...)
	}
	return scopes
}

func TestASharedSelectorOutlastsWidening(t *testing.T) {
	withRig(t, "ReplicaSets", func(r *rig) {
		scopes := workloadsOfNamespaces(narrowRequests + 1)
		r.want(Wanted{Scopes: scopes, AllNamespaces: true})
		r.expectRequests("/replicasets", 1)
		r.expectRequests("/apis/apps/v1/replicasets?labelSelector=%21pod-template-hash", 1)
		if r.fetch(scopes...) || !r.fetch(snapshot.In(kinds.ReplicaSet, "team-0")) {
			r.t.Error("the list does not count for just what it holds")
		}
	})
}

func TestPlan(t *testing.T) {
	const few, many = narrowRequests, narrowRequests + 1
	tests := map[string]struct {
		wanted   Wanted
		text     string
		requests int
	}{
		"few namespaces":  {Wanted{Scopes: inNamespaces(kinds.Event, few), AllNamespaces: true}, "/events", few},
		"many namespaces": {Wanted{Scopes: inNamespaces(kinds.Event, many), AllNamespaces: true}, "/events", 1},
		"many, not all":   {Wanted{Scopes: inNamespaces(kinds.Event, many)}, "/events", many},
		"few Nodes":       {Wanted{Scopes: named(kinds.Node, "", few)}, "/nodes?fieldSelector", few},
		"many Nodes":      {Wanted{Scopes: named(kinds.Node, "", many)}, "/nodes", 1},
		"Secrets by name": {Wanted{Scopes: named(kinds.Secret, "a", many), AllNamespaces: true}, "/secrets/", many},
		"one scope twice": {Wanted{Scopes: []snapshot.Scope{shopPods, shopPods}}, "/pods", 1},
		"part and whole":  {Wanted{Scopes: []snapshot.Scope{shopPods, {Kind: kinds.Pod}}}, "/pods", 1},
		"no namespace":    {Wanted{Scopes: inNamespaces(kinds.Node, 2)}, "/api/v1/nodes", 1},
	}
	for name, test := range tests {
		withRig(t, name, func(r *rig) {
			r.want(test.wanted)
			if r.want(test.wanted) {
				r.t.Error("it was fetched again")
			}
			r.expectRequests(test.text, test.requests)
			r.expectRequests("/api/", test.requests)
		})
	}
}

func TestNamespacesAreTriedWhereTheClusterIsForbidden(t *testing.T) {
	withRig(t, "Pods", func(r *rig) {
		r.putPods(1)
		r.Break("/api/v1/pods", fakeapi.Refuse(http.StatusForbidden))
		wanted := Wanted{Scopes: append(inNamespaces(kinds.Pod, narrowRequests), shopPods), AllNamespaces: true}
		r.want(wanted)
		r.expect(shopPods, 0, forbidden)
		r.want(wanted)
		r.expect(shopPods, 1, "")
		if r.want(wanted) {
			r.t.Error("it does not end")
		}
	})
}

func TestRefresh(t *testing.T) {
	everywhere := snapshot.In(kinds.Pod, "")
	refresh := func(r *rig) {
		if err := r.reader.Refresh(r.t.Context(), []kinds.Kind{kinds.Pod}, []string{"shop"}); err != nil {
			r.t.Fatal(err)
		}
	}
	withRig(t, "replaces one namespace of a wider list", func(r *rig) {
		r.putPods(2)
		r.Put(fakeapi.Pod("bank", "web", 0, true))
		r.fetch(everywhere)
		r.Delete(fakeapi.Pod("shop", "web", 0, true), fakeapi.Pod("bank", "web", 0, true))
		refresh(r)
		r.expect(shopPods, 1, "")
		r.expect(everywhere, 2, "")
	})
	withRig(t, "keeps what it cannot read again", func(r *rig) {
		r.putPods(2)
		r.fetch(shopPods)
		r.Break("", fakeapi.Refuse(http.StatusServiceUnavailable))
		refresh(r)
		r.expect(shopPods, 2, "")
	})
}
