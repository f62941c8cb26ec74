// Package targets reads what a user names on the command line: a Service, an object that
// leads to Services, an address or a URL, and the client of a request.
package targets

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Target is one argument of a command. Some texts can be read in two ways: web.shop is a Service's
// name or a public host, and ingress/site an Ingress or a Service of the namespace "ingress".
// Both readings are then set, and what exists decides between them.
type Target struct {
	// Service is the name of a Service. Namespace is empty unless the text names one.
	Service, Namespace string
	// Object is set for KIND/NAME.
	Object Object
	// Address is set for a DNS name, an IP address or a URL.
	Address Address
}

// IsObject reports whether the text can be read as KIND/NAME.
func (t Target) IsObject() bool { return t.Object.Name != "" }

// IsAddress reports whether the text is something that a client can connect to.
func (t Target) IsAddress() bool { return t.Address.Host != "" }

// IsURL reports whether the text can be read as the address of a request from outside the cluster.
// It may name a Service too, as https://web.shop does.
func (t Target) IsURL() bool {
	return t.IsAddress() && (t.Service == "" || t.Address.Scheme != "" || t.Address.Path != "")
}

var serviceSpellings = []string{"svc", "service", "services"}

// Parse reads any target. Its error does not repeat the text, which may hold a password.
func Parse(text string) (Target, error) {
	prefix, rest, hasSlash := strings.Cut(text, "/")
	if hasSlash && slices.Contains(serviceSpellings, strings.ToLower(prefix)) {
		return parseAsAddress(rest)
	}
	if hasSlash && rest == "" && len(KindsCalled(prefix)) > 0 {
		return Target{}, fmt.Errorf("%q names no Service", text)
	}
	isKind := len(KindsCalled(prefix)) > 0
	if !hasSlash || !isKind && strings.ContainsAny(prefix, ".:@") {
		return parseAsAddress(text)
	}
	if !isKind && !hostName.MatchString(rest) {
		return parseAsAddress(text) // such as web/api/health
	}
	target := Target{Namespace: prefix, Service: rest}
	if isKind {
		var err error
		target.Object, err = ParseObject(text)
		return target, err
	}
	return target, nil
}

func parseAsAddress(text string) (Target, error) {
	address, err := ParseAddress(text)
	if err != nil {
		return Target{}, err
	}
	target := Target{Address: address}
	if proxied, isProxied := address.Proxied(); isProxied {
		target.Namespace, target.Service = proxied.Namespace, proxied.Service
	} else if !isPublicDomain(address.CanonicalHost()) {
		target.Service, target.Namespace = serviceIn(address.CanonicalHost())
	}
	return target, nil
}

// isPublicDomain recognizes example.com. Many other endings, such as dev and shop, are also names of namespaces.
func isPublicDomain(host string) bool {
	_, ending, _ := strings.Cut(host, ".")
	return slices.Contains([]string{"com", "org", "net", "io", "edu", "gov"}, ending)
}

// serviceIn reads web, web.shop, and web.shop.svc with any domain after it and a Pod's name before it.
// It returns no name for any other host.
func serviceIn(host string) (name, namespace string) {
	if _, err := netip.ParseAddr(host); err == nil {
		return "", ""
	}
	labels := strings.Split(host, ".")
	switch len(labels) {
	case 1:
		return labels[0], ""
	case 2:
		return labels[0], labels[1]
	}
	if svc := slices.Index(labels[2:], "svc"); svc >= 0 {
		return labels[svc], labels[svc+1]
	}
	return "", ""
}

// Client names the Pods that send a request. Its Kind is empty for a bare name.
type Client struct{ Kind, Name string }

func (c Client) String() string { return strings.ToLower(c.Kind) + "/" + c.Name }

// ParseClient reads deploy/api, pod/api-0, kibana/logs, or a bare name.
func ParseClient(text string) (Client, error) {
	typed, name, qualified := strings.Cut(text, "/")
	if !qualified {
		return Client{Name: text}, nil
	}
	if typed == "" || name == "" || strings.Contains(name, "/") {
		return Client{}, fmt.Errorf("the client must be KIND/NAME, such as deploy/api, not %q", text)
	}
	kind, known := kinds.Named(typed)
	if kind == kinds.Service {
		return Client{}, fmt.Errorf("a Service sends no requests; name its workload, such as deploy/%s", name)
	}
	if known {
		return Client{kind.Kind, name}, nil
	}
	return Client{typed, name}, nil
}

// Object is KIND/NAME as kubectl takes it.
type Object struct {
	// Kinds has more than one where several groups have a kind of that name, as Traefik's do.
	Kinds []kinds.Kind
	Name  string
}

// Rollout is Argo's kind. It is known only by its ReplicaSets and Pods, or by its manifest.
var Rollout = kinds.Kind{Group: "argoproj.io", Kind: "Rollout"}

// ParseObject reads deploy/web, es/logs or ingresses.networking.k8s.io/site.
func ParseObject(text string) (Object, error) {
	word, name, _ := strings.Cut(text, "/")
	meant := KindsCalled(word)
	if len(meant) == 0 || name == "" || strings.Contains(name, "/") {
		return Object{}, fmt.Errorf(
			"%q is not KIND/NAME of a workload, a Pod, an ECK resource or what uses a Service", text)
	}
	return Object{meant, name}, nil
}

// KindsCalled returns the kinds that a word means, if they lead to Services.
func KindsCalled(word string) []kinds.Kind {
	if slices.Contains([]string{"rollout", "rollouts", "rollout.argoproj.io"}, strings.ToLower(word)) {
		return []kinds.Kind{Rollout}
	}
	return lists.Filter(kinds.AllNamed(word), leadsToServices)
}

func leadsToServices(kind kinds.Kind) bool {
	return kind == kinds.Pod || kind == kinds.Endpoints || kind == kinds.Gateway ||
		slices.Contains(kinds.Workloads, kind) || eck.ProductOf(kind) != nil || kinds.Of(kind).Role != ""
}

// KindWords returns the words for those kinds: in the singular, and short.
func KindWords() []string {
	var words []string
	for _, kind := range kinds.Where(func(d *kinds.Descriptor) bool { return leadsToServices(d.Kind) }) {
		words = append(append(words, strings.ToLower(kind.Kind)), kinds.Of(kind).ShortNames...)
	}
	return lists.Distinct(words)
}
