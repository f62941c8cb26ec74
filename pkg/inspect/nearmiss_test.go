package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

func TestNearMisses(t *testing.T) {
	const advice, nothingClose = "advice", "nothing close"
	var crowd []any
	for i := range 60 {
		crowd = append(crowd,
			app{name: fmt.Sprintf("shop-%d", i), labels: fmt.Sprintf("app=shop,component=part%d,release=shop", i)})
	}
	one := func(name, labels string) []any { return []any{app{name: name, labels: labels}} }
	tests := []struct {
		name, service, selector string
		objects                 []any
		// want is the selector part of the patch, or why there is none.
		want string
	}{
		{"wrong key", "x", "name=web", one("y", "app=web"), `{"app":"web","name":null}`},
		{
			"prefixed key", "x", "app.kubernetes.io/name=web", one("y", "app=web"),
			`{"app":"web","app.kubernetes.io/name":null}`,
		},
		{"typo in the key", "x", "app=web,teir=front", one("y", "app=web,tier=front"), `{"teir":null,"tier":"front"}`},
		{"case of the key", "x", "App=web", one("y", "app=web"), `{"App":null,"app":"web"}`},
		{
			"release for instance", "x", "app=web,release=a", one("y", "app=web,app.kubernetes.io/instance=a"),
			`{"app.kubernetes.io/instance":"a","release":null}`,
		},
		{"case of the value", "x", "app=Web", one("y", "app=web"), `{"app":"web"}`},
		{"separators", "x", "app=my_web", one("y", "app=my-web"), `{"app":"my-web"}`},
		{"missing separator", "x", "app=myweb", one("y", "app=my-web"), `{"app":"my-web"}`},
		{"swapped letters", "x", "app=fronetnd", one("y", "app=frontend"), `{"app":"frontend"}`},
		{"a typo for the worker itself", "queue2", "app=wroker", one("worker", "app=worker"), `{"app":"worker"}`},
		{"dropped letter", "x", "app=fronted", one("y", "app=frontend"), `{"app":"frontend"}`},
		{"plural", "payment", "app=payment", one("payments", "app=payments"), `{"app":"payments"}`},
		{"typo in a generic label", "x", "tier=front-end", one("y", "tier=frontend"), `{"tier":"frontend"}`},
		{
			"shortened, by a namesake", "web-svc", "app=web", one("web-deployment", "app=web-frontend"),
			`{"app":"web-frontend"}`,
		},
		{"extra key", "x", "app=web,team=a", one("y", "app=web"), `{"team":null}`},
		{"extra environment, by a namesake", "web", "app=web,env=prod", one("web", "app=web"), `{"env":null}`},
		{
			"a workload without ports, named for its label", "x", "name=web",
			[]any{app{name: "web", labels: "app=web", container: "ports: []"}}, `{"app":"web","name":null}`,
		},
		{
			"beside the Kibana of that name", "x", "ES/cluster-name=logs,ES/version=8.1.0",
			append(one("es", "ES/cluster-name=logs,ES/version=8.2.0"), one("kb", "kibana.k8s.elastic.co/name=logs")...),
			`{"elasticsearch.k8s.elastic.co/version":null}`,
		},
		{
			"outdated hash", "x", "app=web,pod-template-hash=abc", one("y", "app=web,pod-template-hash=def"),
			`{"pod-template-hash":null}`,
		},
		{
			"outdated chart", "x", "app=web,helm.sh/chart=web-1.0.0", one("y", "app=web,helm.sh/chart=web-1.1.0"),
			`{"helm.sh/chart":null}`,
		},
		{
			"outdated version", "x", "app=web,app.kubernetes.io/version=1.4.1",
			one("y", "app=web,app.kubernetes.io/version=1.4.2"), `{"app.kubernetes.io/version":null}`,
		},
		{"two typos", "x", "name=web,env=Prod", one("y", "app=web,env=prod"), `{"app":"web","env":"prod","name":null}`},
		{
			"Pods without an owner", "x", "name=web",
			[]any{barePod("web-1", "app=web", ready), barePod("web-2", "app=web", ready)}, `{"app":"web","name":null}`,
		},
		{
			"the same, beside their own Service", "x", "app=wbe",
			[]any{barePod("web-1", "app=web", ready), barePod("web-2", "app=web", ready), web}, `{"app":"web"}`,
		},
		{"one of many look-alikes", "x", "app=shop,component=prat7", crowd, `{"component":"part7"}`},
		{"a finished hook has the new labels", "web", "app=web,chart=web-2.0", []any{
			app{name: "web", labels: "app=web,chart=web-1.0"},
			app{name: "hook", kind: "Job", labels: "app=web,chart=web-2.0", pods: []string{"phase: Succeeded"}},
		}, `{"chart":null}`},

		{
			"no primary", "pg", "app=pg,role=primary",
			[]any{app{name: "pg", labels: "app=pg", podLabels: "app=pg,role=replica"}}, advice,
		},
		{"no role label at all", "pg", "app=pg,role=primary", one("pg", "app=pg"), advice},
		{"an operator's role label", "pg", "app=pg,cnpg.io/instanceRole=x", one("pg", "app=pg"), advice},
		{
			"no active Vault", "vault", "app=vault,vault-active=true", one("vault", "app=vault,vault-active=false"),
			advice,
		},
		{"a flag", "web", "app=web,enabled=true", one("web", "app=web"), advice},
		{
			"set at run time", "web", "app=web,bucket=alpha",
			[]any{app{name: "web", labels: "app=web", podLabels: "app=web,bucket=Alpha"}}, advice,
		},
		{"one Pod's name", "web", "app=web,statefulset.kubernetes.io/pod-name=web-3", one("web", "app=web"), advice},
		{"canary", "web", "app=web,track=canary", one("web", "app=web,track=stable"), advice},
		{"another subset", "web", "app=web,version=v2", one("web", "app=web,version=v1"), advice},
		{"a Service for one version", "web-1-4", "app=web,version=1.4", one("web", "app=web,version=1.5"), advice},
		{
			"a hash that Argo Rollouts sets", "web", "app=web,rollouts-pod-template-hash=abc",
			one("web", "app=web,rollouts-pod-template-hash=def"), advice,
		},
		{"the master of a chart", "redis", "app=redis-master", one("redis", "app=redis"), advice},
		{"its exporter", "redis", "app=redis", one("redis-exporter", "app=redis-exporter"), advice},
		{"another environment", "web", "app=web,env=prod", one("web", "app=web,env=staging"), advice},
		{"another release", "a-redis", "app=redis,instance=a", one("b-redis", "app=redis,instance=b"), advice},
		{"another component", "shop-db", "app=shop,component=db", one("shop", "app=shop"), advice},
		{"another word", "cart", "app=cart", one("card", "app=card"), advice},
		{
			"a look-alike on other ports", "mysql", "app=mysql",
			[]any{app{name: "mssql", labels: "app=mssql", container: "ports: [{containerPort: 1433}]"}}, advice,
		},
		{
			"only the replicas are left", "redis-master", "name=redis",
			one("redis-replicas", "app=redis,component=replica"), advice,
		},
		{"only the worker is left", "shop-web", "name=shop", one("shop-worker", "app=shop"), advice},
		{
			"a name that was written twice", "pg-blogs", "app=pg,instance=pg-blogs",
			one("pg-logs", "app=pg,instance=pg-logs"), advice,
		},
		{"the next tenant", "x", "app=tenantb", one("y", "app=tenanta"), advice},
		{"another acronym", "x", "app=mcs", append(one("crm", "app=cms"), service("crm", "app=cms", toHTTP)), advice},
		{"one member of a set", "kafka", "app=kafka,brokerId=2", one("kafka", "app=kafka"), advice},
		{
			"an unknown key on a StatefulSet", "pg", "app=pg,lease=holder",
			[]any{app{name: "pg", kind: "StatefulSet", labels: "app=pg"}}, advice,
		},
		{"a canary's version", "api-canary", "app=api,version=1.5.0", one("api", "app=api,version=1.4.0"), advice},
		{"the next major", "api-v2", "app=api,version=2.0.0", one("api-v1", "app=api,version=1.4.0"), advice},
		{"another revision", "hello", "app=hello,revision=hello-1", one("hello", "app=hello,revision=hello-2"), advice},
		{"staging onto production", "api-stg", "app=api,env=staging", one("api-prod", "app=api"), advice},
		{
			"two as close", "x", "name=web",
			[]any{app{name: "a", labels: "app=web"}, app{name: "b", labels: "k8s-app=web"}}, advice,
		},
		{
			"the correction selects two", "web", "app=web,team=x",
			[]any{app{name: "web", labels: "app=web"}, app{name: "worker", labels: "app=web"}}, advice,
		},
		{"a missing one of many look-alikes", "x", "app=shop,component=part77", crowd, advice},

		{"numbered neighbours", "web-1", "app=web-1", one("web-2", "app=web-2"), nothingClose},
		{"lettered neighbours", "shard-a", "app=shard-a", one("shard-b", "app=shard-b"), nothingClose},
		{
			"the same release", "invoices", "app=invoices,release=x", one("postgres", "app=postgres,release=x"),
			nothingClose,
		},
		{
			"the same instance", "invoices", "app.kubernetes.io/name=invoices,app.kubernetes.io/instance=x",
			one("db", "app.kubernetes.io/instance=x"), nothingClose,
		},
		{
			"the same unknown label", "invoices", "app=invoices,squad=x", one("db", "k8s-app=postgres,squad=x"),
			nothingClose,
		},
		{"its client", "orders", "app=orders", one("frontend", "app=frontend,backend=orders"), nothingClose},
		{
			"the Elasticsearch of that name", "x", "kibana.k8s.elastic.co/name=logs", one("es", "ES/cluster-name=logs"),
			nothingClose,
		},
		{"a release of that name", "search", "app=search", one("kibana", "app=kibana,release=search"), nothingClose},
		{
			"a look-alike with its own Service", "web-admin", "app=web-admin",
			append(one("web", "app=web"), service("web", "app=web", toHTTP)), nothingClose,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finding := explain(t, test.service,
				append([]any{service(test.service, test.selector, toHTTP)}, test.objects...)...).Findings[0]
			got := strings.TrimSuffix(strings.TrimPrefix(string(finding.Fix.Patch), `{"spec":{"selector":`), "}}")
			switch {
			case finding.Code == report.NoMatchingPods && got == "":
				got = nothingClose
			case finding.Code != report.SelectorMismatch:
				got = string(finding.Code)
			case got == "":
				got = advice
			case *finding.Fix.ReadyAddressesAfter != 2:
				t.Errorf("it promises %d addresses, want 2", *finding.Fix.ReadyAddressesAfter)
			}
			if got != test.want {
				t.Errorf("got %s, want %s\n%s", got, test.want, asJSON(finding))
			}
		})
	}
}

