package cluster

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// narrowRequests is how many requests for parts of a kind are sent before one
// for the whole kind is cheaper. There is never a request per Service or Pod.
const narrowRequests = 6

// nearest returns the slot of the narrowest scope that contains this one, or nil.
func (r *Reader) nearest(scope snapshot.Scope) *slot {
	for _, enclosing := range scope.Enclosing() {
		if read := r.slots[enclosing]; read != nil {
			return read
		}
	}
	return nil
}

// worthTrying reports whether to read a scope. That is so if it is new. It is also so for one namespace if
// the whole cluster was forbidden, because the user may have rights in that namespace.
func (r *Reader) worthTrying(scope snapshot.Scope) bool {
	read := r.nearest(scope)
	return read == nil || apierrors.IsForbidden(read.err) && scope.Namespace != "" && r.slots[scope] == nil
}

// plan turns the scopes that checks asked for into requests.
func (r *Reader) plan(scopes []snapshot.Scope, allNamespaces bool) []snapshot.Scope {
	byWhole := map[snapshot.Scope][]snapshot.Scope{}
	seen := map[snapshot.Scope]bool{}
	for _, scope := range scopes {
		if kinds.IsClusterScoped(scope.Kind) {
			scope.Namespace = ""
		}
		if r.worthTrying(scope) && !seen[scope] {
			seen[scope] = true
			byWhole[scope.Widened()] = append(byWhole[scope.Widened()], scope)
		}
	}
	var planned []snapshot.Scope
	for whole, parts := range byWhole {
		if seen[whole] || r.shouldWiden(whole, parts, allNamespaces) {
			parts = []snapshot.Scope{whole}
		}
		planned = append(planned, parts...)
	}
	slices.SortFunc(planned, snapshot.Scope.Compare) // the core group, with the longest lists, first
	return planned
}

func (r *Reader) shouldWiden(whole snapshot.Scope, parts []snapshot.Scope, allNamespaces bool) bool {
	isClusterWide := func(scope snapshot.Scope) bool { return scope.Namespace == "" }
	spansCluster := allNamespaces || slices.ContainsFunc(parts, isClusterWide)
	if kinds.IsReadByName(whole.Kind) || r.nearest(whole) != nil || !spansCluster {
		return false
	}
	requests := len(parts)
	for scope := range r.slots { // a long watch must not collect them without end
		if scope.Widened() == whole {
			requests++
		}
	}
	return requests > narrowRequests
}
