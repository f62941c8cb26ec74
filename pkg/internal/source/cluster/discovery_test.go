package cluster

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func sayJSON(body string) fakeapi.Fault { return fakeapi.Say(http.StatusOK, "application/json", body) }

func TestRelease(t *testing.T) {
	assumed := snapshot.Release{Minor: snapshot.NewestMinor, Assumed: true}
	tests := map[string]struct {
		fault fakeapi.Fault
		want  snapshot.Release
	}{
		"a vendor's": {sayJSON(`{"gitVersion": "v1.29.4-eks-036c24b"}`), snapshot.Release{Minor: 29}},
		"emulated": {
			sayJSON(`{"gitVersion": "v1.34.3", "emulationMajor": "1", "emulationMinor": "32"}`),
			snapshot.Release{Minor: 34},
		},
		"not said":  {sayJSON(`{}`), assumed},
		"forbidden": {fakeapi.Refuse(http.StatusForbidden), assumed},
	}
	for name, test := range tests {
		withRig(t, name, func(r *rig) {
			r.Break("/version", test.fault)
			r.fetch(shopPods)
			if got := r.reader.Contents().Release; got != test.want {
				r.t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAddOns(t *testing.T) {
	withRig(t, "are not asked for where they are not installed", func(r *rig) {
		r.fetch(shopClusters)
		r.expectRequests("elasticsearches", 0)
		if !r.reader.Contents().Coverage[shopClusters].Unserved {
			r.t.Error("it counts as served")
		}
	})
	for name, fault := range map[string]fakeapi.Fault{
		"an empty object": sayJSON(`{}`),
		"other JSON":      sayJSON(`{"message": "welcome", "groups": [{"name": "staff"}]}`),
		"no groups":       sayJSON(`{"kind": "APIGroupList"}`),
		"a Status":        fakeapi.StatusAs(http.StatusForbidden, http.StatusOK),
		"a refusal":       fakeapi.Refuse(http.StatusForbidden),
	} {
		withRig(t, "are found though discovery gives "+name, func(r *rig) {
			r.Put(fakeapi.Custom("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "shop", "logs"))
			r.Break("/apis", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if r.URL.Path == "/apis" {
					fault(w, r, pass)
				} else {
					pass.ServeHTTP(w, r)
				}
			})
			r.fetch(shopClusters)
			r.expect(shopClusters, 1, "")
		})
	}
}

func TestAnOlderVersionIsTried(t *testing.T) {
	withRig(t, "Ingress", func(r *rig) {
		r.Put(fakeapi.Custom("networking.k8s.io/v1beta1", "Ingress", "shop", "site"))
		r.Break("/v1/", fakeapi.Refuse(http.StatusNotFound))
		r.fetch(shopIngresses, shopPods)
		r.expect(shopIngresses, 1, "")
		r.expect(shopPods, 0, "the server answered 404 Not Found") // every server has Pods
	})
}

func TestNothingCanBeRead(t *testing.T) {
	tests := map[string]struct {
		fault fakeapi.Fault
		want  string
	}{
		"silence":     {fakeapi.Hang, "timed out: no answer within 8s"},
		"credentials": {fakeapi.Refuse(http.StatusUnauthorized), "rejected your credentials"},
		"a website":   {fakeapi.Say(http.StatusOK, "text/html", "<html>"), "not that of a Kubernetes API server"},
	}
	for name, test := range tests {
		for mode, follow := range map[string]bool{" once": false, " following": true} {
			withRig(t, name+mode, func(r *rig) {
				r.options = Options{Follow: follow, Vital: []kinds.Kind{kinds.Pod}}
				r.Break("", test.fault)
				_, err := r.try(Wanted{Scopes: []snapshot.Scope{shopPods}})
				if err == nil || !strings.Contains(err.Error(), test.want) {
					r.t.Errorf("got %v", err)
				}
			})
		}
	}
}

func TestAnErrorPageIsNotEchoed(t *testing.T) {
	const page = "<html>\n<head><title>Oops</title></head>\n<body>nginx</body></html>"
	const ofPage = ", with a page that is not from Kubernetes; a proxy may be in the way"
	tests := map[string]struct {
		code                    int
		contentType, body, want string
	}{
		"HTML":           {502, "text/html", page, "502 Bad Gateway" + ofPage},
		"HTML, refusing": {403, "text/html; charset=utf-8", page, "403 Forbidden" + ofPage},
		"one line":       {503, "text/plain", "no upstream\n", `503 Service Unavailable: "no upstream"`},
		"no text":        {502, "image/png", "PNG", "502 Bad Gateway"},
	}
	for name, test := range tests {
		withRig(t, name, func(r *rig) {
			r.Break("", fakeapi.Say(test.code, test.contentType, test.body))
			r.fetch(shopPods)
			err := r.reader.Failure(shopPods)
			if want := "cannot read from http://localhost: the answer is " + test.want; err.Error() != want {
				r.t.Errorf("got %q, want %q", err, want)
			}
			if apierrors.IsForbidden(err) != (test.code == http.StatusForbidden) {
				r.t.Error("the code is lost")
			}
		})
	}
}

func TestOverTLS(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(fakeapi.OnLoopback(t))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()

	config := &rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{Insecure: true}}
	r := &rig{t: t, Server: &fakeapi.Server{Config: config}}
	var scopes []snapshot.Scope
	for _, kind := range kinds.AlwaysRead() {
		scopes = append(scopes, snapshot.In(kind, "shop"))
	}
	r.fetch(scopes...)
	if connections.Load() != 1 {
		t.Errorf("the requests opened %d connections", connections.Load())
	}

	expectFailure := func(host, want string) {
		_, err := Connect(t.Context(), &rest.Config{Host: host}, Options{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expectFailure(server.URL, "is not trusted")
	server.Close()
	expectFailure(strings.Replace(server.URL, "//", "//me:hunter2@", 1), "cannot reach the cluster")
}
