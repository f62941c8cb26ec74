package calls

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// containerOf takes variables as NAME=value, and a command after "$ ".
func containerOf(parts ...string) *corev1.Container {
	container := &corev1.Container{}
	for _, part := range parts {
		if command, found := strings.CutPrefix(part, "$ "); found {
			container.Command = []string{"sh", "-c", command}
			continue
		}
		name, value, _ := strings.Cut(part, "=")
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
	}
	return container
}

func TestNamedHosts(t *testing.T) {
	for _, c := range [][]string{
		{"db:5432", "URL=postgres://shop:p/w@db:5432/shop?ssl=off"},
		{"api.shop.svc:80", "X=http://api.shop.svc.cluster.local/a@b"},
		{"db.data:5432", "X=jdbc:postgresql://db.data:5432/shop"},
		{"db:3306", "X=shop:pw@tcp(db:3306)/shop"},
		{"db:5432", "DB_HOST=db", "DB_PORT=5432"},
		{"db", "PGHOST=db"},
		{"search:9200", "ES_URL=http://search", "ES_PORT=9200"},
		{"search:80", "ES_URL=http://search:80", "ES_PORT=9200"},
		{"db", "CONN=Server=db;User=shop;Password=abc:1234"},
		{"kafka-0.kafka:9092 kafka.mq:9092", "BROKERS=kafka-0.kafka:9092,kafka-1.kafka.mq:9092"},
		{"db.data.svc", "X=db-0.db.data.svc.cluster.local"},
		{"a:27017 b:27017", "X=mongodb://a:27017,b:27017/shop"},
		{"api:50051", "X=dns:///api:50051"},
		{"db", "X=db.$(NAMESPACE).svc.cluster.local"},
		{"db:81", "NAME=db", "X=http://$(NAME):81"},
		{"cache:6379 db", "$ server --cache=cache:6379 --db-host db --name web"},
		{"db:5432", "$ nc -z -w 2 db 5432"},
		{"db cache", "$ until host db && getent hosts cache; do sleep 1; done"},
		{"", `$ echo "lookup x: no such host"; sleep 3`},
		{"db:5432", "$ echo > /dev/tcp/db/5432"},
		{"", "POSTGRES_USER=postgres", "APP=web", "OTEL_SERVICE_NAME=web", "X=redis:7", "PASSWORD=abc:1234"},
		{"", "URL=https://api.example.com", "HOST=example.com", "A_HOST=localhost", "B_HOST=10.0.0.1", "X=s3://db/a"},
		{"", "NO_PROXY=db.data.svc", "LISTEN_ADDR=web:8080", "$ server --config app.yaml --password abc:1234"},
	} {
		if got := strings.Join(DeriveNamed(containerOf(c[1:]...)), " "); got != c[0] {
			t.Errorf("%q names %q, want %q", c[1:], got, c[0])
		}
	}
}

func TestHostsThatALoopWaitsFor(t *testing.T) {
	for _, c := range [][]string{
		{"db.shop.svc", "$ until nslookup db.shop.svc.cluster.local; do sleep 2; done"},
		{"db", "$ until nslookup db.$(cat /run/namespace).svc.cluster.local; do sleep 2; done"},
		{"db:5432", "H=db", `$ while ! nc -z "$H" 5432; do sleep 1; done; curl http://api`},
		{"db", "$ until pg_isready -h db -U shop; do sleep 1; done"},
		{"db:5432", "$ wait-for-it.sh db:5432 -- server --cache cache:6379"},
		{"", "$ (while true; do wget http://db/beat; done) >/dev/null 2>&1 & exec server"},
		{"db:80", "$ until wget http://db/; do sleep 1; done >/dev/null 2>&1 && exec server"},
		{"", "DB_HOST=db", "$ migrate --url postgres://db:5432"},
	} {
		if got := strings.Join(DeriveWaitsFor(containerOf(c[1:]...)), " "); got != c[0] {
			t.Errorf("%q waits for %q, want %q", c[1:], got, c[0])
		}
	}
}

