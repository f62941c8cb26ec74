package render

import (
	"testing"
	"time"

	"kubectl-es-services/pkg/report"
)

// The golden files of wait and --watch need a cluster, and have no color.
func TestLinesOfWaitAndWatch(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	up := report.Service{Namespace: "shop", Name: "web", Status: report.StatusHealthy, ReadyAddresses: 2,
		Ports: []report.Port{{Port: 80, Protocol: "TCP", Ready: 2}}}
	down := report.Service{
		Namespace: "shop", Name: "web", Status: report.StatusDown, Ports: []report.Port{{Port: 80, Protocol: "TCP"}},
		Findings: []report.Finding{{Code: report.ScaledToZero, Severity: report.SeverityError, Message: "None\nleft."}},
	}
	node := report.Object{Kind: "Node", Name: "a"}
	rolling := report.Resource{
		Kind: "Elasticsearch", Namespace: "shop", Name: "logs", Lowest: "8.9.2", Desired: "8.10.4",
		State: report.UpgradeStateUpgrading,
		Pods:  []report.VersionCount{{Version: "8.9.2", Count: 2}, {Version: "8.10.4", Count: 4}},
	}
	for _, test := range [][2]string{
		{Style{}.Headlines([]report.Service{up}), "shop/web  HEALTHY  2 ready addresses on 80/TCP\n"},
		{Style{Color: true}.Headlines([]report.Service{down}),
			"\x1b[1mshop/web\x1b[0m  \x1b[1;31mDOWN\x1b[0m  port 80/TCP has no endpoints\n" +
				"  \x1b[1mCause\x1b[0m  None left. [ScaledToZero]\n"},
		{Style{}.ServiceChange(report.ServiceChange{Time: at, Service: down}, true),
			"2026-01-02T03:04:05Z  shop/web  DOWN  port 80/TCP has no endpoints  [ScaledToZero]  None left.\n"},
		{
			Style{}.ServiceChange(report.ServiceChange{Time: at, Service: down, Root: &node}, false),
			"2026-01-02T03:04:05Z  shop/web  DOWN  port 80/TCP has no endpoints  [ScaledToZero]  root cause: Node a\n",
		},
		{Style{}.ServiceChange(report.ServiceChange{Time: at, Service: down, Change: report.ChangeDeleted}, false),
			"2026-01-02T03:04:05Z  shop/web  DELETED\n"},
		{
			Style{}.ResourceChange(report.ResourceChange{Time: at, Resource: rolling}),
			"2026-01-02T03:04:05Z  shop Elasticsearch/logs  UPGRADING  " +
				"lowest 8.9.2, desired 8.10.4, Pods: 2 at 8.9.2, 4 at 8.10.4\n",
		},
	} {
		if test[0] != test[1] {
			t.Errorf("got  %q\nwant %q", test[0], test[1])
		}
	}
}
