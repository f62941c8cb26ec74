package inspect_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// way is objects through which Deployment/client sends a request.
type way struct {
	name, target string
	objects      []any
	// want is the verdict, and after a colon the code of the first finding.
	want string
	// mention is text in the report, as JSON.
	mention string
}

func placedIn(namespace string, document any) string {
	return strings.ReplaceAll(fmt.Sprint(document), "metadata: {name:", "metadata: {namespace: "+namespace+", name:")
}

func networkPolicy(name, spec string) string {
	return object("networking.k8s.io/v1", "NetworkPolicy", name, "", "spec: {"+spec+"}")
}

func clientWith(podSpec string) app {
	return app{name: "client", labels: "app=client", podSpec: podSpec, pods: []string{ready}}
}

func alias(name, target string) string {
	return object("v1", "Service", name, "", "spec: {type: ExternalName, externalName: "+target+"}")
}

// shop is a client, a Service that works, and the cluster's DNS. A later object replaces an earlier one.
func shop(more ...any) []any {
	dnsPorts := "clusterIP: 10.96.0.10, ports: [{name: u, port: 53, protocol: UDP}, {name: t, port: 53}]"
	return append(withoutDNS(
		placedIn("kube-system", service("kube-dns", "k8s-app=kube-dns", dnsPorts)),
		placedIn("kube-system", app{name: "coredns", labels: "k8s-app=kube-dns"}),
	), more...)
}

func withoutDNS(more ...any) []any {
	return append([]any{
		clientWith(""), app{name: "web", labels: "app=web"}, service("web", "app=web", "clusterIP: 10.96.0.7, "+toHTTP),
		networkPolicy("idle", "podSelector: {matchLabels: {app: nothing}}"),
	}, more...)
}

func traceOf(t *testing.T, from string, w way) *report.Trace {
	t.Helper()
	query := inspect.TraceQuery{Target: cmp.Or(w.target, "web:80"), From: from}
	got, err := open(t, "1.34", w.objects...).Trace(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func runWays(t *testing.T, from string, ways []way) {
	t.Helper()
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) {
			got := traceOf(t, from, w)
			verdict := string(got.Verdict)
			if len(got.Findings) > 0 {
				verdict += ": " + string(got.Findings[0].Code)
			}
			if verdict != w.want || !strings.Contains(asJSON(got), w.mention) {
				t.Errorf("got %q, want %q with %q in\n%s", verdict, w.want, w.mention, asJSON(got))
			}
		})
	}
}

