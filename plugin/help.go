package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// connectionFlag marks kubectl's flags, which `options` lists and help leaves out.
const connectionFlag = "connection"

const helpWidth = 80

// helpGroup is a heading in the help, and the names of the commands or flags under it.
type helpGroup struct {
	title string
	names []string
}

// A command or flag that is in no group is listed under the group that has no names.
var (
	commandGroups = []helpGroup{
		{"Find the cause", []string{"explain", "trace", "versions"}},
		{"Look around", []string{"list", "topology", "diff"}},
		{"Wait, or keep the evidence", []string{"wait", "snapshot"}},
		{"Reference", nil},
	}
	flagGroups = []helpGroup{
		{"Flags", nil},
		{"What to read", []string{
			"namespace", "all-namespaces", "selector", "filename", "kustomize", "recursive", "kube-version",
			"with", "prune", "dry-run", "since", "contexts", "all-contexts",
		}},
		{"Output and exit status", []string{"output", "ignore", "fail-on", "allow-unknown"}},
	}
)

// members returns those of all names that belong to a group, in its order.
func (g helpGroup) members(groups []helpGroup, all []string) []string {
	if g.names != nil {
		return slices.DeleteFunc(slices.Clone(g.names), func(name string) bool { return !slices.Contains(all, name) })
	}
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return slices.ContainsFunc(groups, func(other helpGroup) bool { return slices.Contains(other.names, name) })
	})
}

// flagsOf returns either the connection flags of a command, or the others.
func flagsOf(command *cobra.Command, connection bool) *pflag.FlagSet {
	chosen := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, set := range []*pflag.FlagSet{command.LocalFlags(), command.InheritedFlags()} {
		set.VisitAll(func(flag *pflag.Flag) {
			_, marked := flag.Annotations[connectionFlag]
			if marked == connection && flag.Name != "help" && !flag.Hidden {
				chosen.AddFlag(flag)
			}
		})
	}
	return chosen
}

// readsNothing are the commands that take -n, as they always have, but have no use for it.
var readsNothing = []string{"kubectl-es_services", "codes", "completion", "options"}

func flagSections(command *cobra.Command) []string {
	flags := flagsOf(command, false)
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "namespace" || !slices.Contains(readsNothing, command.Name()) {
			names = append(names, flag.Name)
		}
	})
	var sections []string
	for _, group := range flagGroups {
		shown := pflag.NewFlagSet("", pflag.ContinueOnError)
		shown.SortFlags = false
		for _, name := range group.members(flagGroups, names) {
			shown.AddFlag(flags.Lookup(name))
		}
		if shown.HasFlags() {
			sections = append(sections, group.title+":\n"+strings.TrimRight(shown.FlagUsagesWrapped(helpWidth), "\n"))
		}
	}
	return sections
}

func commandSections(root *cobra.Command) []string {
	var names []string
	summaries := map[string]string{}
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
			summaries[command.Name()] = command.Short
		}
	}
	var sections []string
	for _, group := range commandGroups {
		section := group.title + ":"
		for _, name := range group.members(commandGroups, names) {
			section += fmt.Sprintf("\n  %-11s %s", name, summaries[name])
		}
		sections = append(sections, section)
	}
	return sections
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
		sections = append(sections, commandSections(command)...)
		usage = displayName + " COMMAND [flags]"
	}
	sections = append(sections, "Usage:\n  "+usage)
	sections = append(sections, flagSections(command)...)
	if !command.HasParent() || !slices.Contains(readsNothing, command.Name()) {
		sections = append(sections, "'"+displayName+" options' lists kubectl's connection flags, like --context.")
	}
	command.Println(strings.Join(sections, "\n\n"))
}

func optionsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "options", Short: "List kubectl's connection flags, such as --context",
		Args: arguments(0, 0, "no arguments"), ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(command *cobra.Command, _ []string) {
			command.Print(flagsOf(command, true).FlagUsagesWrapped(helpWidth))
		},
	}
}
