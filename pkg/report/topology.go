package report

// Topology is the result of `topology`: a graph from routes down to Pods.
type Topology struct {
	Nodes []Node   `json:"nodes"`
	Edges []Edge   `json:"edges"`
	Notes []string `json:"notes"`
	// Unread is what was not read and could change the answer.
	Unread []Unread `json:"unread,omitempty"`
}

// Layer is the place of a node in the graph.
type Layer string

// The layers of the graph, from the client inwards.
const (
	LayerRoute    Layer = "route" // also a webhook, an APIService or a monitor
	LayerService  Layer = "service"
	LayerWorkload Layer = "workload"
	LayerPod      Layer = "pod"
	LayerAddress  Layer = "address" // a hand-written endpoint
)

// Node is an object in the graph. Which fields are set depends on its layer.
type Node struct {
	ID        string `json:"id"`
	Layer     Layer  `json:"layer"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Cause is the code of what is wrong with a Service or a Pod.
	Cause Code `json:"cause,omitempty"`

	// Status is empty, and Missing true, for a Service that a route names in vain.
	Status  Status `json:"status,omitempty"`
	Missing bool   `json:"missing,omitempty"`
	Ports   []Port `json:"ports,omitempty"`
	// OnlyCalled is true of a Service that is in the graph only because a workload in it calls it.
	OnlyCalled bool `json:"onlyCalled,omitempty"`

	// Group is the ECK resource that a workload belongs to, as Kind/name.
	Group   string   `json:"group,omitempty"`
	NodeSet string   `json:"nodeSet,omitempty"`
	Roles   []string `json:"roles,omitempty"`

	Ready *bool `json:"ready,omitempty"`
	// Address is that of a Pod or a hand-written endpoint, or the target of an ExternalName.
	Address  string `json:"address,omitempty"`
	NodeName string `json:"nodeName,omitempty"`
	Zone     string `json:"zone,omitempty"`
	Version  string `json:"version,omitempty"`
}

// Link says whether an edge carries traffic.
type Link string

// The states of an edge.
const (
	LinkOK       Link = "ok"
	LinkBroken   Link = "broken"
	LinkNearMiss Link = "near-miss" // the selector almost matches this workload
)

// EdgeKind tells edges apart that do not lead from a route towards a Pod.
type EdgeKind string

// EdgeCalls leads from a workload to a Service that its settings name.
const EdgeCalls EdgeKind = "calls"

// Edge joins two nodes by their IDs.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	Link Link   `json:"link"`
	// Kind is empty on the way from a route to a Pod.
	Kind EdgeKind `json:"kind,omitempty"`
	// Port is the Service port that a route or a caller names.
	Port  string `json:"port,omitempty"`
	Cause Code   `json:"cause,omitempty"`
	// Verdict is what trace says of a call.
	Verdict Verdict `json:"verdict,omitempty"`
	// Selected and Serving, from a Service to a workload, are the IDs of the
	// Pods that the selector matches, and of those among them that get traffic.
	Selected []string `json:"selected,omitempty"`
	Serving  []string `json:"serving,omitempty"`
}
