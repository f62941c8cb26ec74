package report

import "time"

// Effect says how a Service differs from what it was without --with, or at --since.
type Effect string

// The effects. A Service that works as it did has none.
const (
	EffectWorse  Effect = "worse"
	EffectBetter Effect = "better"
	EffectAdded  Effect = "added" // it did not exist before
)

// FieldChange is a difference in an object that bears on a Service.
type FieldChange struct {
	Object Object `json:"object"`
	// Field is a path such as spec.selector.app. It is empty if the whole object came or went.
	Field string `json:"field,omitempty"`
	// Before and After are empty on the side that lacks the field. For a whole object, the other is "present".
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Change says what happened to the subject of a line of `--watch`.
type Change string

// The changes. Whatever exists when the watch starts is added first.
const (
	ChangeAdded    Change = "added"
	ChangeModified Change = "modified"
	ChangeDeleted  Change = "deleted"
)

// ServiceChange is a line of `list --watch` or `explain --watch`.
type ServiceChange struct {
	Time   time.Time `json:"time"`
	Change Change    `json:"change"`
	// Root is the root of the outage that explains the Service's first finding, if that is another object.
	Root *Object `json:"root,omitempty"`
	Service
}

// ResourceChange is a line of `versions --watch`.
type ResourceChange struct {
	Time   time.Time `json:"time"`
	Change Change    `json:"change"`
	Resource
}
