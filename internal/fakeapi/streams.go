package fakeapi

import (
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// AcceptStreams upgrades a request as a kubelet without WebSockets would, and returns its streams by type.
func AcceptStreams(w http.ResponseWriter, r *http.Request, protocol string) map[string]httpstream.Stream {
	count := 2 // one for data and one for errors
	for _, optional := range []string{"stdin", "stderr"} {
		if r.URL.Query().Has(optional) {
			count++
		}
	}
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
