package plugin

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
)

// credentialFlags are never printed.
var credentialFlags = []string{"token", "username", "password", "client-certificate", "client-key"}

// addressFlags take a URL, which may hold a password.
var addressFlags = []string{"server", "proxy-url"}

// connectionFlags returns the flags of kubectl that the user gave, so that a printed
// command reaches the same cluster as the same user. It leaves out credentials.
func (a *app) connectionFlags() []string {
	defaults := kubectlFlags(genericclioptions.NewConfigFlags(true))
	var args []string
	kubectlFlags(a.kube).VisitAll(func(flag *pflag.Flag) {
		name, value := "--"+flag.Name, flag.Value.String()
		list, isList := flag.Value.(pflag.SliceValue)
		switch {
		case slices.Contains(credentialFlags, flag.Name):
		case value == defaults.Lookup(flag.Name).DefValue:
		case flag.Name == "namespace": // each command names that of its object
		case isList:
			for _, item := range list.GetSlice() {
				args = append(args, name, item)
			}
		case flag.Value.Type() == "bool":
			args = append(args, name)
		case slices.Contains(addressFlags, flag.Name):
			args = append(args, name, withoutUser(value))
		default:
			args = append(args, name, value)
		}
	})
	return args
}

func kubectlFlags(kube *genericclioptions.ConfigFlags) *pflag.FlagSet {
	flags := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	flags.SortFlags = false
	kube.AddFlags(flags)
	return flags
}

// withoutUser removes the user and the password from a URL, which may lack its scheme.
func withoutUser(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		return address[strings.LastIndex(address, "@")+1:]
	}
	return scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
}
