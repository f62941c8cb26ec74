// Package topology builds the graph from routes through Services and workloads to Pods.
package topology

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/checks/stack"
	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Builder collects a graph.
type Builder struct {
	snap  *snapshot.Snapshot
	users *consumers.Checker
	// If only is not empty, the graph shows only what concerns these Pods.
	only  []*corev1.Pod
	nodes map[string]report.Node
	edges []report.Edge
	// services are those in the graph that a route or the like uses.
	services []*corev1.Service
	// workloads and waitedFor are by the ID of a node, for AddCalls.
	workloads map[string]*snapshot.Workload
	waitedFor map[string]bool
}

// New starts a graph, around some Pods if any are given.
func New(snap *snapshot.Snapshot, users *consumers.Checker, only []*corev1.Pod) *Builder {
	b := &Builder{
		snap: snap, users: users, only: only, nodes: map[string]report.Node{},
		workloads: map[string]*snapshot.Workload{}, waitedFor: map[string]bool{},
	}
	for _, pod := range only {
		b.addPod(pod)
	}
	return b
}

func (b *Builder) concerns(pod *corev1.Pod) bool {
	return len(b.only) == 0 || slices.Contains(b.only, pod)
}

func nodeFor(layer report.Layer, ref report.Object) report.Node {
	return report.Node{
		ID:    ref.Kind + "/" + ref.Namespace + "/" + ref.Name,
		Layer: layer, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name,
	}
}

// nodeForService returns the node of a Service that may not exist.
func nodeForService(key snapshot.Key) report.Node {
	return nodeFor(report.LayerService, report.Object{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name})
}

func (b *Builder) add(node report.Node) string {
	b.nodes[node.ID] = node
	return node.ID
}

func serviceNode(service *corev1.Service, verdict report.Service) report.Node {
	node := nodeFor(report.LayerService, snapshot.Ref(service))
	node.Status, node.Ports = verdict.Status, verdict.Ports
	node.Address = verdict.ExternalName
	if root, found := lists.Find(verdict.Findings, findings.IsFault); found {
		node.Cause = root.Code
	}
	return node
}

// AddService adds a Service with its verdict, its backends, and the objects that use it.
func (b *Builder) AddService(resolved *resolve.Service, verdict report.Service) {
	node := serviceNode(resolved.Object, verdict)
	b.noteWaitedFor(verdict)
	edges := slices.Concat(b.selections(node, resolved), b.nearMisses(node, verdict), b.handWritten(node, resolved))
	if len(b.only) > 0 && len(edges) == 0 {
		return
	}
	b.add(node)
	b.edges = append(b.edges, edges...)
	if len(b.snap.UsesOf(snapshot.KeyOf(resolved.Object))) > 0 {
		b.services = append(b.services, resolved.Object)
	}
	b.addUsers(resolved.Object, verdict, node.ID)
}

func (b *Builder) selections(from report.Node, resolved *resolve.Service) []report.Edge {
	namespace := b.snap.Namespace(from.Namespace)
	serving := resolved.Effective.Receiving(resolved.Object)
	var edges []report.Edge
	index := map[*snapshot.Workload]int{}
	edgeTo := func(w *snapshot.Workload) *report.Edge {
		if _, seen := index[w]; !seen {
			index[w] = len(edges)
			edge := report.Edge{From: from.ID, To: b.addWorkload(w), Link: report.LinkBroken, Cause: from.Cause}
			edges = append(edges, edge)
		}
		return &edges[index[w]]
	}
	for _, pod := range resolved.Pods {
		if !b.concerns(pod) {
			continue
		}
		edge, id := edgeTo(namespace.WorkloadOf(pod)), b.addPod(pod)
		edge.Selected = append(edge.Selected, id)
		if serving[pod.Name] {
			edge.Serving, edge.Link, edge.Cause = append(edge.Serving, id), report.LinkOK, ""
		} else if edge.Link == report.LinkBroken && from.Status != report.StatusDown {
			edge.Cause = cmp.Or(b.nodes[id].Cause, from.Cause) // the Service's own cause may be about other Pods
		}
	}
	for _, w := range namespace.TemplatesMatching(resolved.Object.Spec.Selector) {
		if len(b.only) == 0 && len(w.Pods) == 0 && !w.IsBatch() {
			if edge := edgeTo(w); w.Wanted == 0 {
				edge.Cause = report.ScaledToZero
			}
		}
	}
	return edges
}

