package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/checks/subjects"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file handles the objects in a query that are not Services.

// ObjectKinds returns the words that may stand for KIND in Query.Objects. kubectl's other spellings work too.
func ObjectKinds() []string { return targets.KindWords() }

// Names returns the names that a kind has in a namespace, or in all. The kind is "svc", or one of ObjectKinds.
func (s *Source) Names(ctx context.Context, kind, namespace string) ([]string, error) {
	name := targets.Object{Kinds: targets.KindsCalled(kind)}
	if named, _ := kinds.Named(kind); named == kinds.Service {
		name.Kinds = []kinds.Kind{named}
	}
	if len(name.Kinds) == 0 {
		return nil, fmt.Errorf("%q is not a kind that leads to Services", kind)
	}
	opened, err := s.connect(ctx, cluster.Options{})
	if err == nil {
		_, err = opened.Fetch(ctx, cluster.Wanted{Scopes: subjects.Scopes(name, namespace)})
	}
	if err != nil {
		return nil, err
	}
	return subjects.Existing(snapshot.New(opened.Contents()), namespace, name.Kinds), nil
}

func (q Query) objectNames() ([]targets.Object, error) {
	var names []targets.Object
	for _, text := range q.objectTexts() {
		name, err := targets.ParseObject(text)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// objectTexts returns the Objects that are KIND/NAME.
func (q Query) objectTexts() []string {
	return lists.Filter(q.Objects, func(text string) bool { return !isURL(text) })
}

// hasTargets reports whether a query names any Service, object or URL.
func (q Query) hasTargets() bool { return len(q.Names) > 0 || len(q.Objects) > 0 }

// coversAll reports whether a query is about everything in its namespace.
func (q Query) coversAll() bool { return !q.hasTargets() && q.Selector == "" }

// subjects returns those of the query's objects that exist.
func (n *session) subjects(snap *snapshot.Snapshot) []subjects.Subject {
	var found []subjects.Subject
	for _, name := range n.objects {
		found = append(found, subjects.Find(snap, n.query.Namespace, name)...)
	}
	return found
}

// withServicesOfObjects adds the Services that the query's objects concern, which may be in any namespace.
func (n *session) withServicesOfObjects(snap *snapshot.Snapshot, services []*corev1.Service) []*corev1.Service {
	for _, subject := range n.subjects(snap) {
		services = slices.Concat(services, subjects.Services(snap, subject))
	}
	services = slices.Concat(services, n.servicesOfURLs(snap))
	slices.SortFunc(services, func(a, b *corev1.Service) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(services)
}

// namedIn returns the objects whose own faults are reported: those of the query, and the routes of a Gateway.
func (n *session) namedIn(snap *snapshot.Snapshot) []report.Object {
	var named []report.Object
	for _, subject := range n.subjects(snap) {
		named = append(append(named, subject.Ref), snapshot.Refs(subjects.RoutesOf(snap, subject.Object))...)
	}
	return named
}

// describeObjects says what each of the query's objects was found to be.
func (n *session) describeObjects(snap *snapshot.Snapshot) []report.Named {
	var described []report.Named
	for i, name := range n.objects {
		for _, subject := range subjects.Find(snap, n.query.Namespace, name) {
			named := report.Named{Object: subject.Ref, As: n.query.objectTexts()[i], Services: []report.Object{}}
			for _, service := range snapshot.Refs(subjects.Services(snap, subject)) {
				if !slices.Contains(named.Services, service) {
					named.Services = append(named.Services, service)
				}
			}
			if ingress, ok := subject.Object.(*networkingv1.Ingress); ok {
				named.ExternalAddresses = addressesOfIngress(ingress)
			}
			described = append(described, named)
		}
	}
	return append(described, lists.Map(n.tracedURLs(snap), tracedURL.named)...)
}

func addressesOfIngress(ingress *networkingv1.Ingress) []string {
	var addresses []string
	for _, point := range ingress.Status.LoadBalancer.Ingress {
		if address := cmp.Or(point.IP, point.Hostname); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// unselectedObjects returns the faults of the named workloads and Pods that no Service selects.
// An ECK resource has checks of its own, and some need no Service.
func (e examination) unselectedObjects() []report.Finding {
	var found []report.Finding
	for _, subject := range e.subjects(e.snap) {
		if subject.Object == nil || eck.ProductOf(snapshot.KindOf(subject.Object)) == nil {
			found = append(found, e.checker.Unselected(subject)...)
		}
	}
	e.tracer.AddDependencies(found)
	return found
}

// noteUnseenBackends adds a note for each Service that a named object uses, if the Service was not read and
// no finding says that it is missing.
func (n *session) noteUnseenBackends(snap *snapshot.Snapshot, others []report.Other) {
	var reported []report.Object
	for _, other := range others {
		for _, finding := range other.Findings {
			reported = append(reported, finding.Objects...)
		}
	}
	for _, subject := range n.subjects(snap) {
		if subject.Object == nil {
			continue
		}
		for _, use := range snap.UsesIn(subject.Object) {
			key := use.Service()
			ref := report.Object{APIVersion: "v1", Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name}
			seen := snap.ByKey(key) != nil
			if !seen && !use.Backend.Unused && !slices.Contains(reported, ref) {
				snap.Note(fmt.Sprintf("%s uses Service %s/%s, which is not among those that were read.",
					subject.Ref, key.Namespace, key.Name))
			}
		}
	}
}

// requireObjects returns an error for the first of the query's objects that does not exist.
func (n *session) requireObjects(ctx context.Context, snap *snapshot.Snapshot) error {
	for _, name := range n.objects {
		if len(subjects.Find(snap, n.query.Namespace, name)) == 0 {
			return n.whyNotFound(ctx, snap, name)
		}
	}
	return n.requireURLs(snap)
}

func (n *session) whyNotFound(ctx context.Context, snap *snapshot.Snapshot, name targets.Object) error {
	kind, scopes := name.Kinds[0], subjects.Scopes(name, n.query.Namespace)
	if err := errors.Join(lists.Map(scopes, n.provider.Failure)...); err != nil {
		return err
	}
	existing := subjects.Existing(snap, n.query.Namespace, name.Kinds)
	missing := notFound(kind.Kind, scopes[0].Namespace, name.Name, existing)
	isUnserved := func(scope snapshot.Scope) bool {
		access, _ := snap.Access(scope)
		return access.Unserved
	}
	if lists.Every(scopes, isUnserved) {
		return fmt.Errorf("%w; the cluster has no such kind", missing)
	}
	missing.Nearest = append(missing.Nearest, n.workloadsOfSameName(snap, name)...)
	_, err := n.answer(ctx, func(snap *snapshot.Snapshot) {
		missing.Elsewhere = nil
		for _, kind := range name.Kinds {
			if kinds.Of(kind) != nil && scopes[0].Namespace != "" {
				missing.Elsewhere = append(missing.Elsewhere, namespacesThatHave(snap, kind, name.Name)...)
			}
		}
	})
	return cmp.Or(err, error(missing))
}

// workloadsOfSameName returns KIND/NAME of the workloads of another kind that have a name.
func (n *session) workloadsOfSameName(snap *snapshot.Snapshot, name targets.Object) []string {
	var found []string
	for _, kind := range kinds.Workloads {
		if slices.Contains(subjects.Existing(snap, n.query.Namespace, []kinds.Kind{kind}), name.Name) {
			found = append(found, strings.ToLower(kind.Kind)+"/"+name.Name)
		}
	}
	return found
}

func namespacesThatHave(snap *snapshot.Snapshot, kind kinds.Kind, name string) []string {
	snap.Want(snapshot.Scope{Kind: kind, Name: name})
	return lists.Filter(snap.NamespacesWith(kind), func(namespace string) bool {
		return snapshot.Get[snapshot.Object](snap, kind, namespace, name) != nil
	})
}
