//go:build e2e && node

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"kubectl-es-services/pkg/report"
)

// testUpgradeByThePlan runs the printed plan from 8.18 to 9.1, while a watch sees every moment of it.
func testUpgradeByThePlan(s *stackLab) {
	nodeSets := "nodeSets: [" + s.nodeSet("master", 3, "master") + ", " + s.nodeSet("data", 1, "data") + "]"
	s.apply(s.namespace, elasticsearch(firstVersion, nodeSets)+kibana(firstVersion, "elasticsearchRef: {name: logs}"))
	s.awaitReady("es/logs")
	s.awaitReady("kb/logs")

	var open, chosen report.Versions
	s.report(&open, "versions", "-n", s.namespace, "--target", lastVersion)
	if step := open.Plan.Steps[0]; !step.Open || step.Command != "" {
		s.t.Errorf("without --via, the first step is %+v", step)
	}
	got := s.report(&chosen, "versions", "-n", s.namespace, "--target", lastVersion, "--via", stopVersion)
	if len(chosen.Plan.Steps) != 4 || len(chosen.Plan.Blockers) > 0 {
		s.t.Fatalf("want four steps: %s", got)
	}

	stopWatch := s.watchVersions()
	for _, step := range chosen.Plan.Steps {
		s.succeed(s.command("sh", "-c", step.Command))
		s.passGate(step)
		target := strings.ToLower(step.Resource.String())
		var result report.Versions
		s.report(&result, "versions", target, "-n", s.namespace)
		status := s.kubectl("-n", s.namespace, "get", target, "-o", "jsonpath={.status.version}")
		if result.Lowest != step.To || status != step.To {
			s.t.Errorf("past the gate to %s, LOWEST is %s and status.version is %s", step.To, result.Lowest, status)
		}
	}
	s.checkMoments(stopWatch())
}

func (s *stackLab) checkMoments(rows []report.Resource) {
	var next []string
	for _, row := range rows {
		if len(row.Findings) > 0 {
			s.t.Errorf("in a normal upgrade, versions says %+v", row)
		}
		for _, set := range row.NodeSets {
			if set.Next {
				next = append(next, set.Name)
			}
		}
		// The operator must take the node set that we call next, and leave the masters until that is done.
		if len(row.NodeSets) == 2 && row.NodeSets[0].Next && row.NodeSets[1].Template == row.Desired {
			s.t.Errorf("the operator has begun with the masters: %+v", row)
		}
	}
	if got := strings.Join(slices.Compact(next), " "); got != "data master data master" {
		s.t.Errorf("in %d rows, the next node sets were %q", len(rows), got)
	}
}

// watchVersions starts a watch. The function that it returns ends that, and returns every row that it printed.
func (s *stackLab) watchVersions() func() []report.Resource {
	var output bytes.Buffer
	watch := s.pluginCommand("versions", "-n", s.namespace, "--watch", "-o", "json")
	watch.Stdout = &output
	s.must(watch.Start())
	stop := sync.OnceFunc(func() {
		_ = watch.Process.Signal(os.Interrupt) // if it has ended already, rows are missing
		_ = watch.Wait()
	})
	s.t.Cleanup(stop)
	return func() (rows []report.Resource) {
		stop()
		for decoder := json.NewDecoder(&output); decoder.More(); {
			var change report.ResourceChange
			s.must(decoder.Decode(&change))
			rows = append(rows, change.Resource)
		}
		return rows
	}
}

// passGate runs the gate of a step, and runs explain again and again meanwhile.
// A Service is truly empty while Kibana is recreated, but no resource is ever at fault.
func (s *stackLab) passGate(step report.PlanStep) {
	gate := s.command("sh", "-c", step.Gate+" --timeout "+operatorPatience.String())
	ended := make(chan error, 1)
	go func() {
		output, err := gate.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%s: %w\n%s", step.Gate, err, output)
		}
		ended <- err
	}()
	for {
		var result report.Services
		if got := s.report(&result, "explain", "-n", s.namespace); len(result.Others) > 0 {
			s.t.Errorf("in a normal upgrade, explain finds a fault: %s", got)
		}
		select {
		case err := <-ended:
			s.must(err)
			return
		case <-time.After(2 * time.Second):
		}
	}
}

// testRollback goes to a version at which the node does not start, and back.
func testRollback(s *stackLab) {
	s.apply(s.namespace, elasticsearch(stopVersion, s.oneNode()))
	s.awaitReady("es/logs")
	unknownSetting := strings.Replace(s.oneNode(), "config: {", "config: {no_such_setting: 1, ", 1)
	s.apply(s.namespace, elasticsearch(lastVersion, unknownSetting))
	// The crash is UpgradeStalled, or ContainerCrashing if the upgrade cannot be told from the cluster's first start.
	s.awaitCause("es/logs", anyCode, "unknown setting [no_such_setting]")
	s.apply(s.namespace, elasticsearch(stopVersion, s.oneNode()))
	s.repair("es/logs", s.awaitCause("es/logs", report.UnsupportedUpgradePath, "refuses to go back"))
}
