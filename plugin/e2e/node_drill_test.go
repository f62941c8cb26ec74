//go:build e2e && node

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

// incident is one way to break the shop, and what `trace URL --send` must then say.
type incident struct {
	name, url string
	// cause breaks the shop. It registers with Cleanup whatever applying the manifests again does not undo.
	cause func(*lab)
	// partly is true if one request of two still works.
	partly bool
	// code is that of the first finding, and words are in its JSON.
	code  report.Code
	words []string
	// hasFix is true if the first finding's command must bring the URL back.
	hasFix bool
}

func running(args ...string) func(*lab) { return func(l *lab) { l.kubectl(args...) } }

// withFile puts a file into /tmp of one Pod of an app. See shopapp for what each file does.
func withFile(namespace, app, file, content string) func(*lab) {
	return func(l *lab) {
		pod := strings.Fields(l.kubectl("-n", namespace, "get", "pods", "-l", "app="+app, "-o", "name"))[0]
		l.kubectl("-n", namespace, "exec", pod, "--", "sh", "-c", `echo "$1" >/tmp/$0`, file, content)
		l.t.Cleanup(func() { l.kubectl("-n", namespace, "exec", pod, "--", "rm", "/tmp/"+file) })
	}
}

func withCertificate(host string, validFor time.Duration) func(*lab) {
	return func(l *lab) {
		secret, _ := l.tlsSecret(host, validFor)
		l.applyAll(secret)
	}
}

// onFirstNode runs a script on the first Node, and another when the incident is over.
func onFirstNode(script, undo string) func(*lab) {
	return func(l *lab) {
		l.must(l.cluster.First.Run(script))
		l.t.Cleanup(func() { l.must(l.cluster.First.Run(undo)) })
	}
}

func (l *lab) pause(machine *controlplane.Machine, program string) {
	l.must(machine.Signal(program, "STOP"))
	l.t.Cleanup(func() { l.must(machine.Signal(program, "CONT")) })
}

func (l *lab) restart(namespace, deployment string) {
	l.kubectl("-n", namespace, "rollout", "restart", "deploy/"+deployment)
	l.kubectl("-n", namespace, "rollout", "status", "deploy/"+deployment, "--timeout="+nodePatience.String())
}

func (l *lab) serveDomain(domain string) {
	l.kubectl("-n", "kube-system", "patch", "configmap", "coredns", "-p",
		`{"data": {"Corefile": ".:53 {\n ready\n kubernetes `+domain+`\n}"}}`)
	l.restart("kube-system", "coredns")
}

const dropQueries = " PREROUTING -t raw -p udp --dport 53 -j DROP"

