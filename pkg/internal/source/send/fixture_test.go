package send

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"kubectl-es-services/internal/fakeapi"
)

// node stands in for an API server and a kubelet. Its one Pod is this machine: exec runs
// the programs that a container was given, and port-forward connects to loopback.
type node struct {
	t *testing.T
	// containers holds the folder that is the PATH of each container.
	containers map[string]string
	forbidden  map[string]bool
	pod        *corev1.Pod
	sender     *Sender

	mutex    sync.Mutex
	commands [][]string
	relays   atomic.Int64
}

// patient limits are used up only by a test that fails.
var patient = Limits{Start: time.Minute, Connect: time.Minute, Answer: time.Minute}

func newNode(t *testing.T) *node {
	n := &node{t: t, containers: map[string]string{}, forbidden: map[string]bool{}}
	n.pod = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	n.pod.Spec.Containers = []corev1.Container{{Name: "app"}}
	n.pod.Status.PodIP = "127.0.0.1"
	const path = "/prefix/api/v1/namespaces/shop/pods/web"
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+path+"/exec", n.exec)
	mux.HandleFunc("POST "+path+"/portforward", n.portForward)
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(n.pod)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n.forbidden[filepath.Base(r.URL.Path)] {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	n.sender = New(&rest.Config{Host: server.URL + "/prefix"}, patient)
	return n
}

// install gives a container programs of this machine. The test is skipped if one is missing.
func (n *node) install(container string, programs ...string) {
	for _, program := range programs {
		n.link(container, program, program)
	}
}

func (n *node) link(container, name, program string) {
	path, err := exec.LookPath(program)
	if err != nil {
		n.t.Skip(err)
	}
	if err := os.Symlink(path, n.pathOf(container, name)); err != nil {
		n.t.Skip(err)
	}
}

// script gives the container "app" a program that is a shell script.
func (n *node) script(name, text string) {
	if err := os.WriteFile(n.pathOf("app", name), []byte("#!/bin/sh\n"+text), 0o700); err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) pathOf(container, name string) string {
	if n.containers[container] == "" {
		n.containers[container] = n.t.TempDir()
	}
	return filepath.Join(n.containers[container], name)
}

func (n *node) exec(w http.ResponseWriter, r *http.Request) {
	args, folder := r.URL.Query()["command"], n.containers[r.URL.Query().Get("container")]
	n.mutex.Lock()
	n.commands = append(n.commands, args)
	n.mutex.Unlock()
	streams := fakeapi.AcceptStreams(w, r, "v4.channel.k8s.io")
	command := exec.Command(filepath.Join(folder, "/", args[0]), args[1:]...)
	command.Env = []string{"PATH=" + folder}
	command.Stdout = streams[corev1.StreamTypeStdout]
	if stdin := streams[corev1.StreamTypeStdin]; stdin != nil {
		n.relays.Add(1)
		defer n.relays.Add(-1)
		command.Stderr = streams[corev1.StreamTypeStderr]
		pipe, _ := command.StdinPipe()
		go func() {
			_, _ = io.Copy(pipe, stdin)
			_ = pipe.Close()
		}()
	}
	status := metav1.Status{Status: metav1.StatusSuccess}
	if err := command.Run(); command.ProcessState == nil {
		status = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
	} else if err != nil {
		code := metav1.StatusCause{Type: "ExitCode", Message: fmt.Sprint(command.ProcessState.ExitCode())}
		status = metav1.Status{Status: metav1.StatusFailure, Reason: "NonZeroExitCode"}
		status.Details = &metav1.StatusDetails{Causes: []metav1.StatusCause{code}}
	}
	_ = json.NewEncoder(streams[corev1.StreamTypeError]).Encode(status)
	for _, stream := range streams {
		_ = stream.Close()
	}
}

// awaitRelaysEnd fails the test if a relay is left behind in the Pod.
func (n *node) awaitRelaysEnd() {
	deadline := time.Now().Add(time.Minute)
	for n.relays.Load() > 0 {
		if time.Now().After(deadline) {
			n.t.Fatalf("%d relays still run", n.relays.Load())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (n *node) portForward(w http.ResponseWriter, r *http.Request) {
	streams := fakeapi.AcceptStreams(w, r, "portforward.k8s.io")
	data, problems := streams[corev1.StreamTypeData], streams[corev1.StreamTypeError]
	conn, err := net.Dial("tcp", "127.0.0.1:"+data.Headers().Get(corev1.PortHeader))
	if err == nil {
		go func() {
			_, _ = io.Copy(conn, data)
			_ = conn.Close()
		}()
		_, _ = io.Copy(data, conn)
	} else {
		_, _ = fmt.Fprint(problems, err)
	}
	_ = data.Close()
	_ = problems.Close()
}

func addressOf(listener net.Listener) netip.AddrPort {
	return netip.MustParseAddrPort(listener.Addr().String())
}

// serveTCP starts a server on loopback, which closes each connection after handle.
func serveTCP(t *testing.T, handle func(net.Conn)) netip.AddrPort {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				handle(conn)
				_ = conn.Close()
			}()
		}
	}()
	return addressOf(listener)
}

// closedPort returns an address that refuses. It is the near end of a connection, so no other test can take it.
func closedPort(t *testing.T) netip.AddrPort {
	conn, err := net.Dial("tcp", serveTCP(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }).String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return netip.MustParseAddrPort(conn.LocalAddr().String())
}

func serveHTTP(t *testing.T, start func(http.Handler) *httptest.Server, handler http.HandlerFunc) netip.AddrPort {
	server := start(handler)
	t.Cleanup(server.Close)
	return addressOf(server.Listener)
}

func get(scheme, host string) *Request {
	return &Request{URL: url.URL{Scheme: scheme, Host: host, Path: "/cart"}, VerifyTLS: true}
}
