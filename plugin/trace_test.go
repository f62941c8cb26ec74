package plugin_test

import (
	"strings"
	"testing"
)

func TestTraceCommand(t *testing.T) {
	const admitAll = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, " +
		"metadata: {name: all, namespace: shop}, " +
		"spec: {podSelector: {}, ingress: [{}]}}"
	for _, test := range []struct {
		line   string
		status int
		want   string
	}{
		{"db:5432 --from deploy/api", 1, "✗ ingress"},
		{"db:5432 --from deploy/api --with -", 0, "REACHABLE\n  That is with the change. Without it: blocked."},
		{"db:5433 --from deploy/api", 1, "[PortNotOffered]"},
		{"db:5432 --from deploy/api -o jsonpath={.steps[*].result}", 1, "ok ok ok ok ok failed skipped"},
		{"https://example.com --from deploy/api", 2, "outside the cluster"},
		{"https://shop.example.com", 2, "the input has no"},
		{"cache:6379", 2, "name the client with --from"},
		{"db:5432", 2, "admits app=api-old, so it depends"},
		{"db:5432 --from deploy/api -n other", 2, `no Deployment "api" in namespace other`},
		{"db:5432 --from deploy/api --probe", 2, "needs a cluster"},
		{"db:5432 --from deploy/api --with -", 0, "no request was sent; use --send"},
		{"db:5432 --from deploy/api --send", 2, "without -f, -k or --with"},
		{"db:5432 --from deploy/api --answer-timeout 9s", 2, "goes with --send"},
	} {
		result := run(t, admitAll, strings.Fields("trace -f testdata/trace.yaml "+test.line)...)
		if result.status != test.status || !strings.Contains(result.stdout+result.stderr, test.want) {
			t.Errorf("%s: got %+v, want %d and %q", test.line, result, test.status, test.want)
		}
	}
}
