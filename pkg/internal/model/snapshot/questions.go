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

	// Sockets are those in the kernel's tables, as read in one container. They cover the whole Pod.
	// The Value of the answer is a []listener.Socket.
	Sockets Topic = "sockets"
	// LoopbackPort asks whether a TCP Port accepts a connection on localhost.
	LoopbackPort Topic = "loopback port"
	// HTTPPort asks whether a Port answers a request with a Scheme at the Pod's address.
	HTTPPort Topic = "HTTP port"

	// ElasticsearchNode asks the node in a Pod, which belongs to a Resource and speaks a Scheme.
	// The Value of the answer is an *esapi.Cluster.
	ElasticsearchNode Topic = "Elasticsearch node"
	// ElasticsearchFile asks for the File in which a diagnostics archive holds a response of a Resource.
	ElasticsearchFile Topic = "Elasticsearch file"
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
	// The topic says which of the other fields it needs.
	Port int32
	// Scheme is "http" or "https".
	Scheme string
	// Resource is the name of an ECK resource.
	Resource string
	File     string
}

// PortState is what a connection to a port showed.
type PortState int

// The states of a port. The zero value means that it was not seen.
const (
	PortOpen PortState = iota + 1
	PortClosed
)

// Answer is what a provider found. It is from outside, and not yet masked.
type Answer struct {
	// Text is the content of a log or a file.
	Text string
	Port PortState
	// Value is for a type that a rule defines, as the topic says. See ValueOf.
	Value any
	// Problem says why the question was not answered. It is empty if it was.
	Problem string
	// TryAnother is true if another container, or another Pod, may not have that problem.
	TryAnother bool
}

// ValueOf returns the Value of an answer, or the zero value if it has none.
func ValueOf[T any](answer Answer) T {
	value, _ := answer.Value.(T)
	return value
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
