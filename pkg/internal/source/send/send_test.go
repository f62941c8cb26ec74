package send

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"
)

func answering(status int, location string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", location)
		w.WriteHeader(status)
	}
}

// Each way into a Pod gives the same typed result for the same server.
func TestEveryWayTellsTheOutcomesApart(t *testing.T) {
	plain := serveHTTP(t, httptest.NewServer, answering(502, ""))
	secure := serveHTTP(t, httptest.NewTLSServer, answering(200, "")) // its certificate is for example.com
	readRequest := func(conn net.Conn) { _, _ = conn.Read(make([]byte, 4096)) }
	database := serveTCP(t, func(conn net.Conn) {
		_, _ = io.WriteString(conn, "-ERR unknown command\r\n")
		readRequest(conn)
	})
	tests := map[string]struct {
		to      netip.AddrPort
		request *Request
		want    Outcome
		status  int
	}{
		"an open port":        {plain, nil, Connected, 0},
		"a closed port":       {closedPort(t), nil, Refused, 0},
		"a request to that":   {closedPort(t), get("http", "example.com"), Refused, 0},
		"an error":            {plain, get("http", "example.com"), Answered, 502},
		"TLS":                 {secure, get("https", "example.com"), Answered, 200},
		"another name":        {secure, get("https", "shop.test"), BadCertificate, 0},
		"TLS to plain":        {plain, get("https", "example.com"), NotTLS, 0},
		"plain to TLS":        {secure, get("http", "example.com"), OnlyTLS, 400},
		"a database":          {database, get("http", "example.com"), NotHTTP, 0},
		"closed without word": {serveTCP(t, readRequest), get("http", "example.com"), Closed, 0},
	}
	for way, install := range map[string]func(*node){
		"port-forward": nil,
		"bash":         func(n *node) { n.install("app", "sh", "bash", "dd") },
		"socat":        func(n *node) { n.install("app", "sh", "socat") },
		"busybox": func(n *node) {
			for _, name := range []string{"sh", "nc", "dd"} {
				n.link("app", name, "busybox")
			}
		},
	} {
		t.Run(way, func(t *testing.T) {
			n := newNode(t)
			if install != nil {
				install(n)
			}
			for name, test := range tests {
				var got Attempt
				if install == nil {
					got = n.sender.byPortForward(t.Context(), n.pod, int32(test.to.Port()), test.request)
				} else {
					got = n.sender.fromPod(t.Context(), n.pod, test.to, test.request)
				}
				if got.Outcome != test.want || got.Status != test.status {
					t.Errorf("%s: got %+v, want outcome %d and status %d", name, got, test.want, test.status)
				}
			}
			n.awaitRelaysEnd()
		})
	}
}

