package snapshot

import "time"

// Topic is something that can be asked about a Pod, beyond its object.
type Topic string

// The topics.
const (
	// CurrentLog and PreviousLog are the end of a container's log.
	CurrentLog  Topic = "log"
	PreviousLog Topic = "previous log"
	// RecentLog is the end of a running container's log on a live cluster, with the time before each line.
	RecentLog Topic = "recent log"
)

// LogStart says how far back a RecentLog is read: for some time before now, or to a given time.
// The zero value sets no limit.
type LogStart struct {
	Age  time.Duration
	Time time.Time
}

// Question asks a provider about one topic of one Pod.
type Question struct {
	Topic     Topic
	Start     LogStart
	Namespace string
	Pod       string
	Container string
	// Detail is whatever else the topic needs, such as a port or a path.
	Detail string
}

// Answer is what a provider found. Its Text is from outside, and not yet masked.
type Answer struct {
	Text string
	// Problem says why there is no text. It is empty if the question was answered.
	Problem string
}

// Ask is Need for a question. Where no provider has tried it, the snapshot
// remembers it: the provider then answers what it can, and the checks run again.
// A topic that is switched off, or that the source lacks, is never tried.
func (s *Snapshot) Ask(question Question) (answer Answer, tried bool) {
	answer, tried = s.Answers[question]
	if !tried && !s.asked[question] {
		s.asked[question] = true
		s.unanswered = append(s.unanswered, question)
	}
	return answer, tried
}

// Unanswered returns the questions that no provider has tried, in the order of asking.
func (s *Snapshot) Unanswered() []Question { return s.unanswered }
