package inspect_test

import (
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"kubectl-es-services/pkg/inspect"
)

// The refusals come before any connection, so the cluster need not exist.
func TestSendingIsRefused(t *testing.T) {
	files, err := inspect.Files([]string{"../../testdata/trace.yaml"}, inspect.FileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	cluster := inspect.Cluster(&rest.Config{Host: "http://127.0.0.1:0"}, inspect.ClusterOptions{})
	for _, test := range []struct {
		source       *inspect.Source
		method, want string
	}{
		{files, "GET", "only in a cluster"},
		{cluster, "POST", "only GET and HEAD"},
		{cluster, "delete", "only GET and HEAD"},
	} {
		query := inspect.TraceQuery{Target: "http://shop.example.test/", Method: test.method, Send: true}
		if _, err := test.source.Trace(t.Context(), query); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gave %v, want %q", test.method, err, test.want)
		}
	}
}
