package report

import "k8s.io/apimachinery/pkg/util/intstr"

// Diff is the result of `diff`.
type Diff struct {
	Services []ServiceDiff `json:"services"`
	Notes    []string      `json:"notes"`
	// Unread is what was not read and could change the answer.
	Unread []Unread `json:"unread,omitempty"`
}

// Resolution says what a Service publishes, ready or not.
type Resolution string

// What a Service can resolve to.
const (
	ResolvesToAddressesAndPorts Resolution = "addresses-and-ports"
	ResolvesToAddressesOnly     Resolution = "addresses-only"
	ResolvesToNothing           Resolution = "nothing"
	ResolvesToUnknown           Resolution = "unknown" // what would tell could not be read
)

// ServiceDiff sets the prediction for a Service beside what was published.
type ServiceDiff struct {
	Namespace    string            `json:"namespace"`
	Name         string            `json:"name"`
	Selector     map[string]string `json:"selector,omitempty"`
	SelectedPods int               `json:"selectedPods"`
	ResolvesTo   Resolution        `json:"resolvesTo"`
	// ReadyAddresses and ListedAddresses count the backends that carry traffic, with or without ports.
	ReadyAddresses  int        `json:"readyAddresses"`
	ListedAddresses int        `json:"listedAddresses"`
	Ports           []PortDiff `json:"ports"`
	// ExternalName is the name that a Service of that type stands for.
	ExternalName string `json:"externalName,omitempty"`
	// PodsUnread is true if the Pods could not be read, so that there is no prediction.
	PodsUnread bool `json:"podsUnread,omitempty"`
	// Drift is true if an API differs from the prediction for that API,
	// and nil if there was nothing to compare.
	Drift *bool `json:"drift"`
	// APIsDisagree is true if Endpoints and EndpointSlices differ in the ready
	// address-and-port pairs that both can hold, and nil without both.
	APIsDisagree *bool     `json:"apisDisagree"`
	Backends     []Backend `json:"backends"`
}

// PortDiff is a port of a Service, and what its target resolves to in the API that the proxy reads.
type PortDiff struct {
	Name       string             `json:"name"`
	Port       int32              `json:"port"`
	Protocol   string             `json:"protocol"`
	TargetPort intstr.IntOrString `json:"targetPort"`
	// ResolvesTo are the numbers that the listed backends have for it. Pods can differ in that.
	ResolvesTo []int32 `json:"resolvesTo"`
	// Listed counts the backends that have the port, and Ready those of them that are ready.
	Ready  int `json:"ready"`
	Listed int `json:"listed"`
}

// Backend is one Pod, or one hand-written address, as each API has it.
type Backend struct {
	Pod            string     `json:"pod,omitempty"`
	Addresses      []string   `json:"addresses"`
	Endpoints      Comparison `json:"endpoints"`
	EndpointSlices Comparison `json:"endpointSlices"`
}

// Comparison is a backend in one API. A side is nil where it is not known.
type Comparison struct {
	Predicted *Listing `json:"predicted"`
	Published *Listing `json:"published"`
	Drift     bool     `json:"drift"`
}

// Presence says whether a backend is listed, and whether as ready.
type Presence string

// The ways in which an API can hold a backend.
const (
	PresenceReady    Presence = "ready"
	PresenceNotReady Presence = "not-ready"
	PresenceAbsent   Presence = "absent"
)

// Listing is how a backend stands, or should stand, in one API.
type Listing struct {
	Presence  Presence       `json:"presence"`
	Addresses []string       `json:"addresses,omitempty"`
	Ports     []EndpointPort `json:"ports,omitempty"`
	// Reasons say why a prediction leaves out the Pod or a port, or how it came by its readiness.
	Reasons []string `json:"reasons,omitempty"`
}

// EndpointPort is a port on a backend, named after the Service port it serves.
type EndpointPort struct {
	Name     string `json:"name"`
	Port     int32  `json:"port"`
	Protocol string `json:"protocol"`
}
