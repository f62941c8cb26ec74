package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

const (
	elasticPassword = "s3cr3t-0f-elastic"
	serviceName     = "logs-es-http.logging.svc"
)

// selfSigned returns a certificate that is its own CA, and the same as PEM.
func selfSigned(t *testing.T, names ...string) (tls.Certificate, []byte) {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: names, NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private},
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}

// elasticLab is an API server with two Secrets, and a node behind its port-forward.
type elasticLab struct {
	scheme       string
	certificate  tls.Certificate
	secrets      map[string]map[string][]byte
	forbidsPorts bool
	respond      http.HandlerFunc

	mutex    sync.Mutex
	requests []string
}

func newElasticLab(t *testing.T) *elasticLab {
	certificate, encoded := selfSigned(t, serviceName)
	return &elasticLab{
		scheme: "https", certificate: certificate, respond: respondYellow,
		secrets: map[string]map[string][]byte{
			"logs-es-http-certs-public": {"ca.crt": encoded, "tls.crt": encoded},
			"logs-es-elastic-user":      {"elastic": []byte(elasticPassword)},
		},
	}
}

func respondYellow(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, map[string]string{
		"/_cluster/health":             `{"status": "yellow", "unassigned_shards": 1}`,
		"/_nodes":                      `{"nodes": {"a": {"name": "logs-es-0", "version": "8.19.4"}}}`,
		"/_cluster/allocation/explain": `{"index": "orders", "can_allocate": "no"}`,
	}[r.URL.Path])
}

func (l *elasticLab) serveNode(w http.ResponseWriter, r *http.Request) {
	l.mutex.Lock()
	l.requests = append(l.requests, r.Method+" "+r.URL.Path)
	l.mutex.Unlock()
	if user, password, _ := r.BasicAuth(); user != "elastic" || password != elasticPassword {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	l.respond(w, r)
}

func (l *elasticLab) forwardTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if l.forbidsPorts {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		streams := fakeapi.AcceptStreams(w, r, "portforward.k8s.io")
		node, err := net.Dial("tcp", address)
		if streams == nil || err != nil {
			return
		}
		data := streams[corev1.StreamTypeData]
		go func() {
			_, _ = io.Copy(node, data)
			_ = node.Close()
		}()
		_, _ = io.Copy(data, node)
		_ = data.Close()
		_ = streams[corev1.StreamTypeError].Close()
	}
}

func (l *elasticLab) ask(t *testing.T) string {
	node := httptest.NewUnstartedServer(http.HandlerFunc(l.serveNode))
	node.Config.ErrorLog = log.New(io.Discard, "", 0)
	if l.scheme == "https" {
		node.TLS = &tls.Config{Certificates: []tls.Certificate{l.certificate}}
		node.StartTLS()
	} else {
		node.Start()
	}
	defer node.Close()
	mux := http.NewServeMux()
	mux.Handle("POST /api/v1/namespaces/logging/pods/logs-es-0/portforward", l.forwardTo(node.Listener.Addr().String()))
	mux.HandleFunc("GET /api/v1/namespaces/logging/secrets/{name}", func(w http.ResponseWriter, r *http.Request) {
		data, allowed := l.secrets[r.PathValue("name")]
		if !allowed {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_ = json.NewEncoder(w).Encode(corev1.Secret{Data: data})
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	c, err := newClient(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	question := snapshot.Question{Namespace: "logging", Pod: "logs-es-0", Scheme: l.scheme, Resource: "logs"}
	answer, err := askElasticsearch(t.Context(), c, question)
	if err != nil {
		return problemOf(err) + " " + err.Error()
	}
	text, _ := json.Marshal(answer.Value)
	return string(text)
}

func TestAskElasticsearch(t *testing.T) {
	const health = "GET /_cluster/health"
	all := []string{health, "GET /_nodes", "GET /_cluster/allocation/explain"}
	responding := func(code int, body string) func(*elasticLab) {
		return func(l *elasticLab) {
			l.respond = func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(code)
				_, _ = io.WriteString(w, body)
			}
		}
	}
	for _, test := range []struct {
		name     string
		change   func(*elasticLab)
		want     string
		requests []string
	}{
		{"yellow", func(*elasticLab) {}, `"index":"orders"`, all},
		{"without TLS", func(l *elasticLab) { l.scheme = "http" }, `"version":"8.19.4"`, all},
		{"green", responding(200, `{"status": "green"}`), `"status":"green"`, all[:2]},
		{
			"a certificate of the user's, without a CA",
			func(l *elasticLab) {
				certificate, encoded := selfSigned(t, "*.search.example")
				l.certificate = certificate
				l.secrets["logs-es-http-certs-public"] = map[string][]byte{"tls.crt": encoded}
			},
			`"index":"orders"`, all,
		},
		{
			"a certificate without names",
			func(l *elasticLab) {
				certificate, encoded := selfSigned(t)
				l.certificate = certificate
				l.secrets["logs-es-http-certs-public"] = map[string][]byte{"tls.crt": encoded}
			},
			`"index":"orders"`, all,
		},
		{
			"not the certificate without names that is published",
			func(l *elasticLab) {
				l.certificate, _ = selfSigned(t)
				_, l.secrets["logs-es-http-certs-public"]["tls.crt"] = selfSigned(t)
			},
			"was not sent", nil,
		},
		{"another CA", func(l *elasticLab) { l.certificate, _ = selfSigned(t, serviceName) }, "was not sent", nil},
		{"no CA", func(l *elasticLab) { l.secrets["logs-es-http-certs-public"] = nil }, "was not sent", nil},
		{
			"a forbidden Secret", func(l *elasticLab) { delete(l.secrets, "logs-es-elastic-user") },
			"Secret logs-es-elastic-user could not be read (forbidden)", nil,
		},
		{"a forbidden port-forward", func(l *elasticLab) { l.forbidsPorts = true }, "port-forwarding", nil},
		{
			"an old password", func(l *elasticLab) { l.secrets["logs-es-elastic-user"]["elastic"] = []byte("old") },
			"401", all[:1],
		},
		{"a redirect", responding(307, ""), "307", all[:1]},
		{
			"no master", responding(503, `{"error": {"type": "master_not_discovered_exception"}}`), `"NoMaster":true`,
			all[:1],
		},
		{"a web page", responding(200, "<html>"), "not what the API gives", all[:2]},
		{
			"an echo", responding(500, fmt.Sprintf(`{"error": {"type": %q}}`, elasticPassword)), "it answered ***",
			all[:2],
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			lab := newElasticLab(t)
			test.change(lab)
			got := lab.ask(t)
			if !strings.Contains(got, test.want) || strings.Contains(got, elasticPassword) {
				t.Errorf("got %s, want %s and no password", got, test.want)
			}
			if !slices.Equal(lab.requests, test.requests) {
				t.Errorf("the node got %q, want %q", lab.requests, test.requests)
			}
		})
	}
}
