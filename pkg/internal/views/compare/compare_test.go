package compare

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files"
	"kubectl-es-services/pkg/report"
)

const shop = `{apiVersion: v1, kind: Service, metadata: {name: db, uid: a}, spec: {selector: {app: db}}}
---
{apiVersion: v1, kind: Service, metadata: {name: cache, uid: b}, spec: {selector: {app: cache}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: c}, spec: {template: {
  metadata: {labels: {app: web}}, spec: {containers: [{name: a, env: [{name: DB_HOST, value: db}]}]}}}}`

func stateOf(t *testing.T, objects string, services ...report.Service) State {
	t.Helper()
	input, err := files.Read([]string{"-"}, files.Options{Stdin: strings.NewReader(objects)})
	if err != nil {
		t.Fatal(err)
	}
	return State{&report.Services{Services: services}, snapshot.New(input.Completed)}
}

// db returns a verdict on the Service db. A fault is a code and a severity, as "NoReadyEndpoints error".
func db(status report.Status, ready int, faults ...string) report.Service {
	service := report.Service{
		Namespace: "default", Name: "db", Status: status, ReadyAddresses: ready,
		Ports: []report.Port{{Port: 5432, Ready: ready}},
	}
	for _, fault := range faults {
		code, severity, _ := strings.Cut(fault, " ")
		service.Findings = append(service.Findings,
			report.Finding{Code: report.Code(code), Severity: report.Severity(severity)})
	}
	return service
}

func newCodes(found []report.Finding) string {
	var codes []string
	for _, finding := range found {
		if finding.New {
			codes = append(codes, string(finding.Code))
		}
	}
	return strings.Join(codes, " ")
}

func TestMark(t *testing.T) {
	const healthy, degraded, down = report.StatusHealthy, report.StatusDegraded, report.StatusDown
	for name, test := range map[string]struct {
		before, now report.Service
		want        string
	}{
		"the same fault":  {db(degraded, 1, "A warning"), db(degraded, 1, "A warning"), ":"},
		"a new fault":     {db(healthy, 1), db(degraded, 1, "A warning"), "worse:A"},
		"a graver fault":  {db(degraded, 1, "A warning"), db(degraded, 1, "A error"), "worse:A"},
		"a lighter fault": {db(degraded, 1, "A error"), db(degraded, 1, "A warning"), ":"},
		"twice as often":  {db(degraded, 1, "A error"), db(degraded, 1, "A error", "A error"), "worse:A"},
		"another order":   {db(down, 0, "A error", "B error"), db(down, 0, "B error", "A error"), ":"},
		"the last Pod":    {db(degraded, 1, "A error"), db(down, 0, "A error"), "worse:A"},
		"only info":       {db(healthy, 1), db(healthy, 1, "A info"), ":A"},
		"fixed":           {db(down, 0, "A error"), db(healthy, 1), "better:"},
	} {
		now := stateOf(t, shop, test.now)
		Mark(stateOf(t, shop, test.before), now)
		service := now.Report.Services[0]
		if got := fmt.Sprint(service.Effect, ":", newCodes(service.Findings)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCallersThatLoseTheirService(t *testing.T) {
	for name, test := range map[string]struct {
		edit []string
		want string
	}{
		"nothing changes": {nil, ""},
		"it is renamed":   {[]string{"name: db,", "name: pg,"}, "db ServiceRemoved error;"},
		"with its caller": {
			[]string{"name: db,", "name: pg,", "value: db", "value: pg"}, "db ServiceRemoved warning;",
		},
		"another Service":        {[]string{"value: db", "value: cache"}, ""},
		"a name that is missing": {[]string{"value: db", "value: postgres"}, "web NameNotResolved error;"},
		"a host outside":         {[]string{"value: db", "value: db.example.com"}, ""},
	} {
		before := stateOf(t, shop, db(report.StatusHealthy, 1))
		now := stateOf(t, strings.NewReplacer(test.edit...).Replace(shop))
		AddRemoved(before, now, nil)
		AddMisdirected(before, now, nil)
		got := ""
		for _, other := range now.Report.Others {
			got += fmt.Sprintf("%s %s %s;", other.Name, other.Findings[0].Code, other.Findings[0].Severity)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnOutageOnlyWhileThePodsAreOld(t *testing.T) {
	working, broken := db(report.StatusHealthy, 1), db(report.StatusDown, 0, "SelectorMismatch error")
	for name, test := range map[string]struct {
		before, moment, end report.Service
		want                int
	}{
		"it passes":       {working, broken, working, 1},
		"it never breaks": {working, working, working, 0},
		"it was down":     {broken, broken, working, 0},
	} {
		end := stateOf(t, shop, test.end)
		AddOutages(stateOf(t, shop, test.before), stateOf(t, shop, test.moment), end, nil)
		found := end.Report.Services[0].Findings
		if len(found) != test.want || test.want > 0 && found[0].Code != report.OutageDuringRollout {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}
