//go:build e2e

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/e2e/controlplane"
	"kubectl-es-services/plugin/internal/cases"
)

// documentedRules are those of the ClusterRole in the manual.
func (l *lab) documentedRules() []rbacv1.PolicyRule {
	l.t.Helper()
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(l.read("../../docs/permissions.md"))
	var role rbacv1.ClusterRole
	l.must(yaml.UnmarshalStrict([]byte(block[1]), &role))
	return role.Rules
}

// grant gives a new user the documented rules but for one resource, in a namespace
// or everywhere, and returns the flag that acts as that user.
func (l *lab) grant(user, namespace, without string) string {
	l.t.Helper()
	rules := l.documentedRules()
	for i := range rules {
		rules[i].Resources = append(slices.DeleteFunc(rules[i].Resources, func(resource string) bool {
			return resource == without
		}), "marker")
	}
	_, err := l.client.RbacV1().ClusterRoles().Create(l.t.Context(),
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: user}, Rules: rules}, metav1.CreateOptions{})
	l.must(err)
	if namespace == "" {
		l.kubectl("create", "clusterrolebinding", user, "--clusterrole", user, "--user", user)
	} else {
		l.kubectl("create", "rolebinding", user, "-n", namespace, "--clusterrole", user, "--user", user)
	}
	l.eventually(func() string {
		answer := l.finish(l.kubectlCommand("auth", "can-i", "list", "marker", "-n", namespace, "--as", user))
		return complain(answer.status == 0, "the binding has no effect: %s", answer)
	})
	return "--as=" + user
}

func statuses(result report.Services) map[string]report.Status {
	byName := map[string]report.Status{}
	for _, service := range result.Services {
		byName[service.Namespace+"/"+service.Name] = service.Status
	}
	return byName
}

func TestLimitedRights(t *testing.T) {
	l := startLab(t, newest)
	for _, name := range []string{
		"healthy-but-unusual", "healthy-in-production", "pods-failing", "selector-wrong-key", "claim-unbound",
		"eck-mid-upgrade", "policy-opens-service-port",
	} {
		found, err := cases.Load(testdata + "/cases/" + name)
		l.must(err)
		l.replay(l.load(found[0].Input), "", nil)
		l.awaitCase(found[0], func() {})
	}
	var full report.Services
	l.report(&full, "explain", "-A")
	want := statuses(full)

	l.run("the documented role is enough", func(l *lab) {
		as := l.grant("documented", "", "")
		l.eventually(func() string { // an age in the evidence may tick over between the two
			got, asAdmin := l.plugin("explain", "-A", "-o", "json", as), l.plugin("explain", "-A", "-o", "json")
			return complain(strings.ReplaceAll(got.stdout, " --as documented", "") == asAdmin.stdout &&
				got.stderr == "", "the answers differ from the admin's: %s", got)
		})
	})

	notes := map[string]string{
		"endpoints": "Endpoints", "endpointslices": "EndpointSlices", "pods": "Pods", "events": "Events",
		"nodes":                  "Nodes",
		"persistentvolumeclaims": "PersistentVolumeClaims", "deployments": "Deployments",
		"statefulsets": "StatefulSets", "daemonsets": "DaemonSets",
		"replicasets": "ReplicaSets", "ingresses": "Ingresses", "networkpolicies": "NetworkPolicies",
	}
	for _, resource := range slices.Sorted(maps.Keys(notes)) {
		l.run("without "+resource, func(l *lab) {
			var result report.Services
			outcome := l.report(&result, "explain", "-A", l.grant("no-"+resource, "", resource))
			text := strings.Join(result.Notes, "\n")
			if outcome.status != 1 || !strings.Contains(text, "forbidden") || !strings.Contains(text, notes[resource]) {
				l.t.Errorf("exit %d with notes %q, want 1 and a note on %s", outcome.status, text, notes[resource])
			}
			for name, got := range statuses(result) {
				// With less to see, a warning may be missed, and a hand-written slice cannot be known of.
				excused := want[name] == report.StatusDegraded && got == report.StatusHealthy ||
					name == "fine/sliced" && got == report.StatusUnknown && resource == "endpointslices"
				if got != want[name] && !excused {
					l.t.Errorf("%s is %s, want %s", name, got, want[name])
				}
			}
		})
	}

	l.run("versions without the ECK resources", func(l *lab) {
		var result report.Versions
		l.report(&result, "versions", "-n", "upgrade", l.grant("no-eck", "", "elasticsearches"))
		es := result.Resources[0]
		if es.Lowest != "8.9.2" || es.Desired != "" || es.State != report.UpgradeStateUpgrading ||
			len(result.Notes) != 1 {
			l.t.Errorf("got %+v with notes %q", es, result.Notes)
		}
	})

	l.run("a minimum cannot pass unseen", func(l *lab) {
		if result := l.plugin("versions", "-n", "upgrade", "--min", "9.0.0", "--as=no-pods"); result.status != 2 {
			l.t.Error(result)
		}
	})

	l.run("one namespace only", func(l *lab) {
		as := l.grant("tenant", "shop", "")
		for _, scope := range [][]string{{"-n", "shop"}, {"-n", "shop", "-A"}} {
			var result report.Services
			l.report(&result, append([]string{"explain", as}, scope...)...)
			if len(result.Services) != 1 || result.Services[0].Findings[0].Fix.Patch == nil {
				l.t.Errorf("%v: got %+v, want shop/web with its fix", scope, result)
			}
			narrowed := strings.Contains(strings.Join(result.Notes, ""), "only namespace shop")
			if narrowed != slices.Contains(scope, "-A") {
				l.t.Errorf("%v: notes %q", scope, result.Notes)
			}
		}
	})

	l.run("no rights", func(l *lab) {
		l.expectOneLineFailure(l.plugin("explain", "--context", controlplane.Viewer),
			`User "viewer" cannot list resource "services"`)
	})
}