func TestTraceNames(t *testing.T) {
	const missing = "blocked: NameNotResolved"
	data := func(more ...any) []any {
		set := app{name: "db", kind: "StatefulSet", labels: "app=db", spec: "serviceName: db",
			pods: []string{ready, crashing}}
		return shop(append(more, placedIn("data", set),
			placedIn("data", service("db", "app=db", "clusterIP: None, "+toHTTP)))...)
	}
	resolver := func(nameserver, more string) []any {
		return shop(clientWith("dnsPolicy: None, dnsConfig: {nameservers: [" + nameserver + "], " + more + "}"))
	}
	const full = "web.default.svc.cluster.local"
	runWays(t, "deploy/client", []way{
		{"short", "web", shop(), "reachable", full},
		{"a URL", "http://user:secret@WEB.default.svc/x?token=secret", shop(), "reachable",
			`"http://WEB.default.svc/x"`},
		{"a cluster IP", "10.96.0.7:80", shop(), "reachable", "is Service default/web"},
		{"a typo", "wbe", shop(), missing, "Use web.default"},
		{"without svc", "web.default.cluster.local", shop(), missing, "ends in .svc.cluster.local"},
		{"a final dot", "web.", shop(), missing, "final dot"},
		{"in another namespace", "db:8080", data(), missing, "Use db.data"},
		{"a namespace that is also a top-level domain", "cache.data:80", data(), missing, "no Service cache"},
		{"a namespace that the dump lacks", "db.team-a:80", withoutDNS(), "unknown", "the input has no Service"},
		{"outside", "https://web.example.com", shop(), "unknown", "outside the cluster"},
		{"another domain", "web.default.svc.corp.example", shop(), "unknown", "--cluster-domain"},
		{"a Pod's name", "db-0.db.data:8080", data(), "reachable", ""},
		{"an unready Pod's name", "db-1.db.data:8080", data(), "blocked: ContainerCrashing", ""},
		{"no such Pod", "db-2.db.data:8080", data(), missing, "db-0 and db-1"},
		{"aliases", "a", shop(alias("a", "b.default.svc.cluster.local"), alias("b", full+".")), "reachable",
			"ExternalName b"},
		{"an alias is not searched", "a", shop(alias("a", "web.default")), missing, "externalName to " + full},
		{"a circle", "a", shop(alias("a", "a.default.svc.cluster.local")), missing, "circle"},
		{"an alias for an address", "a", shop(alias("a", "10.96.0.7")), missing, "treats as a name"},
		{"an alias that leaves", "a:443", shop(alias("a", "api.example.com")), "unknown", "api.example.com is outside"},
		{"Default", full, shop(clientWith("dnsPolicy: Default")), missing, `"dnsPolicy":"ClusterFirst"`},
		{"Default, and a name of the Node's", "ldap:389", shop(clientWith("dnsPolicy: Default")), "unknown", ""},
		{"host network", "web", shop(clientWith("hostNetwork: true")), missing, "ClusterFirstWithHostNet"},
		{"host network, fixed", "web", shop(clientWith("hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet")),
			"reachable", ""},
		{"None, no search path", "web", resolver("10.96.0.10", ""), missing, "Use " + full},
		{"None, a search path", "web.default", resolver("10.96.0.10", "searches: [svc.cluster.local]"), "reachable",
			""},
		{"None, a public server", full, resolver("8.8.8.8", ""), missing, "8.8.8.8"},
		{"None, a local cache", full, resolver("169.254.20.10", ""), "unknown", "169.254.20.10"},
		{"hostAliases", "old:80", shop(clientWith("hostAliases: [{ip: 10.96.0.7, hostnames: [old]}]")), "reachable",
			"by hostAliases"},
		{"ndots on Alpine", "web.default", shop(app{
			name: "client", labels: "app=client", image: "alpine",
			podSpec: "dnsConfig: {options: [{name: ndots, value: '1'}]}",
		}), "unknown", "ndots:1"},
	})
}

func TestTraceTakesTheClusterDomain(t *testing.T) {
	for target, want := range map[string]report.Verdict{
		"web.default.svc.corp.example":  report.VerdictReachable,
		"web.default.svc.cluster.local": report.VerdictBlocked,
	} {
		query := inspect.TraceQuery{Target: target, From: "client", ClusterDomain: "corp.example"}
		if got, err := open(t, "1.34", shop()...).Trace(t.Context(), query); err != nil || got.Verdict != want {
			t.Errorf("%s: got %s, %v", target, asJSON(got), err)
		}
	}
}

func TestTraceReadsTheClusterDomain(t *testing.T) {
	with := func(lines string) []any {
		corefile := fmt.Sprintf("data: {Corefile: %q}", ".:53 {\n"+lines+"\n}")
		return shop(placedIn("kube-system", object("v1", "ConfigMap", "coredns", "", corefile)))
	}
	const usual, own = "web.default.svc.cluster.local", "web.default.svc.corp.example"
	const serving = "# kubernetes cluster.local\n kubernetes corp.example. in-addr.arpa ip6.arpa {\n}"
	runWays(t, "client", []way{
		{"its own", own, with(serving), "reachable", ""},
		{"short", "web", with(serving), "reachable", own},
		{"the usual one", usual, with(serving), "blocked: NameNotResolved", "ends in .svc.corp.example"},
		{"a rewrite", usual, with("rewrite name suffix cluster.local corp.example\n" + serving), "unknown", "rewrite"},
		{"both", usual, with("kubernetes corp.example cluster.local"), "reachable", ""},
	})
}

