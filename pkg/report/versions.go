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
	// Unread is what was not read and could change the answer.
	Unread []Unread `json:"unread,omitempty"`
	// Missing are the names that match nothing yet, where those are waited for.
	Missing []string `json:"missing,omitempty"`
	// Plans has the plan of each cluster in place of Plan, in a report on many.
	Plans []Plan `json:"plans,omitempty"`
	// Unanswered are the clusters that could not be read, in a report on many.
	Unanswered []Unanswered `json:"unanswered,omitempty"`
}

// UpgradeState says whether a resource runs the version that it should.
type UpgradeState string

// The states of an upgrade.
const (
	UpgradeStateSteady    UpgradeState = "steady"
	UpgradeStateUpgrading UpgradeState = "upgrading"
	UpgradeStateHeldBack  UpgradeState = "held-back"
	UpgradeStateUnknown   UpgradeState = "unknown"
	// UpgradeStateIncomplete is at the desired version, with fewer Pods than are wanted.
	UpgradeStateIncomplete UpgradeState = "incomplete"
)

// Condition says whether a resource works, whichever version it runs.
type Condition string

// The conditions of a resource.
const (
	// ConditionReady is as specified, with every Pod ready.
	ConditionReady Condition = "ready"
	// ConditionApplying is on its way to its spec, and nothing has gone wrong.
	ConditionApplying Condition = "applying"
	// ConditionStuck will not reach its spec until someone acts.
	ConditionStuck Condition = "stuck"
	// ConditionUnhealthy is red, or has Pods that fail, and no change waits for that.
	ConditionUnhealthy Condition = "unhealthy"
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
	// Condition is empty for what is not deployed, and where the Pods were not read.
	Condition Condition `json:"condition,omitempty"`
	// Phase is status.phase, which only Elasticsearch has.
	Phase string `json:"phase,omitempty"`
	// Pods counts the Pods that have not finished, lowest version first.
	Pods []VersionCount `json:"pods"`
	// WantedPods is how many Pods there should be, or 0 if that is not known.
	WantedPods int `json:"wantedPods"`
	ReadyPods  int `json:"readyPods"`
	// Health is status.health.
	Health string `json:"health,omitempty"`
	// Operator is what ECK says about work that it has not finished. It is no verdict.
	Operator []string `json:"operator,omitempty"`
	// NodeSets are those of an Elasticsearch, in the order in which ECK upgrades them.
	NodeSets []NodeSet `json:"nodeSets,omitempty"`
	// Cluster is what Elasticsearch itself said, where it was asked.
	Cluster  *Cluster  `json:"cluster,omitempty"`
	HeldBy   []Object  `json:"heldBy"`
	Findings []Finding `json:"findings"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
}

// Cluster is Elasticsearch's own view.
type Cluster struct {
	Health           string `json:"health"`
	UnassignedShards int    `json:"unassignedShards"`
	// MovingShards are initializing or relocating.
	MovingShards int           `json:"movingShards"`
	Nodes        []ClusterNode `json:"nodes"`
}

// ClusterNode is a node that has joined the cluster, with the version that it really runs.
type ClusterNode struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// NodeSet is the Pods of one node set of an Elasticsearch.
type NodeSet struct {
	Name       string         `json:"name"`
	Pods       []VersionCount `json:"pods"`
	WantedPods int            `json:"wantedPods"`
	ReadyPods  int            `json:"readyPods"`
	// Template is the version that a new Pod of its StatefulSet would get.
	Template string `json:"template,omitempty"`
	// Next is true if ECK takes the next Pod to upgrade from this node set.
	Next bool `json:"next"`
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
	// Warnings are about all of its commands.
	Warnings []string `json:"warnings,omitempty"`
	// Context is the cluster, in a report on many.
	Context string `json:"context,omitempty"`
}

// PlanStep upgrades one resource.
type PlanStep struct {
	Resource Object `json:"resource"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Stop is true if To is not the target, but on the way to it.
	Stop bool `json:"stop"`
	// Open is true if To stands for its minor, of which the user has yet to choose
	// a release. The step then has no Command.
	Open bool `json:"open,omitempty"`
	// Advice says what to do first, and what to change where there is no Command.
	Advice string `json:"advice,omitempty"`
	// Command starts the step, and Gate ends when the next may start. Both are
	// safe to paste into a POSIX shell. A plan with blockers has neither.
	Command string `json:"command,omitempty"`
	Gate    string `json:"gate,omitempty"`
	// CommandLine and GateLine are the same before they were joined, for laying out.
	CommandLine *CommandLine `json:"-"`
	GateLine    *CommandLine `json:"-"`
}
