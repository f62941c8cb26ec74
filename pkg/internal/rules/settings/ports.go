// Package settings reads facts from the command, arguments and environment of a container.
package settings

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// ToldPorts returns the ports that the containers of a Pod are told to listen on.
func ToldPorts(pod *corev1.Pod) []int32 {
	var ports []int32
	for _, settings := range ofLongRunning(pod) {
		ports = append(ports, settings.Ports...)
	}
	return ports
}

// IsTold reports whether some container of a Pod is told to listen on a port.
func IsTold(pod *corev1.Pod, port int32) bool { return slices.Contains(ToldPorts(pod), port) }

// IsToldAsAuxiliary reports whether the setting that names a port says that it is for metrics, probes or the like.
func IsToldAsAuxiliary(pod *corev1.Pod, port int32) bool {
	return slices.ContainsFunc(ofLongRunning(pod), func(settings snapshot.Settings) bool {
		return slices.Contains(settings.UpkeepPorts, port)
	})
}

func ofLongRunning(pod *corev1.Pod) []snapshot.Settings {
	all := snapshot.SettingsOf(pod)
	return lists.Map(snapshot.LongRunning(&pod.Spec), func(container *corev1.Container) snapshot.Settings {
		return all.Of(container.Name)
	})
}

// Ports returns the ports that a container is told to listen on, as in `--port 8080`,
// `--listen=:8080` and `PORT=8080`. It also returns those of them that are for upkeep.
func Ports(container *corev1.Container) (all, upkeep []int32) {
	add := func(name, value string) {
		port := ownPortIn(name, value)
		if port == 0 {
			return
		}
		all = append(all, port)
		if traits.IsAuxiliary(name) {
			upkeep = append(upkeep, port)
		}
	}
	eachOption(slices.Concat(container.Command, container.Args), add)
	for _, probe := range snapshot.Probes(container) {
		if probe.Exec != nil { // as in pg_isready -p 5433
			eachOption(probe.Exec.Command, add)
		}
	}
	for _, variable := range container.Env {
		add(variable.Name, variable.Value)
		if strings.HasPrefix(variable.Value, "-") { // options, as in JAVA_OPTS
			eachOption([]string{variable.Value}, add)
		}
	}
	slices.Sort(all)
	slices.Sort(upkeep)
	return slices.Compact(all), slices.Compact(upkeep)
}

// eachOption visits each `name=value`, and each word with the word before it as its name.
func eachOption(arguments []string, visit func(name, value string)) {
	previous := ""
	for _, argument := range arguments {
		for word := range strings.FieldsSeq(argument) { // a shell gets its whole script as one
			name, value, assigns := strings.Cut(word, "=")
			if !assigns {
				name, value = previous, word
			}
			name = strings.TrimPrefix(name, "-D") // a property of Java's
			visit(name, strings.Trim(value, `"';\`))
			previous = word
		}
	}
}

var (
	// ownHosts stand for all addresses of the Pod. A port on localhost serves no client.
	ownHosts = []string{"", "0.0.0.0", "[::]", "*", "+", "$(POD_IP)"}
	// listenWords, last in a name, make a bare number a port. Any other number may be anything, even a PIN.
	listenWords = spelling.SetOf("port listen bind addr address http https grpc tcp udp server")
	// peerWords make it the port of something else.
	peerWords = spelling.SetOf("db database upstream backend remote target")
)

// ownPortIn returns the port that a setting makes a process listen on, or 0.
func ownPortIn(name, value string) int32 {
	if value == "" || value[len(value)-1] < '0' || value[len(value)-1] > '9' {
		return 0 // the quick way out for nearly every setting
	}
	colon := strings.LastIndexByte(value, ':')
	number, err := strconv.ParseUint(value[colon+1:], 10, 16)
	if err != nil || number == 0 {
		return 0
	}
	if colon >= 0 {
		host := value[:colon]
		if _, afterScheme, hasScheme := strings.Cut(host, "://"); hasScheme {
			host = afterScheme
		}
		if slices.Contains(ownHosts, host) {
			return int32(number)
		}
		return 0
	}
	words := spelling.Words(name)
	if len(words) == 0 || peerWords.HasAny(words) {
		return 0
	}
	// -p gives a password as often as a port, but hardly one that is a small number.
	if name == "-p" || listenWords[words[len(words)-1]] || strings.HasSuffix(name, "Port") {
		return int32(number)
	}
	return 0
}
