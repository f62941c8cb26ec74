package plugin

import "github.com/spf13/cobra"

// addLogsFlag is for every command that says why a Pod fails.
func addLogsFlag(command *cobra.Command, logs *bool) {
	command.Flags().BoolVar(logs, "logs", true, "Quote the logs and termination messages of failing containers")
}