func TestTraceDNS(t *testing.T) {
	const closed = "blocked: DNSUnreachable"
	egress := func(rule string) string {
		toWeb := "{to: [{podSelector: {matchLabels: {app: web}}}]}"
		return networkPolicy("out", "podSelector: {}, policyTypes: [Egress], egress: ["+toWeb+", "+rule+"]")
	}
	byLabel := egress("{to: [{namespaceSelector: {matchLabels: {name: kube-system}}}]}")
	down := placedIn("kube-system", app{name: "coredns", labels: "k8s-app=kube-dns",
		pods: []string{crashing, crashing}})
	runWays(t, "deploy/client", []way{
		{"down", "", shop(down), closed, `"causedBy":{"apiVersion":"v1","kind":"Service","namespace":"kube-system"`},
		{"down, and not needed", "10.96.0.7:80", shop(down), "reachable", ""},
		{"forgotten", "", shop(egress("")), closed, "Then reachable"},
		{"only TCP", "", shop(egress("{ports: [{port: 53}]}")), closed, "53/TCP, not 53/UDP"},
		{"the Service's address", "", shop(egress("{to: [{ipBlock: {cidr: 10.96.0.10/32}}]}")), closed,
			"Service's address"},
		{"open", "", shop(egress("{ports: [{port: 53, protocol: UDP}]}")), "reachable", ""},
		{"closed on its own side", "", shop(placedIn("kube-system", networkPolicy("deny", "podSelector: {}"))), closed,
			"namespace: kube-system"},
		{"a label that kube-system lacks", "", shop(byLabel, object("v1", "Namespace", "kube-system", "", "")),
			closed, ""},
		{"not read, no policy", "", withoutDNS(), "reachable", ""},
		{"not read, forgotten", "", withoutDNS(egress("")), closed, "assumed"},
		{"not read, a rule for another team", "",
			withoutDNS(egress("{to: [{namespaceSelector: {matchLabels: {team: a}}}]}")),
			closed, ""},
		{"not read, by a label", "", withoutDNS(byLabel), "unknown", "may be that"},
	})
}

func TestTracePortsAndEndpoints(t *testing.T) {
	const wrong = "blocked: PortNotOffered"
	with := func(spec string) []any { return shop(service("web", "app=web", spec)) }
	onNodePort := func(policy string) []any {
		other := object("v1", "Node", "node-b", "", "status: {addresses: [{type: InternalIP, address: 192.0.2.1}]}")
		const ports = ", ports: [{port: 80, targetPort: 8080, nodePort: 30080}]"
		return append(with("type: NodePort, externalTrafficPolicy: "+policy+ports), other, node("node-a", "", "True"))
	}
	local := service("web", "app=web", "internalTrafficPolicy: Local, "+toHTTP)
	runWays(t, "deploy/client", []way{
		{"the Pods' port", "web:8080", shop(), wrong, "Use web:80"},
		{"https", "https://web", shop(), wrong, "443/TCP"},
		{"UDP", "web:80/udp", shop(), wrong, "Port 80 is TCP"},
		{"UDP goes without saying", "web:8125", with("ports: [{port: 8125, protocol: UDP}]"), "reachable", "8125/UDP"},
		{"but not for the web", "web:80", with("ports: [{port: 80, protocol: UDP}]"), wrong, "Port 80 is UDP"},
		{"no port", "web", with("ports: [{name: a, port: 81, targetPort: http}, {name: b, port: 82}]"),
			"reachable", "not traced: 82/TCP"},
		{"headless, the Service's", "web:80", with("clusterIP: None, " + toHTTP), wrong, "Use web:8080"},
		{"headless, the Pods'", "web:8080", with("clusterIP: None"), "reachable", ""},
		{"headless, nobody's", "web:9", with("clusterIP: None"), "unknown", "declare 8080/TCP"},
		{"a Pod's, that it does not declare", "client-0:9", shop(), "unknown", "declares 8080/TCP"},
		{"empty", "", shop(service("web", "app=wbe", toHTTP)), "blocked: SelectorMismatch", `"readyAddressesAfter":2`},
		{"idle", "", shop(app{name: "idle", labels: "app=idle", pods: []string{}}, service("web", "app=idle", toHTTP)),
			"blocked: ScaledToZero", ""},
		{"one Pod crashes", "", shop(app{name: "web", labels: "app=web", pods: []string{ready, crashing}}),
			"reachable", ""},
		{"another proxy", "", shop(object("v1", "Service", "web",
			"labels: {service.kubernetes.io/service-proxy-name: x}",
			"spec: {selector: {app: web}, "+toHTTP+"}")), "unknown", "the proxy x"},
		{"a node port", "192.0.2.1:30080", onNodePort("Cluster"), "reachable", "on node-b"},
		{"without a backend there", "192.0.2.1:30080", onNodePort("Local"), "unknown", "none is on node-b"},
		{"local", "", shop(local), "reachable", "client's Node"},
		{"local, elsewhere", "", shop(local, clientWith("nodeName: node-b")), "blocked: NoLocalEndpoints", "node-b"},
	})
}

