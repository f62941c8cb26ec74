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

func TestSummarizeCorefile(t *testing.T) {
	const usual = "kubernetes cluster.local in-addr.arpa {\n pods insecure\n}\nforward . /etc/resolv.conf\ncache 30\n"
	const served = `{"domains":["cluster.local"]`
	for _, test := range []struct{ plugins, more, want string }{
		{usual, "", served + "}"},
		{"kubernetes Corp.Example. 10.96.0.0/12 # not k8s", "", `{"domains":["corp.example"]}`},
		{"kubernetes {$DOMAIN}", "", `{"unknown":["kubernetes"]}`},
		{usual, "ldap.dc1:53 {\n file db.ldap\n}", served + `,"endings":["dc1"]}`},
		{usual, "old.svc.cluster.local {\n}", served + `,"endings":["local"],"unknown":["a server block"]}`},
		{usual + "rewrite name login.example.com web.shop.svc.cluster.local", "", served + `,"endings":["com"]}`},
		{usual + "rewrite name regex (.*) {1}.x", "", served + `,"unknown":["rewrite"]}`},
		{usual + "hosts {\n 192.0.2.1 mainframe\n fallthrough\n}", "", served + `,"endings":["mainframe"]}`},
		{usual + "import /etc/coredns/custom/*.override", "", served + `,"importsCustom":true}`},
		{usual + "k8s_gateway example.com", "", served + `,"unknown":["k8s_gateway"]}`},
	} {
		text := ".:53 {\n" + test.plugins + "\n}\n" + test.more
		config := &corev1.ConfigMap{Data: map[string]string{"Corefile": text}}
		config.Name = configName
		if got := SummarizeCorefile(config); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", config.Data["Corefile"], got, test.want)
		}
	}
}
