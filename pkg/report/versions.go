package report

// Versions is the result of `versions`.
type Versions struct {
	// Lowest is the minimum over Resources.
	Lowest    string     `json:"lowest"`
	Resources []Resource `json:"resources"`
	// OpenSearch numbers its releases apart, so it never enters Lowest.
	OpenSearch []Resource `json:"openSearch,omitempty"`
	Plan       *Plan      `json:"plan,omitempty"`
	Notes      []string   `json:"notes"`
}

// UpgradeState says whether a resource runs the version that it should.
type UpgradeState string

// The states of an upgrade.
const (
	UpgradeStateSteady    UpgradeState = "steady"
	UpgradeStateUpgrading UpgradeState = "upgrading"
	UpgradeStateHeldBack  UpgradeState = "held-back"
	UpgradeStateUnknown   UpgradeState = "unknown"
)

// Resource is an ECK resource, or a workload that runs an Elastic Stack image.
type Resource struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Workload is set where ECK does not manage the product.
	Workload *Object `json:"workload,omitempty"`
	// Lowest follows ECK's rule: every Pod counts, and for Elasticsearch so do
	// the Pod templates of its StatefulSets. It is empty if nothing exists yet.
	Lowest string `json:"lowest"`
	// LowestLive counts only Pods in phase Running.
	LowestLive string       `json:"lowestLive"`
	Desired    string       `json:"desired"`
	Reported   string       `json:"reported"`
	State      UpgradeState `json:"state"`
	// Pods counts the Pods that have not finished, lowest version first.
	Pods     []VersionCount `json:"pods"`
	HeldBy   []Object       `json:"heldBy"`
	Findings []Finding      `json:"findings"`
}

// VersionCount is the number of Pods at one version.
type VersionCount struct {
	Version string `json:"version"`
	Count   int    `json:"count"`
}

// Plan is the order in which to bring a stack to a version.
type Plan struct {
	Target string     `json:"target"`
	Steps  []PlanStep `json:"steps"`
	// Blockers say what forbids the plan. It is safe to follow only without any.
	Blockers []string `json:"blockers"`
}

// PlanStep upgrades one resource.
type PlanStep struct {
	Resource Object `json:"resource"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Stop is true if To is only the least version from which the next major is reached.
	Stop bool `json:"stop"`
}