func TestTraceOfManifests(t *testing.T) {
	manifests := []any{`
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, serviceName: db,
  selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None, selector: {app: db}, ports: [{port: 1}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: pg}, spec: {selector: {cnpg.io/cluster: pg}, ports: [{port: 5432}]}}
---
{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}}
`}
	runWays(t, "sts/db", []way{
		{"a Pod's name", "db-1.db:1", manifests, "reachable", "predicted"},
		{"one too many", "db-2.db:1", manifests, "blocked: NameNotResolved", ""},
		{"by an address", "10-0-0-1.db:1", manifests, "unknown", "manifests do not have"},
		{"an operator's Pods", "pg", manifests, "unknown", "may make them"},
		{"installed apart", "redis:6379", manifests, "unknown", "the input has no Service"},
	})
}

func TestTracePolicies(t *testing.T) {
	const notAdmitted = "blocked: PolicyDeniesIngress"
	denyAll := networkPolicy("deny", "podSelector: {}, policyTypes: [Ingress, Egress]")
	denyIn := networkPolicy("deny", "podSelector: {}")
	canary := app{name: "canary", labels: "app=web,track=canary"}
	denyCanary := networkPolicy("deny", "podSelector: {matchLabels: {track: canary}}")
	stableOnly := networkPolicy("out",
		`podSelector: {}, policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}]},
		{to: [{podSelector: {matchLabels: {track: canary}}}]}]`)
	cilium := func(app string) string {
		return object("cilium.io/v2", "CiliumNetworkPolicy", "c", "",
			"spec: {endpointSelector: {matchLabels: {app: "+app+"}}}")
	}
	meshed := app{name: "web", labels: "app=web", container: httpPort + "}, {name: istio-proxy, image: proxy"}
	noPolicies := withoutDNS()[:3]
	runWays(t, "deploy/client", []way{
		{"ingress", "", shop(denyIn), notAdmitted,
			"Admit Deployment/client on 8080/TCP, and no one else. Then reachable."},
		{"everything", "", shop(denyAll), "blocked: DNSUnreachable", "reach DNS and web on 8080/TCP. Then reachable."},
		{"a second fault", "web:81", shop(denyAll), "blocked: DNSUnreachable", "second fault"},
		{"some backends", "", shop(canary, denyCanary), "partial: PolicyDeniesIngress", "{app: web, track: canary}"},
		{"each direction some", "", shop(canary, denyCanary, stableOnly), notAdmitted, "Then reachable."},
		{"a lookalike stays out", "", shop(denyIn, app{name: "twin", labels: "app=client,role=twin", pods: []string{}}),
			notAdmitted, "DoesNotExist"},
		{"a twin", "", shop(denyIn, app{name: "twin", labels: "app=client"}), notAdmitted, "No label tells"},
		{"outside", "https://example.com", shop(stableOnly), "blocked: PolicyDeniesEgress", "ipBlock"},
		{"from the same Node", "10.96.0.7:80", shop(denyAll, clientWith("hostNetwork: true")), "reachable",
			"same Node"},
		{"Cilium", "", shop(denyIn, cilium("web")), "unknown", "CiliumNetworkPolicy"},
		{"Cilium, for others", "", shop(cilium("db")), "reachable", ""},
		{"a mesh", "", shop(meshed), "unknown", "Istio"},
		{"a mesh does not undo a denial", "", shop(meshed, denyIn), notAdmitted, ""},
		{"a dump without policies", "", noPolicies, "unknown", "were not read"},
	})
	single := app{name: "one", labels: "app=one", pods: []string{ready}}
	runWays(t, "deploy/one", []way{
		{"to itself", "one:80", shop(denyIn, single, service("one", "app=one", toHTTP)), "reachable", ""},
		{"to its own name", "one-0:8080", shop(denyAll, single), "reachable", "own name"},
	})
}

