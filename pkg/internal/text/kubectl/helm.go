package kubectl

import "kubectl-es-services/pkg/report"

// helmFlags are Helm's names for the connection flags of kubectl that it has.
var helmFlags = map[string]string{
	"--kubeconfig": "--kubeconfig", "--context": "--kube-context", "--server": "--kube-apiserver",
	"--tls-server-name": "--kube-tls-server-name", "--certificate-authority": "--kube-ca-file",
	"--as": "--kube-as-user", "--as-group": "--kube-as-group",
}

// Helm returns a helm command. It is not possible if Helm cannot be told to reach the same cluster.
func (w Writer) Helm(namespace string, args ...string) (command report.CommandLine, possible bool) {
	words := append([]string{"helm"}, args...)
	words = append(words, "-n", namespace)
	for i := 0; i < len(w.Flags); i++ {
		switch flag := w.Flags[i]; {
		case flag == "--insecure-skip-tls-verify":
			words = append(words, "--kube-insecure-skip-tls-verify")
		case helmFlags[flag] != "" && i+1 < len(w.Flags):
			i++
			words = append(words, helmFlags[flag], w.Flags[i])
		default:
			return command, false
		}
	}
	for _, word := range words {
		command.Words = append(command.Words, quote(word))
	}
	return command, true
}
