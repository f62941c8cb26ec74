// Package kubectl writes the kubectl commands that findings print. Whatever the
// arguments hold, a POSIX shell takes each as one word and expands nothing.
package kubectl

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/report"
)

// Writer writes commands for one cluster.
type Writer struct {
	// Flags make kubectl reach the cluster that was read.
	Flags []string
	// FromFiles is true if no cluster was read.
	FromFiles bool
}

// Warnings go with every command that changes the cluster.
func (w Writer) Warnings() []string {
	if w.FromFiles {
		return []string{"Read from files: the command goes to your current context."}
	}
	return nil
}

// On returns a command that applies verb to an object.
func (w Writer) On(verb string, object report.Object, args ...string) report.CommandLine {
	resource := strings.ToLower(object.Kind)
	version, err := schema.ParseGroupVersion(object.APIVersion)
	if err == nil && isDefinedByCRD(version.Group) {
		resource += "." + version.Group
	}
	words := []string{verb, resource, object.Name}
	if strings.HasPrefix(object.Name, "-") {
		words = []string{verb, resource + "/" + object.Name} // not a flag
	}
	return w.Command(object.Namespace, append(words, args...)...)
}

// isDefinedByCRD reports whether the kinds of a group need its name in a command. Several CRDs can have the same
// kind, as HTTPRoute, IngressRoute and Kibana do, and kubectl then picks one of them.
func isDefinedByCRD(group string) bool {
	isBuiltIn := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
	return !isBuiltIn || group == "gateway.networking.k8s.io"
}

// Logs returns the command that prints the log of a container.
func (w Writer) Logs(namespace, pod, container string, previous bool) report.CommandLine {
	args := []string{"logs", "pod/" + pod, "-c", container}
	if previous {
		args = append(args, "--previous")
	}
	return w.Command(namespace, args...)
}

// Create returns the command that creates the object in a YAML manifest.
func (w Writer) Create(namespace, manifest string) report.CommandLine {
	command := w.Command(namespace, "create", "-f", "-")
	command.Input = manifest
	return command
}

// Plugin returns a command of this plugin. kubectl finds a plugin only by the first words.
func (w Writer) Plugin(namespace string, args ...string) report.CommandLine {
	words := append([]string{"es-services"}, args...)
	words = append(words, "-n", namespace)
	return Writer{}.Command("", append(words, w.Flags...)...)
}

// Command returns a kubectl command, in a namespace unless that is empty.
func (w Writer) Command(namespace string, args ...string) report.CommandLine {
	words := append([]string{"kubectl"}, w.Flags...)
	if namespace != "" {
		words = append(words, "-n", namespace)
	}
	words = append(words, args...)
	for i, word := range words {
		words[i] = quote(word)
	}
	return report.CommandLine{Words: words}
}

// A leading = is left to quoting because zsh expands it.
var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