func (b *Builder) nearMisses(from report.Node, verdict report.Service) []report.Edge {
	var edges []report.Edge
	for _, finding := range verdict.Findings {
		if finding.Code.Class() != report.ClassNearMiss {
			continue
		}
		for _, ref := range finding.Objects {
			namespace := b.snap.Namespace(ref.Namespace)
			w := namespace.Workload(ref.Kind, ref.Name)
			pod := snapshot.Get[*corev1.Pod](b.snap, kinds.Pod, ref.Namespace, ref.Name)
			if pod != nil && ref.Kind == kinds.Pod.Kind {
				w = namespace.WorkloadOf(pod)
			}
			if w == nil || len(b.only) > 0 && !slices.ContainsFunc(w.Pods, b.concerns) {
				continue
			}
			edge := report.Edge{From: from.ID, To: b.addWorkload(w), Link: report.LinkNearMiss, Cause: finding.Code}
			if slices.ContainsFunc(edges, func(other report.Edge) bool { return other.To == edge.To }) {
				continue
			}
			edges = append(edges, edge)
			for _, pod := range w.Pods {
				if b.concerns(pod) {
					b.addPod(pod)
				}
			}
		}
	}
	return edges
}

func (b *Builder) handWritten(from report.Node, resolved *resolve.Service) []report.Edge {
	if resolved.HasSelector() && resolved.PodsRead {
		return nil
	}
	serving := resolved.Effective.Receiving(resolved.Object)
	var edges []report.Edge
	for backend, addresses := range resolved.Effective.ByBackend() {
		if !b.concerns(snapshot.Get[*corev1.Pod](b.snap, kinds.Pod, from.Namespace, backend)) {
			continue
		}
		node := nodeFor(report.LayerAddress, report.Object{Kind: "Address", Namespace: from.Namespace, Name: backend})
		node.Address, node.Ready = addresses[0].IP, ptr.To(addresses.Ready() > 0)
		edge := report.Edge{From: from.ID, To: b.add(node), Link: report.LinkOK}
		if !serving[backend] || from.Status == report.StatusDown {
			edge.Link, edge.Cause = report.LinkBroken, from.Cause
		}
		edges = append(edges, edge)
	}
	return edges
}

func (b *Builder) addWorkload(w *snapshot.Workload) string {
	node := nodeFor(report.LayerWorkload, w.Ref)
	if w.Ref.Kind == kinds.Pod.Kind { // a group of Pods without an owner needs another ID than its first Pod
		node.ID, node.Kind = "Pods"+strings.TrimPrefix(node.ID, kinds.Pod.Kind), "Pods"
	}
	b.workloads[node.ID] = w
	template := w.Template
	if len(w.Pods) > 0 {
		template = &corev1.PodTemplateSpec{ObjectMeta: w.Pods[0].ObjectMeta, Spec: w.Pods[0].Spec}
	}
	if template == nil {
		return b.add(node)
	}
	if id, ok := eck.Identify(w.Ref.Namespace, template.Labels); ok {
		node.Group, node.NodeSet, node.Roles = id.String(), eck.NodeSetOf(template.Labels), eck.Roles(template.Labels)
	} else if cluster, roles := eck.ChartNode(&template.Spec); cluster != "" {
		node.Group, node.Roles = "Cluster/"+cluster, roles
	}
	return b.add(node)
}

