package report

// Location is where the manifest of an object starts.
type Location struct {
	Object Object `json:"object"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// Effect says how a Service differs from what it was without --with, or at --since.
type Effect string

// The effects. A Service that fares as it did has none.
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
