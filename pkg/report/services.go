// Package report holds the results of the plugin, as `-o json` prints them, and
// the catalogue of finding codes. Later releases add to it and remove nothing.
package report

// Services is the result of `explain` and `list`.
type Services struct {
	Services []Service `json:"services"`
	// Named are the objects of the query that are no Services.
	Named []Named `json:"named,omitempty"`
	// Rollouts are those of the workloads that the query covers, if it asks for them.
	Rollouts []Rollout `json:"rollouts,omitempty"`
	// Causes are the Services outside the query that those in it wait for.
	Causes []Service `json:"causes,omitempty"`
	// Outages are the faults that show in more than one finding, each with its root and its one fix.
	Outages []Outage `json:"outages,omitempty"`
	// Others are the faults that belong to no existing Service.
	Others []Other `json:"others,omitempty"`
	// Deleted are the objects that --with takes as deleted.
	Deleted []Object `json:"deleted,omitempty"`
	Notes   []string `json:"notes"`
	// Unread is what was not read and could change the answer.
	Unread []Unread `json:"unread,omitempty"`
	// Unanswered are the clusters that could not be read, in a report on many.
	Unanswered []Unanswered `json:"unanswered,omitempty"`
}

// Other is an object with findings that belong to no existing Service.
type Other struct {
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	Findings  []Finding `json:"findings"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
}

// Status is the verdict on one Service.
type Status string

// The statuses of a Service.
const (
	StatusDown     Status = "down"     // no port has a ready address
	StatusDegraded Status = "degraded" // not down, with a warning or an error
	StatusHealthy  Status = "healthy"
	StatusIdle     Status = "idle"     // empty on purpose
	StatusExternal Status = "external" // ExternalName: endpoints do not apply
	StatusUnknown  Status = "unknown"  // what would tell could not be read
)

// Basis names what the ready addresses of a Service were counted from.
type Basis string

// The sources of a count, most authoritative first.
const (
	BasisEndpointSlices Basis = "EndpointSlices"
	BasisEndpoints      Basis = "Endpoints"
	BasisPrediction     Basis = "prediction"
)

// Service is the verdict on one Service. Its first finding is the root cause.
type Service struct {
	Namespace    string `json:"namespace"`
	Name         string `json:"name"`
	Status       Status `json:"status"`
	SelectedPods int    `json:"selectedPods"`
	// RollingOut is true while a workload of the Service is in a rollout in which nothing has gone wrong.
	RollingOut bool `json:"rollingOut,omitempty"`
	// PodsUnread is true if the Pods could not be read, so that SelectedPods says nothing.
	PodsUnread bool `json:"podsUnread,omitempty"`
	// ReadyAddresses counts distinct ready backends, with or without ports.
	// A dual-stack Pod is one.
	ReadyAddresses int               `json:"readyAddresses"`
	Ports          []Port            `json:"ports"`
	Basis          Basis             `json:"basis,omitempty"`
	Selector       map[string]string `json:"selector,omitempty"`
	Owner          *Object           `json:"owner,omitempty"`
	// Type is that of the Service, such as ClusterIP.
	Type string `json:"type,omitempty"`
	// LoadBalancer is true of that type. ExternalAddresses are those that it was given, and any externalIPs.
	LoadBalancer      bool     `json:"loadBalancer,omitempty"`
	ExternalAddresses []string `json:"externalAddresses,omitempty"`
	// Purpose says what the ECK operator made the Service for.
	Purpose  string    `json:"purpose,omitempty"`
	Findings []Finding `json:"findings"`
	// UsedBy are the routes, webhooks, monitors and callers of the Service.
	UsedBy []Object `json:"usedBy,omitempty"`
	// Breaks says, for people, what fails among those users while a port has no endpoints.
	Breaks []string `json:"breaks,omitempty"`
	// ExternalName is the name that a Service of that type stands for.
	ExternalName string `json:"externalName,omitempty"`
	// Before is the status without --with, or at --since, if the Service existed.
	Before Status `json:"before,omitempty"`
	Effect Effect `json:"effect,omitempty"`
	// Changes are what differs from then in the Service, its workloads, routes and policies.
	Changes []FieldChange `json:"changes,omitempty"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
	// OnlyUnreadyPods is true if its ready addresses are all those of Pods that are not ready.
	OnlyUnreadyPods bool `json:"-"`
}

// Port is a port of a Service and the number of backends ready on it.
type Port struct {
	Name     string `json:"name"`
	Port     int32  `json:"port"`
	Protocol string `json:"protocol"`
	Ready    int    `json:"ready"`
	// Listening counts the Pods that probing saw listen on the port's target.
	Listening int `json:"listening,omitempty"`
}

// Named is an object that a query names and that is no Service, such as a Deployment or an Ingress.
type Named struct {
	Object
	// As is how the query has it.
	As string `json:"as"`
	// Services are those that it uses, that select it, or that were meant to.
	Services []Object `json:"services"`
	// ExternalAddresses are those that a controller has given an Ingress.
	ExternalAddresses []string `json:"externalAddresses,omitempty"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
}

// Unanswered is a cluster that could not be read, in a report on many.
type Unanswered struct {
	Context string `json:"context"`
	Error   string `json:"error"`
}

// Ref names the Service.
func (s Service) Ref() Object {
	return Object{APIVersion: "v1", Kind: "Service", Namespace: s.Namespace, Name: s.Name}
}

// RootCause returns the finding to act on first, or nil if the Service has none.
func (s Service) RootCause() *Finding {
	if len(s.Findings) == 0 {
		return nil
	}
	return &s.Findings[0]
}

// Ref names the object.
func (o Other) Ref() Object { return Object{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name} }