func (b *Builder) addPod(pod *corev1.Pod) string {
	node := nodeFor(report.LayerPod, snapshot.Ref(pod))
	if _, seen := b.nodes[node.ID]; seen {
		return node.ID
	}
	node.Cause, node.NodeName, node.Version = podstate.Of(b.snap, pod).Code, pod.Spec.NodeName, stack.PodVersion(pod)
	node.Ready = ptr.To(node.Cause == "")
	if !b.snap.IsUndeployed(pod) {
		node.Address = strings.Join(resolve.PodIPs(pod), ",")
	}
	if host, _ := b.snap.NodeOf(pod); host != nil {
		node.Zone = cmp.Or(host.Labels[corev1.LabelTopologyZone], host.Labels[corev1.LabelFailureDomainBetaZone])
	}
	workload := b.addWorkload(b.snap.Namespace(pod.Namespace).WorkloadOf(pod))
	b.edges = append(b.edges, report.Edge{From: workload, To: node.ID, Link: report.LinkOK})
	return b.add(node)
}

// Graph returns the nodes layer by layer, and the edges, both sorted.
func (b *Builder) Graph() report.Topology {
	layers := []report.Layer{
		report.LayerRoute, report.LayerService, report.LayerWorkload, report.LayerPod, report.LayerAddress,
	}
	graph := report.Topology{
		Nodes: slices.AppendSeq([]report.Node{}, maps.Values(b.nodes)), Edges: append([]report.Edge{}, b.edges...),
	}
	slices.SortFunc(graph.Nodes, func(x, y report.Node) int {
		return cmp.Or(slices.Index(layers, x.Layer)-slices.Index(layers, y.Layer),
			cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Kind, y.Kind))
	})
	slices.SortFunc(graph.Edges, func(x, y report.Edge) int {
		return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To), cmp.Compare(x.Port, y.Port))
	})
	return graph
}

// addUsers adds the routes, webhooks, APIServices and monitors of a Service.
func (b *Builder) addUsers(service *corev1.Service, verdict report.Service, id string) {
	var edges []report.Edge
	for _, use := range b.snap.UsesOf(snapshot.KeyOf(service)) {
		edge := b.edgeOf(use, id)
		edge.Cause = causeFor(use.Ref(), verdict)
		if consumers.IsLive(use) && !b.users.Fits(use, service) {
			edge.Cause = report.RoutePortMissing
		}
		edges = append(edges, edge)
	}
	for _, ref := range snapshot.Refs(b.users.MonitorsOf(service)) {
		from := b.add(nodeFor(report.LayerRoute, ref))
		edges = append(edges, report.Edge{From: from, To: id, Link: report.LinkOK, Cause: causeFor(ref, verdict)})
	}
	b.addOnce(edges)
}

func causeFor(user report.Object, verdict report.Service) report.Code {
	finding, _ := lists.Find(verdict.Findings, func(finding report.Finding) bool {
		return finding.Code.Class() == report.ClassUser && finding.Subject == user
	})
	return finding.Code
}

func (b *Builder) edgeOf(use snapshot.Use, to string) report.Edge {
	edge := report.Edge{From: b.add(nodeFor(report.LayerRoute, use.Ref())), To: to, Link: report.LinkOK}
	if use.Backend.Port != intstr.FromInt32(0) {
		edge.Port = use.Backend.Port.String()
	}
	return edge
}

// addOnce draws one edge for all the rules of a user that name the same port. One with a cause is broken.
func (b *Builder) addOnce(edges []report.Edge) {
	drawn := map[[3]string]bool{}
	for _, edge := range edges {
		if edge.Cause != "" {
			edge.Link = report.LinkBroken
		}
		key := [3]string{edge.From, edge.To, edge.Port}
		if !drawn[key] {
			drawn[key] = true
			b.edges = append(b.edges, edge)
		}
	}
}

// AddDanglingRoutes adds the users in a namespace, or in all, that name a Service which does not exist.
func (b *Builder) AddDanglingRoutes(namespace string) {
	var edges []report.Edge
	for _, use := range b.snap.Uses(namespace) {
		if !consumers.IsLive(use) || !b.users.NamesMissingService(use) {
			continue
		}
		node := nodeForService(use.Service())
		node.Missing = true
		edge := b.edgeOf(use, b.add(node))
		edge.Link = report.LinkBroken
		edges = append(edges, edge)
	}
	b.addOnce(edges)
}