var incidents = []incident{
	{
		name: "expired certificate", url: frontURL, cause: withCertificate("shop.example.test", -time.Hour),
		code: report.CertificateInvalid, words: []string{"Expired", "shop-tls"},
	},
	{
		name: "certificate for another name", url: frontURL, cause: withCertificate("test.example.test", time.Hour),
		code: report.CertificateInvalid, words: []string{"shop-tls"},
	},
	{
		name: "missing TLS Secret", url: frontURL, cause: running("-n", "shop", "delete", "secret", "shop-tls"),
		code: report.CertificateInvalid, words: []string{"SecretMissing", "shop-tls"},
	},
	{
		name: "missing Middleware", url: apiURL, cause: running("-n", "shop", "delete", "middleware", "strip-version"),
		code: report.ControllerRejectsRoute, words: []string{"strip-version"},
	},
	{
		name: "TLS to a plain backend", url: frontURL, code: report.BackendProtocolMismatch,
		cause: func(l *lab) {
			const scheme = "traefik.ingress.kubernetes.io/service.serversscheme"
			l.kubectl("-n", "shop", "annotate", "service", "frontend", scheme+"=https")
			l.t.Cleanup(func() { l.kubectl("-n", "shop", "annotate", "service", "frontend", scheme+"-") })
		},
	},
	{
		name: "controller scaled to zero", url: apiURL, code: report.ControllerDown, words: []string{"traefik"},
		cause: func(l *lab) {
			l.kubectl("-n", "traefik", "scale", "deploy/traefik", "--replicas=0")
			l.t.Cleanup(func() { l.kubectl("-n", "traefik", "scale", "deploy/traefik", "--replicas=1") })
		},
	},
	{
		name: "error two calls further", url: frontURL, cause: withFile("pricing", "pricing", "fail", ""),
		code: report.RequestsFail, words: []string{"pricing-", "nil pointer"},
	},
	{
		name: "one Pod of two fails", url: cartURL, cause: withFile("shop", "cart", "fail", ""), partly: true,
		code: report.RequestsFail, words: []string{"cart-", "nil pointer"},
	},
	{
		name: "dependency hangs", url: frontURL, cause: withFile("shop", "catalog", "hang", ""),
		code: report.RequestsFail, words: []string{"catalog"},
	},
	{
		name: "dependency scaled to zero", url: frontURL, hasFix: true,
		cause: running("-n", "pricing", "scale", "deploy/redis", "--replicas=0"),
		code:  report.ScaledToZero, words: []string{"redis"},
	},
	{
		name: "policy shuts a caller out", url: frontURL, hasFix: true,
		code: report.PolicyDeniesIngress, words: []string{"pricing-in"},
		cause: func(l *lab) {
			l.kubectl("-n", "pricing", "patch", "networkpolicy", "pricing-in", "--type=json", "-p",
				`[{"op": "replace", "path": "/spec/ingress/0/from/0/podSelector/matchLabels/app", "value": "cart"}]`)
			l.t.Cleanup(func() { l.kubectl("-n", "pricing", "delete", "networkpolicies", "--all") })
		},
	},
	{
		name: "name in a file lacks its namespace", url: frontURL,
		cause: withFile("shop", "catalog", "upstream", "http://pricing/"),
		code:  report.NameNotResolved, words: []string{"pricing.pricing"},
	},
	{
		name: "listens on loopback", url: "https://shop.example.test/admin", cause: func(*lab) {},
		code: report.PortNotListening, words: []string{"LoopbackOnly"},
	},
	{
		name: "DNS serves another domain", url: frontURL, code: report.DNSMisconfigured,
		words: []string{"cluster.locl"},
		cause: func(l *lab) {
			l.serveDomain("cluster.locl")
			l.t.Cleanup(func() { l.serveDomain("cluster.local") })
		},
	},
	{
		name: "firewall drops DNS queries", url: frontURL,
		cause: onFirstNode("iptables -A"+dropQueries, "iptables -D"+dropQueries),
		code:  report.DNSUnreachable, words: []string{"UDP"},
	},
	{
		name: "stale proxy rules", url: frontURL, code: report.ProxyNotForwarding, words: []string{"node-1"},
		cause: func(l *lab) {
			l.pause(l.cluster.First, "kube-proxy")
			l.restart("pricing", "redis")
		},
	},
	{
		name: "no route between Nodes", url: cartURL, code: report.NodeNetworkBroken, words: []string{"node-2"},
		cause: func(l *lab) {
			l.must(l.cluster.First.Run("ip route del " + l.cluster.Second.Pods))
			l.t.Cleanup(func() { l.must(l.cluster.First.AddRouteTo(l.cluster.Second)) })
		},
	},
	{
		name: "Node not ready", url: cartURL, code: report.NodeNotReady, words: []string{"node-2"},
		cause: func(l *lab) {
			l.pause(l.cluster.Second, "kubelet")
			// The Node controller would do all this itself, after 50 seconds.
			l.kubectl("patch", "node", "node-2", "--subresource=status", "-p",
				`{"status": {"conditions": [{"type": "Ready", "status": "Unknown", "reason": "NodeStatusUnknown"}]}}`)
			for pod := range strings.FieldsSeq(l.kubectl("-n", "shop", "get", "pods", "-l", "app=cart", "-o", "name")) {
				l.kubectl("-n", "shop", "patch", pod, "--subresource=status", "-p",
					`{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`)
			}
			// The Pods stay unready for long after the kubelet is back.
			l.t.Cleanup(func() { l.kubectl("-n", "shop", "delete", "pods", "-l", "app=cart", "--wait=false") })
		},
	},
}

// testDrill breaks a running shop in one way after another. Real requests confirm each outage.
func testDrill(l *lab) {
	s := l.startShop()
	for _, incident := range incidents {
		staged := false
		l.run(incident.name, func(l *lab) {
			staged = true
			l.judgeIncident(s, incident)
		})
		if staged {
			l.restore(s)
		}
	}
	l.run("healthy, with old errors in the logs", func(l *lab) {
		for _, url := range []string{frontURL, cartURL, apiURL} {
			l.awaitSent(sentAnswer{verdict: report.VerdictReachable, text: "200"}, url)
		}
		l.awaitSent(sentAnswer{verdict: report.VerdictReachable}, "redis:6379", "--from=deploy/pricing", "-n=pricing")
	})
	l.run("an image of one static binary", testStaticImage)
	l.run("a role without exec", testSendingWithoutExec)
	l.run("no process is left in the Pods", func(l *lab) {
		l.await(func() string {
			listed := l.kubectl("-n", "traefik", "exec", "deploy/traefik", "--", "ps", "-o", "comm")
			return complain(strings.Join(strings.Fields(listed), " ") == "COMMAND traefik ps", "%s", listed)
		})
	})
}

