//go:build e2e

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

// runEveryFix runs each printed command in a shell, until none is left, and holds it to its promise.
func (l *lab) runEveryFix(namespace string) {
	l.t.Helper()
	var before report.Services
	l.report(&before, "explain", "-n", namespace)
	for _, service := range before.Services {
		var done []report.Code
		for len(service.Findings) > 0 {
			// Afresh, as each fix changes what the next must say.
			findings := l.explain(namespace, service.Name).Findings
			i := slices.IndexFunc(findings, func(f report.Finding) bool {
				return hasCommandToRun(f) && !slices.Contains(done, f.Code)
			})
			if i < 0 {
				break
			}
			l.runFix(service, findings[i])
			done = append(done, findings[i].Code)
		}
	}
	var versions report.Versions
	l.report(&versions, "versions", "-n", namespace)
	for _, resource := range versions.Resources {
		for _, finding := range resource.Findings {
			if hasCommandToRun(finding) {
				l.succeed(l.command("sh", "-c", finding.Fix.Command))
				after := l.plugin("versions", "-n", namespace)
				if strings.Contains(after.stdout, string(finding.Code)) {
					l.t.Errorf("%s outlived its fix: %s", finding.Code, after)
				}
			}
		}
	}
}

// hasCommandToRun leaves out RolloutStuck, whose fix deletes a Pod. With no kubelet to end
// that Pod, kubectl would wait for ever. TestNode follows that fix on a real Node.
func hasCommandToRun(finding report.Finding) bool {
	return finding.Fix != nil && finding.Fix.Command != "" && finding.Code != report.RolloutStuck
}

func (l *lab) runFix(service report.Service, finding report.Finding) {
	l.t.Helper()
	fix, name := finding.Fix, service.Name
	l.t.Logf("%s on %s: %s", finding.Code, name, fix.Command)
	l.succeed(l.command("sh", "-c", fix.Command))
	switch {
	case fix.Target == nil: // a command such as scale, which promises only that the fault goes
		l.awaitGone(service.Namespace, name, finding.Code)
		return
	case fix.Manifest != "":
		name = fix.Target.Name
	case strings.Contains(fix.Target.APIVersion, ".elastic.co/") && service.Owner != nil:
		l.reconcile(service, *fix.Target)
	}
	// A patch to a route changes no endpoints, so it promises no count.
	if fix.Target.Kind != "Ingress" {
		l.awaitReady(service.Namespace, name, *fix.ReadyAddressesAfter)
	}
	if fix.Patch != nil {
		l.awaitGone(service.Namespace, name, finding.Code)
	}
}

func (l *lab) awaitGone(namespace, name string, code report.Code) {
	l.t.Helper()
	l.eventually(func() string {
		after := l.explain(namespace, name).Findings
		return complain(!slices.ContainsFunc(after, func(f report.Finding) bool { return f.Code == code }),
			"%s outlived its fix: %+v", code, after)
	})
}

// reconcile does the ECK operator's part: a selector or ports in the resource replace those of its HTTP Service.
func (l *lab) reconcile(service report.Service, resource report.Object) {
	l.t.Helper()
	for _, field := range []string{"selector", "ports"} {
		value := l.kubectl("get", "-n", resource.Namespace, strings.ToLower(resource.Kind), resource.Name, "-o",
			"jsonpath={.spec.http.service.spec."+field+"}")
		if value != "" {
			l.kubectl("patch", "-n", service.Namespace, "service", service.Name, "--type", "json", "-p",
				`[{"op":"replace","path":"/spec/`+field+`","value":`+value+`}]`)
		}
	}
}

