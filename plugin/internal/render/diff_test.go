package render

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/report"
)

func TestDiffNamesAnEmptyPortAndFits(t *testing.T) {
	for _, name := range []string{"web", strings.Repeat("long-", 12) + "web"} {
		service := report.ServiceDiff{
			Namespace: "monitoring", Name: name, Selector: map[string]string{"app": "web"}, SelectedPods: 2,
			ResolvesTo: report.ResolvesToAddressesAndPorts, Drift: new(false), ReadyAddresses: 1, ListedAddresses: 2,
			Ports: []report.PortDiff{
				{
					Port: 80, Protocol: "TCP", TargetPort: intstr.Parse("http"),
					ResolvesTo: []int32{8080}, Ready: 1, Listed: 2,
				},
				{Port: 443, Protocol: "TCP", TargetPort: intstr.Parse("https")},
			},
		}
		drawn := Style{Color: true}.Diff([]report.ServiceDiff{service, service}, false, true)
		words := strings.Join(strings.Fields(colorCode.ReplaceAllString(drawn, "")), " ")
		want := name + " 2 80/TCP http → 8080 1 of 2 port 443 is empty 443/TCP https → nothing 0"
		if !strings.Contains(words, want) || strings.Contains(words, "PREDICTED") || widestLine(drawn) > tableWidth {
			t.Errorf("want %q within %d columns, got\n%s", want, tableWidth, drawn)
		}
	}
}
