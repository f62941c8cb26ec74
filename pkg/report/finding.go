package report

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Severity says how much a finding matters.
type Severity string

// The severities of a finding.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
)

// AtLeast reports whether s is as severe as other, or more.
func (s Severity) AtLeast(other Severity) bool {
	return s == other || s == SeverityError || other == SeverityInfo
}

// Finding is one fault, with its evidence and what to do about it.
// Message, Evidence and the texts of Fix are for people and may be reworded.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	Objects  []Object `json:"objects"`
	Fix      *Fix     `json:"fix,omitempty"`
	// Reason is a finer cause under Code. It too keeps its meaning for good.
	Reason Reason `json:"reason,omitempty"`
	// CausedBy is the Service, down or missing, that this fault waits for.
	CausedBy *Object `json:"causedBy,omitempty"`
	// Since is when the fault began, where the objects say.
	Since time.Time `json:"since,omitzero"`
	// Locations are the manifests of the first few Objects that are not deployed.
	Locations []Location `json:"locations,omitempty"`
	// New is true if the fault was not there without --with, or at --since.
	New bool `json:"new,omitempty"`
	// Facts are the lines of Evidence before they were joined, for laying out.
	Facts []Fact `json:"-"`

	// The fields below say what the finding is about. Code reads them, and never the texts or the order of Objects.

	// Subject is the object at fault, such as a route or an ECK resource. It is empty if that is the Service.
	Subject Object `json:"-"`
	// Pods are the first few Pods whose own state is the fault.
	Pods []Object `json:"-"`
	// Ports are the ports of the Service that the fault is on, and TargetPorts those of the Pods.
	Ports       []int32 `json:"-"`
	TargetPorts []int32 `json:"-"`
	// Outlook says whether waiting helps, where that is known.
	Outlook Outlook `json:"-"`
	// Caller is the client whose call fails, for a finding on a known call.
	Caller Object `json:"-"`
	// Step is where a trace met the fault.
	Step StepName `json:"-"`
	// MayBeOver is true if only a line in a controller's log shows the fault, so that it may be fixed by now.
	MayBeOver bool `json:"-"`
}

// Outlook says what becomes of a fault if nobody acts.
type Outlook string

// The outlooks.
const (
	OutlookPassing Outlook = "passing" // a normal step, such as a Pod that is starting
	OutlookLagging Outlook = "lagging" // normal for a moment after a change, until the controllers catch up
	OutlookFinal   Outlook = "final"   // no waiting cures it
)

// StandardInput is the File of a manifest that was piped in.
const StandardInput = "standard input"

// Location is where the manifest of an object starts.
type Location struct {
	Object Object `json:"object"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Template is the Helm template that the manifest was rendered from, starting with the name of the chart.
	Template string `json:"template,omitempty"`
}

// Fact is one line of evidence. Its Label may be empty.
type Fact struct {
	Label string
	Value string
	// About is the object that the line describes, where code needs to know that.
	About Object
}

// String returns the line as Evidence has it.
func (f Fact) String() string {
	if f.Label == "" {
		return f.Value
	}
	return f.Label + ": " + f.Value
}

// Object names a Kubernetes object.
type Object struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// String returns Kind/name.
func (o Object) String() string { return o.Kind + "/" + o.Name }

// Fix is advice, and a patch or a new object where one is justified.
type Fix struct {
	Summary string `json:"summary"`
	// Warnings are the costs of the fix, and what else must change with it.
	Warnings []string `json:"warnings,omitempty"`
	Target   *Object  `json:"target,omitempty"`
	// PatchType is a value of kubectl patch --type.
	PatchType string          `json:"patchType,omitempty"`
	Patch     json.RawMessage `json:"patch,omitempty"`
	// Manifest is the YAML of an object to create, in place of a patch.
	Manifest string `json:"manifest,omitempty"`
	// Command applies the fix, and is safe to paste into a POSIX shell.
	Command string `json:"command,omitempty"`
	// File holds a target that is not deployed yet. There is then no Command.
	File string `json:"file,omitempty"`
	// ReadyAddressesAfter is the predicted count on the emptiest port once fixed.
	ReadyAddressesAfter *int `json:"readyAddressesAfter,omitempty"`
	// Investigate is a command that only reads, and shows more about the fault.
	Investigate string `json:"investigate,omitempty"`
	// CommandLine and InvestigateLine are Command and Investigate before they
	// were joined, for laying out.
	CommandLine     CommandLine `json:"-"`
	InvestigateLine CommandLine `json:"-"`
}

// CommandLine is a shell command. The zero value is no command.
type CommandLine struct {
	// Words are each quoted for a POSIX shell.
	Words []string
	// Input is a YAML mapping that the command reads from standard input.
	Input string
}

// Then returns a command that runs next once this one has succeeded. This one must have no Input.
func (c CommandLine) Then(next CommandLine) CommandLine {
	return CommandLine{Words: slices.Concat(c.Words, []string{"&&"}, next.Words), Input: next.Input}
}

// String returns the command as one would paste it. No line of a YAML mapping
// is the bare word that ends the here-document.
func (c CommandLine) String() string {
	line := strings.Join(c.Words, " ")
	if c.Input == "" {
		return line
	}
	return line + " <<'EOF'\n" + c.Input + "EOF"
}
