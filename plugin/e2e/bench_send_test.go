//go:build e2e && bench && node

package e2e

import (
	"os"
	"slices"
	"testing"
)

// benchmarkSend times trace --send on the drill's shop: healthy, and with the faults that are slowest to find.
func benchmarkSend(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("a cluster with Nodes needs root")
	}
	l := startNodeLab(t)
	s := l.startShop()
	healthy := l.pluginJob("a URL that works", 0, "trace", frontURL, "--send")
	l.measure(10, healthy)
	rows := []row{{job: healthy, target: "3 s"}}
	timed := []string{
		"expired certificate", "error two calls further", "dependency hangs", "firewall drops DNS queries",
		"stale proxy rules", "no route between Nodes",
	}
	for _, incident := range incidents {
		if !slices.Contains(timed, incident.name) {
			continue
		}
		l.run(incident.name, func(l *lab) {
			l.judgeIncident(s, incident)
			failing := l.pluginJob(incident.name, 1, "trace", incident.url, "--send")
			l.measure(3, failing)
			rows = append(rows, row{job: failing, target: "10 s"})
		})
		l.restore(s)
	}
	printTable(byTime, rows...)
}
