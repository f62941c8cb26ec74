package send

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/text/lists"
)

// The client's own lookup goes by UDP, which a policy or a firewall may treat otherwise than TCP. So it is
// made by a program of the image. The name is one argument of that program, and no shell is involved.

// mostNames bounds the names that are tried for a search list.
const mostNames = 8

var (
	// isName keeps a name from being taken for an option.
	isName          = regexp.MustCompile(`^\w[\w.-]*$`).MatchString
	errLookupIsLate = errors.New("the lookup took too long")
)

// lookUp resolves a name as a Pod does.
func (s *Sender) lookUp(ctx context.Context, client *corev1.Pod, name string) *Lookup {
	if client == nil {
		return &Lookup{Obstacle: NoClient}
	}
	from, err := s.shellIn(ctx, client)
	if err != nil {
		return &Lookup{Obstacle: execObstacle(ctx, err)}
	}
	lookup := &Lookup{Obstacle: NoLookupProgram}
	switch listed := from.hosts[strings.ToLower(name)]; {
	case len(listed) > 0:
		// Programs read the hosts file before they ask DNS, and nslookup does not.
		lookup = &Lookup{Outcome: Found, Addresses: listed}
	case from.has("getent") && isName(name):
		// The C library waits 5 s before it repeats a query, so one lost packet would look like an outage.
		lookup = s.firstFound(ctx, from, "getent", []string{"ahosts", name}, []string{"ahosts", name})
	case from.has("nslookup"):
		// The nslookup of busybox does not use the search list as the C library does.
		names := lists.Map(namesTried(from.resolver, name), func(full string) []string { return []string{full} })
		lookup = s.firstFound(ctx, from, "nslookup", names...)
	}
	lookup.Nameservers = from.resolver.Nameservers
	lookup.Search = from.resolver.Search
	return lookup
}

// namesTried returns the full names that a resolver tries, in order. The name as it was typed is always one.
func namesTried(resolver dns.Config, name string) []string {
	resolver.Search = lists.First(resolver.Search, mostNames-1)
	return lists.Map(lists.Filter(resolver.Candidates(name), isName), func(full string) string { return full + "." })
}

// firstFound runs a program several times side by side, and returns the first result in order that has an address.
func (s *Sender) firstFound(ctx context.Context, from *shell, program string, runs ...[]string) *Lookup {
	lookupCtx, cancel := context.WithTimeoutCause(ctx, 2*from.delay+s.limits.Connect, errLookupIsLate)
	defer cancel()
	results := lists.Map(runs, func(args []string) chan *Lookup {
		result := make(chan *Lookup, 1)
		go func() {
			output, status, err := from.pod.output(lookupCtx, from.container, append([]string{program}, args...)...)
			result <- lookupOf(ctx, program, output, status, err)
		}()
		return result
	})
	worst := &Lookup{Outcome: NotFound}
	for _, result := range results {
		lookup := <-result
		if lookup.Outcome == Found {
			return lookup
		}
		if lookup.Outcome != NotFound && worst.Outcome != LookupNotTried {
			worst = lookup
		}
	}
	return worst
}

func lookupOf(ctx context.Context, program, output string, status int, err error) *Lookup {
	const getentFoundNothing = 2
	hasLookedUp := status == getentFoundNothing
	if program == "nslookup" {
		hasLookedUp = output != ""
		_, output, _ = strings.Cut(output, "Name:") // before that comes the address of the server
	}
	var addresses []netip.Addr
	for line := range strings.Lines(output) {
		for _, word := range strings.Fields(line) {
			if address, err := netip.ParseAddr(word); err == nil && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	switch {
	case len(addresses) > 0:
		return &Lookup{Outcome: Found, Addresses: addresses}
	case errors.Is(err, errLookupIsLate):
		return &Lookup{Outcome: LookupTimedOut}
	case err != nil, !hasLookedUp:
		return &Lookup{Obstacle: execObstacle(ctx, err)}
	}
	return &Lookup{Outcome: NotFound}
}

// askDNSPod asks a Pod of the cluster's DNS for the names that the client tries. It returns nil if it cannot.
func (s *Sender) askDNSPod(ctx context.Context, hop Hop) *ServerAnswer {
	server, found := lists.Find(hop.DNS.Backends, func(backend Backend) bool { return backend.Pod != nil })
	from, err := s.shellIn(ctx, hop.Client)
	if !found || err != nil {
		return nil
	}
	answer := &ServerAnswer{Pod: server.Pod}
	for _, suffix := range from.resolver.Search {
		if domain, found := strings.CutPrefix(suffix, "svc."); found {
			answer.Domain = domain
		}
	}
	dial := func() (net.Conn, error) { return s.dialTo(ctx, server.Pod, int32(server.Address.Port())) }
	attempt, _ := s.over(ctx, dial, func(conn net.Conn) (Attempt, error) {
		if err := answer.fill(conn, from.resolver, hop.Name); err != nil {
			return Attempt{}, err
		}
		return Attempt{Outcome: Answered}, nil
	})
	if attempt.Outcome != Answered {
		return nil
	}
	return answer
}

var failureNames = map[dnsmessage.RCode]string{
	dnsmessage.RCodeServerFailure: "SERVFAIL", dnsmessage.RCodeRefused: "REFUSED",
}

func (a *ServerAnswer) fill(conn net.Conn, resolver dns.Config, name string) (err error) {
	if a.Domain != "" {
		a.ServesDomain, _, err = hasAddress(conn, "kubernetes.default.svc."+a.Domain+".")
	}
	for _, full := range namesTried(resolver, name) {
		if err != nil || a.Found {
			break
		}
		var code dnsmessage.RCode
		a.Found, code, err = hasAddress(conn, full)
		if strings.EqualFold(full, strings.TrimSuffix(name, ".")+".") {
			a.Failure = failureNames[code]
		}
	}
	return err
}

// hasAddress asks over a TCP connection whether a name has an IPv4 or an IPv6 address.
func hasAddress(conn net.Conn, name string) (found bool, code dnsmessage.RCode, err error) {
	for _, family := range []dnsmessage.Type{dnsmessage.TypeA, dnsmessage.TypeAAAA} {
		reply, err := query(conn, name, family)
		if err != nil {
			return false, 0, err
		}
		if len(reply.Answers) > 0 || reply.RCode != dnsmessage.RCodeSuccess {
			return reply.RCode == dnsmessage.RCodeSuccess, reply.RCode, nil
		}
	}
	return false, dnsmessage.RCodeSuccess, nil
}

func query(conn net.Conn, name string, family dnsmessage.Type) (reply dnsmessage.Message, err error) {
	question := dnsmessage.Question{Type: family, Class: dnsmessage.ClassINET}
	question.Name, err = dnsmessage.NewName(name)
	if err != nil {
		return reply, err
	}
	message := dnsmessage.Message{Questions: []dnsmessage.Question{question}}
	message.RecursionDesired = true
	packed, err := message.Pack()
	if err != nil {
		return reply, err
	}
	// Over TCP, each message follows its length.
	if _, err := conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...)); err != nil {
		return reply, err
	}
	var length uint16
	if err := binary.Read(conn, binary.BigEndian, &length); err != nil {
		return reply, err
	}
	packed = make([]byte, length)
	if _, err := io.ReadFull(conn, packed); err != nil {
		return reply, err
	}
	err = reply.Unpack(packed)
	return reply, err
}