func TestComplaints(t *testing.T) {
	for line, want := range map[string]string{
		"wget: can't connect to remote host (10.96.1.2): No route to host":         "[10.96.1.2:0]",
		"main.go:42: dial tcp: lookup db on 10.96.0.10:53: no such host":           "[db] unresolved",
		`Get "http://api.shop/up": dial tcp 10.96.1.2:80: connection refused`:      "[api.shop:80] [10.96.1.2:80]",
		"dial tcp [fd00::a]:80: i/o timeout":                                       "[[fd00::a]:80]",
		"org.postgresql.util.PSQLException: Connection to db:5432 refused.":        "[db:5432]",
		"java.net.UnknownHostException: db":                                        "[db] unresolved",
		"Error: getaddrinfo ENOTFOUND api":                                         "[api] unresolved",
		`could not translate host name "db" to address: Name or service not known`: "[db] unresolved",
		`connection to server at "db" (10.96.1.2), port 5432 failed`:               "[db] [10.96.1.2:0]",
		"HTTPConnectionPool(host='api', port=80): Max retries exceeded":            "[api:80]",
		`nginx: [emerg] host not found in upstream "api" in /etc/nginx.conf:7`:     "[api] unresolved",
		"curl: (7) Failed to connect to api port 80 after 1 ms":                    "[api:80]",
		"** server can't find db.shop.svc.k8s: NXDOMAIN":                           "[db.shop.svc.k8s] unresolved",
		"waiting for db": "[db]",
		"cannot connect to cache: dial a.test:6379 refused":                         "[a.test:6379]",
		"panic: template index.html: unexpected EOF":                                "",
		"Could not resolve placeholder 'db'":                                        "",
		"Can't find config file; timeout must be set":                               "",
		"GET http://api/up returned 503":                                            "[api:80]",
		"invalid setting cache:6379":                                                "",
		`connection to server at "db" failed: password authentication failed for a`: "",
	} {
		complaint := ComplaintIn([]string{line})
		got := fmt.Sprint(complaint.Hosts, complaint.Addresses, complaint.Words)
		if complaint.Unresolved {
			got += " unresolved"
		}
		if got = strings.Join(strings.Fields(strings.ReplaceAll(got, "[]", "")), " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func snapshotWith(services ...string) *snapshot.Snapshot {
	contents := snapshot.Contents{Coverage: map[snapshot.Scope]snapshot.Access{}}
	for _, path := range services {
		namespace, name, _ := strings.Cut(path, "/")
		contents.Coverage[snapshot.In(kinds.Service, namespace)] = snapshot.Access{}
		contents.Objects = append(contents.Objects, &corev1.Service{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone},
		})
	}
	return snapshot.New(contents)
}

func TestWhichServiceAHostNames(t *testing.T) {
	snap := snapshotWith("shop/api", "data/db")
	for name, want := range map[string]string{
		"api": "shop/api", "db": "shop/db", "db.data": "data/db", "api-0.api": "shop/api",
		"dbb.data": "data/dbb", "example.dev": "", "db.unread.svc": "unread/db",
	} {
		got := ""
		if call, inside := callTo(snap, "shop", Host{Name: name}, FromSetting); inside {
			got = call.Service.Namespace + "/" + call.Service.Name
		}
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestOnlyServicesAreShared(t *testing.T) {
	annotations := map[string]any{
		kinds.SettingsAnnotation: `[{"container":"app","hosts":["api:80","mainframe:23","example.dev","db.data.svc"]}]`,
		kinds.CallsAnnotation:    "A=api B=mainframe",
	}
	KeepOnlyServices(snapshotWith("shop/api"), "shop", map[string]any{"templates": []any{annotations}})
	got := fmt.Sprint(annotations[kinds.SettingsAnnotation], "; ", annotations[kinds.CallsAnnotation])
	if got != `[{"container":"app","hosts":["api:80","db.data.svc"]}]; A=api` {
		t.Errorf("what is left is %q", got)
	}
}

func TestALargeConfigMapKeepsItsHosts(t *testing.T) {
	const hosts = 300
	data := map[string]string{}
	for i := range hosts {
		data[fmt.Sprintf("S%03d_HOST", i)] = fmt.Sprint("app-", i)
	}
	for workloads, want := range map[int]int{10: hosts, 1000: fewestSharedHosts} {
		configMap := &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}}
		configMap.Namespace, configMap.Name = "shop", "hosts"
		configMap.Annotations = map[string]string{kinds.CallsAnnotation: DeriveFromConfigMap(data)}
		contents := snapshot.Contents{Objects: []snapshot.Object{configMap}}
		for i := range workloads {
			pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}}
			pod.Namespace, pod.Name = "shop", fmt.Sprint("pod-", i)
			pod.Labels = map[string]string{"app": pod.Name}
			contents.Objects = append(contents.Objects, pod)
		}
		snap := snapshot.New(contents)
		found := configMapCallsOf(snap, "shop", "hosts")
		if got := len(found.whole(snap)); got != want || (len(snap.Notes) > 0) != (want < hosts) {
			t.Errorf("each of %d workloads gets %d hosts, want %d; notes: %q", workloads, got, want, snap.Notes)
		}
		if last := found.byKey["S299_HOST"]; len(last) != 1 || last[0].Name != "app-299" {
			t.Errorf("the last key gives %v", last)
		}
	}
}

func TestOnlyTheClustersPartOfNoProxyIsShared(t *testing.T) {
	annotations := map[string]any{kinds.SettingsAnnotation: `[{"container":"app","proxyVariables":["HTTP_PROXY"],` +
		`"noProxy":[".svc",".corp.example","api","mainframe",".shop.svc","10.0.0.0/8"]}]`}
	KeepOnlyServices(snapshotWith("shop/api"), "shop", annotations)
	const want = `"noProxy":[".svc","api",".shop.svc","10.0.0.0/8"]`
	if got := fmt.Sprint(annotations[kinds.SettingsAnnotation]); !strings.Contains(got, want) {
		t.Errorf("what is left is %s", got)
	}
}

// BenchmarkDerive measures what reading costs for each container.
func BenchmarkDerive(b *testing.B) {
	container := containerOf("$ exec server --port=8080 --log-level info", "DATABASE_URL=postgres://shop@db:5432/shop")
	for i := range 20 {
		container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("FEATURE_FLAG_", i), Value: "enabled"})
	}
	for b.Loop() {
		DeriveNamed(container)
		DeriveWaitsFor(container)
		DeriveLoaded(container)
	}
}
