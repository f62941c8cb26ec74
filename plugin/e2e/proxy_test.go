//go:build e2e

package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// proxy stands on loopback in front of the real API server, to record requests and to break them.
type proxy struct {
	kubeconfig string
	server     *httptest.Server
	mutex      sync.Mutex
	requests   []string
}

// fault may answer a request itself, or pass it on to the API server.
type fault func(w http.ResponseWriter, r *http.Request, pass http.Handler)

func (l *lab) startProxy(inject fault) *proxy {
	l.t.Helper()
	upstream, err := url.Parse(l.Config.Host)
	l.must(err)
	forward := httputil.NewSingleHostReverseProxy(upstream)
	forward.FlushInterval, forward.ErrorLog = -1, log.New(io.Discard, "", 0)
	forward.Transport, err = rest.TransportFor(l.Config)
	l.must(err)
	p := &proxy{kubeconfig: filepath.Join(l.t.TempDir(), "kubeconfig")}
	p.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mutex.Lock()
		p.requests = append(p.requests, r.Method+" "+r.URL.RequestURI())
		p.mutex.Unlock()
		if inject == nil {
			forward.ServeHTTP(w, r)
		} else {
			inject(w, r, forward)
		}
	}))
	l.t.Cleanup(func() {
		p.server.CloseClientConnections()
		p.server.Close()
	})
	config := clientcmdapi.NewConfig()
	config.Clusters["proxy"] = &clientcmdapi.Cluster{Server: p.server.URL}
	config.Contexts["proxy"], config.CurrentContext = &clientcmdapi.Context{Cluster: "proxy"}, "proxy"
	l.must(clientcmd.WriteToFile(*config, p.kubeconfig))
	return p
}

func (p *proxy) flag() string { return "--kubeconfig=" + p.kubeconfig }

func (p *proxy) seen() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}
