package report

import "time"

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
	Service
}

// ResourceChange is a line of `versions --watch`.
type ResourceChange struct {
	Time   time.Time `json:"time"`
	Change Change    `json:"change"`
	Resource
}
