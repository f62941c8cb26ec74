package report

// Unread is something that could change the answer, and was not read.
// What is forbidden outside the namespace that was asked about is only in the notes.
type Unread struct {
	// What names it, such as "NetworkPolicies in shop".
	What string `json:"what"`
	// Why is the problem, such as "the server answered 500 Internal Server Error".
	Why string `json:"why"`
	// Forbidden is true if the user may not read it. Otherwise the read failed, or passed a limit.
	Forbidden bool `json:"forbidden,omitempty"`
}

func (u Unread) String() string { return u.What + " (" + u.Why + ")" }
