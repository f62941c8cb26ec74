// Package cases holds the plugin's answers against the expectations in testdata,
// for the tests on files and those on a live cluster alike.
package cases

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/report"
)

// Case is a folder with an input and an expected.json. testdata/README.md describes the keys.
type Case struct {
	Name, Dir   string
	Input       string
	KubeVersion string
	Namespace   string
	Services    map[string]Expectation
	Versions    map[string]Expectation
	Lowest      *string
	Notes       []string
	Anywhere    *Expectation
	Runs        []Run
	Live
}

// Expectation is what must hold for a Service or a resource. Unset fields are not checked.
type Expectation struct {
	Status         report.Status
	StatusIn       []report.Status
	ReadyAddresses *int
	Ports          *[]int
	ResolvesTo     report.Resolution
	Drift          *bool
	APIsDisagree   *bool

	Cause    report.Code
	Also     []report.Code
	Mentions []string
	// Not and NotMentions are codes and text that must not be among the findings.
	Not         []report.Code
	NotMentions []string
	Reason      report.Reason
	NoErrors    bool
	// CausedBy is the name of a Service, or null where there must be none.
	CausedBy json.RawMessage
	// Fix is a number, or null where no patch is justified.
	Fix       json.RawMessage
	FixTarget string
	// FixRestores is a URL that must answer once the first finding's command has run.
	FixRestores string

	Lowest, LowestLive, Desired *string
	State                       report.UpgradeState
	HeldBy, NotHeldBy           []string
}

// Load reads the cases in the folders that match a pattern.
func Load(pattern string) ([]Case, error) {
	files, err := filepath.Glob(filepath.Join(pattern, "expected.json"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("no cases match %s: %w", pattern, cmp.Or(err, os.ErrNotExist))
	}
	var all []Case
	for _, file := range files {
		c := Case{Dir: filepath.Dir(file), Input: "objects.yaml"}
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &c)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		c.Name, c.Input = filepath.Base(c.Dir), filepath.Join(c.Dir, c.Input)
		all = append(all, c)
	}
	return all, nil
}

// FileArgs are the arguments that make the plugin read the case's input.
func (c Case) FileArgs() []string {
	if c.KubeVersion == "" {
		return []string{"-f", c.Input}
	}
	return []string{"-f", c.Input, "--kube-version", c.KubeVersion}
}

// Runner runs a command of the plugin on the case's namespace, and decodes its JSON.
type Runner func(command string, into any)

type faults []string

func (f *faults) unless(ok bool, format string, args ...any) {
	if !ok {
		*f = append(*f, fmt.Sprintf(format, args...))
	}
}

func expect[T comparable](f *faults, what string, got T, want *T) {
	if want != nil {
		f.unless(got == *want, "%s is %v, want %v", what, got, *want)
	}
}

