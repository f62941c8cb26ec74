package report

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
