package send

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/internal/model/traits"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
)

// shell is a container that has sh and a program that can relay a connection.
type shell struct {
	pod       Pod
	container string
	relay     relay
	programs  []string
	resolver  dns.Config
	// hosts has the addresses of each name in /etc/hosts.
	hosts map[string][]netip.Addr
	// delay is how long an exec takes that does next to nothing.
	delay time.Duration
}

// surveyScript prints which programs a container has, the usage of its nc, its resolv.conf and its hosts file.
const surveyScript = `for name in bash dd socat getent nslookup; do
  command -v $name >/dev/null && echo "has $name"
done
nc -h 2>&1 </dev/null
while read -r line || [ -n "$line" ]; do echo "resolver $line"; done </etc/resolv.conf
while read -r line || [ -n "$line" ]; do echo "hosts ${line%%#*}"; done </etc/hosts`

// containersTried bounds the search for a container that has a shell, apart from debug containers.
const containersTried = 4

// shellIn finds a container from which connections can start. All containers of a Pod share its network.
func (s *Sender) shellIn(ctx context.Context, pod *corev1.Pod) (*shell, error) {
	search, _ := s.shells.LoadOrStore(pod.Namespace+"/"+pod.Name, sync.OnceValues(func() (*shell, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, s.limits.Start, errSlowStart)
		defer cancel()
		// A mesh's proxy is left out, because what it sends does not pass through the mesh.
		names := lists.Map(traits.Applications(&pod.Spec), func(c *corev1.Container) string { return c.Name })
		found, err := firstShell(ctx, s.reach(pod), lists.First(names, containersTried))
		if errors.Is(err, ErrNoProgram) {
			return firstShell(ctx, s.reach(pod), s.reach(pod).debugContainers(ctx))
		}
		return found, err
	}))
	return search.(func() (*shell, error))()
}

func firstShell(ctx context.Context, pod Pod, containers []string) (*shell, error) {
	failure := ErrNoProgram
	for _, container := range containers {
		started := time.Now()
		output, _, err := pod.output(ctx, container, "sh", "-c", surveyScript)
		if found := parseSurvey(output); err == nil && found.relay != "" {
			found.pod = pod
			found.container = container
			found.delay = time.Since(started)
			return found, nil
		}
		if err != nil && !errors.Is(err, ErrNoProgram) {
			failure = err
		}
	}
	return nil, failure
}

func parseSurvey(output string) *shell {
	found := &shell{resolver: dns.Config{Ndots: 1}, hosts: map[string][]netip.Addr{}}
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		switch {
		case len(words) == 2 && words[0] == "has":
			found.programs = append(found.programs, words[1])
		case len(words) > 2 && words[0] == "resolver":
			readResolverLine(&found.resolver, words[1], words[2:])
		case len(words) > 2 && words[0] == "hosts":
			found.addHosts(words[1], words[2:])
		}
	}
	// Other kinds of nc do not tell when the server has closed the connection. Their images have bash.
	handsOver := strings.Contains(output, "BusyBox") && strings.Contains(output, "-e PROG") && found.has("dd")
	switch {
	case handsOver && strings.Contains(output, "\t-v"):
		found.relay = byLargeBusybox
	case handsOver:
		found.relay = byBusybox
	case found.has("socat"):
		found.relay = bySocat
	case found.has("bash") && found.has("dd"):
		found.relay = byBash
	}
	return found
}

func (s *shell) has(program string) bool { return slices.Contains(s.programs, program) }

func (s *shell) addHosts(address string, names []string) {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return
	}
	for _, name := range lists.Map(names, strings.ToLower) {
		s.hosts[name] = append(s.hosts[name], ip)
	}
}

func readResolverLine(config *dns.Config, keyword string, values []string) {
	switch keyword {
	case "nameserver":
		config.Nameservers = append(config.Nameservers, values[0])
	case "search":
		config.Search = lists.Map(values, func(domain string) string { return strings.TrimSuffix(domain, ".") })
	case "options":
		for _, option := range values {
			if dots, found := strings.CutPrefix(option, "ndots:"); found {
				config.Ndots, _ = strconv.Atoi(dots)
			}
		}
	}
}

// output runs a command, and returns the start of what it printed.
func (p Pod) output(ctx context.Context, container string, args ...string) (text string, status int, err error) {
	const longest = 32 << 10
	reader, writer := io.Pipe()
	printed := make(chan []byte)
	go func() {
		start, _ := io.ReadAll(io.LimitReader(reader, longest))
		_ = reader.Close()
		printed <- start
	}()
	status, err = p.Exec(ctx, Command{Container: container, Args: args, Stdout: writer})
	_ = writer.Close()
	return string(<-printed), status, err
}

// debugContainers returns the containers that kubectl debug has added and that still run. Snapshots
// do not keep them, since nothing else needs them. If the Pod cannot be read, there are none.
func (p Pod) debugContainers(ctx context.Context) []string {
	config := rest.CopyConfig(p.Config)
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil
	}
	pod := &corev1.Pod{}
	if client.Get().AbsPath("/api/v1/namespaces", p.Namespace, "pods", p.Name).Do(ctx).Into(pod) != nil {
		return nil
	}
	var names []string
	for _, status := range pod.Status.EphemeralContainerStatuses {
		if status.State.Running != nil {
			names = append(names, status.Name)
		}
	}
	return lists.First(names, containersTried)
}