func (l *lab) judgeIncident(s *shop, incident incident) {
	incident.cause(l)
	want := sentAnswer{verdict: report.VerdictBlocked, code: incident.code, words: incident.words}
	successes := 0
	if incident.partly {
		want.verdict = report.VerdictPartial
		successes = 1
	}
	l.awaitSuccesses(s, incident.url, successes)
	got := l.awaitSent(want, incident.url)
	if fix := got.Findings[0].Fix; fix != nil && fix.Investigate != "" {
		l.succeed(l.command("sh", "-c", fix.Investigate))
	}
	if incident.hasFix {
		l.succeed(l.command("sh", "-c", got.Findings[0].Fix.Command))
		l.awaitSuccesses(s, incident.url, 2)
	}
}

// sentAnswer is what trace --send is to say.
type sentAnswer struct {
	verdict report.Verdict
	// code is that of the first finding that is more than info, and words are in that finding.
	code  report.Code
	words []string
	// text is anywhere in the report.
	text string
}

// awaitSent asks until the answer is the one that is wanted, since a busy machine can make any try too slow.
func (l *lab) awaitSent(want sentAnswer, args ...string) (got report.Trace) {
	l.t.Helper()
	var last string
	l.await(func() string {
		got = report.Trace{}
		printed := l.report(&got, append([]string{"trace", "--send"}, args...)...)
		var first report.Finding
		if len(got.Findings) > 0 && got.Findings[0].Severity != report.SeverityInfo {
			first = got.Findings[0]
		}
		root, err := json.Marshal(first)
		l.must(err)
		holds := got.Verdict == want.verdict && first.Code == want.code && strings.Contains(printed.stdout, want.text)
		for _, word := range want.words {
			holds = holds && strings.Contains(string(root), word)
		}
		if answer := fmt.Sprint(got.Verdict, " ", first.Code, ": ", first.Message); answer != last {
			last = answer
			l.t.Logf("after %s, %s", printed.took.Round(time.Second/10), answer)
		}
		return complain(holds, "want %+v: %s", want, printed)
	})
	return got
}

func testStaticImage(l *lab) {
	call := []string{"http://catalog/", "--from=deploy/static", "-n=shop"}
	got := l.awaitSent(sentAnswer{verdict: report.VerdictUnknown, text: "port-forward"}, call...)
	var debug string
	for _, note := range got.Notes {
		if _, command, found := strings.Cut(note, "kubectl "); found && strings.Contains(command, " debug ") {
			debug = "kubectl " + strings.Replace(command, "busybox", controlplane.Image, 1)
		}
	}
	if debug == "" {
		l.t.Fatalf("no note has the command that adds a debug container: %q", got.Notes)
	}
	l.succeed(l.command("sh", "-c", debug))
	l.awaitSent(sentAnswer{verdict: report.VerdictReachable, text: "200"}, call...)
}

func testSendingWithoutExec(l *lab) {
	full := l.grantProbing("sender", "")
	l.awaitSent(sentAnswer{verdict: report.VerdictReachable}, "http://cart/", "--from=deploy/frontend", "-n=shop", full)

	limited := l.grantProbing("forwarder", "", "pods/exec")
	const forbidden = "pods/exec is forbidden"
	l.awaitSent(sentAnswer{verdict: report.VerdictUnknown, text: forbidden},
		"http://cart/", "--from=deploy/frontend", "-n=shop", limited)
	// Port-forward is enough for a request through the controller, and for the backends' own answers.
	l.awaitSent(sentAnswer{verdict: report.VerdictReachable, text: forbidden}, frontURL, limited)
	withFile("pricing", "pricing", "fail", "")(l)
	l.awaitSent(sentAnswer{verdict: report.VerdictBlocked, code: report.RequestsFail, words: []string{"nil pointer"}},
		frontURL, limited)

	l.awaitSent(sentAnswer{verdict: report.VerdictUnknown, text: "forbidden"}, cartURL, l.grant("onlooker", "", ""))
}
