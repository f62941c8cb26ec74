package report

// Outage is one fault that shows in several findings. Those findings stay where they are.
type Outage struct {
	// Root is the object at fault: a Service, or another object such as a Node or a NetworkPolicy.
	Root Object `json:"root"`
	// Finding is the root cause, with the one fix. It is nil if the root is a Service without findings.
	Finding *Finding `json:"finding,omitempty"`
	// Affected are the findings that it explains, other than that of a root Service itself.
	Affected []Affected `json:"affected"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
}

// Affected is a Service or another object, with one finding that an outage explains.
type Affected struct {
	Object
	// Status is that of a Service.
	Status Status `json:"status,omitempty"`
	// Finding is the position among the object's findings, from 0.
	Finding int `json:"finding"`
	// Steps counts the Services on its way to the fault, each of which waits for the next.
	// It is 0 if the object has the fault itself, as a second Service with the same Pods does.
	Steps int `json:"steps"`
}
