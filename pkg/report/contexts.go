package report

// Unanswered is a cluster that could not be read, in a report on many.
type Unanswered struct {
	Context string `json:"context"`
	Error   string `json:"error"`
}
