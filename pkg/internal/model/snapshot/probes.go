package snapshot

// The topics of probing.
const (
	// Sockets are the kernel's socket tables, as read in one container. They cover the whole Pod.
	Sockets Topic = "sockets"
	// LoopbackPort asks whether the TCP port in Detail accepts a connection on localhost.
	LoopbackPort Topic = "loopback port"
	// HTTPPort asks whether a port answers HTTP on the Pod's address. Detail is "http:8080" or "https:8443".
	HTTPPort Topic = "HTTP port"
)

// The texts that answer LoopbackPort and HTTPPort.
const (
	PortOpen   = "open"
	PortClosed = "closed"
)

// NoCat is the problem with Sockets after which another container is worth trying.
const NoCat = "the image has no cat"
