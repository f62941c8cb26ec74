package plugin

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// connectionFlag marks kubectl's flags, which `options` lists and help leaves out.
const connectionFlag = "connection"

const helpWidth = 80

func flagUsages(command *cobra.Command, connection bool) string {
	chosen := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, set := range []*pflag.FlagSet{command.LocalFlags(), command.InheritedFlags()} {
		set.VisitAll(func(flag *pflag.Flag) {
			if _, marked := flag.Annotations[connectionFlag]; marked == connection && flag.Name != "help" {
				chosen.AddFlag(flag)
			}
		})
	}
	return chosen.FlagUsagesWrapped(helpWidth)
}

// printHelp leads with examples, which is what someone in a hurry reads.
func printHelp(command *cobra.Command, _ []string) {
	sections := []string{command.Short + "."}
	if command.Example != "" {
		sections = append(sections, "Examples:\n"+command.Example)
	}
	if command.Long != "" {
		sections = append(sections, command.Long)
	}
	usage := command.UseLine()
	if command.HasAvailableSubCommands() {
		lines := []string{"Commands:"}
		for _, sub := range command.Commands() {
			if sub.IsAvailableCommand() {
				lines = append(lines, fmt.Sprintf("  %-11s %s", sub.Name(), sub.Short))
			}
		}
		sections, usage = append(sections, strings.Join(lines, "\n")), displayName+" COMMAND [flags]"
	}
	sections = append(sections, "Usage:\n  "+usage, "Flags:\n"+strings.TrimRight(flagUsages(command, false), "\n"),
		"'"+displayName+" options' lists kubectl's connection flags, like --context.")
	command.Println(strings.Join(sections, "\n\n"))
}

func optionsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "options", Short: "List kubectl's connection flags, which every command takes",
		Args: arguments(0, 0, "no arguments"), ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(command *cobra.Command, _ []string) { command.Print(flagUsages(command, true)) },
	}
}
