package plugin

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
)

// judgeFlags decide which findings count, and which of them fail the command.
type judgeFlags struct {
	failOn string
	ignore []string
	// chosen is true if the user gave --fail-on.
	chosen bool
}

const failOnNone = "none"

var failOnChoices = []string{string(report.SeverityError), string(report.SeverityWarning), failOnNone}

func (f *judgeFlags) addIgnore(command *cobra.Command) {
	f.failOn = failOnNone
	command.Flags().StringSliceVar(&f.ignore, "ignore", nil, "Leave out findings with this `CODE`. Repeatable")
	completeFlag(command, "ignore", completeCodes)
}

func (f *judgeFlags) addTo(command *cobra.Command) {
	f.addIgnore(command)
	command.Flags().StringVar(&f.failOn, "fail-on", string(report.SeverityError),
		"Exit 1 for a finding of this `SEVERITY` or worse: error, warning or none")
	completeFlag(command, "fail-on", cobra.FixedCompletions(failOnChoices, cobra.ShellCompDirectiveNoFileComp))
}

// ignored checks both flags, and returns the codes to leave out.
func (f *judgeFlags) ignored() ([]report.Code, error) {
	if !slices.Contains(failOnChoices, f.failOn) {
		return nil, usagef("--fail-on must be one of %s, not %q", strings.Join(failOnChoices, ", "), f.failOn)
	}
	var codes []report.Code
	for _, name := range f.ignore {
		info, err := lookUpCode(name)
		if err != nil {
			return nil, usagef("--ignore: %w", err)
		}
		codes = append(codes, info.Code)
	}
	return codes, nil
}

func (f *judgeFlags) fails(findings []report.Finding) bool {
	counts := func(finding report.Finding) bool { return finding.Severity.AtLeast(report.Severity(f.failOn)) }
	return f.failOn != failOnNone && slices.ContainsFunc(findings, counts)
}

// addLogsFlag is for every command that says why a Pod fails.
func addLogsFlag(command *cobra.Command, logs *bool) {
	command.Flags().BoolVar(logs, "logs", true, "Quote the logs and termination messages of failing containers")
}

// pathList is a flag that can be repeated, and that takes A,B as kubectl's -f does.
type pathList []string

func (l *pathList) Set(value string) error {
	if _, err := os.Stat(value); err == nil { // a file may have a comma in its name
		*l = append(*l, value)
	} else {
		*l = append(*l, strings.Split(value, ",")...)
	}
	return nil
}

func (l *pathList) String() string { return strings.Join(*l, ",") }

// Type is the name by which cobra knows to offer the flag again.
func (*pathList) Type() string { return "stringArray" }
