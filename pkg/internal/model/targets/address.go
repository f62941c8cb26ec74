package targets

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// Address is what a client was given to connect to.
type Address struct {
	// Host is a name or an address.
	Host string
	// Port is zero, and Protocol empty, where the text does not say.
	Port     int32
	Protocol corev1.Protocol
	Scheme   string
	Path     string
	// RawPath is the path as it was typed, if that has escapes such as %2F which Path does not show.
	RawPath string
	// Query is the part of a URL after "?". It may hold a secret, so it is never printed.
	Query string

	text string
}

// String returns the address as it was typed, without any password and query.
func (a Address) String() string {
	switch {
	case a.text != "":
		return a.text
	case a.Port == 0:
		return a.Host
	}
	return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port)))
}

// CanonicalHost returns the host in lower case, and without a final dot.
func (a Address) CanonicalHost() string { return strings.ToLower(strings.TrimSuffix(a.Host, ".")) }

// RequestPath returns the path that an HTTP request for the address has.
func (a Address) RequestPath() string { return cmp.Or(a.Path, "/") }

// IsPlain reports whether the address is known to be for HTTP without TLS.
func (a Address) IsPlain() bool { return a.webPort() == 80 }

// IsSecure reports whether the address is known to be for HTTP with TLS.
func (a Address) IsSecure() bool { return a.webPort() == 443 }

func (a Address) webPort() int32 {
	if a.Scheme == "" {
		return a.Port
	}
	return usualPorts[a.Scheme]
}

// UsualPort returns the port that clients take for a URL with a scheme and no port, or 0.
func UsualPort(scheme string) int32 { return usualPorts[scheme] }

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
	// errAddress does not repeat the text, which may hold a password.
	errAddress = errors.New("the target must be a name, NAME:PORT, an address or a URL")
)

const longestName = 254

// ParseAddress reads db, db.data:5432, db:53/udp, 10.96.0.7:80 or a URL.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimPrefix(text, "jdbc:")
	if ip, err := netip.ParseAddr(text); err == nil {
		return Address{Host: ip.String(), text: text}, nil
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return Address{}, fmt.Errorf("%w, with the port as a number", errAddress)
	}
	shown := url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}
	address := Address{
		Host: parsed.Hostname(), Port: usualPorts[parsed.Scheme], Scheme: parsed.Scheme, Path: parsed.Path,
		RawPath: parsed.RawPath, Query: parsed.RawQuery, text: strings.TrimPrefix(shown.String(), "//"),
	}
	_, err = netip.ParseAddr(address.Host)
	if err != nil && (len(address.Host) > longestName || !hostName.MatchString(address.Host)) {
		return Address{}, errAddress
	}
	if parsed.Port() != "" {
		port, err := strconv.ParseUint(parsed.Port(), 10, 16)
		if err != nil || port == 0 {
			return Address{}, fmt.Errorf("port %s is not between 1 and 65535", parsed.Port())
		}
		address.Port = int32(port)
	}
	address.Protocol = protocolOf(address)
	return address, nil
}

func protocolOf(address Address) corev1.Protocol {
	if address.Scheme == "" {
		return protocols[strings.ToLower(strings.TrimPrefix(address.Path, "/"))]
	}
	if protocol, named := protocols[address.Scheme]; named {
		return protocol
	}
	if usualPorts[address.Scheme] != 0 {
		return corev1.ProtocolTCP
	}
	return ""
}

// Proxied is a Service's port as a URL of the API server's proxy names it.
type Proxied struct {
	Namespace, Service string
	// Scheme is empty, "http" or "https". Port is a name, a number, or empty.
	Scheme, Port string
}

// proxyPath may have a prefix, as it has behind Rancher.
var proxyPath = regexp.MustCompile(`/api/v1/namespaces/([^/]+)/services/([^/]+)/proxy(/|$)`)

// Proxied reads a URL such as http://localhost:8001/api/v1/namespaces/shop/services/https:web:api/proxy/.
func (a Address) Proxied() (proxied Proxied, ok bool) {
	match := proxyPath.FindStringSubmatch(a.Path)
	if match == nil {
		return Proxied{}, false
	}
	scheme, name, port, ok := utilnet.SplitSchemeNamePort(match[2])
	return Proxied{Namespace: match[1], Service: name, Scheme: scheme, Port: port}, ok
}
