package inspect

import (
	"context"
	"io"
	"iter"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// Snapshot is what was read, cut down to what is safe to share. Files reads it back.
type Snapshot struct {
	// Notes say what could not be read.
	Notes    []string
	contents snapshot.Contents
}

// Snapshot reads all that any report on a namespace, or on all if that is empty, would use.
func (s *Source) Snapshot(ctx context.Context, namespace string) (*Snapshot, error) {
	n, err := s.open(ctx, Query{Namespace: namespace, SkipLogs: true}, cluster.Options{}, kinds.Saved()...)
	if err != nil {
		return nil, err
	}
	namespace = n.query.Namespace
	dnsScopes, err := n.dnsEvidence(ctx)
	if err != nil {
		return nil, err
	}
	n.assumesDNS = len(dnsScopes) == 0
	result := &report.Services{}
	snap, err := n.answerSettled(ctx, func(snap *snapshot.Snapshot, services iter.Seq[*resolve.Service]) {
		for _, scope := range dnsScopes {
			snap.Try(scope)
		}
		n.wantCalls(snap)
		dns.NewZone(snap, "").Domain()
		stack.Versions(snap, stack.Options{Namespace: namespace})
		n.explainInto(result)(snap, services)
	})
	if err == nil {
		err = n.requireNamespace(ctx, snap)
	}
	if err != nil {
		return nil, err
	}
	contents := snap.Contents
	if s.written != nil {
		contents = *s.written
	}
	if namespace != "" {
		contents = narrowed(contents, namespace, relevantObjects(snap, namespace, result))
	}
	return &Snapshot{Notes: result.Notes, contents: contents}, nil
}

// wantCalls asks for what topology and trace need in order to tell who calls whom.
func (n *session) wantCalls(snap *snapshot.Snapshot) {
	index := calls.In(snap)
	if snap.Live {
		index.WantAllCallers(n.query.Namespace)
	}
	for _, namespace := range snap.NamespacesWith(kinds.Service) {
		if n.query.Namespace == "" || namespace == n.query.Namespace {
			index.WantCalleesOf(namespace)
		}
	}
}

// dnsEvidence returns what a snapshot of one namespace must hold about the cluster's DNS. That is nothing,
// unless DNS is down or policies could block it. It uses a separate session, so that what is not needed
// stays out of the file.
func (n *session) dnsEvidence(ctx context.Context) ([]snapshot.Scope, error) {
	if n.query.Namespace == "" || n.written != nil {
		return nil, nil
	}
	separate, err := n.open(ctx, Query{Namespace: metav1.NamespaceSystem}, cluster.Options{}, kinds.Service)
	if err != nil {
		return nil, err
	}
	isolated := hasEgressPolicy(snapshot.New(n.contents()), n.query.Namespace)
	var scopes []snapshot.Scope
	_, err = separate.answer(ctx, func(snap *snapshot.Snapshot) {
		scopes = nil
		server := dns.NewZone(snap, "").Server()
		if server == nil || !isolated && !mayRefuse(snap, server.Namespace, server.Name) {
			return
		}
		scopes = append(scopes, snapshot.In(kinds.Service, metav1.NamespaceSystem))
		for _, kind := range dnsKinds {
			scopes = append(scopes, snapshot.In(kind, server.Namespace))
		}
	})
	return scopes, err
}

func hasEgressPolicy(snap *snapshot.Snapshot, namespace string) bool {
	policies := snapshot.List[*networkingv1.NetworkPolicy](snap, kinds.NetworkPolicy, namespace)
	return slices.ContainsFunc(policies, func(policy *networkingv1.NetworkPolicy) bool {
		return slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress)
	})
}

// mayRefuse reports whether a Service has no ready address, or its namespace has policies.
func mayRefuse(snap *snapshot.Snapshot, namespace, name string) bool {
	snap.Try(snapshot.In(kinds.NetworkPolicy, namespace))
	read := snap.Try(snapshot.In(kinds.EndpointSlice, namespace))
	ready := resolve.FromSlices(snap.Namespace(namespace).SlicesOf(name)).Ready()
	return read && ready == 0 || snap.Count(kinds.NetworkPolicy, namespace) > 0
}

// Encode writes the snapshot as JSON, and returns the number of objects.
func (s *Snapshot) Encode(out io.Writer) (int, error) { return snapfile.Write(out, s.contents) }

// WriteFile writes the snapshot whole or not at all, and returns the number of objects.
// It is YAML if the name ends in .yaml or .yml, else JSON; .gz after that compresses it.
// It replaces only an earlier snapshot or an empty file.
func (s *Snapshot) WriteFile(ctx context.Context, path string) (int, error) {
	return snapfile.WriteFile(ctx, path, s.contents)
}

// CheckSnapshotPath returns the error that WriteFile would give for a file that it must not replace.
func CheckSnapshotPath(path string) error {
	_, err := snapfile.CheckTarget(path)
	return err
}

// HideCredentials masks a text as reports and snapshots mask the logs and messages that they quote.
func HideCredentials(text string) string { return mask.Text(text) }

// A snapshot of one namespace is meant to be shared. The code below removes the objects of other namespaces
// that do not affect that namespace.

// relevantObjects returns the objects that a report names, and those that use the namespace's Services.
func relevantObjects(snap *snapshot.Snapshot, namespace string, result *report.Services) map[report.Object]bool {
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
	relevant := map[report.Object]bool{}
	for _, object := range named {
		relevant[object] = true
	}
	return relevant
}

func narrowed(contents snapshot.Contents, namespace string, relevant map[report.Object]bool) snapshot.Contents {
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
		case affectsOtherNamespaces(kind):
			return kind == kinds.Gateway || kind == kinds.ListenerSet || relevant[snapshot.Ref(object)]
		case kind == kinds.Pod: // a wide search read these
			return contents.Live && (relevant[snapshot.Ref(object)] || stack.IsOperator(object))
		}
		return contents.Live // then a check asked for it
	})
	return withoutOtherNamespaces(contents)
}

// affectsOtherNamespaces reports whether objects of a kind in any namespace can affect the Services of another.
func affectsOtherNamespaces(kind kinds.Kind) bool {
	return kinds.OrCustom(kind).CrossesNamespaces || kind == kinds.Gateway || kind == kinds.ListenerSet
}

// narrowCoverage no longer counts a scope as read if some of its objects are removed.
func narrowCoverage(contents snapshot.Contents, namespace string) map[snapshot.Scope]snapshot.Access {
	coverage := map[snapshot.Scope]snapshot.Access{}
	for _, scope := range slices.SortedFunc(maps.Keys(contents.Coverage), snapshot.Scope.Compare) {
		access, whole := contents.Coverage[scope], scope == snapshot.In(scope.Kind, "")
		switch {
		case scope.Namespace == namespace, kinds.IsClusterScoped(scope.Kind),
			whole && affectsOtherNamespaces(scope.Kind):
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
	hasObjects := map[string]bool{contents.TakenOf: true}
	for _, object := range contents.Objects {
		hasObjects[object.GetNamespace()] = true
	}
	delete(contents.Coverage, snapshot.In(kinds.Namespace, ""))
	var kept []snapshot.Object
	for _, object := range contents.Objects {
		if snapshot.KindOf(object) == kinds.Namespace {
			if !hasObjects[object.GetName()] {
				continue
			}
			contents.Coverage[snapshot.Scope{Kind: kinds.Namespace, Name: object.GetName()}] = snapshot.Access{}
		}
		kept = append(kept, object)
	}
	contents.Objects = kept
	return contents
}
