package trace

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Target is what a client was given to connect to.
type Target struct {
	// Host is a name or an address.
	Host string
	// Port is zero, and Protocol empty, where the text does not say.
	Port     int32
	Protocol corev1.Protocol
	Scheme   string
	Path     string

	text string
}

// String returns the target as it was typed, less any password and query.
func (t Target) String() string { return t.text }

func (t Target) canonicalHost() string { return strings.ToLower(strings.TrimSuffix(t.Host, ".")) }

func (t Target) requestPath() string { return cmp.Or(t.Path, "/") }

// isPlain and isSecure report whether the target is known to be for the web, without TLS or with it.
func (t Target) isPlain() bool  { return t.webPort() == 80 }
func (t Target) isSecure() bool { return t.webPort() == 443 }

func (t Target) webPort() int32 {
	if t.Scheme == "" {
		return t.Port
	}
	return usualPorts[t.Scheme]
}

// usualPorts are what clients take for a URL without a port.
var usualPorts = map[string]int32{
	"http": 80, "https": 443, "ws": 80, "wss": 443, "amqp": 5672, "amqps": 5671, "mongodb": 27017, "mysql": 3306,
	"nats": 4222, "postgres": 5432, "postgresql": 5432, "redis": 6379, "rediss": 6379, "ldap": 389, "ldaps": 636,
}

var (
	protocols = map[string]corev1.Protocol{
		"tcp": corev1.ProtocolTCP, "udp": corev1.ProtocolUDP, "sctp": corev1.ProtocolSCTP,
	}
	hostName = regexp.MustCompile(`^([\w-]{1,63}\.)*[\w-]{1,63}\.?$`)
	// errTarget does not repeat the text, which may hold a password.
	errTarget = errors.New("the target must be a name, NAME:PORT, an address or a URL")
)

const longestName = 254

// ParseTarget reads db, db.data:5432, db:53/udp, 10.96.0.7:80 or a URL.
func ParseTarget(text string) (Target, error) {
	text = strings.TrimPrefix(text, "jdbc:")
	for _, prefix := range []string{"svc/", "service/"} {
		text = strings.TrimPrefix(text, prefix)
	}
	if ip, err := netip.ParseAddr(text); err == nil {
		return Target{Host: ip.String(), text: text}, nil
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return Target{}, fmt.Errorf("%w, with the port as a number", errTarget)
	}
	shown := url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}
	target := Target{
		Host: parsed.Hostname(), Port: usualPorts[parsed.Scheme], Scheme: parsed.Scheme, Path: parsed.Path,
		text: strings.TrimPrefix(shown.String(), "//"),
	}
	_, err = netip.ParseAddr(target.Host)
	if err != nil && (len(target.Host) > longestName || !hostName.MatchString(target.Host)) {
		return Target{}, errTarget
	}
	if parsed.Port() != "" {
		port, err := strconv.ParseUint(parsed.Port(), 10, 16)
		if err != nil || port == 0 {
			return Target{}, fmt.Errorf("port %s is not between 1 and 65535", parsed.Port())
		}
		target.Port = int32(port)
	}
	target.Protocol = protocolOf(target)
	return target, nil
}

func protocolOf(target Target) corev1.Protocol {
	if target.Scheme == "" {
		return protocols[strings.ToLower(strings.TrimPrefix(target.Path, "/"))]
	}
	if protocol, named := protocols[target.Scheme]; named {
		return protocol
	}
	if usualPorts[target.Scheme] != 0 {
		return corev1.ProtocolTCP
	}
	return ""
}