// The printed policies are read back as a user would apply them, twice.
func TestTraceFixOpensTheWayForOneClient(t *testing.T) {
	objects := shop(networkPolicy("deny", "podSelector: {}, policyTypes: [Ingress, Egress]"),
		app{name: "other", labels: "app=other"})
	for _, client := range []string{"client", "other"} {
		before := traceOf(t, client, way{objects: objects})
		if before.Verdict != report.VerdictBlocked {
			t.Fatalf("%s is let through by a fix for another: %s", client, asJSON(before))
		}
		objects = append(objects, "---\n"+before.Findings[0].Fix.Manifest)
		if after := traceOf(t, client, way{objects: objects}); after.Verdict != report.VerdictReachable {
			t.Fatalf("%s after its fix: %s", client, asJSON(after))
		}
	}
	if first := traceOf(t, "client", way{objects: objects}); first.Verdict != report.VerdictReachable {
		t.Errorf("the second fix undid the first: %s", asJSON(first))
	}
}

func TestTraceRefusesWhatItCannotFollow(t *testing.T) {
	for _, test := range []struct{ target, from, want string }{
		{"", "client", "the target must be"},
		{"web:http", "client", "port as a number"},
		{"web:70000", "client", "between 1 and 65535"},
		{"a b", "client", "the target must be"},
		{"web", "deploy/clinet", "did you mean deployment/client"},
		{"web", "sts/client", "did you mean deployment/client"},
		{"web", "svc/web", "sends no requests"},
		{"web", "deploy/", "KIND/NAME"},
	} {
		_, err := open(t, "1.34", shop()...).Trace(t.Context(),
			inspect.TraceQuery{Target: test.target, From: test.from})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q from %q: got %v, want %q", test.target, test.from, err, test.want)
		}
	}
}

func TestPolicyThatAdmitsNoPod(t *testing.T) {
	from := func(peer string, more ...any) []any {
		return shop(append(more, networkPolicy("in", "podSelector: {}, ingress: [{from: ["+peer+"]}]"))...)
	}
	const vacant = "degraded: warning PolicyAdmitsNoPod"
	byName := func(name string) string { return "{podSelector: {matchLabels: {app: " + name + "}}}" }
	runScenarios(t, []scenario{
		{"a client", from(byName("client")), "healthy", ""},
		{"gone", from(byName("gone")), vacant, "app=gone"},
		{"a typo", from(byName("clinet")), vacant, "meant for Deployment/client"},
		{"scaled to zero", from(byName("idle"), app{name: "idle", labels: "app=idle", pods: []string{}}), "healthy",
			""},
		{"elsewhere", from("{namespaceSelector: {matchLabels: {team: a}}}"), "healthy", ""},
	})
}