// The ECK fixes that no recorded case calls for.
func TestECKFixes(t *testing.T) {
	l := startLab(t, newest)
	objects := l.load(testdata + "/cases/eck-role-services/objects.yaml")
	stage := func(name string, test func(*lab)) {
		l.run(name, func(l *lab) {
			l.replay(objects, name, nil)
			l.awaitReady(name, "logs-es-http", 6)
			test(l)
		})
	}
	patch := func(l *lab, namespace, object, kind, body string) {
		l.kubectl("patch", "-n", namespace, object, "--type", kind, "-p", body)
	}
	fix := func(l *lab, namespace, name string, code report.Code, severity report.Severity, target string) {
		finding := l.awaitFinding(namespace, name, code, severity)
		if finding.Fix.Target == nil || finding.Fix.Target.String() != target {
			l.t.Fatalf("want a patch for %s, got %+v", target, finding.Fix)
		}
		l.runFix(l.explain(namespace, name), finding)
	}

	stage("ports", func(l *lab) {
		patch(l, "ports", "service/logs-es-http", "json",
			`[{"op":"add","path":"/spec/ports/0/targetPort","value":"http"}]`)
		fix(l, "ports", "logs-es-http", report.NamedPortUnresolved, report.SeverityError, "Elasticsearch/logs")

		patch(l, "ports", "service/logs-es-http", "json", `[{"op":"add","path":"/spec/ports/0/name","value":"rest"}]`)
		fix(l, "ports", "logs-es-http", report.AssociationPortName, report.SeverityError, "Elasticsearch/logs")

		patch(l, "ports", "service/logs-es-masters", "json",
			`[{"op":"add","path":"/spec/ports/0/name","value":"rest"}]`)
		patch(l, "ports", "kibana/logs", "merge", `{"spec":{"elasticsearchRef":{"serviceName":"logs-es-masters"}}}`)
		fix(l, "ports", "logs-es-masters", report.AssociationPortName, report.SeverityError, "Service/logs-es-masters")

		// ECK leaves a hand-edited targetPort alone, and this Service has no place in the resource.
		patch(l, "ports", "service/logs-es-internal-http", "json",
			`[{"op":"add","path":"/spec/ports/0/targetPort","value":"http"}]`)
		fix(l, "ports", "logs-es-internal-http", report.NamedPortUnresolved, report.SeverityError,
			"Service/logs-es-internal-http")
	})

	stage("coordinating", func(l *lab) {
		l.kubectl("label", "-n", "coordinating", "pod", "logs-es-ingest-0", "--overwrite",
			"elasticsearch.k8s.elastic.co/node-ingest=false")
		l.awaitReady("coordinating", "logs-es-coordinating", 3)
		fix(l, "coordinating", "logs-es-coordinating", report.SelectorTooBroad, report.SeverityWarning,
			"Service/logs-es-coordinating")
	})

	stage("names", func(l *lab) {
		patch(l, "names", "elasticsearch/logs", "merge", `{"spec":{"http":null}}`)
		first := l.awaitFinding("names", "logs-es-masters", report.CertificateNameMissing, report.SeverityWarning)
		second := l.awaitFinding("names", "logs-es-ingest-nodes", report.CertificateNameMissing, report.SeverityWarning)
		l.runFix(l.explain("names", "logs-es-masters"), first)
		l.succeed(l.command("sh", "-c", second.Fix.Command))
		if got := l.explain("names", "logs-es-ingest-nodes").Status; got != report.StatusHealthy {
			l.t.Errorf("the second name is missing: %s", got)
		}
		if got := l.explain("names", "logs-es-masters").Status; got != report.StatusHealthy {
			l.t.Errorf("the first name was lost: %s", got)
		}
	})

	stage("custom", func(l *lab) {
		patch(l, "custom", "elasticsearch/logs", "merge",
			`{"spec":{"http":{"tls":{"certificate":{"secretName":"mine"}}}}}`)
		result := l.plugin("explain", "-n", "custom", "logs-es-masters")
		if !strings.Contains(result.stderr, "was not checked") {
			l.t.Errorf("no note on the certificate: %s", result)
		}
		l.addCertificate("custom", "logs-es-http-certs-public", "logs-es-masters.custom.svc")
		recorder := l.startProxy(nil)
		if findings := l.explain("custom", "logs-es-masters", recorder.flag()).Findings; len(findings) > 0 {
			l.t.Errorf("the name is covered, got %+v", findings)
		}
		l.awaitFinding("custom", "logs-es-ingest-nodes", report.CertificateNameMissing, report.SeverityInfo)
		secrets := slices.DeleteFunc(recorder.seen(), func(request string) bool {
			return !strings.Contains(request, "secrets")
		})
		want := []string{"GET /api/v1/namespaces/custom/secrets/logs-es-http-certs-public"}
		if !slices.Equal(secrets, want) {
			l.t.Errorf("requests for Secrets: %v, want %v", secrets, want)
		}
		l.checkSnapshot("custom")
	})

	// A command must reach the cluster that was read, whatever the current context is.
	l.run("connection flags", func(l *lab) {
		l.addWeb("flags", 2)
		l.must(l.addService("flags", simpleService("typo", "wbe")))
		l.awaitFinding("flags", "typo", report.SelectorMismatch, report.SeverityError)
		fix := l.explain("flags", "typo", "--kubeconfig", l.Kubeconfig, "--context", controlplane.Viewer, "--user",
			controlplane.Admin, "--token", l.Config.BearerToken).Findings[0].Fix
		if fix.Command == "" || strings.Contains(fix.Command, l.Config.BearerToken) {
			l.t.Fatalf("want a command without the token, got %+v", fix)
		}
		l.succeed(l.command("sh", "-c", "KUBECONFIG=/dev/null "+fix.Command))
		l.awaitReady("flags", "typo", 2)
	})
}

func (l *lab) addCertificate(namespace, name string, dnsNames ...string) {
	l.t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	l.must(err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: dnsNames}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	l.must(err)
	_, err = l.client.CoreV1().Secrets(namespace).Create(l.t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Data: map[string][]byte{
			corev1.TLSCertKey: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		},
	}, metav1.CreateOptions{})
	l.must(err)
}