func TestLabelsOnTheWorkloadOnly(t *testing.T) {
	wearing := func(name, podLabels string) string {
		text := app{name: name, labels: podLabels, spec: "selector: {matchLabels: " + set(podLabels) + "}"}.String()
		return strings.Replace(text, "metadata: {", "metadata: {labels: {app: web}, ", 1)
	}
	const only = "down: error LabelsOnWorkloadOnly"
	runScenarios(t, []scenario{
		{"its namesake", []any{web, wearing("web", "run=a")}, only, `{"app":null,"run":"a"}`},
		{"its exporter", []any{web, wearing("web-exporter", "run=a")}, only, `restarts the Pods."}`},
		{
			"its worker, beside a near miss",
			[]any{web, wearing("web-worker", "run=a"), app{name: "web", labels: "name=web"}},
			"down: error SelectorMismatch", `"name":"web"`,
		},
	})
}

func TestWhoseFixItIs(t *testing.T) {
	withMetadata := func(metadata string) []any {
		return []any{
			object("v1", "Service", "web", metadata, "spec: {selector: {name: web}, "+toHTTP+"}"),
			app{name: "web", labels: "app=web"},
		}
	}
	const mismatch = "down: error SelectorMismatch"
	runScenarios(t, []scenario{
		{"Helm", withMetadata("annotations: {meta.helm.sh/release-name: x}"), mismatch, "Helm release x manages it"},
		{"Argo CD", withMetadata("annotations: {argocd.argoproj.io/tracking-id: x}"), mismatch, "Argo CD manages it"},
		{
			"an operator", withMetadata(owner("example.com/v1", "Shop", "main")), mismatch,
			`Shop/main manages Service/web and would undo a patch, so make the change there."}`,
		},
		{
			"a second fault",
			[]any{service("web", "app=wbe", toHTTP), app{name: "web", labels: "app=web", pods: []string{crashing}}},
			mismatch, `(ContainerCrashing: container app keeps exiting)`,
		},
		{
			"a promise of none",
			[]any{service("web", "app=wbe", toHTTP), app{name: "web", labels: "app=web", pods: []string{}}}, mismatch,
			`"readyAddressesAfter":0`,
		},
	})
}
