package inspect

import (
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// A snapshot of one namespace is meant to be passed on. This file keeps
// out of it the objects of other namespaces that do not affect that one.

// concernedIn returns the objects that a report names, and those that use the namespace's Services.
func concernedIn(snap *snapshot.Snapshot, namespace string, result *report.Services) map[report.Object]bool {
	var named []report.Object
	var found []report.Finding
	for _, service := range slices.Concat(result.Services, result.Causes) {
		named = append(named, service.UsedBy...)
		found = append(found, service.Findings...)
	}
	for _, other := range result.Others {
		found = append(found, other.Findings...)
	}
	for _, finding := range found {
		named = append(named, finding.Objects...)
	}
	named = append(named, lists.Map(snap.Uses(namespace), snapshot.Use.Ref)...)
	concerned := map[report.Object]bool{}
	for _, object := range named {
		concerned[object] = true
	}
	return concerned
}

func narrowed(contents snapshot.Contents, namespace string, concerned map[report.Object]bool) snapshot.Contents {
	if contents.TakenOf == namespace {
		return contents
	}
	contents.TakenOf = namespace
	contents.Coverage = narrowCoverage(contents, namespace)
	contents.Objects = lists.Filter(contents.Objects, func(object snapshot.Object) bool {
		kind, home := snapshot.KindOf(object), object.GetNamespace()
		_, askedFor := contents.Coverage[snapshot.In(kind, home)]
		switch {
		case home == namespace, home == "", askedFor:
			return true
		case reachesAcross(kind):
			return kind == kinds.Gateway || kind == kinds.ListenerSet || concerned[snapshot.Ref(object)]
		case kind == kinds.Pod: // a wide search read these
			return contents.Live && (concerned[snapshot.Ref(object)] || stack.IsOperator(object))
		}
		return contents.Live // then a check asked for it
	})
	return withoutOtherNamespaces(contents)
}

// reachesAcross reports whether objects of a kind in any namespace can affect the Services of another.
func reachesAcross(kind kinds.Kind) bool {
	return kinds.OrCustom(kind).CrossesNamespaces || kind == kinds.Gateway || kind == kinds.ListenerSet
}

// narrowCoverage no longer counts a scope as read if some of its objects are removed.
func narrowCoverage(contents snapshot.Contents, namespace string) map[snapshot.Scope]snapshot.Access {
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, scope := range slices.SortedFunc(maps.Keys(contents.Coverage), snapshot.Scope.Compare) {
		access, whole := contents.Coverage[scope], scope == snapshot.In(scope.Kind, "")
		switch {
		case scope.Namespace == namespace, kinds.IsClusterScoped(scope.Kind), whole && reachesAcross(scope.Kind):
			coverage[scope] = access
		case whole && (!contents.Live || scope.Kind == kinds.Pod):
			coverage[snapshot.In(scope.Kind, namespace)] = access
		case contents.Live: // a check asked for it
			coverage[scope] = access
		}
	}
	return coverage
}

// withoutOtherNamespaces leaves only the Namespaces in which there is an object, whose labels policies may select.
func withoutOtherNamespaces(contents snapshot.Contents) snapshot.Contents {
	inhabited := map[string]bool{contents.TakenOf: true}
	for _, object := range contents.Objects {
		inhabited[object.GetNamespace()] = true
	}
	delete(contents.Coverage, snapshot.In(kinds.Namespace, ""))
	var kept []snapshot.Object
	for _, object := range contents.Objects {
		if snapshot.KindOf(object) == kinds.Namespace {
			if !inhabited[object.GetName()] {
				continue
			}
			contents.Coverage[snapshot.Scope{Kind: kinds.Namespace, Name: object.GetName()}] = snapshot.Access{}
		}
		kept = append(kept, object)
	}
	contents.Objects = kept
	return contents
}
