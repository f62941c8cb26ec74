package dns

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestCandidates(t *testing.T) {
	const oneDot = "dnsConfig: {options: [{name: ndots, value: '1'}]}"
	for _, test := range []struct{ spec, name, want string }{
		{"", "DB", "db.shop.svc.k db.svc.k db.k db"},
		{"", "db.", "db"},
		{"", "a.b.c.d.e.f", "a.b.c.d.e.f a.b.c.d.e.f.shop.svc.k a.b.c.d.e.f.svc.k a.b.c.d.e.f.k"},
		{oneDot, "db.data", "db.data db.data.shop.svc.k db.data.svc.k db.data.k"},
		{"dnsConfig: {searches: [svc.k, corp.]}", "db", "db.shop.svc.k db.svc.k db.k db.corp db"},
		{"dnsPolicy: None, dnsConfig: {searches: [corp]}", "db", "db.corp db"},
		{"dnsPolicy: Default", "db", "db"},
		{"hostNetwork: true", "db", "db"},
		{"hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet", "db", "db.shop.svc.k db.svc.k db.k db"},
	} {
		var pod corev1.Pod
		if err := yaml.Unmarshal([]byte("{metadata: {namespace: shop}, spec: {"+test.spec+"}}"), &pod); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(ConfigOf(&pod, "k").Candidates(test.name), " "); got != test.want {
			t.Errorf("%s with {%s}: got %q, want %q", test.name, test.spec, got, test.want)
		}
	}
}

func TestDeriveDomain(t *testing.T) {
	for corefile, want := range map[string]string{
		"kubernetes cluster.local in-addr.arpa ip6.arpa {\n}": "cluster.local",
		"\tkubernetes Corp.Example. 10.96.0.0/12 # not k8s":   "corp.example",
		"kubernetes {\n}":                        "",
		"kubernetes {$DOMAIN}":                   "",
		"kubernetes a.test\nkubernetes b.test":   "",
		"kubernetes a.test\nrewrite name suffix": "",
	} {
		config := &corev1.ConfigMap{Data: map[string]string{"Corefile": corefile}}
		config.Name = configName
		if got := DeriveDomain(config); got != want {
			t.Errorf("%q: got %q, want %q", corefile, got, want)
		}
	}
}
