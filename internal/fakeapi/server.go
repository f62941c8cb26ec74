// Package fakeapi is a small API server for tests. It lists in pages, as JSON or protobuf,
// watches and serves logs, and a test can put any fault in front of it. It runs no controllers.
package fakeapi

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

// Fault may answer a request itself, or pass it on to the server.
type Fault func(w http.ResponseWriter, r *http.Request, pass http.Handler)

// Server is an API server.
type Server struct {
	// Config reaches it.
	Config *rest.Config

	mutex    sync.Mutex
	fault    Fault
	requests []string
	// history holds every write. A resource version is a length of it.
	history []write
	// written is closed, and replaced, at each write.
	written chan struct{}
	// hangUp is closed, and replaced, to end the watches that are open.
	hangUp chan struct{}
}

func newServer() *Server {
	s := &Server{written: make(chan struct{}), hangUp: make(chan struct{})}
	s.Put(node())
	return s
}

// OnLoopback starts a server on a socket, for code that reads a kubeconfig.
func OnLoopback(t testing.TB) *Server {
	s := newServer()
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.Config = &rest.Config{Host: server.URL}
	return s
}

// InMemory starts a server that is reached through pipes, so that it works under synctest.
func InMemory(t testing.TB) *Server {
	s := newServer()
	pipes := &pipeListener{accepted: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: s, ErrorLog: log.New(io.Discard, "", 0)} //nolint:gosec // it has no socket
	go func() { _ = server.Serve(pipes) }()
	t.Cleanup(func() {
		_ = server.Close()
		time.Sleep(time.Minute) // on the test's own clock, for faults that are still sleeping
	})
	s.Config = &rest.Config{Host: "http://localhost", Dial: pipes.dial}
	return s
}

type pipeListener struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.accepted <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case connection := <-l.accepted:
		return connection, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	close(l.closed)
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// ServeHTTP records a request, and hands it to the fault if there is one.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	s.requests = append(s.requests, r.URL.RequestURI())
	fault := s.fault
	s.mutex.Unlock()
	if fault == nil {
		s.serve(w, r)
		return
	}
	fault(w, r, http.HandlerFunc(s.serve))
}

// Break puts a fault in front of the requests whose URI holds a text, in place of any earlier fault.
func (s *Server) Break(text string, fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fault = Where(text, fault)
}

// Fix takes the fault away.
func (s *Server) Fix() { s.Break("", Delay(0)) }

// EndWatches closes the watches that are open.
func (s *Server) EndWatches() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.hangUp)
	s.hangUp = make(chan struct{})
}

// Requests returns the URIs so far that hold a text.
func (s *Server) Requests(text string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(uri string) bool { return !strings.Contains(uri, text) })
}
