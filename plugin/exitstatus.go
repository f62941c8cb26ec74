package plugin

import (
	"fmt"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
)

// This file decides, for every command, what it means for the exit status that something was not read.

func addAllowUnknown(command *cobra.Command, allow *bool) {
	command.Flags().BoolVar(allow, "allow-unknown", false, "Do not exit 2 for what could not be read or judged")
}

// outcome is what a report means for the exit status. That is the same for every output format.
type outcome struct {
	failing bool
	// unknown is true if the report has a verdict of "unknown".
	unknown bool
	unread  []report.Unread
	// gate is true if the answer decides whether something goes ahead, as with --with or wait.
	gate bool
	// allowUnknown is the flag of that name.
	allowUnknown bool
}

// blockingReads returns what was not read and keeps the command from passing. If a read is forbidden, a plain
// report still passes and has a note. A gate does not pass.
func (o outcome) blockingReads() []report.Unread {
	var blockingReads []report.Unread
	for _, unread := range o.unread {
		if !o.allowUnknown && (o.gate || !unread.Forbidden) {
			blockingReads = append(blockingReads, unread)
		}
	}
	return blockingReads
}

// conclude returns the error that gives the exit status, or nil for 0.
func (o outcome) conclude() error {
	blockingReads := o.blockingReads()
	switch {
	case o.failing:
		return exitStatus(exitFindings)
	case len(blockingReads) > 0:
		what := blockingReads[0].String()
		if len(blockingReads) > 1 {
			what += fmt.Sprintf(" and %d more", len(blockingReads)-1)
		}
		return fmt.Errorf("not checking %s could change the answer; --allow-unknown accepts that", what)
	case o.unknown && !o.allowUnknown:
		return exitStatus(exitFailed)
	}
	return nil
}
