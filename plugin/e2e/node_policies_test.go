//go:build e2e && node

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

const defaultRounds = 4

var policyRounds = flag.Int("rounds", defaultRounds, "how many sets of random policies are proven with packets")

// request goes from one Pod to a port of another one's Service.
type request struct {
	from, to *peer
	port     int
	// byName is false if the client has the cluster IP, and needs no DNS.
	byName bool
}

func (r request) target() string {
	host := r.to.clusterIP
	if r.byName {
		host = r.to.name + "." + r.to.namespace
	}
	return fmt.Sprintf("%s:%d", host, r.port-servicePortOffset)
}

func (r request) String() string {
	return fmt.Sprintf("%s to %s:%d (as %s)", r.from.name, r.to.name, r.port, r.target())
}

// For random policies and every pair of Pods, trace says what becomes of a real request, and its fix lets it through.
func testRandomPolicies(l *lab) {
	peers := l.addPeers()
	barrier := l.addBarrier()
	outcomes := map[string]int{}
	for round := range *policyRounds {
		g := generator{Rand: rand.New(rand.NewPCG(*seed, uint64(round)))}
		l.run(fmt.Sprint(round), func(l *lab) {
			l.replacePolicies(g.policies(peers))
			barrier.await(l)
			requests := everyRequest(peers, round%2 == 1)
			g.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
			causes := map[request]report.Code{}
			for _, r := range requests {
				causes[r] = l.causeOf(r)
				outcomes[cmp.Or(string(causes[r]), "reachable")]++
			}
			l.expectCauses(causes)
			for l.fixOneForEachClient(requests, causes) {
				barrier.await(l)
				l.expectCauses(causes)
			}
		})
	}
	l.t.Logf("outcomes: %v", outcomes)
	if len(outcomes) < 4 && *policyRounds >= defaultRounds {
		l.t.Errorf("the policies are too tame to prove much: %v", outcomes)
	}
}

// causeOf returns what trace says stops a request, or "" if nothing does.
func (l *lab) causeOf(r request) report.Code {
	l.t.Helper()
	got := l.traceRequest(r)
	switch {
	case got.Verdict == "reachable":
		return ""
	case got.Verdict != "blocked" || len(got.Findings) == 0:
		l.t.Fatalf("%s is %s: %+v", r, got.Verdict, got)
	}
	return got.Findings[0].Code
}

// fixOneForEachClient runs the printed fixes, and reports whether anything was left to fix. It takes each to
// open its own request and no other, so that a fix which lets a stranger in, or shuts one out, is found.
func (l *lab) fixOneForEachClient(requests []request, causes map[request]report.Code) bool {
	l.t.Helper()
	fixed := map[*peer]bool{}
	for _, r := range requests {
		if causes[r] != "" && !fixed[r.from] {
			l.runFirstFix(func() []report.Finding { return l.traceRequest(r).Findings })
			causes[r] = ""
			fixed[r.from] = true
		}
	}
	// A client's first fix also opens DNS, which may be all that its other requests lacked.
	for _, r := range requests {
		if causes[r] == report.DNSUnreachable {
			causes[r] = l.causeOf(r)
		}
	}
	return len(fixed) > 0
}

func (l *lab) expectCauses(causes map[request]report.Code) {
	l.t.Helper()
	flows := map[request]bool{}
	for r, cause := range causes {
		flows[r] = cause == ""
	}
	l.expectFlows(flows)
}

func everyRequest(peers []*peer, byName bool) []request {
	var requests []request
	for _, from := range peers {
		for _, to := range peers {
			for _, port := range peerPorts {
				if from != to {
					requests = append(requests, request{from, to, port, byName})
				}
			}
		}
	}
	return requests
}

func (l *lab) traceRequest(r request) report.Trace {
	return l.trace(r.from.namespace, "pod/"+r.from.name, r.target())
}