func TestTimeLimits(t *testing.T) {
	n := newNode(t)
	n.install("app", "sh", "dd")
	n.script("socat", "read -r line") // it never connects
	silent := serveTCP(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	n.sender.limits.Connect = 50 * time.Millisecond
	n.sender.limits.Answer = 50 * time.Millisecond
	if got := n.sender.fromPod(t.Context(), n.pod, silent, nil); got.Outcome != TimedOut {
		t.Errorf("a connection that hangs gave %+v", got)
	}
	request := get("http", "example.com")
	if got := n.sender.byPortForward(t.Context(), n.pod, int32(silent.Port()), request); got.Outcome != NoAnswer {
		t.Errorf("a server that hangs gave %+v", got)
	}
	n.sender.limits = patient
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if got := n.sender.byPortForward(ctx, n.pod, int32(silent.Port()), request); got != (Attempt{Obstacle: OutOfTime}) {
		t.Errorf("our own deadline gave %+v", got)
	}
}

func TestWhatCannotBeTriedSaysWhy(t *testing.T) {
	open := serveHTTP(t, httptest.NewServer, answering(200, ""))
	withBash := func(n *node) { n.install("app", "sh", "bash", "dd") }
	for name, test := range map[string]struct {
		prepare               func(*node)
		fromClient, forwarded Attempt
	}{
		"no shell": {func(*node) {}, Attempt{Obstacle: NoShell}, Attempt{Outcome: Connected}},
		"no program": {
			func(n *node) { n.install("app", "sh") }, Attempt{Obstacle: NoShell}, Attempt{Outcome: Connected},
		},
		"no rights": {
			func(n *node) { n.forbidden = map[string]bool{"exec": true, "portforward": true} },
			Attempt{Obstacle: ExecForbidden}, Attempt{Obstacle: PortForwardForbidden},
		},
		"a relay that breaks": {
			func(n *node) { withBash(n); n.script("socat", "echo Segmentation fault >&2") },
			Attempt{Obstacle: ExecFailed}, Attempt{Outcome: Connected},
		},
		"a debug container": {
			func(n *node) {
				n.install("debugger", "sh", "bash", "dd")
				n.pod.Status.EphemeralContainerStatuses = []corev1.ContainerStatus{
					{Name: "debugger", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
				}
			},
			Attempt{Outcome: Connected}, Attempt{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNode(t)
			test.prepare(n)
			got := n.sender.tryBackend(t.Context(), n.pod, Backend{Pod: n.pod, Address: open})
			if got.FromClient != test.fromClient || got.Forwarded != test.forwarded {
				t.Errorf("got %+v and %+v", got.FromClient, got.Forwarded)
			}
		})
	}
}

func TestWhatIsSent(t *testing.T) {
	n := newNode(t)
	n.install("app", "sh", "bash", "dd")
	n.script("getent", "echo '127.0.0.1 STREAM web'")
	var requests, bytes atomic.Int64
	web := serveHTTP(t, httptest.NewServer, func(_ http.ResponseWriter, r *http.Request) {
		isTyped := r.Method == http.MethodHead && r.Host == "web" && r.RequestURI == "/cart?id=$(x)"
		if isTyped && r.Header.Get("Key") == "`x`" {
			requests.Add(1)
		}
	})
	database := serveTCP(t, func(conn net.Conn) {
		size, _ := io.Copy(io.Discard, conn)
		bytes.Add(size)
	})
	request := get("http", "web")
	request.Head = true
	request.URL.RawQuery = "id=$(x)"
	request.Header = http.Header{"Key": {"`x`"}}
	seen := n.sender.TryAll(t.Context(), []Hop{
		{Client: n.pod, Name: "web", Address: web, Request: request, Backends: []Backend{{n.pod, web, request}}},
		{Client: n.pod, Address: database, Backends: []Backend{{Pod: n.pod, Address: database}}},
	})
	n.awaitRelaysEnd()
	if requests.Load() != Requests+1 || bytes.Load() != 0 {
		t.Errorf("the target got %d requests, and the database %d bytes", requests.Load(), bytes.Load())
	}
	if len(seen[1].Attempts) != Connections || !seen[1].Attempts[0].Connects() {
		t.Errorf("the database gave %+v", seen[1])
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, args := range n.commands {
		line := strings.Join(args, " ")
		if args[0] == "sh" && (strings.Contains(line, "web") || strings.Contains(line, "cart")) {
			t.Errorf("a shell got the user's text: %q", args)
		}
	}
}

func TestABrokenLookupProgramIsNoFailedLookup(t *testing.T) {
	for script, want := range map[string]LookupOutcome{"exit 2": NotFound, "exit 1": LookupNotTried} {
		n := newNode(t)
		n.install("app", "sh", "bash", "dd")
		n.script("getent", script)
		if got := n.sender.lookUp(t.Context(), n.pod, "db"); got.Outcome != want {
			t.Errorf("%s gave %+v", script, got)
		}
	}
}

func TestRedirects(t *testing.T) {
	n := newNode(t)
	for location, want := range map[string]Redirect{
		"/cart": ToItself, "http://web:80/cart": ToItself, "https://web/cart": ToHTTPS, "/login": ToElsewhere,
	} {
		port := serveHTTP(t, httptest.NewServer, answering(302, location)).Port()
		if got := n.sender.byPortForward(t.Context(), n.pod, int32(port), get("http", "web")); got.Redirect != want {
			t.Errorf("%s gave %+v, want %d", location, got, want)
		}
	}
}

func TestCertificateDates(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	leaf := server.Certificate()
	for now, want := range map[time.Time]bool{
		leaf.NotBefore.Add(-time.Hour): true, leaf.NotBefore.Add(time.Hour): false, leaf.NotAfter.Add(time.Hour): true,
	} {
		got := examine([]*x509.Certificate{leaf}, "example.com", now)
		if got.Expired != want || got.WrongName || !got.UnknownIssuer {
			t.Errorf("at %s: expired %t, wrong name %t, unknown %t", now, got.Expired, got.WrongName, got.UnknownIssuer)
		}
	}
}

func TestSurveyPicksARelay(t *testing.T) {
	const small = "has dd\nhas nc\nBusyBox v1.35.0\n\t-e PROG\tRun PROG after connect\n"
	for output, want := range map[string]relay{
		small: byBusybox, small + "\t-v\tVerbose\n": byLargeBusybox, "has bash\nhas dd\n": byBash,
		"has nc\nOpenBSD netcat\n": "", "has nc\nBusyBox v1.35.0\n": "", "has bash\n": "",
	} {
		if got := parseSurvey(output).relay; got != want {
			t.Errorf("%q gave %q", output, got)
		}
	}
}

// serveDNS answers over TCP. The names that it has get an address, and the rest get a response code.
func serveDNS(t *testing.T, otherwise dnsmessage.RCode, names ...string) netip.AddrPort {
	return serveTCP(t, func(conn net.Conn) {
		reader := bufio.NewReader(conn)
		for {
			var length uint16
			var message dnsmessage.Message
			_ = binary.Read(reader, binary.BigEndian, &length)
			packed := make([]byte, length)
			if _, _ = io.ReadFull(reader, packed); message.Unpack(packed) != nil {
				return
			}
			if name := message.Questions[0].Name; slices.Contains(names, name.String()) {
				header := dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET}
				message.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{}}}
			} else {
				message.RCode = otherwise
			}
			packed, _ = message.Pack()
			_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
		}
	})
}

