package kubectl

import (
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestCommands(t *testing.T) {
	w := Writer{Flags: []string{"--context", "my prod"}}
	const start = "kubectl --context 'my prod' "
	kibana := report.Object{APIVersion: "kibana.k8s.elastic.co/v1", Kind: "Kibana", Namespace: "a", Name: "kb"}
	route := report.Object{APIVersion: "gateway.networking.k8s.io/v1", Kind: "HTTPRoute", Name: "site"}
	ingress := report.Object{APIVersion: "networking.k8s.io/v1", Kind: "Ingress", Name: "site"}
	tests := []struct {
		got  report.CommandLine
		want string
	}{
		{w.On("describe", kibana), "-n a describe kibana.kibana.k8s.elastic.co kb"},
		{w.On("patch", route), "patch httproute.gateway.networking.k8s.io site"},
		{w.On("patch", ingress), "patch ingress site"},
		{w.On("describe", report.Object{Kind: "Node", Name: "--all"}), "describe node/--all"},
		{w.Logs("a", "web-0", "app", true), "-n a logs pod/web-0 -c app --previous"},
		{w.Command("", "$(id)", "it's", "=ls", ""), `'$(id)' 'it'\''s' '=ls' ''`},
		{w.Create("a", "kind: Service\n"), "-n a create -f - <<'EOF'\nkind: Service\nEOF"},
	}
	for _, test := range tests {
		if test.got.String() != start+test.want {
			t.Errorf("got %s, want %s", test.got, start+test.want)
		}
	}
}