func (l *lab) replacePolicies(policies []*networkingv1.NetworkPolicy) {
	l.t.Helper()
	for namespace := range peerNamespaces {
		api := l.client.NetworkingV1().NetworkPolicies(namespace)
		l.must(api.DeleteCollection(l.t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	}
	for _, policy := range policies {
		api := l.client.NetworkingV1().NetworkPolicies(policy.Namespace)
		_, err := api.Create(l.t.Context(), policy, metav1.CreateOptions{})
		l.must(err)
	}
	l.t.Cleanup(func() {
		if l.t.Failed() {
			format := "jsonpath={range .items[*]}{.metadata.namespace}/{.metadata.name} {.spec}{'\\n'}{end}"
			l.t.Logf("with -seed %d:\n%s", *seed, l.kubectl("get", "networkpolicies", "-A", "-o", format))
		}
	})
}

// expectFlows makes every request for real. One that has the wrong outcome is made again, with more time.
// A busy machine can make it fail, and kube-router mixes up named ports for a moment whenever it rewrites its rules.
func (l *lab) expectFlows(want map[request]bool) {
	l.t.Helper()
	doubtful := slices.Collect(maps.Keys(want))
	for _, seconds := range []int{2, 4, 8, 16} {
		flowed := l.makeRequests(doubtful, seconds)
		doubtful = slices.DeleteFunc(doubtful, func(r request) bool { return flowed[r] == want[r] })
		if len(doubtful) == 0 {
			return
		}
		time.Sleep(time.Duration(seconds) * time.Second / 2)
	}
	for _, r := range doubtful {
		l.t.Errorf("%s: success is %v, want %v", r, !want[r], want[r])
	}
	l.t.FailNow()
}

// makeRequests makes all requests at once, with one exec for each client.
func (l *lab) makeRequests(requests []request, seconds int) map[request]bool {
	l.t.Helper()
	byClient := map[*peer][]request{}
	for _, r := range requests {
		byClient[r.from] = append(byClient[r.from], r)
	}
	clients := slices.Collect(maps.Keys(byClient))
	script := fmt.Sprintf(`for to; do timeout %d wget -qO /dev/null "http://$to" && echo "$to" & done; wait`, seconds)
	flowed := map[request]bool{}
	var mutex sync.Mutex
	l.inParallel(len(clients), func(i int) error {
		args := []string{"-n", clients[i].namespace, "exec", clients[i].name, "--", "sh", "-c", script, "sh"}
		for _, r := range byClient[clients[i]] {
			args = append(args, r.target())
		}
		reached, err := l.kubectlCommand(args...).Output()
		mutex.Lock()
		defer mutex.Unlock()
		for _, r := range byClient[clients[i]] {
			flowed[r] = slices.Contains(strings.Fields(string(reached)), r.target())
		}
		return err
	})
	return flowed
}

// barrier tells when the enforcer has caught up. That takes policies in the order of writing, so
// once a later one about two Pods of the barrier's own is in force, all earlier ones are.
type barrier struct{ turns int }

func (l *lab) addBarrier() *barrier {
	l.stage("barrier", strings.ReplaceAll(`
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: gate}
    spec:
      selector: {matchLabels: {app: gate}}
      template:
        metadata: {labels: {app: gate}}
        spec:
          containers: [{name: app, image: IMAGE, command: [sh, -c, 'httpd -p 81 -h /www; httpd -f -p 80 -h /www']}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: client}
    spec:
      selector: {matchLabels: {app: client}}
      template:
        metadata: {labels: {app: client}}
        spec: {containers: [{name: app, image: IMAGE}]}
  - apiVersion: v1
    kind: Service
    metadata: {name: gate}
    spec: {selector: {app: gate}, ports: [{name: even, port: 80}, {name: odd, port: 81}]}
`, "IMAGE", controlplane.Image))
	l.awaitAvailable("barrier")
	b := &barrier{}
	b.await(l)
	return b
}

// await swaps the gate's open port for its closed one, and waits until that shows.
func (b *barrier) await(l *lab) {
	l.t.Helper()
	b.turns++
	open := 80 + b.turns%2
	closed := 81 - b.turns%2
	l.apply("barrier", fmt.Sprintf(`
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: gate}
spec: {podSelector: {matchLabels: {app: gate}}, ingress: [{ports: [{port: %d}]}]}
`, open))
	l.awaitTraffic("barrier", liveClient, fmt.Sprint("gate:", open), true)
	l.awaitTraffic("barrier", liveClient, fmt.Sprint("gate:", closed), false)
}