func TestLookups(t *testing.T) {
	const (
		database  = "db.data.svc.cluster.local."
		apiServer = "kubernetes.default.svc.cluster.local."
	)
	lookUp := func(nslookup string, server netip.AddrPort) Observed {
		n := newNode(t)
		n.install("app", "sh", "bash", "dd")
		n.script("nslookup", `echo 'Server: 127.0.0.1'; echo 'Address: 127.0.0.1:53'; `+nslookup)
		from, err := n.sender.shellIn(t.Context(), n.pod)
		if err != nil {
			t.Fatal(err)
		}
		from.resolver = parseSurvey("resolver search shop.svc.cluster.local svc.cluster.local\n" +
			"resolver options ndots:5\n").resolver
		dns := &Hop{Client: n.pod, Address: server, Backends: []Backend{{Pod: n.pod, Address: server}}}
		return n.sender.try(t.Context(), Hop{Client: n.pod, Name: "db.data", LookupOnly: true, DNS: dns})
	}
	working := serveDNS(t, dnsmessage.RCodeNameError, database, apiServer)

	seen := lookUp(`[ $1 = `+database+` ] && echo "Name: $1" && echo 'Address: 127.0.0.7'`, working)
	if seen.Lookup.Outcome != Found || seen.Dialed.Addr().String() != "127.0.0.7" || seen.Attempts != nil {
		t.Errorf("a name on the search list gave %+v, %+v", seen.Lookup, seen)
	}
	seen = lookUp("", working)
	if at := seen.Lookup.AtServer; seen.Lookup.Outcome != NotFound || !at.Found || !seen.DNS.Attempts[0].Connects() {
		t.Errorf("a name that only the server finds gave %+v", at)
	}
	at := lookUp("", serveDNS(t, dnsmessage.RCodeServerFailure)).Lookup.AtServer
	if at.Found || at.ServesDomain || at.Domain != "cluster.local" || at.Failure != "SERVFAIL" {
		t.Errorf("a server for another domain gave %+v", at)
	}
}

func TestTheHostsFileComesBeforeDNS(t *testing.T) {
	n := newNode(t)
	n.install("app", "sh", "bash", "dd")
	n.script("nslookup", `echo "Name: $1"; echo 'Address: 127.0.0.7'`)
	from, err := n.sender.shellIn(t.Context(), n.pod)
	if err != nil || len(from.hosts["localhost"]) == 0 {
		t.Fatalf("the hosts file gave %+v, %v", from, err)
	}
	from.hosts = parseSurvey("hosts 127.0.0.9\tAPI old-api\n").hosts
	for name, want := range map[string]string{"api": "127.0.0.9", "db": "127.0.0.7"} {
		if got := n.sender.lookUp(t.Context(), n.pod, name); got.Addresses[0].String() != want {
			t.Errorf("%s gave %+v, want %s", name, got, want)
		}
	}
}
