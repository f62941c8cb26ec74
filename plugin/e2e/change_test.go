//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/report"
)

// verdictOf leaves out what only a prediction can say.
func verdictOf(result report.Services) string {
	var words []string
	for _, service := range result.Services {
		codes := []report.Code{}
		for _, finding := range service.Findings {
			if finding.Code != report.OutageDuringRollout {
				codes = append(codes, finding.Code)
			}
		}
		verdict := fmt.Sprintf("%s, down: %t, %v", service.Name, service.Status == report.StatusDown, codes)
		for _, port := range service.Ports {
			verdict += fmt.Sprintf(", %d ready on %d", port.Ready, port.Port)
		}
		words = append(words, verdict)
	}
	return strings.Join(words, "; ")
}

func predicts(result report.Services, code report.Code) bool {
	var all []report.Finding
	for _, service := range result.Services {
		all = append(all, service.Findings...)
	}
	for _, other := range result.Others {
		all = append(all, other.Findings...)
	}
	return slices.ContainsFunc(all, func(f report.Finding) bool { return f.Code == code && f.New })
}

// rolloutGoesOn returns "" once the Deployment has its new Pods, and no others are left.
func (l *lab) rolloutGoesOn(namespace string) string {
	web, err := l.client.AppsV1().Deployments(namespace).Get(l.t.Context(), "web", metav1.GetOptions{})
	l.must(err)
	pods, err := l.client.CoreV1().Pods(namespace).List(l.t.Context(), metav1.ListOptions{})
	l.must(err)
	status, wanted := web.Status, *web.Spec.Replicas
	isOver := status.ObservedGeneration == web.Generation && status.UpdatedReplicas == wanted &&
		status.AvailableReplicas == wanted && len(pods.Items) == int(wanted)
	return complain(isOver, "the rollout goes on, with %d Pods: %+v", len(pods.Items), status)
}

// playKubelet starts the Pods that are scheduled, and removes those that are terminating.
func (l *lab) playKubelet(namespace string) {
	l.t.Helper()
	l.startPods(namespace)
	pods := l.client.CoreV1().Pods(namespace)
	all, err := pods.List(l.t.Context(), metav1.ListOptions{})
	l.must(err)
	for _, pod := range all.Items {
		if pod.DeletionTimestamp == nil {
			continue
		}
		err := pods.Delete(l.t.Context(), pod.Name, *metav1.NewDeleteOptions(0))
		if !apierrors.IsNotFound(err) {
			l.must(err)
		}
	}
}

// awaitVerdict does the kubelet's part in a rollout, until the report is as wanted.
func (l *lab) awaitVerdict(namespace string, describe func(report.Services) string, want string) {
	l.t.Helper()
	l.eventually(func() string {
		l.playKubelet(namespace)
		if complaint := l.rolloutGoesOn(namespace); complaint != "" {
			return complaint
		}
		var result report.Services
		l.report(&result, "explain", "-n", namespace)
		return complain(describe(result) == want, "got %s, want %s", describe(result), want)
	})
}

// Each change is predicted, then applied, and the prediction is held against what the controllers did.
func TestWithPredictsWhatApplyingDoes(t *testing.T) {
	l := startLab(t, newest)
	original := l.read(testdata + "/changes/v1.yaml")
	const working = "web, down: false, [], 2 ready on 80"
	const closingPolicy = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {}}\n"
	for name, test := range map[string]struct {
		edit   []string
		status int
	}{
		"nothing":         {nil, 0},
		"image-and-count": {[]string{"web:1", "web:2", "replicas: 2", "replicas: 3"}, 0},
		"port-name":       {[]string{"name: http", "name: api"}, 1},
		"pod-label":       {[]string{"labels: {app: web, chart: v1}", "labels: {app: web, chart: v2}"}, 1},
		"selector":        {[]string{"selector: {app: web,", "selector: {app: wbe,"}, 1},
		"chart-version":   {[]string{"chart: v1", "chart: v2"}, 1},
		"both-port-names": {[]string{"http}", "api}", "name: http", "name: api"}, 1},
		"own-selector":    {[]string{"app: web", "app: www"}, 1},
		"closed-port":     {[]string{"---\n", "---\n" + closingPolicy + "---\n"}, 1},
		"headless":        {[]string{"  selector: {", "  clusterIP: None\n  selector: {"}, 1},
	} {
		l.run(name, func(l *lab) {
			l.apply(name, original)
			l.awaitVerdict(name, verdictOf, working)
			folder := l.t.TempDir()
			change, earlier := filepath.Join(folder, "change.yaml"), filepath.Join(folder, "earlier.json")
			l.must(os.WriteFile(change, []byte(strings.NewReplacer(test.edit...).Replace(original)), 0o600))
			l.succeed(l.pluginCommand("snapshot", "-n", name, earlier))

			var predicted, fromFile, since report.Services
			result := l.report(&predicted, "explain", "-n", name, "--with", change)
			if result.status != test.status || predicted.Services[0].Before != report.StatusHealthy {
				l.t.Fatalf("want exit %d and healthy before, got %s", test.status, result)
			}
			l.report(&fromFile, "explain", "-n", name, "-f", earlier, "--with", change)
			if verdictOf(fromFile) != verdictOf(predicted) {
				l.t.Errorf("a snapshot predicts %s, and the cluster %s", verdictOf(fromFile), verdictOf(predicted))
			}

			applying := l.finish(l.kubectlCommand("apply", "-n", name, "-f", change))
			if refused := applying.status != 0; refused != predicts(predicted, report.ChangeRefused) {
				l.t.Errorf("applying gave %s, and the prediction was %s", applying, result)
			}
			if predicts(predicted, report.OutageDuringRollout) {
				l.awaitReady(name, "web", 0) // no new Pod has been started yet
			}
			describe := verdictOf
			if applying.status != 0 { // afterwards, only the effects of a refusal can be seen
				describe = readyCounts
			}
			l.awaitVerdict(name, describe, describe(predicted))

			l.report(&since, "explain", "-n", name, "--since", earlier)
			service := since.Services[0]
			isBroken := service.Status != report.StatusHealthy
			if (service.Effect == report.EffectWorse) != isBroken || isBroken && len(service.Changes) == 0 ||
				test.edit == nil && len(service.Changes) > 0 {
				l.t.Errorf("since the snapshot: %+v", service)
			}
		})
	}
}
