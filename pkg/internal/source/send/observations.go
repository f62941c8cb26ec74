package send

import (
	"crypto/x509"
	"net/http"
	"net/netip"
	"net/url"

	corev1 "k8s.io/api/core/v1"
)

// Hop is one part of a request's way, as the objects describe it: from a Pod to the backends of a Service.
type Hop struct {
	// Client is the Pod in which connections start. It is nil if no such Pod runs or is known.
	Client *corev1.Pod
	// Name is what the client looks up first. It is empty if the client has the address.
	Name string
	// Address is what the client dials. It has only a port if the lookup is to give the rest.
	Address netip.AddrPort
	// LookupOnly is true if nothing is to be connected to.
	LookupOnly bool
	// OnlyExpected is true for a target that the user did not type. Whatever
	// the lookup gives, only the Address and the Backends are connected to.
	OnlyExpected bool
	// ControllerPort is the port at which Client, a route's controller, takes the request. It replaces Address.
	ControllerPort int32
	// Request is sent to the ControllerPort or the Address. Without one, they only get connections.
	Request *Request
	// Backends are tried one by one, to compare them with the Address and with each other.
	Backends []Backend
	// DNS is the hop from the client to the cluster's DNS. It is tried only if the lookup fails.
	DNS *Hop
}

// Backend is one address behind a Service.
type Backend struct {
	// Pod is nil for an address that is not a Pod's.
	Pod     *corev1.Pod
	Address netip.AddrPort
	// Request is the hop's request as this backend would get it, or nil.
	Request *Request
}

// Request is an HTTP request without a body.
type Request struct {
	// Head is true for HEAD. The only other method is GET.
	Head   bool
	URL    url.URL
	Header http.Header
	// VerifyTLS holds the request back from a server whose certificate has expired or is for another name.
	VerifyTLS bool
}

// Observed is what happened on a Hop.
type Observed struct {
	// Lookup is nil if there was no name to look up.
	Lookup *Lookup
	// DNS is set if the lookup failed.
	DNS *Observed
	// Dialed is the hop's Address, or the one that the lookup gave.
	Dialed netip.AddrPort
	// Attempts went to the ControllerPort, or to Dialed.
	Attempts []Attempt
	// Backends are in the order of the hop's.
	Backends []ObservedBackend
}

// ObservedBackend is what happened at one backend.
type ObservedBackend struct {
	Backend
	// FromClient started in the client's Pod.
	FromClient Attempt
	// Forwarded went by port-forward, which passes by the network and its policies.
	// It is made only if FromClient did not connect.
	Forwarded Attempt
}

// Outcome is what became of one connection.
type Outcome int

// The outcomes, by how far the connection got.
const (
	NotTried       Outcome = iota // it could not be made, which says nothing about the target
	Refused                       // the target, or a firewall, refused the connection
	Unreachable                   // there is no route to the address
	TimedOut                      // nothing answered the connection
	Connected                     // it was accepted, and nothing was to be sent
	Closed                        // it was accepted, and closed without an answer
	NoAnswer                      // it was accepted, and no answer came in time
	NotTLS                        // the server does not speak TLS
	OnlyTLS                       // the server speaks TLS, and the request was plain
	TLSRefused                    // the server ended the handshake
	BadCertificate                // the certificate has expired or is for another name, so nothing was sent
	NotHTTP                       // the answer is not HTTP
	Answered                      // there is a Status
)

// Attempt is one connection, and the request that was sent over it if there was one.
type Attempt struct {
	Outcome Outcome
	// Obstacle is set for NotTried.
	Obstacle Obstacle
	// Status is set for Answered, and for OnlyTLS if the server answered the plain request with 400.
	Status int
	// Redirect is set for a status that redirects. Where it leads is not kept, as that may be a secret.
	Redirect    Redirect
	Certificate *Certificate
}

// Connects reports whether the connection was accepted.
func (a Attempt) Connects() bool { return a.Outcome >= Connected }

// FailsToConnect reports whether a connection was tried, and not accepted.
func (a Attempt) FailsToConnect() bool { return a.Outcome != NotTried && !a.Connects() }

// Obstacle is why something could not be tried.
type Obstacle string

// The obstacles.
const (
	NoClient             Obstacle = "no Pod runs to send from"
	NoShell              Obstacle = "the image has no sh with nc, bash or socat"
	NoLookupProgram      Obstacle = "the image has neither getent nor nslookup"
	ExecForbidden        Obstacle = "pods/exec is forbidden"
	ExecFailed           Obstacle = "exec failed"
	PortForwardForbidden Obstacle = "pods/portforward is forbidden"
	PortForwardFailed    Obstacle = "port-forward failed"
	TooSlow              Obstacle = "the Pod's Node did not respond in time"
	OutOfTime            Obstacle = "the time for sending ran out"
)

// Redirect says where a redirect leads.
type Redirect int

// The kinds of redirect.
const (
	ToElsewhere Redirect = iota + 1
	ToHTTPS              // the same URL, with TLS
	ToItself             // the same URL, and no cookie is set, so a client goes round in circles
)

// Certificate is what a server showed.
type Certificate struct {
	*x509.Certificate
	// Expired is also true for one that is not valid yet.
	Expired   bool
	WrongName bool
	// UnknownIssuer is true if this machine does not trust the issuer. The real client may.
	UnknownIssuer bool
}

// LookupOutcome is what became of a lookup.
type LookupOutcome int

// The outcomes of a lookup.
const (
	LookupNotTried LookupOutcome = iota
	Found
	NotFound
	LookupTimedOut
)

// Lookup is the client's own lookup of a name.
type Lookup struct {
	Outcome   LookupOutcome
	Obstacle  Obstacle
	Addresses []netip.Addr
	// Nameservers and Search are from the client's resolv.conf.
	Nameservers, Search []string
	// AtServer is what a Pod of the cluster's DNS says. It is asked only if the client's lookup fails.
	AtServer *ServerAnswer
}

// ServerAnswer is what a DNS Pod answers, by port-forward, to the names that the client tries.
type ServerAnswer struct {
	Pod *corev1.Pod
	// Found is true if one of the names has an address.
	Found bool
	// Failure is a response code such as SERVFAIL, for the name as it was typed. NXDOMAIN is no failure.
	Failure string
	// Domain is the cluster's domain by the client's search list, if that shows one.
	Domain string
	// ServesDomain is true if the Service of the API server, which every cluster has, resolves under Domain.
	ServesDomain bool
}
