package calls

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// The bounds on what is read and kept of one container.
const (
	longestValue = 4 << 10
	hostsKept    = 64
)

// DeriveNamed returns the hosts in a container's environment and command line.
func DeriveNamed(container *corev1.Container) []string {
	valueOf := func(name string) string { return literal(container, name) }
	var hosts []Host
	for _, variable := range container.Env {
		hosts = append(hosts, hostsInSetting(variable.Name, expand(container, variable.Value), valueOf)...)
	}
	return kept(append(hosts, scan(commandLine(container), anything)...))
}

// DeriveWaitsFor returns the hosts that a container waits for before it goes on.
func DeriveWaitsFor(container *corev1.Container) []string {
	command := commandLine(container)
	if command == "" {
		return nil
	}
	for _, tool := range []string{"wait-for", "wait4x", " -wait "} {
		if strings.Contains(command, tool) {
			waiting, _, _ := strings.Cut(command, " -- ")
			return kept(scan(waiting, anything))
		}
	}
	var hosts []Host
	for _, keyword := range []string{"until ", "while "} {
		for _, rest := range strings.Split(command, keyword)[1:] {
			loop, after, _ := strings.Cut(rest, "done")
			if !inBackground().MatchString(after) {
				hosts = append(hosts, scan(loop, anything)...)
			}
		}
	}
	return kept(hosts)
}

// inBackground matches what follows a loop that runs in the background: a single &, perhaps after
// redirections.
var inBackground = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ ;)}]*(?:[12&]?>+ ?&?[\w/.]+ *)*&(?:[^&>]|$)`)
})

// DeriveLoaded returns the ConfigMaps that a container loads into its environment.
func DeriveLoaded(container *corev1.Container) []snapshot.ConfigMapRef {
	var loaded []snapshot.ConfigMapRef
	for _, source := range container.EnvFrom {
		if source.ConfigMapRef != nil {
			loaded = append(loaded, snapshot.ConfigMapRef{Name: source.ConfigMapRef.Name})
		}
	}
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.ConfigMapKeyRef != nil {
			key := from.ConfigMapKeyRef
			loaded = append(loaded, snapshot.ConfigMapRef{Name: key.Name, Key: key.Key})
		}
	}
	return slices.DeleteFunc(loaded, func(ref snapshot.ConfigMapRef) bool { return ref.Name == "" })
}

// DeriveFromConfigMap returns the value of kinds.CallsAnnotation. A value of many lines is a file, and no variable.
func DeriveFromConfigMap(data map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(data)) {
		value := strings.TrimSpace(data[key])
		if strings.Contains(value, "\n") || strings.ContainsAny(key, " =") {
			continue
		}
		for _, host := range hostsInSetting(key, value, func(name string) string { return data[name] }) {
			pairs = append(pairs, key+"="+host.String())
		}
	}
	return strings.Join(pairs, " ")
}

// hostsInSetting also takes the port for DB_HOST or DB_URL from DB_PORT.
func hostsInSetting(name, value string, valueOf func(name string) string) []Host {
	if len(value) > longestValue || !strings.ContainsFunc(value, unicode.IsLower) {
		return nil
	}
	// Most values are a single word, under a name that does not suggest a host.
	if !strings.ContainsAny(value, ":. =") && !isHostWord(strings.ToLower(name[strings.LastIndexAny(name, "_.-")+1:])) {
		return nil
	}
	hosts := scan(value, expectationOf(name))
	if stem, isHost := strings.CutSuffix(name, "HOST"); len(hosts) == 1 && (isHost || strings.Contains(name, "_")) {
		if !isHost {
			stem = name[:strings.LastIndex(name, "_")+1]
		}
		// It also overrides the default port of a scheme, as in http://db.
		isWritten := strings.Contains(value, ":"+strconv.Itoa(int(hosts[0].Port)))
		if port := parsePort(valueOf(stem + "PORT")); port != 0 && !isWritten {
			hosts[0].Port = port
		}
	}
	return hosts
}

func commandLine(container *corev1.Container) string {
	line := strings.Join(slices.Concat(container.Command, container.Args), " ")
	if len(line) > longestValue {
		line = line[:strings.LastIndexByte(line[:longestValue], ' ')+1]
	}
	return expand(container, line)
}

// expand puts in the container's own variables, as the kubelet or a shell would.
func expand(container *corev1.Container, text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	var pairs []string
	for _, variable := range container.Env {
		name := variable.Name
		if variable.Value != "" && strings.Contains(text, name) && expectationOf(name) != noHost {
			pairs = append(pairs, "$("+name+")", variable.Value, "${"+name+"}", variable.Value)
			for _, end := range []string{" ", `"`, ":", ";", "/", "."} {
				pairs = append(pairs, "$"+name+end, variable.Value+end)
			}
		}
	}
	if len(pairs) == 0 {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text + " ")
}

func literal(container *corev1.Container, name string) string {
	variable, _ := lists.Find(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == name })
	return variable.Value
}

// kept returns hosts in the form in which they are kept, each once.
func kept(hosts []Host) []string {
	var texts []string
	for _, host := range hosts {
		if text := host.String(); len(texts) < hostsKept && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
