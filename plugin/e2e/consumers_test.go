//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"kubectl-es-services/pkg/report"
)

// No Pod here gets an address, so the API server has nothing to dial.

func workloadBehindService(name string) string {
	return strings.ReplaceAll(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME}, spec: {selector: {matchLabels: {app: NAME}},
 template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: app, image: app}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME}, spec: {selector: {app: NAME}, ports: [{port: 443}]}}
`, "NAME", name)
}

const guardOfPods = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.com
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: policy, name: guard}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
`

func apiServiceFor(service string) string {
	return fmt.Sprintf(`---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.%[1]s.example.com},
 spec: {group: %[1]s.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100,
  insecureSkipTLSVerify: true, service: {namespace: apis, name: %[1]s, port: 443}}}
`, service)
}

// awaitCause waits until a Service or another object of a namespace has a first finding with a code and a text.
func (l *lab) awaitCause(namespace, name string, code report.Code, text string) (cause report.Finding) {
	l.t.Helper()
	l.eventually(func() string {
		var result report.Services
		printed := l.report(&result, "explain", "-n", namespace)
		for _, service := range result.Services {
			result.Others = append(result.Others, report.Other{Name: service.Name, Findings: service.Findings})
		}
		for _, subject := range result.Others {
			if subject.Name == name && len(subject.Findings) > 0 {
				cause = subject.Findings[0]
			}
		}
		says := strings.Contains(fmt.Sprint(cause.Message, cause.Evidence), text)
		return complain(cause.Code == code && says && printed.status == 1, "no %s with %q: %s", code, text, printed)
	})
	return cause
}

func (l *lab) podsIn(namespace string) int {
	return len(strings.Fields(l.kubectl("get", "pods", "-n", namespace, "-o", "name")))
}

// takeWayOut runs a printed command, and waits for the Pods that were refused.
func (l *lab) takeWayOut(namespace string, cause report.Finding) {
	l.t.Helper()
	l.t.Logf("%s: %s", cause.Code, cause.Fix.Command)
	l.succeed(l.command("sh", "-c", cause.Fix.Command))
	l.eventually(func() string { return complain(l.podsIn(namespace) > 0, "still no Pod in %s", namespace) })
}

func TestUsersOfTheAPIServer(t *testing.T) {
	t.Parallel()
	l := startLab(t, newest)
	l.run("a webhook", func(l *lab) {
		l.apply("policy", guardOfPods)
		l.eventually(func() string {
			trial := l.finish(l.kubectlCommand("run", "trial", "--image=app", "--dry-run=server"))
			return complain(trial.status != 0, "the webhook is not in force")
		})
		l.apply("policy", workloadBehindService("guard"))
		l.apply("shop", workloadBehindService("web"))
		deadlock := l.awaitCause("policy", "guard", report.WebhookBlocksItself, "failed calling webhook")
		victim := l.awaitCause("shop", "web", report.PodCreationFailed, "policy/guard, which is down")
		if victim.CausedBy == nil || victim.CausedBy.Name != "guard" || victim.Fix.Command != deadlock.Fix.Command {
			l.t.Errorf("the victim is not led to the root: %+v", victim)
		}
		l.takeWayOut("policy", deadlock)
		if l.podsIn("shop") > 0 {
			l.t.Error("the way out lets other Pods past the webhook")
		}

		l.kubectl("delete", "service", "guard", "-n", "policy")
		l.awaitCause("policy", "guard", report.ServiceMissing, "every creation of pods")
		l.takeWayOut("shop", l.awaitCause("shop", "web", report.PodCreationFailed, "which does not exist"))
	})
	l.run("an APIService", func(l *lab) {
		l.apply("apis", apiServiceFor("alias")+
			"---\n{apiVersion: v1, kind: Service, metadata: {name: alias}, "+
			"spec: {type: ExternalName, externalName: localhost}}")
		l.awaitCause("apis", "v1.alias.example.com", report.APIServiceUnavailable, "unsupported service type")

		l.apply("apis", workloadBehindService("empty")+apiServiceFor("empty"))
		if breaks := l.explain("apis", "empty").Breaks; !strings.Contains(fmt.Sprint(breaks), "empty.example.com/v1") {
			l.t.Errorf("it breaks %q", breaks)
		}

		l.apply("apis", apiServiceFor("gone"))
		leftover := l.awaitCause("apis", "v1.gone.example.com", report.ServiceMissing, "apis/gone")
		l.succeed(l.command("sh", "-c", leftover.Fix.Command))
		if after := l.plugin("explain", "-n", "apis"); strings.Contains(after.stdout, "gone") {
			l.t.Errorf("it outlived its fix: %s", after)
		}
	})
}
