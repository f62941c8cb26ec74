package nearmiss

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// ToldPorts are the ports that a container's arguments or environment tell it to listen on.
// One that is given as in `--metrics-port` is listed again, after upkeepMark.
const ToldPorts snapshot.Derivation = "es-services.ports"

const upkeepMark = "upkeep:"

// IsTold reports whether some container of a Pod is told to listen on a port.
func IsTold(spec *corev1.PodSpec, port int32) bool { return hasToldPort(spec, strconv.Itoa(int(port))) }

// IsToldForUpkeep reports whether the setting that names a port says that it is for metrics, probes or upkeep.
func IsToldForUpkeep(spec *corev1.PodSpec, port int32) bool {
	return hasToldPort(spec, upkeepMark+strconv.Itoa(int(port)))
}

func hasToldPort(spec *corev1.PodSpec, entry string) bool {
	return slices.ContainsFunc(snapshot.LongRunning(spec), func(container *corev1.Container) bool {
		return slices.Contains(snapshot.Derived(container, ToldPorts), entry)
	})
}

// DeriveToldPorts finds ToldPorts, as in `--port 8080`, `--listen=:8080` and `PORT=8080`.
func DeriveToldPorts(container *corev1.Container) []string {
	ports := toldByWords(slices.Concat(container.Command, container.Args))
	for _, variable := range container.Env {
		ports = append(ports, toldBy(variable.Name, variable.Value)...)
		if strings.HasPrefix(variable.Value, "-") { // options, as in JAVA_OPTS
			ports = append(ports, toldByWords([]string{variable.Value})...)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

func toldByWords(arguments []string) []string {
	var ports []string
	previous := ""
	for _, argument := range arguments {
		for word := range strings.FieldsSeq(argument) { // a shell gets its whole script as one
			name, value, assigns := strings.Cut(word, "=")
			if !assigns {
				name, value = previous, word
			}
			name = strings.TrimPrefix(name, "-D") // a property of Java's
			ports = append(ports, toldBy(name, strings.Trim(value, `"';\`))...)
			previous = word
		}
	}
	return ports
}

// toldBy returns what one setting adds to ToldPorts.
func toldBy(name, value string) []string {
	port := ownPortIn(name, value)
	switch {
	case port == "":
		return nil
	case IsAuxiliary(name):
		return []string{port, upkeepMark + port}
	}
	return []string{port}
}

var (
	// ownHosts stand for all addresses of the Pod. A port on localhost serves no client.
	ownHosts = []string{"", "0.0.0.0", "[::]", "*", "+", "$(POD_IP)"}
	// listenWords, last in a name, make a bare number a port. Any other number may be anything, even a PIN.
	listenWords = spelling.SetOf("port listen bind addr address http https grpc tcp udp server")
	// peerWords make it the port of something else.
	peerWords = spelling.SetOf("db database upstream backend remote target")
)

// ownPortIn returns the port that a setting makes a process listen on, or "".
func ownPortIn(name, value string) string {
	if value == "" || value[len(value)-1] < '0' || value[len(value)-1] > '9' {
		return "" // the quick way out for nearly every setting
	}
	colon := strings.LastIndexByte(value, ':')
	port := value[colon+1:]
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return ""
	}
	if colon >= 0 {
		host := value[:colon]
		if _, afterScheme, hasScheme := strings.Cut(host, "://"); hasScheme {
			host = afterScheme
		}
		if slices.Contains(ownHosts, host) {
			return port
		}
		return ""
	}
	words := spelling.Words(name)
	if len(words) == 0 || peerWords.HasAny(words) {
		return ""
	}
	// -p gives a password as often as a port, but hardly one that is a small number.
	if name == "-p" || listenWords[words[len(words)-1]] || strings.HasSuffix(name, "Port") {
		return port
	}
	return ""
}
