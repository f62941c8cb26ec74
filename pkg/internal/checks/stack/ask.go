package stack

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/esapi"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// podsToTry is the most Pods of one cluster that are asked, one after the other.
const podsToTry = 3

// ask returns what Elasticsearch says of itself, or nil. A diagnostics archive has
// the answers already; a running cluster is asked only if the user wants that.
func (m *member) ask(wanted bool) *esapi.Cluster {
	if !m.runs(eck.Elasticsearch) && m.ref.Kind != traits.OpenSearch {
		return nil
	}
	var cluster *esapi.Cluster
	var whyNot string
	switch {
	case m.workload != nil:
		whyNot = "only for a cluster of ECK's is it known where the password is"
	case !m.snap.Live:
		cluster = m.askArchive()
		whyNot = "the input has no diagnostics of it"
	case wanted:
		cluster, whyNot = m.askPods()
	}
	if cluster == nil {
		if wanted && whyNot != "" {
			m.snap.Note(fmt.Sprintf("%s was not asked: %s.", m.ref, whyNot))
		}
		return nil
	}
	for _, api := range esapi.APIs {
		if whyNot := cluster.Problems[api]; whyNot != "" {
			path, _, _ := strings.Cut(api.Path(), "?")
			m.snap.Note(fmt.Sprintf("%s gave no %s: %s.", m.ref, path, whyNot))
		}
	}
	return cluster
}

func (m *member) askArchive() *esapi.Cluster {
	var cluster *esapi.Cluster
	for _, api := range esapi.APIs {
		answer, held := m.snap.Ask(snapshot.Question{
			Topic: snapshot.ElasticsearchFile, Namespace: m.ref.Namespace, Resource: m.ref.Name, File: string(api),
		})
		if held && cluster == nil {
			cluster = &esapi.Cluster{}
		}
		if held && cluster.Wants(api) {
			cluster.Add(api, []byte(answer.Text))
		}
	}
	return cluster
}

// askPods goes on to another Pod if one does not answer or has no master: it may be the only one that is cut off.
// It returns neither a cluster nor a problem while a question is still open.
func (m *member) askPods() (cluster *esapi.Cluster, whyNot string) {
	whyNot = "no Pod of it runs"
	for _, h := range lists.First(m.podsToAsk(), podsToTry) {
		answer, tried := m.snap.Ask(snapshot.Question{
			Topic: snapshot.ElasticsearchNode, Namespace: m.ref.Namespace, Pod: h.pod.Name,
			Scheme: m.schemeOf(h.pod), Resource: m.ref.Name,
		})
		if !tried {
			return nil, ""
		}
		if said := snapshot.ValueOf[*esapi.Cluster](answer); said != nil {
			cluster = said
			if !said.NoMaster {
				break
			}
			continue
		}
		whyNot = answer.Problem
		if !answer.TryAnother {
			break
		}
	}
	return cluster, whyNot
}

// podsToAsk returns the running Pods of the resource's own StatefulSets: ready ones first, and among them masters.
func (m *member) podsToAsk() []holder {
	pods := slices.Clone(lists.Filter(m.pods(), func(h holder) bool {
		owner := m.snap.Namespace(m.ref.Namespace).WorkloadOf(h.pod).Ref
		isOwn := owner.Kind == "StatefulSet" && strings.HasPrefix(owner.Name, m.id.Prefix())
		return isOwn && m.isRunning(h) && snapshot.IsActive(h.pod)
	}))
	place := func(h holder) int {
		switch {
		case !isReady(h):
			return 2
		case !h.isMaster():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(pods, func(a, b holder) int { return place(a) - place(b) })
	return pods
}

// schemeOf returns http only if the resource itself turns TLS off. The request carries a password, so a label on
// the Pod is not enough.
func (m *member) schemeOf(pod *corev1.Pod) string {
	if m.resource != nil && m.resource.Scheme() == "http" && eck.Scheme(m.id.Product, pod) != "https" {
		return "http"
	}
	return "https"
}

func describeCluster(cluster *esapi.Cluster) *report.Cluster {
	if cluster == nil || cluster.Health == nil && cluster.Nodes == nil {
		return nil
	}
	described := &report.Cluster{Nodes: []report.ClusterNode{}}
	if health := cluster.Health; health != nil {
		described.Health = health.Status
		described.UnassignedShards = health.Unassigned
		described.MovingShards = health.Initializing + health.Relocating
	}
	if cluster.Nodes != nil {
		for _, node := range cluster.Nodes.Sorted() {
			described.Nodes = append(described.Nodes, report.ClusterNode{Name: node.Name, Version: node.Version})
		}
	}
	return described
}
