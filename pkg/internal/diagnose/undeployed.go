package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/ingest"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// podlessGroups are the ends of API groups whose objects are known to make no Pods
// for a chart's Services to select.
var podlessGroups = []string{
	".k8s.io", "cert-manager.io", "istio.io", "linkerd.io", "keda.sh", "external-secrets.io", "bitnami.com", "traefik.io",
	"traefik.containo.us", "projectcontour.io", "konghq.com", "route.openshift.io", "security.openshift.io", "cloud.google.com",
	"networking.gke.io", "k8s.aws", "kyverno.io", "cilium.io", "projectcalico.org", "secrets.hashicorp.com", "k8s.elastic.co",
}

var podlessKinds = wordsOf("ServiceMonitor PodMonitor PrometheusRule Probe ScrapeConfig AlertmanagerConfig AnalysisTemplate GrafanaDashboard")

// unpredictable reports whether manifests hold a resource of an operator that
// may make the Pods. If so, nobody can say yet that none will match.
func (s *subject) unpredictable() bool {
	if !s.Undeployed {
		return false
	}
	operators := s.operatorResources()[s.service.Namespace]
	if len(operators) > 0 {
		s.giveUp(fmt.Sprintf("no Pod template matches, but the operator of %s may make its Pods", operators[0]))
	}
	return len(operators) > 0
}

func (d *Doctor) operatorResources() map[string][]report.Object {
	if d.operators != nil {
		return d.operators
	}
	d.operators = map[string][]report.Object{}
	for _, kind := range d.snap.Kinds() {
		podless := slices.ContainsFunc(podlessGroups, func(group string) bool { return strings.HasSuffix(kind.Group, group) })
		if podless || podlessKinds[kind.Kind] || ingest.APIOf(kind) != nil {
			continue
		}
		for _, object := range snapshot.List[snapshot.Object](d.snap, kind, "") {
			if snapshot.AsWorkload(object) == nil {
				d.operators[object.GetNamespace()] = append(d.operators[object.GetNamespace()], snapshot.Ref(object))
			}
		}
	}
	return d.operators
}

// mayBeLabelledLater reports whether a template lacks only labels that Pods
// get while they run, such as that of an elected leader.
func (s *subject) mayBeLabelledLater(miss nearMiss) bool {
	later := !slices.ContainsFunc(miss.gaps, func(g gap) bool {
		_, inTemplate := miss.labels[g.key]
		elected := isLeader(map[string]string{g.key: g.value}) || slices.Contains(keyWords(g.key), "role")
		return !elected && (inTemplate || !tellsPeersApart(g.key, g.value) || keyName(g.key) == "version")
	})
	if later {
		s.giveUp(fmt.Sprintf("it selects %s=%s, which the Pods of %s may get only at run time", miss.gaps[0].key, miss.gaps[0].value, miss.workload.Ref))
	}
	return later
}

func (s *subject) giveUp(why string) {
	s.verdict = report.StatusUnknown
	s.snap.Note(fmt.Sprintf("%s/%s cannot be predicted: %s.", s.service.Namespace, s.service.Name, why))
}
