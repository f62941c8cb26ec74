package eck

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// The conditions of an Elasticsearch.
const (
	ReconciliationComplete   = "ReconciliationComplete"
	RunningDesiredVersion    = "RunningDesiredVersion"
	OrchestrationPaused      = "OrchestrationPaused"
	ElasticsearchIsReachable = "ElasticsearchIsReachable"
)

// The phases of an Elasticsearch.
const (
	PhaseApplying = "ApplyingChanges"
	PhaseReady    = "Ready"
	PhaseInvalid  = "Invalid"
	PhaseStalled  = "Stalled"
)

// Condition is one entry of status.conditions. The zero value is one that is absent.
type Condition struct {
	// False is not set for a condition whose status was not read.
	False   bool
	Message string
	// Since is when the status or the message last changed.
	Since time.Time
}

// Condition returns the condition of a type.
func (r *Resource) Condition(kind string) Condition {
	for _, entry := range r.Maps("status", "conditions") {
		if snapshot.Text(entry, "type") == kind {
			return Condition{
				False:   snapshot.Text(entry, "status") == "False",
				Message: snapshot.Text(entry, "message"),
				Since:   parseTime(snapshot.Text(entry, "lastTransitionTime")),
			}
		}
	}
	return Condition{}
}

// LastCondition returns when a condition of a resource last changed, or the zero time.
func LastCondition(resource *unstructured.Unstructured) time.Time {
	last := ""
	for _, entry := range snapshot.Maps(resource.Object, "status", "conditions") {
		last = max(last, snapshot.Text(entry, "lastTransitionTime")) // always in UTC, so they sort as text
	}
	return parseTime(last)
}

// parseTime returns the zero time for what is absent or no time.
func parseTime(text string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, text)
	return parsed
}

// Phase returns status.phase.
func (r *Resource) Phase() string { return r.Text("status", "phase") }

// Health returns status.health.
func (r *Resource) Health() string { return r.Text("status", "health") }

// HasStatus reports whether the operator has ever written to the resource.
func (r *Resource) HasStatus() bool {
	status, _ := r.Field("status").(map[string]any)
	return len(status) > 0
}

// Observed returns the generation that the operator has seen, or 0 if it does not say.
func (r *Resource) Observed() int64 {
	observed, _ := r.Field("status", "observedGeneration").(int64)
	return observed
}

// Lags reports whether the status is about an earlier spec.
func (r *Resource) Lags() bool { return r.Observed() > 0 && r.Observed() < r.Object.GetGeneration() }

// Changed returns when the resource was last edited, or the zero time if that is not known.
func (r *Resource) Changed() time.Time {
	changed := parseTime(r.Object.GetAnnotations()[kinds.WrittenAt])
	if changed.IsZero() && r.Object.GetGeneration() == 1 {
		return r.Object.GetCreationTimestamp().Time
	}
	return changed
}

// HeldRestart is a Pod that the operator means to restart, and has not yet.
type HeldRestart struct {
	Pod       string
	Predicate string
}

// HeldRestarts returns the Pods that a predicate holds, and when that list last changed.
func (r *Resource) HeldRestarts() (held []HeldRestart, since time.Time) {
	operation, _ := r.Field("status", "inProgressOperations", "upgrade").(map[string]any)
	for _, node := range snapshot.Maps(operation, "nodes") {
		if predicate := snapshot.Text(node, "predicate"); predicate != "" {
			held = append(held, HeldRestart{Pod: snapshot.Text(node, "name"), Predicate: predicate})
		}
	}
	return held, parseTime(snapshot.Text(operation, "lastUpdatedTime"))
}

// Link is the status of one association.
type Link struct {
	// Field is its place in the status.
	Field string
	// Status is Pending, Established or Failed.
	Status string
}

// UnreadyLinks returns the associations that are not established. Each kind has
// its own fields for them, which hold a status, or one for each target.
func (r *Resource) UnreadyLinks() []Link {
	status, _ := r.Field("status").(map[string]any)
	var links []Link
	for _, field := range slices.Sorted(maps.Keys(status)) {
		if !strings.HasSuffix(field, "AssociationStatus") && !strings.HasSuffix(field, "AssociationsStatus") {
			continue
		}
		links = append(links, Link{field, snapshot.Text(status, field)})
		byTarget, _ := status[field].(map[string]any)
		for _, target := range slices.Sorted(maps.Keys(byTarget)) {
			links = append(links, Link{field + " of " + target, snapshot.Text(byTarget, target)})
		}
	}
	if len(links) == 0 { // some kinds have only this one
		links = []Link{{"associationStatus", snapshot.Text(status, "associationStatus")}}
	}
	return slices.DeleteFunc(links, func(link Link) bool { return link.Status == "" || link.Status == "Established" })
}
