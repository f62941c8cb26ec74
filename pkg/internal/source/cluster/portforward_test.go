package cluster

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// acceptStreams upgrades a request as a kubelet without WebSockets would, and returns its streams by type.
func acceptStreams(w http.ResponseWriter, r *http.Request, protocol string) map[string]httpstream.Stream {
	const count = 2 // one for data and one for errors
	if _, err := httpstream.Handshake(r, w, []string{protocol}); err != nil {
		return nil
	}
	arrived := make(chan httpstream.Stream, count)
	spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replied <-chan struct{}) error {
		go func() {
			<-replied
			arrived <- stream
		}()
		return nil
	})
	streams := map[string]httpstream.Stream{}
	for range count {
		stream := <-arrived
		streams[stream.Headers().Get(corev1.StreamType)] = stream
	}
	return streams
}

// forwardToEcho serves port-forward for a Pod that echoes four bytes on port 7 and refuses the rest.
func forwardToEcho(w http.ResponseWriter, r *http.Request) {
	streams := acceptStreams(w, r, "portforward.k8s.io")
	if streams == nil {
		return
	}
	data, complaints := streams[corev1.StreamTypeData], streams[corev1.StreamTypeError]
	if data.Headers().Get(corev1.PortHeader) == "7" {
		_, _ = io.CopyN(data, data, 4)
	} else {
		_, _ = io.WriteString(complaints, "dial tcp4 127.0.0.1:8: connect: connection refused")
	}
	_ = data.Close()
	_ = complaints.Close()
}

func TestDialPod(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /prefix/api/v1/namespaces/shop/pods/web/portforward", forwardToEcho)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	server := httptest.NewServer(mux)
	defer server.Close()
	config := &rest.Config{Host: server.URL + "/prefix"}

	exchange := func(pod string, port int32) (string, error) {
		connection, err := dialPod(t.Context(), config, "shop", pod, port)
		if err != nil {
			return "", err
		}
		defer connection.Close() //nolint:errcheck // it was read to its end
		_, _ = io.Copy(connection, strings.NewReader("ping"))
		reply, err := io.ReadAll(connection)
		return string(reply), err
	}
	if reply, err := exchange("web", 7); reply != "ping" || err != nil {
		t.Errorf("an open port gave %q, %v", reply, err)
	}
	if _, err := exchange("web", 8); !errors.Is(err, errPortClosed) {
		t.Errorf("a closed port gave %v", err)
	}
	if _, err := exchange("other", 7); err == nil || problemOf(err) != forbidden {
		t.Errorf("a forbidden Pod gave %v", err)
	}
}
