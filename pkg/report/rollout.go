package report

// Rollout says whether the newest revision of a workload has landed. `wait --for rollout` reports it.
type Rollout struct {
	Object
	// Revision is the number of a Deployment's newest revision.
	Revision int          `json:"revision,omitempty"`
	State    RolloutState `json:"state"`
	// ReadyPods counts the Pods of the newest revision alone.
	WantedPods int `json:"wantedPods"`
	ReadyPods  int `json:"readyPods"`
	// Waiting says, for people, what is still to come. It is empty if the rollout is complete.
	Waiting string `json:"waiting,omitempty"`
	// Services select its Pods, or were meant to.
	Services []Object `json:"services"`
	// Findings are the faults of the newest revision, and what keeps the rollout from going on.
	Findings []Finding `json:"findings"`
}

// RolloutState says how far a rollout has come.
type RolloutState string

// The states of a rollout.
const (
	RolloutComplete    RolloutState = "complete" // all Pods are new, and are ready addresses of their Services
	RolloutProgressing RolloutState = "progressing"
	RolloutFailed      RolloutState = "failed" // no waiting can make it complete
)