func ifSet[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Check returns the ways in which the plugin's answers differ from what is expected.
func (c Case) Check(run Runner) []string {
	var f faults
	if len(c.Services) > 0 {
		var explained report.Services
		var diffed report.Diff
		run("explain", &explained)
		run("diff", &diffed)
		for name, want := range c.Services {
			i := slices.IndexFunc(explained.Services, func(s report.Service) bool { return s.Name == name })
			j := slices.IndexFunc(diffed.Services, func(s report.ServiceDiff) bool { return s.Name == name })
			f.unless(i >= 0 && j >= 0, "%s is not reported", name)
			if i >= 0 && j >= 0 {
				want.checkService(&f, explained.Services[i], diffed.Services[j])
			}
		}
		for _, text := range c.Notes {
			f.unless(strings.Contains(strings.Join(explained.Notes, "\n"), text),
				"the notes do not mention %q: %q", text, explained.Notes)
		}
	}
	if c.Anywhere != nil {
		c.Anywhere.checkAnywhere(&f, run)
	}
	if c.Versions != nil || c.Lowest != nil {
		var versions report.Versions
		run("versions", &versions)
		expect(&f, "the lowest of the stack", versions.Lowest, c.Lowest)
		for name, want := range c.Versions {
			i := slices.IndexFunc(versions.Resources, func(r report.Resource) bool { return r.Kind+"/"+r.Name == name })
			f.unless(i >= 0, "%s is not reported", name)
			if i >= 0 {
				want.checkResource(&f, name, versions.Resources[i])
			}
		}
	}
	slices.Sort(f)
	return f
}

func (e Expectation) checkService(f *faults, got report.Service, diff report.ServiceDiff) {
	name := got.Name
	expect(f, name+": status", got.Status, ifSet(e.Status))
	f.unless(e.StatusIn == nil || slices.Contains(e.StatusIn, got.Status),
		"%s: status is %s, want one of %v", name, got.Status, e.StatusIn)
	expect(f, name+": readyAddresses", got.ReadyAddresses, e.ReadyAddresses)
	expect(f, name+": resolvesTo", diff.ResolvesTo, ifSet(e.ResolvesTo))
	expect(f, name+": drift", ptr.Deref(diff.Drift, false), e.Drift)
	expect(f, name+": apisDisagree", ptr.Deref(diff.APIsDisagree, false), e.APIsDisagree)
	var ready []int
	for _, port := range got.Ports {
		ready = append(ready, port.Ready)
	}
	f.unless(e.Ports == nil || slices.Equal(ready, *e.Ports), "%s: ready per port is %v, want %v", name, ready, e.Ports)
	e.checkFindings(f, name, got.Findings)
}

func (e Expectation) checkResource(f *faults, name string, got report.Resource) {
	expect(f, name+": lowest", got.Lowest, e.Lowest)
	expect(f, name+": lowestLive", got.LowestLive, e.LowestLive)
	expect(f, name+": desired", got.Desired, e.Desired)
	expect(f, name+": state", got.State, ifSet(e.State))
	for _, holder := range slices.Concat(e.HeldBy, e.NotHeldBy) {
		holds := slices.ContainsFunc(got.HeldBy, func(o report.Object) bool { return o.Name == holder })
		expect(f, name+": held by "+holder, holds, ptr.To(slices.Contains(e.HeldBy, holder)))
	}
	e.checkFindings(f, name, got.Findings)
}

func (e Expectation) checkFindings(f *faults, name string, findings []report.Finding) {
	var codes []report.Code
	fine := slices.Contains([]report.Status{report.StatusHealthy, report.StatusIdle, report.StatusExternal}, e.Status)
	for _, finding := range findings {
		codes = append(codes, finding.Code)
		tooSevere := fine && finding.Severity != report.SeverityInfo ||
			e.NoErrors && finding.Severity == report.SeverityError
		f.unless(!tooSevere, "%s: false alarm %s: %s", name, finding.Code, finding.Message)
		patches := finding.Fix != nil && finding.Fix.Patch != nil
		f.unless(string(e.Fix) != "null" || !patches,
			"%s: %s offers a patch where none is justified", name, finding.Code)
	}
	for _, code := range e.Also {
		f.unless(slices.Contains(codes, code), "%s: no %s among %v", name, code, codes)
	}
	cause := slices.Index(codes, e.Cause)
	f.unless(e.Cause == "" || cause == 0 || fine && cause > 0,
		"%s: the findings are %v, want %s first", name, codes, e.Cause)
	text, _ := json.Marshal(findings) // they came from JSON
	for _, mention := range e.Mentions {
		f.unless(strings.Contains(string(text), mention), "%s: the findings do not mention %q: %s", name, mention, text)
	}
	e.checkCause(f, name, findings)
	for _, code := range e.Not {
		f.unless(!slices.Contains(codes, code), "%s: %s does not apply", name, code)
	}
	for _, mention := range e.NotMentions {
		f.unless(!strings.Contains(string(text), mention), "%s: the findings mention %q: %s", name, mention, text)
	}
	fix := &report.Fix{}
	if len(findings) > 0 && findings[0].Fix != nil {
		fix = findings[0].Fix
	}
	if e.Fix != nil && string(e.Fix) != "null" {
		f.unless(fix.Patch != nil && fmt.Sprint(ptr.Deref(fix.ReadyAddressesAfter, -1)) == string(e.Fix),
			"%s: want a patch that leaves %s ready, got: %s", name, e.Fix, fix.Summary)
	}
	expect(f, name+": the fix's target", ptr.Deref(fix.Target, report.Object{}).String(), ifSet(e.FixTarget))
}

func (e Expectation) checkCause(f *faults, name string, findings []report.Finding) {
	var first report.Finding
	if len(findings) > 0 {
		first = findings[0]
	}
	expect(f, name+": the reason", first.Reason, ifSet(e.Reason))
	causedBy := "null"
	if first.CausedBy != nil {
		causedBy = strconv.Quote(first.CausedBy.Name)
	}
	expect(f, name+": causedBy", causedBy, ifSet(string(e.CausedBy)))
}
