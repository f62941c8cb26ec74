package send

import (
	"net"
	"sync/atomic"
)

// pipeEnd is one end of a connection that is carried by the streams of exec or port-forward.
// A pipe has the deadlines that those streams lack.
type pipeEnd struct {
	net.Conn
	failure *atomic.Pointer[streamError]
}

// streamError says that the streams broke. It tells that from a server that closed the connection.
type streamError struct{ error }

func (e streamError) Unwrap() error { return e.error }

func newPipe() (near, far pipeEnd) {
	near.Conn, far.Conn = net.Pipe()
	near.failure = &atomic.Pointer[streamError]{}
	far.failure = near.failure
	return near, far
}

// end closes the pipe. If there is a failure, the other end gets that in place of a bare EOF.
func (p pipeEnd) end(failure error) {
	if failure != nil {
		p.failure.Store(&streamError{failure})
	}
	_ = p.Close()
}

func (p pipeEnd) Read(data []byte) (int, error) {
	n, err := p.Conn.Read(data)
	return n, p.cause(err)
}

func (p pipeEnd) Write(data []byte) (int, error) {
	n, err := p.Conn.Write(data)
	return n, p.cause(err)
}

func (p pipeEnd) cause(err error) error {
	if failure := p.failure.Load(); err != nil && failure != nil {
		return *failure
	}
	return err
}
