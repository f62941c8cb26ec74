package inspect_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/internal/fakeapi"
	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
)

// liveCluster is a server and its source, on a clock that jumps whenever all are waiting.
type liveCluster struct {
	*fakeapi.Server
	t      *testing.T
	source *inspect.Source
}

func withCluster(t *testing.T, name string, test func(liveCluster)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			server := fakeapi.InMemory(t)
			test(liveCluster{server, t, inspect.Cluster(server.Config, inspect.ClusterOptions{})})
		})
	})
}

var shopWeb = inspect.Query{Namespace: "shop", Names: []string{"web"}}

// explain also returns the time that it took.
func (c liveCluster) explain(query inspect.Query) (*report.Services, time.Duration) {
	c.t.Helper()
	started := time.Now()
	result, err := c.source.Explain(c.t.Context(), query)
	if err != nil {
		c.t.Fatal(err)
	}
	return result, time.Since(started)
}

// verdictOf is the status of a Service, and its first finding.
func verdictOf(service report.Service) string {
	if len(service.Findings) == 0 {
		return string(service.Status)
	}
	return fmt.Sprint(service.Status, " ", service.Findings[0].Code)
}

// deploy puts a Deployment with one Pod, and the Service web, which selects it only if the app is web too.
func (c liveCluster) deploy(namespace string, pod *corev1.Pod) {
	app := pod.Labels["app"]
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: app}}
	deployment.Spec.Template.Labels, deployment.Spec.Template.Spec = map[string]string{"app": app}, pod.Spec
	deployment.Status.Replicas = 1
	pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "5d8f"
	pod.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: app + "-5d8f", Controller: new(true)},
	}
	c.Put(deployment, pod)
	if app == "web" {
		c.Put(fakeapi.Service(namespace, "web", pod)...)
	} else {
		c.Put(fakeapi.Service(namespace, "web")...)
	}
}

func crashingPod() *corev1.Pod {
	pod := fakeapi.Pod("shop", "web", 0, false)
	pod.Annotations = map[string]string{fakeapi.LogAnnotation: "panic: no config\n"}
	status := &pod.Status.ContainerStatuses[0]
	status.RestartCount = 7
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}
	status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 2, Reason: "Error"}
	return pod
}

func (c liveCluster) installAddOns() {
	c.Put(
		fakeapi.Custom("gateway.networking.k8s.io/v1", "HTTPRoute", "other", "site"),
		fakeapi.Custom("monitoring.coreos.com/v1", "ServiceMonitor", "other", "all"),
		fakeapi.Custom("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "other", "logs"),
	)
}

// Users are far from their API server, so a request that waits for another is what makes a report slow.
func TestRoundTrips(t *testing.T) {
	const roundTrip = 80 * time.Millisecond
	tests := map[string]struct {
		pod               *corev1.Pod
		verdict           string
		plain, withAddOns int
	}{
		"healthy":        {fakeapi.Pod("shop", "web", 0, true), "healthy", 2, 2},
		"wrong selector": {fakeapi.Pod("shop", "webb", 0, true), "down SelectorMismatch", 2, 2},
		"crashing":       {crashingPod(), "down ContainerCrashing", 2, 2},
	}
	for name, test := range tests {
		count := func(c liveCluster, want int) {
			c.deploy("shop", test.pod.DeepCopy())
			c.Break("", fakeapi.Delay(roundTrip))
			result, took := c.explain(shopWeb)
			verdict, trips := verdictOf(result.Services[0]), int(took/roundTrip)
			if verdict != test.verdict || trips != want || len(result.Notes) > 0 {
				c.t.Errorf("%s in %d round trips, want %s in %d; notes %q; requests:\n%s",
					verdict, trips, test.verdict, want, result.Notes, strings.Join(c.Requests(""), "\n"))
			}
		}
		withCluster(t, name, func(c liveCluster) { count(c, test.plain) })
		withCluster(t, name+" with add-ons", func(c liveCluster) {
			c.installAddOns()
			count(c, test.withAddOns)
		})
	}
}

func TestOnlyWhatNeedsExplainingIsRead(t *testing.T) {
	withCluster(t, "healthy", func(c liveCluster) {
		c.deploy("shop", fakeapi.Pod("shop", "web", 0, true))
		c.explain(shopWeb)
		c.explain(inspect.Query{})
		for _, resource := range []string{"replicasets", "events", "nodes", "jobs", "customresourcedefinitions"} {
			if requests := c.Requests(resource); len(requests) > 0 {
				c.t.Errorf("it asked for %q", requests)
			}
		}
	})
	withCluster(t, "a wrong selector in many namespaces", func(c liveCluster) {
		for i := range 10 {
			namespace := fmt.Sprint("team-", i)
			c.deploy(namespace, fakeapi.Pod(namespace, "webb", 0, true))
		}
		c.explain(inspect.Query{})
		want := []string{"/apis/apps/v1/replicasets?labelSelector=%21pod-template-hash&limit=2500&resourceVersion=0"}
		if got := c.Requests("replicasets"); !slices.Equal(got, want) {
			c.t.Errorf("it asked for %q", got)
		}
		if got := c.Requests("resourceVersion=0"); !slices.Equal(got, want) {
			c.t.Errorf("a cache that lags could answer %q", got)
		}
	})
}

func TestReplicaSetsStandInForDeployments(t *testing.T) {
	withCluster(t, "that are forbidden", func(c liveCluster) {
		labels := map[string]string{"app": "web", appsv1.DefaultDeploymentUniqueLabelKey: "5d8f"}
		set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web-5d8f", Labels: labels}}
		set.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: "apps/v1", Kind: "Deployment", Name: "web", Controller: new(true)},
		}
		set.Spec.Replicas, set.Spec.Template.Labels = new(int32(0)), labels
		c.Put(append(fakeapi.Service("shop", "web"), set)...)
		c.Break("/deployments", fakeapi.Refuse(http.StatusForbidden))
		result, _ := c.explain(shopWeb)
		if got := verdictOf(result.Services[0]); !strings.HasSuffix(got, "ScaledToZero") {
			c.t.Errorf("got %s", got)
		}
	})
}

