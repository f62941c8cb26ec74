package report

import "slices"

// Code identifies a kind of finding. A code keeps its meaning for good.
// The codes are declared by topic, in the files codes_*.go.
type Code string

// Reason is a finer cause under a Code.
type Reason string

// Codes is the result of `codes`.
type Codes struct {
	Codes []CodeInfo `json:"codes"`
}

// CodeInfo describes a finding code.
type CodeInfo struct {
	Code  Code  `json:"code"`
	Class Class `json:"-"`
	// Severity says in words which severities the code can have.
	Severity string `json:"severity"`
	Meaning  string `json:"meaning"`
	Action   string `json:"action"`
}

// byImpact is an error when the fault leaves a port with no ready address.
const byImpact = "error or warning"

var catalogue = slices.Concat(
	operatorCodes, changeCodes, serviceCodes, trafficCodes, podCodes,
	wrongPortCodes, requestCodes, routeCodes, remarkCodes, upgradeCodes,
)

// Catalogue returns every code. Among findings of equal severity, the one whose
// code comes first here is the deeper cause.
func Catalogue() []CodeInfo { return slices.Clone(catalogue) }

// Class says where the fault of a code lies. Code that treats several codes alike asks for their class,
// so that a new code needs only its row in the catalogue.
type Class int

// The classes of codes.
const (
	// ClassService is a fault in the Service or its endpoints that no other class describes.
	ClassService Class = iota + 1
	// ClassNearMiss is a selector that misses the workload that it was meant for.
	ClassNearMiss
	// ClassWrongBackends is a Service whose ready addresses may not be those that its clients want.
	ClassWrongBackends
	// ClassWorkload is a workload whose Pods are missing or not ready, for a cause outside its Pod template.
	ClassWorkload
	// ClassPodTemplate is a failure of Pods that a change to their template can cause.
	ClassPodTemplate
	// ClassStack is a fault of an Elastic Stack resource or of its operator.
	ClassStack
	// ClassChange is a fault of a change, and not of the state before or after it.
	ClassChange
	// ClassUser is a fault in a route, a webhook or a monitor that keeps its requests from a Service.
	ClassUser
	// ClassWrongPort is a port that a client needs and that the Service does not have.
	ClassWrongPort
	// ClassDenial is one client that is kept from DNS or from the Pods.
	ClassDenial
	// ClassTraffic is anything else that makes requests fail although the Service has ready addresses.
	ClassTraffic
)

var classes = func() map[Code]Class {
	byCode := map[Code]Class{}
	for _, info := range catalogue {
		byCode[info.Code] = info.Class
	}
	return byCode
}()

// Class returns the class of a code, or 0 for one that is not in the catalogue.
func (c Code) Class() Class { return classes[c] }

// IsAboutClient reports whether the fault lies in what uses a Service, and not in the Service.
func (c Class) IsAboutClient() bool { return c == ClassUser || c == ClassWrongPort }

// IsAboutEndpoints reports whether the fault can be why a Service lacks ready addresses.
func (c Class) IsAboutEndpoints() bool {
	return !c.IsAboutClient() && c != ClassDenial && c != ClassTraffic
}
