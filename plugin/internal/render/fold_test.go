package render

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// cluster has some healthy Services, and last of all one that is down.
func cluster(healthy int) *report.Topology {
	topology := &report.Topology{}
	ready := true
	for i := range healthy {
		name := fmt.Sprintf("app-%d", i)
		service, workload, pod := "Service/"+name, "Deployment/"+name, "Pod/"+name
		topology.Nodes = append(topology.Nodes,
			report.Node{ID: service, Layer: report.LayerService, Namespace: "a", Name: name,
				Status: report.StatusHealthy},
			report.Node{ID: workload, Layer: report.LayerWorkload, Kind: "Deployment", Namespace: "a", Name: name},
			report.Node{ID: pod, Layer: report.LayerPod, Namespace: "a", Name: name + "-x", Ready: &ready})
		topology.Edges = append(topology.Edges, report.Edge{
			From: service, To: workload, Link: report.LinkOK, Selected: []string{pod}, Serving: []string{pod},
		})
	}
	down := report.Node{ID: "zoo", Layer: report.LayerService, Namespace: "a", Name: "zoo", Status: report.StatusDown}
	topology.Nodes = append(topology.Nodes, down)
	return topology
}

func TestTreeLeadsWithWhatIsBrokenAndFoldsTheRest(t *testing.T) {
	for _, test := range []struct {
		healthy      int
		wide, folded bool
	}{{5, false, false}, {6, false, true}, {6, true, false}} {
		text := Style{Wide: test.wide}.Tree(cluster(test.healthy))
		if !strings.HasPrefix(text, "a/zoo  DOWN") || !strings.Contains(text, "a/app-4") {
			t.Errorf("%+v: the broken Service is not first, or a healthy one is lost:\n%s", test, text)
		}
		if strings.Contains(text, "Deployment, 1 Pod") != test.folded ||
			strings.Contains(text, "app-4-x") == test.folded {
			t.Errorf("%+v:\n%s", test, text)
		}
	}
}
