package calls

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kubectl-es-services/pkg/internal/model/targets"
)

// Complaint is what a program says of something that it could not reach.
type Complaint struct {
	// Hosts and Addresses are what it tried, as it wrote them. Either may have port 0.
	Hosts     []targets.Address
	Addresses []netip.AddrPort
	// Unresolved is true if it says that a name does not exist.
	Unresolved bool
	// AboutLookup is true if it says that, or that a lookup has failed in some other way.
	AboutLookup bool
	// NoAnswer is false if the log mentions only an HTTP status.
	NoAnswer bool
	// Words may name a Service, as in "waiting for db". They are set only if it names no host and no address.
	Words []string
}

// The wording of a failure to reach something, in lower case.
var (
	unresolvedWords = []string{
		"no such host", "nxdomain", "enotfound", "unknownhost", "unknown host", "bad address", "host not found",
		"resolve host", "resolve address", "failed to resolve '", "not translate host", "name or service not known",
		"name does not resolve", "server can't find", "nslookup: can't resolve", "unknown server host",
		"unknown mysql server host",
	}
	lookupWords    = []string{"tcp: lookup ", "udp: lookup ", "eai_again", "name resolution", "server misbehaving"}
	unreachedWords = []string{
		"refused", "no route", "unreach", "timed out", "timeout", "timedout", "deadline exceeded", "connect", "dial ",
		"unavailable", "not available", "waiting for", "wait for", "no response", "not ready", "is down", "not reach",
		"to reach", "no endpoints",
	}
	statusWords = []string{"bad gateway", "no healthy upstream", " 500", " 502", " 503", " 504"}
	// answeredWords show that something did answer.
	answeredWords = []string{"authentication failed", "access denied", "x509", "certificate", "unauthorized"}
)

var (
	// hostAfter finds a host by the words before it.
	hostAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:lookup|ENOTFOUND|EAI_AGAIN|UnknownHostException:|bad address|` +
			`server can't find|resolve(?: host(?:name)?:?| address)?|in upstream|server (?:at|on)|` +
			`host(?: ?name)?[:=]?) ?["'(]?` +
			`([a-z][\w.-]*)(?:(?::|["']?,? port[ =])(\d+))?`)
	})
	// hostBefore finds a host by the words after it.
	hostBefore = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([a-z][\w.-]*)(?: port (\d+)|: Name or service not known|: Name does not resolve)`)
	})
	// anyEndpoint finds a URL's host, a host with a port, or a name with ".svc".
	anyEndpoint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\w+://[^\s"']+|(?:^|[\s"'(\[=,])([a-z][\w.-]*(?::\d{2,5}\b|\.svc[\w.-]*(?::\d+)?))`)
	})
	anyAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}\b(?::\d+)?|\[[0-9a-f:]+:[0-9a-f]+\](?::\d+)?|` +
			`\b[0-9a-f]{4}(?::[0-9a-f]{0,4}){2,7}`)
	})
	wordAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:to|for|reach|dial)(?: the)?(?: service)? ["']?([a-z][\w-]*)|` +
			`([a-z][\w-]*) (?:is )?(?:unavailable|unreachable|not ready|not available|down)`)
	})
	// prose are the words that follow those of hostAfter in a sentence.
	prose = strings.Fields(`a address and at error failed for found from host hostname in information is localhost
		lookup name not of on or port service that the to was with undefined null none nil`)
)

// ComplaintIn reads the log lines about one fault. The result is empty unless they describe a failure to
// reach something. A line that only names a host does not count.
func ComplaintIn(lines []string) Complaint {
	all := strings.ToLower(strings.Join(lines, "\n"))
	has := func(word string) bool { return strings.Contains(all, word) }
	complaint := Complaint{Unresolved: slices.ContainsFunc(unresolvedWords, has)}
	complaint.AboutLookup = complaint.Unresolved || slices.ContainsFunc(lookupWords, has)
	complaint.NoAnswer = complaint.AboutLookup || slices.ContainsFunc(unreachedWords, has)
	if !complaint.NoAnswer && !slices.ContainsFunc(statusWords, has) || slices.ContainsFunc(answeredWords, has) {
		return Complaint{}
	}
	namesSomething := false
	for _, line := range lines {
		for _, name := range namesIn(line) {
			namesSomething = true
			complaint.addHost(name)
		}
		// A server that says that a name does not exist is not what failed.
		if !complaint.Unresolved {
			complaint.Addresses = append(complaint.Addresses, AddressesIn(line)...)
		}
	}
	if !namesSomething && len(complaint.Addresses) == 0 && !has("localhost") {
		for _, match := range wordAfter().FindAllStringSubmatch(all, -1) {
			complaint.Words = append(complaint.Words, match[1]+match[2])
		}
	}
	return complaint
}

// addHost leaves out IP addresses, and a name without a port that it has with one.
func (c *Complaint) addHost(text string) {
	written, err := targets.ParseAddress(text)
	if err != nil || written.Host == "localhost" || net.ParseIP(written.Host) != nil {
		return
	}
	host := targets.Address{Host: written.CanonicalHost(), Port: written.Port}
	isKnown := slices.ContainsFunc(c.Hosts, func(known targets.Address) bool {
		// A resolver's error has the name with its search domain.
		return known == host || host.Port == 0 && strings.HasPrefix(host.Host+".", known.Host+".")
	})
	if !isKnown {
		c.Hosts = append(c.Hosts, host)
	}
}

// namesIn returns what a line has in the place of a host, whether or not it is in the cluster.
func namesIn(line string) []string {
	var names []string
	for _, match := range anyEndpoint().FindAllStringSubmatch(line, -1) {
		name := match[1]
		if name == "" {
			name = strings.TrimRight(match[0], ".,:;)")
		}
		if !isSourceLine(name) {
			names = append(names, name)
		}
	}
	for _, pattern := range []*regexp.Regexp{hostAfter(), hostBefore()} {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			name := strings.TrimRight(match[1], ".")
			if slices.Contains(prose, name) {
				continue
			}
			if match[2] != "" {
				name += ":" + match[2]
			}
			names = append(names, name)
		}
	}
	return names
}

// isSourceLine recognises "main.go:42".
func isSourceLine(name string) bool {
	return slices.ContainsFunc([]string{".go:", ".py:", ".js:", ".rs:", ".rb:", ".java:", ".conf:"},
		func(extension string) bool { return strings.Contains(name, extension) })
}

// AddressesIn returns the IP addresses in a line. Their port is 0 if the line has none.
func AddressesIn(line string) []netip.AddrPort {
	var addresses []netip.AddrPort
	for _, text := range anyAddress().FindAllString(line, -1) {
		if withPort, err := netip.ParseAddrPort(text); err == nil {
			addresses = append(addresses, withPort)
		} else if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
			addresses = append(addresses, netip.AddrPortFrom(address, 0))
		}
	}
	return addresses
}