func TestWithRightsInOneNamespace(t *testing.T) {
	onlyShop := func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if strings.Contains(r.URL.Path, "/namespaces/shop/") || r.URL.Path == "/version" || r.URL.Path == "/apis" {
			pass.ServeHTTP(w, r)
		} else {
			fakeapi.Refuse(http.StatusForbidden)(w, r, pass)
		}
	}
	withCluster(t, "all namespaces fall back on it", func(c liveCluster) {
		c.source = inspect.Cluster(c.Config, inspect.ClusterOptions{FallbackNamespace: "shop"})
		c.installAddOns()
		c.deploy("shop", fakeapi.Pod("shop", "web", 0, true))
		c.Break("", onlyShop)
		result, _ := c.explain(inspect.Query{})
		want := []string{
			"Listing Services in all namespaces is forbidden, so only namespace shop was read.",
			"Not checked (forbidden): APIServices, other namespaces and webhooks.",
		}
		if verdictOf(result.Services[0]) != "healthy" || !slices.Equal(result.Notes, want) {
			c.t.Errorf("got %s, with the notes %q", verdictOf(result.Services[0]), result.Notes)
		}
	})
	withCluster(t, "another is an error", func(c liveCluster) {
		c.Break("", onlyShop)
		if _, err := c.source.Explain(c.t.Context(), inspect.Query{Namespace: "bank"}); !apierrors.IsForbidden(err) {
			c.t.Errorf("got %v", err)
		}
	})
}

func TestWantedPodsOfADaemonSetAreRead(t *testing.T) {
	withCluster(t, "an Agent on two of three Nodes", func(c liveCluster) {
		agent := fakeapi.Custom("agent.k8s.elastic.co/v1alpha1", "Agent", "shop", "obs")
		agent.Object["spec"] = map[string]any{"version": "8.19.4", "daemonSet": map[string]any{}}
		set := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "obs-agent"}}
		set.Spec.Template.Labels = map[string]string{
			"common.k8s.elastic.co/type":   "agent",
			"agent.k8s.elastic.co/name":    "obs",
			"agent.k8s.elastic.co/version": "8.19.4",
		}
		set.Status.DesiredNumberScheduled = 3
		c.Put(agent, set)
		for i := range 2 {
			pod := fakeapi.Pod("shop", "obs-agent", i, true)
			pod.Labels = set.Spec.Template.Labels
			c.Put(pod)
		}
		result, err := c.source.Versions(c.t.Context(), inspect.VersionsQuery{})
		if err != nil || len(result.Resources) != 1 || result.Resources[0].WantedPods != 3 {
			c.t.Errorf("got %+v, %v", result, err)
		}
	})
}
