package cluster

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/listener"
)

const probedPodPath = "/api/v1/namespaces/shop/pods/"

// probeReader reads from a server that has one handler and forbids the rest, WebSockets among it.
func probeReader(t *testing.T, pattern string, handler http.HandlerFunc) *Reader {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc(pattern, handler)
	mux.HandleFunc("/version", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"major": "1", "minor": "34", "gitVersion": "v1.34.3"}`)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	reader, err := Connect(t.Context(), &rest.Config{Host: server.URL}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func probeOnce(t *testing.T, reader *Reader, topic snapshot.Topic, pod string, port int32) snapshot.Answer {
	t.Helper()
	question := snapshot.Question{Topic: topic, Namespace: "shop", Pod: pod, Container: "app"}
	question.Scheme, question.Port = "http", port
	if _, err := reader.Fetch(t.Context(), Wanted{Questions: []snapshot.Question{question}}); err != nil {
		t.Fatal(err)
	}
	return reader.Contents().Answers[question]
}

func exitStatus(code string) metav1.Status {
	cause := metav1.StatusCause{Type: "ExitCode", Message: code}
	return metav1.Status{
		Status: metav1.StatusFailure, Reason: "NonZeroExitCode",
		Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{cause}},
	}
}

func TestReadingSockets(t *testing.T) {
	const (
		heading    = "  sl  local_address rem_address   st\n"
		listening  = "   0: 0100007F:1F90 00000000:0000 0A\n"
		udp        = "  sl  local_address rem_address   st drops\n"
		connection = "   1: 0700F40A:1F90 0100F40A:D2F0 01\n"
	)
	success := metav1.Status{Status: metav1.StatusSuccess}
	missing := metav1.Status{Status: metav1.StatusFailure, Message: `exec: "cat": executable file not found in $PATH`}
	tooLarge := snapshot.Answer{Problem: string(errTablesLarge)}
	socket := listener.Socket{Protocol: corev1.ProtocolTCP, Address: netip.MustParseAddr("127.0.0.1"), Port: 8080}
	tables := snapshot.Answer{Value: []listener.Socket{socket}}
	noCat := snapshot.Answer{Problem: "the image has no cat", TryAnother: true}
	for name, test := range map[string]struct {
		output string
		status metav1.Status
		want   snapshot.Answer
	}{
		"a busy server":      {heading + strings.Repeat(connection, 40_000) + listening + udp, success, tables},
		"no IPv6":            {heading + listening + udp, exitStatus("1"), tables},
		"no cat":             {"", missing, noCat},
		"no cat, by a code":  {"", exitStatus("127"), noCat},
		"other output":       {"hello\n", success, snapshot.Answer{Problem: "cat did not print the socket tables"}},
		"output without end": {strings.Repeat(listening, 40_000), success, tooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			reader := probeReader(t, "POST "+probedPodPath+"web/exec", func(w http.ResponseWriter, r *http.Request) {
				want := []string{"cat", "/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp", "/proc/net/udp6"}
				if query := r.URL.Query(); !slices.Equal(query["command"], want) || query.Has("stdin") {
					t.Errorf("the request is %s", r.URL)
				}
				streams := fakeapi.AcceptStreams(w, r, "v4.channel.k8s.io")
				_, _ = io.WriteString(streams[corev1.StreamTypeStdout], test.output)
				_ = streams[corev1.StreamTypeStdout].Close()
				_ = json.NewEncoder(streams[corev1.StreamTypeError]).Encode(test.status)
				_ = streams[corev1.StreamTypeError].Close()
			})
			if got := probeOnce(t, reader, snapshot.Sockets, "web", 0); !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %.200v, want %v", got, test.want)
			}
			if got := probeOnce(t, reader, snapshot.Sockets, "other", 0); got.Problem != forbidden {
				t.Errorf("a forbidden Pod gave %v", got)
			}
		})
	}
}

func TestConnectingOnLoopbackSendsNothing(t *testing.T) {
	var heard atomic.Int64
	reader := probeReader(t, "POST "+probedPodPath+"db/portforward", func(w http.ResponseWriter, r *http.Request) {
		streams := fakeapi.AcceptStreams(w, r, "portforward.k8s.io")
		data := streams[corev1.StreamTypeData]
		complaints := streams[corev1.StreamTypeError]
		switch data.Headers().Get(corev1.PortHeader) {
		case "3306":
			_, _ = io.WriteString(data, "a greeting")
			size, _ := io.Copy(io.Discard, data)
			heard.Add(size)
		case "3307":
			_, _ = io.WriteString(complaints, "dial tcp4 127.0.0.1:3307: connect: connection refused")
		default:
			_, _ = io.WriteString(complaints, "failed to find sandbox")
		}
		_ = data.Close()
		_ = complaints.Close()
	})
	for port, want := range map[int32]snapshot.Answer{
		3306: {Port: snapshot.PortOpen},
		3307: {Port: snapshot.PortClosed},
		3308: {Problem: "the connection failed"},
	} {
		if got := probeOnce(t, reader, snapshot.LoopbackPort, "db", port); got != want {
			t.Errorf("port %d gave %v, want %v", port, got, want)
		}
	}
	if heard.Load() > 0 {
		t.Errorf("the database was sent %d bytes", heard.Load())
	}
}

func TestProbingByProxy(t *testing.T) {
	status := func(message string) string { return fmt.Sprintf(`{"kind": "Status", "message": %q}`, message) }
	open := snapshot.Answer{Port: snapshot.PortOpen}
	closed := snapshot.Answer{Port: snapshot.PortClosed}
	unavailable := snapshot.Answer{Problem: "the server answered 503 Service Unavailable"}
	for name, test := range map[string]struct {
		code    int
		body    string
		auditID string
		want    snapshot.Answer
	}{
		"a page":                 {200, "ok", "1", open},
		"a redirect":             {302, "", "1", open},
		"the Pod's error page":   {503, "upstream: connection refused", "1", open},
		"a closed port":          {503, status("dial tcp: connection refused"), "1", closed},
		"no way to the Pod":      {503, status("dial tcp: no route to host"), "1", unavailable},
		"a gateway's error page": {503, "connection refused", "", unavailable},
		"no right":               {403, status("forbidden"), "1", snapshot.Answer{Problem: forbidden}},
	} {
		t.Run(name, func(t *testing.T) {
			pattern := "GET " + probedPodPath + "http:web:8080/proxy/"
			reader := probeReader(t, pattern, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Audit-Id", test.auditID)
				w.Header().Set("Location", "/forbidden") // following it would be an error
				w.WriteHeader(test.code)
				_, _ = io.WriteString(w, test.body)
			})
			if got := probeOnce(t, reader, snapshot.HTTPPort, "web", 8080); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

// A Node that hangs must not hold the answer up, whichever ways are tried one after the other.
func TestProbingEndsInTime(t *testing.T) {
	released := make(chan struct{})
	reader := probeReader(t, probedPodPath, func(http.ResponseWriter, *http.Request) { <-released })
	defer close(released)
	var questions []snapshot.Question
	for i := range 8 {
		question := snapshot.Question{Namespace: "shop", Pod: fmt.Sprint("web-", i), Port: 8080}
		question.Topic = []snapshot.Topic{snapshot.Sockets, snapshot.LoopbackPort}[i%2]
		questions = append(questions, question)
	}
	started := time.Now()
	if _, err := reader.Fetch(t.Context(), Wanted{Questions: questions}); err != nil {
		t.Fatal(err)
	}
	probeOnce(t, reader, snapshot.HTTPPort, "web-0", 8080)
	if took := time.Since(started); took >= 2*probeAnswerer.timeLimit {
		t.Errorf("it took %s", took)
	}
	answers := reader.Contents().Answers
	if len(answers) != len(questions)+1 {
		t.Errorf("there are %d answers", len(answers))
	}
	for question, answer := range answers {
		if answer.Problem != "no answer within 2.7s" {
			t.Errorf("%v gave %v", question, answer)
		}
	}
}
