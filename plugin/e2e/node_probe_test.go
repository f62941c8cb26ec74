//go:build e2e && node

package e2e

import (
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
)

// probedPod serves HTTP on loopback alone, and on 5432 writes down whatever it is sent.
var probedPod = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: ` + controlplane.Image + `
          command:
            - sh
            - -c
            - httpd -p 127.0.0.1:8080 -h /www;
              exec nc -ll -p 5432 -e sh -c 'echo connected >>/tmp/heard; cat >>/tmp/heard'
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {selector: {app: web}, ports: [{name: http, port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: late}
spec: {selector: {app: web}, ports: [{port: 7000}]}
`

func testProbe(l *lab) {
	const namespace = "probed"
	l.stage(namespace, probedPod)
	for _, name := range []string{"web", "db", "late"} {
		l.awaitReady(namespace, name, 1)
	}
	awaitProbe := func(l *lab, name string, status report.Status, text string, flags ...string) {
		l.t.Helper()
		l.await(func() string {
			var result report.Services
			printed := l.report(&result, append([]string{"explain", name, "-n", namespace, "--probe"}, flags...)...)
			return complain(result.Services[0].Status == status && strings.Contains(printed.stdout, text),
				"want %s and %q: %s", status, text, printed)
		})
	}
	l.run("the documented role suffices", func(l *lab) {
		awaitProbe(l, "web", report.StatusDown, "127.0.0.1:8080", l.grantProbing("prober", namespace))
	})
	l.run("a healthy answer says what was tried", func(l *lab) {
		for flag, want := range map[string]string{
			"--probe=false": "No connection was tried: add --probe",
			"--probe":       "Probed: 1 Pod listens for db:5432/TCP.",
		} {
			l.await(func() string {
				printed := l.plugin("explain", "db", "-n", namespace, flag)
				return complain(strings.Contains(printed.stdout, want), "want %q: %s", want, printed)
			})
		}
	})
	l.run("without exec", func(l *lab) {
		user := l.grantProbing("connector", namespace, "pods/exec")
		awaitProbe(l, "web", report.StatusDown, string(report.ReasonLoopbackOnly), user)
		awaitProbe(l, "db", report.StatusHealthy, "the port is open on localhost", user)
		l.await(func() string {
			heard := l.finish(l.kubectlCommand("-n", namespace, "exec", "deploy/web", "--", "cat", "/tmp/heard")).stdout
			silent := heard != "" && strings.ReplaceAll(heard, "connected\n", "") == ""
			return complain(silent, "the database must be connected to and sent nothing, and it heard %q", heard)
		})
	})
	l.run("without any right to probe", func(l *lab) {
		awaitProbe(l, "web", report.StatusHealthy, "exec: forbidden", l.grant("reader", namespace, ""))
	})
	l.run("list and trace", func(l *lab) {
		l.await(func() string {
			listed := l.plugin("list", "web", "-n", namespace, "--probe")
			return complain(strings.Contains(listed.stdout, string(report.PortNotListening)), "%s", listed)
		})
		l.await(func() string {
			traced := l.trace(namespace, "deploy/web", "web", "--probe")
			found := len(traced.Findings) > 0 && traced.Findings[0].Code == report.PortNotListening
			return complain(found && traced.Verdict == "blocked", "%+v", traced)
		})
	})
	l.run("wait ends when the port opens", func(l *lab) {
		l.await(func() string {
			result := l.plugin("wait", "late", "-n", namespace, "--probe", "--timeout=3s")
			return complain(result.status == 1, "nothing listens yet: %s", result)
		})
		// The port opens while wait runs, and no object changes to tell it.
		l.kubectl("-n", namespace, "exec", "deploy/web", "--", "sh", "-c", "(sleep 2; httpd -p 7000) >/dev/null 2>&1 &")
		l.succeed(l.pluginCommand("wait", "late", "-n", namespace, "--probe", "--timeout="+nodePatience.String()))
	})
}

// grantProbing is grant with the manual's role for probing as well, but for some resources.
func (l *lab) grantProbing(user, namespace string, without ...string) string {
	l.t.Helper()
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(l.read("../../docs/probing.md"))
	var role rbacv1.ClusterRole
	l.must(yaml.UnmarshalStrict([]byte(block[1]), &role))
	role.Name += "-" + user
	for i, rule := range role.Rules {
		kept := slices.DeleteFunc(rule.Resources, func(name string) bool { return slices.Contains(without, name) })
		role.Rules[i].Resources = kept
	}
	_, err := l.client.RbacV1().ClusterRoles().Create(l.t.Context(), &role, metav1.CreateOptions{})
	l.must(err)
	if namespace == "" {
		l.kubectl("create", "clusterrolebinding", role.Name, "--clusterrole", role.Name, "--user", user)
	} else {
		l.kubectl("create", "rolebinding", role.Name, "-n", namespace, "--clusterrole", role.Name, "--user", user)
	}
	return l.grant(user, namespace, "")
}
