package kinds

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// Object is any Kubernetes object, with its apiVersion and kind set.
type Object interface {
	metav1.Object
	runtime.Object
}

// Role is the way in which a kind uses Services.
type Role string

// The roles. A kind that has none uses no Service.
const (
	Routes   Role = "routes"   // it sends requests for hosts and paths
	Admits   Role = "admits"   // it has the API server call a Service before a write
	Converts Role = "converts" // it has the API server call a Service to convert objects
	Serves   Role = "serves"   // it has a Service serve a part of the Kubernetes API
	Scrapes  Role = "scrapes"  // it picks Services by their labels, for their metrics
)

// Consumers returns the kinds that use Services.
func Consumers() []Kind { return Where(func(d *Descriptor) bool { return d.Role != "" }) }

// WithRole returns the kinds that use Services in one way.
func WithRole(role Role) []Kind { return Where(func(d *Descriptor) bool { return d.Role == role }) }

// Rule is a part of an object that sends some requests to some Services.
type Rule struct {
	// Name is that of a webhook.
	Name string
	// Hosts are as they are written, perhaps with a leading "*.". None means any.
	Hosts []string
	// Path is as it is written, and Match says how it is compared. An empty one matches all.
	Path  string
	Match PathMatch
	// Method, Headers and Query are what else a request must have.
	Method         string
	Headers, Query []ValueMatch
	// Expression is the condition of a rule of Traefik. Hosts and Path then only describe it.
	// It can hold the value of a header, so it is never printed.
	Expression string
	// Priority is zero unless the rule sets one. The highest comes first.
	Priority int
	// Default is true of a rule that takes only what no other does.
	Default bool
	// Conditional is true if the rule takes only a part of the requests for its hosts and path.
	Conditional bool

	// Redirect is set if the controller answers with a redirect, and Rewrite if it changes the path.
	Redirect *gatewayv1.HTTPRequestRedirectFilter
	Rewrite  *gatewayv1.HTTPPathModifier
	// Middlewares are those of Traefik that the request passes, in order.
	Middlewares []types.NamespacedName
	// Mirrors is true if a copy of the request goes to another backend.
	Mirrors bool
	// Unknown names a setting of the rule that is not evaluated.
	Unknown string

	// Elsewhere is true if some requests are redirected, or go to something that is no Service.
	Elsewhere bool
	// OtherBackend is the kind and the name of a Gateway API backend that is not a Service, if the rule has one.
	OtherBackend string
	Backends     []Backend
}

// ValueMatch is a header or a query parameter that a request must have.
type ValueMatch struct {
	Name string
	// Value can be a secret, so it is never printed.
	Value     string
	IsPattern bool
}

// PathMatch says how a path is compared.
type PathMatch string

// The ways to compare a path.
const (
	Exact PathMatch = "exact"
	// Prefix compares whole segments: /a matches /a/b, and not /ab.
	Prefix PathMatch = "prefix"
	// TextPrefix compares characters: /a matches /ab too.
	TextPrefix PathMatch = "text prefix"
	// Pattern is a regular expression, in the dialect of the controller.
	Pattern            PathMatch = "pattern"
	ControllerSpecific PathMatch = "controller-specific"
)

// Backend is a reference to a port of a Service.
type Backend struct {
	Namespace string
	Name      string
	// Port is a number, a name, or zero if none is named.
	Port intstr.IntOrString
	// NameAt and PortAt are the JSON pointers of the fields that hold the name and
	// the port. They are empty where the field holds more than that.
	NameAt, PortAt string
	// PodPort is true if a number means the Service's targetPort, and not its port.
	PodPort bool
	// Speaks is the protocol that the object itself says is used. It may be empty.
	Speaks Protocol
	// Unused is true if no request goes there, as with a weight of zero.
	Unused bool
	// MayBeForeign is true if the name can also stand for something outside the cluster.
	MayBeForeign bool
}

// Protocol is what is spoken to a route or to a backend.
type Protocol string

// The protocols that can be told apart.
const (
	PlainHTTP Protocol = "plain HTTP"
	TLS       Protocol = "TLS"
)

// RulesOf returns the rules of any object. Most kinds have none.
func RulesOf(object Object) []Rule {
	descriptor := Of(object.GetObjectKind().GroupVersionKind().GroupKind())
	if descriptor == nil || descriptor.Rules == nil {
		return nil
	}
	return descriptor.Rules(object)
}

// nonEmpty returns a list of one text, or of none if it is empty.
func nonEmpty(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}