func TestTraceDoesNotPassWhatMayFail(t *testing.T) {
	withEnv := func(noProxy string) []any {
		const env = "env: [{name: HTTP_PROXY, value: 'http://squid:3128'}, {name: NO_PROXY, value: %q}]"
		return shop(app{name: "client", labels: "app=client", container: fmt.Sprintf(env, noProxy)})
	}
	aliasedTo := func(ip string) []any { return shop(clientWith("hostAliases: [{ip: " + ip + ", hostnames: [web]}]")) }
	peers := func(pods ...string) []any {
		return shop(app{name: "db", kind: "StatefulSet", labels: "app=db", spec: "serviceName: db", pods: pods},
			service("db", "app=db", "clusterIP: None, publishNotReadyAddresses: true, "+toHTTP))
	}
	onlyTCP := placedIn("kube-system", service("kube-dns", "k8s-app=kube-dns", "ports: [{port: 53}]"))
	external := service("web", "app=web", "externalIPs: [192.0.2.9], "+toHTTP)
	runWays(t, "deploy/client", []way{
		{"a proxy", "http://web/", withEnv(".svc,.cluster.local"), "unknown", "Add web to NO_PROXY"},
		{"a name in NO_PROXY", "http://web.default.svc/", withEnv("localhost, .svc"), "reachable", ""},
		{"a proxy for another scheme", "redis://web:80", withEnv(""), "reachable", ""},
		{"an old alias", "web:80", aliasedTo("10.96.7.7"), "blocked: NameNotResolved", "Remove web from hostAliases"},
		{"an alias for another server", "web:80", aliasedTo("192.0.2.7"), "unknown", "hides Service web"},
		{"a published Pod that crashes", "db-1.db:8080", peers(ready, crashing), "blocked: ContainerCrashing", ""},
		{"one of several peers crashes", "db:8080", peers(ready, crashing), "reachable", ""},
		{"a published Pod that is not ready", "db:8080", peers(unready), "unknown", "Pod db-0 is not ready"},
		{"DNS without UDP", "", shop(onlyTCP), "blocked: DNSUnreachable", "no ready address on port 53/UDP"},
		{"a port that the Pods do not declare", "",
			shop(service("web", "app=web", "ports: [{port: 80, targetPort: 8081}]")),
			"unknown: TargetPortUndeclared", "not known to have this port"},
		{"another port of an external address", "192.0.2.9:81", shop(external, node("node-a", "", "True")),
			"blocked: PortNotOffered", "offers 80/TCP"},
	})
	local := service("web", "app=web", "internalTrafficPolicy: Local, "+toHTTP)
	runWays(t, "", []way{{"local, from any client", "default/web", shop(local), "unknown", "Node may have none"}})
}

func TestDNSThatAdmitsOnlyItsOwnNamespace(t *testing.T) {
	admitting := func(peer string) []any {
		return shop(placedIn("kube-system", networkPolicy("in", "podSelector: {}, ingress: [{from: [{"+peer+"}]}]")))
	}
	own, all := admitting("podSelector: {}"), admitting("namespaceSelector: {}")
	runWays(t, "deploy/client", []way{
		{"the fix is for all clients", "", own, "blocked: DNSUnreachable", "blocks other clients too. Then reachable."},
		{"and has a name that says so", "", own, "blocked: DNSUnreachable", "allow-all-to-dns"},
	})
	for want, objects := range map[string][]any{"error DNSUnreachable": own, "warning TargetPortUndeclared": all} {
		got, err := open(t, "1.34", objects...).Explain(t.Context(), inspect.Query{Names: []string{"kube-dns"}})
		if err != nil || gist(got.Services[0].Findings[:1]) != want {
			t.Errorf("got %s, %v, want %q", asJSON(got), err, want)
		}
	}
}

func TestTraceDoesNotSuggestTheServiceOfAnotherEnvironment(t *testing.T) {
	const missing = "blocked: NameNotResolved"
	db := service("db", "app=db", toHTTP)
	environments := shop(placedIn("staging", db), placedIn("production", db))
	withPrefix := append(slices.Clip(environments), service("test-db", "app=db", toHTTP))
	runWays(t, "deploy/client", []way{
		{"several have the name", "db:80", environments, missing, "correct the name. Several other namespaces"},
		{"its own has a prefix", "db:80", withPrefix, missing, `"summary":"Use test-db.default, if`},
		{"a typo in the namespace", "db.stagin:80", environments, missing, `"summary":"Use db.staging, if`},
	})
}
