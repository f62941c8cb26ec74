package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/report"
)

type objects = []snapshot.Object

func parallel(set *appsv1.StatefulSet) { set.Spec.PodManagementPolicy = appsv1.ParallelPodManagement }

func onDelete(set *appsv1.StatefulSet) {
	set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
}

func writtenBy(manager string, age time.Duration) func(*appsv1.StatefulSet) {
	return func(set *appsv1.StatefulSet) {
		set.Annotations = map[string]string{kinds.HelmRelease: "shop"}
		set.ManagedFields = []metav1.ManagedFieldsEntry{
			{Manager: manager, Time: new(ago(age))},
			{Manager: "kubectl", Time: new(ago(0)), Subresource: "scale"},
		}
	}
}

func TestStuck(t *testing.T) {
	partition := func(set *appsv1.StatefulSet) {
		set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(1))}
	}
	ownedByOperator := func(set *appsv1.StatefulSet) {
		set.OwnerReferences = []metav1.OwnerReference{{APIVersion: "db.example.com/v1", Kind: "Cluster", Name: "web"}}
	}
	hook := func(release string) *batchv1.Job {
		job := named(&batchv1.Job{}, kinds.Job, "migrate", kinds.Kind{})
		job.Labels = map[string]string{"app.kubernetes.io/instance": release}
		job.Annotations = map[string]string{kinds.HelmHook: "pre-install,pre-upgrade"}
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
		return job
	}
	deployed := func(age time.Duration) *appsv1.StatefulSet { return with(statefulSet(1, 1), writtenBy("helm", age)) }
	const deleteOne = "kubectl -n shop delete pod web-1"
	for name, c := range map[string]struct {
		objects objects
		reason  report.Reason
		command string
	}{
		"rolled back": {
			objects{statefulSet(2, 1), pod(0, 1, ready), pod(1, 2, crashing)}, "PodMustBeDeleted", deleteOne,
		},
		"fixed by a third revision": {
			objects{statefulSet(2, 3), pod(0, 1, ready), pod(1, 2, crashing)}, "PodMustBeDeleted", deleteOne,
		},
		"the first revision never worked": {
			objects{statefulSet(1, 2), pod(0, 1, crashing)}, "PodMustBeDeleted", "delete pod web-0",
		},
		"the same template works in another Pod": {
			objects: objects{statefulSet(2, 2), pod(0, 1, ready), pod(1, 1, crashing)},
		},
		"the newest revision fails": {objects: objects{statefulSet(2, 2), pod(0, 1, ready), pod(1, 2, crashing)}},
		"two upgrades in a row":     {objects: objects{statefulSet(2, 3), pod(0, 1, ready), pod(1, 2, starting)}},
		"Parallel replaces it": {
			objects: objects{with(statefulSet(2, 1), parallel), pod(0, 1, ready), pod(1, 2, crashing)},
		},
		"OnDelete": {
			objects{with(statefulSet(2, 2), onDelete), pod(0, 1, ready), pod(1, 1, ready)}, "OnDelete", deleteOne,
		},
		"OnDelete, done": {objects: objects{with(statefulSet(1, 2), onDelete), pod(0, 2, ready)}},
		"an operator's, in order": {
			objects{with(statefulSet(2, 1), ownedByOperator), pod(0, 1, ready), pod(1, 2, crashing)},
			"PodMustBeDeleted", deleteOne,
		},
		"an operator does": {
			objects: objects{with(with(statefulSet(1, 2), onDelete), ownedByOperator), pod(0, 1, ready)},
		},
		"at the partition": {
			objects{with(statefulSet(2, 2), partition), pod(0, 1, ready), pod(1, 2, ready)},
			"Partition", `"partition":0`,
		},
		"on the way to the partition": {
			objects: objects{with(statefulSet(2, 2), partition), pod(0, 1, ready), pod(1, 1, ready)},
		},
		"a hook":                    {objects{deployed(time.Hour), pod(0, 1, ready), hook("shop")}, "HookFailed", ""},
		"a hook of another release": {objects: objects{deployed(time.Hour), pod(0, 1, ready), hook("blog")}},
		"a hook of an earlier try":  {objects: objects{deployed(time.Minute), pod(0, 1, ready), hook("shop")}},
	} {
		t.Run(name, func(t *testing.T) {
			snap, w := load(c.objects...)
			got := report.Finding{Fix: &report.Fix{}}
			if found := Stuck(snap, kubectl.Writer{}, w); len(found) > 0 {
				got = found[0]
			}
			if got.Reason != c.reason || !strings.Contains(got.Fix.CommandLine.String(), c.command) {
				t.Errorf("got %+v with %+v, want %q with %q", got, got.Fix, c.reason, c.command)
			}
		})
	}
}

// failedAfter returns the failure of a second revision that differs from the first by an edit.
func failedAfter(set *appsv1.StatefulSet, change edit, more ...snapshot.Object) *Failure {
	all := objects{set, storedRevision(1), storedRevision(2, change), pod(0, 1, ready), pod(1, 2, crashing, change)}
	return FailureOf(load(append(all, more...)...))
}

func TestWhatChanged(t *testing.T) {
	for want, change := range map[string]edit{
		"image, from app:1 to app:2": func(p *corev1.PodTemplateSpec) { p.Spec.Containers[0].Image = "app:2" },
		"nodeSelector, from none to disk=ssd": func(p *corev1.PodTemplateSpec) {
			p.Spec.NodeSelector = map[string]string{"disk": "ssd"}
		},
		"label tier, from none to front": func(p *corev1.PodTemplateSpec) {
			p.Labels["tier"], p.Labels["helm.sh/chart"] = "front", "web-1.1"
		},
		"label helm.sh/chart, from none to web-1.1": func(p *corev1.PodTemplateSpec) {
			p.Labels["helm.sh/chart"] = "web-1.1"
		},
		"label version, from v1 to none": func(p *corev1.PodTemplateSpec) {
			delete(p.Labels, "version")
		},
		"env PASSWORD": func(p *corev1.PodTemplateSpec) { p.Spec.Containers[0].Env[0].Value = "x" },
		"volume data":  func(p *corev1.PodTemplateSpec) { p.Spec.Volumes = []corev1.Volume{{Name: "data"}} },
		"annotation checksum/config": func(p *corev1.PodTemplateSpec) {
			p.Annotations = map[string]string{"checksum/config": "1"}
		},
		"tolerations and args": func(p *corev1.PodTemplateSpec) {
			p.Spec.Containers[0].Args, p.Spec.Tolerations = []string{"--token=x"}, []corev1.Toleration{{Key: "gpu"}}
		},
	} {
		facts := failedAfter(statefulSet(2, 2), change).Facts()
		if len(facts) != 2 || facts[1].Value != want {
			t.Errorf("got %q, want %q", facts, want)
		}
	}
}

func TestASnapshotFileHasNoFingerprints(t *testing.T) {
	set := named(&appsv1.ReplicaSet{}, kinds.ReplicaSet, "web-1", kinds.Deployment)
	set.Spec.Template = template()
	for _, object := range []snapshot.Object{set, storedRevision(1)} {
		ingest.Trim(object)
		shared, err := ingest.Shareable(object)
		text := fmt.Sprint(shared)
		if err != nil || !strings.Contains(text, "app:1") || strings.Contains(text, "PASSWORD") ||
			strings.Contains(text, "hunter2") {
			t.Errorf("got %s, %v", text, err)
		}
	}
}

func TestTheWayBack(t *testing.T) {
	const (
		undo     = "kubectl -n shop rollout undo statefulset/web --to-revision=1"
		retarget = undo + ` && kubectl -n shop patch service web --type json -p ` +
			`'[{"op":"test","path":"/spec/ports/0/port","value":80},` +
			`{"op":"add","path":"/spec/ports/0/targetPort","value":8080}]'`
	)
	app := map[string]string{"app": "web"}
	newImage := func(p *corev1.PodTemplateSpec) { p.Spec.Containers[0].Image = "app:2" }
	byHelm := writtenBy("helm", time.Minute)
	for name, c := range map[string]struct {
		set     func(*appsv1.StatefulSet)
		change  edit
		service *corev1.Service
		flags   []string
		want    string
	}{
		"an image": {change: newImage, want: undo},
		"in order": {
			set:    func(set *appsv1.StatefulSet) { set.Spec.PodManagementPolicy = "" },
			change: newImage, want: undo + " && kubectl -n shop delete pod web-1",
		},
		"a port's name": {
			change:  func(p *corev1.PodTemplateSpec) { p.Spec.Containers[0].Ports[0].Name = "web" },
			service: service("web", app), want: retarget,
		},
		"a port's number": {
			change:  func(p *corev1.PodTemplateSpec) { p.Spec.Containers[0].Ports[0].ContainerPort = 9090 },
			service: service("9090", app), want: retarget,
		},
		"a label in the selector": {
			change:  func(p *corev1.PodTemplateSpec) { p.Labels["version"] = "v2" },
			service: service("http", map[string]string{"app": "web", "version": "v2"}),
			want: undo + ` && kubectl -n shop patch service web --type json -p ` +
				`'[{"op":"replace","path":"/spec/selector/version","value":"v1"}]'`,
		},
		"Helm": {
			set: byHelm, change: newImage, flags: []string{"--context", "prod"},
			want: "helm rollback shop -n shop --kube-context prod",
		},
		"kubectl changed what Helm installed": {
			set: writtenBy("kubectl-set", time.Minute), change: newImage, want: undo,
		},
		"Helm cannot be told the cluster": {
			set: byHelm, change: newImage, flags: []string{"--cluster", "b"},
			want: strings.Replace(undo, "kubectl", "kubectl --cluster b", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			set := with(statefulSet(2, 2), parallel)
			if c.set != nil {
				c.set(set)
			}
			if c.service == nil {
				c.service = service("http", app)
			}
			fix := &report.Fix{}
			failedAfter(set, c.change, c.service).OfferRollback(kubectl.Writer{Flags: c.flags}, fix)
			if got := fix.CommandLine.String(); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

// helm rollback would go back to the revision between, which fails too.
func TestNoHelmRollbackOverTwoFailures(t *testing.T) {
	set := with(with(statefulSet(2, 3), parallel), writtenBy("helm", time.Minute))
	fix := &report.Fix{}
	all := objects{set, storedRevision(1), storedRevision(2), storedRevision(3), pod(0, 1, ready), pod(1, 3, crashing)}
	FailureOf(load(all...)).OfferRollback(kubectl.Writer{}, fix)
	if !strings.HasSuffix(fix.CommandLine.String(), "--to-revision=1") ||
		!strings.Contains(fix.Warnings[0], "helm history") {
		t.Errorf("got %+v", fix)
	}
}

func TestProgress(t *testing.T) {
	counted := func(all, updated, available int32) *appsv1.StatefulSet {
		set := statefulSet(2, 2)
		set.Status.Replicas, set.Status.UpdatedReplicas, set.Status.ReadyReplicas = all, updated, available
		return set
	}
	unprobed := func(pod *corev1.Pod) {
		pod.Spec.Containers[0].ReadinessProbe = nil
		pod.Status.Conditions[0].LastTransitionTime = ago(time.Second)
	}
	for want, objects := range map[string]objects{
		"":                              {counted(2, 2, 2), pod(0, 2, ready), pod(1, 2, ready)},
		"0 of 2 new Pods are ready":     {counted(2, 0, 2), pod(0, 1, ready), pod(1, 1, ready)},
		"1 of 2 new Pods are ready":     {counted(2, 2, 2), pod(0, 2, starting), pod(1, 2, ready)},
		"1 of 2 new Pods are available": {counted(2, 2, 1), pod(0, 2, ready), pod(1, 2, ready)},
		"its controller has not seen the change yet": {
			with(counted(2, 2, 2), func(set *appsv1.StatefulSet) { set.Generation++ }),
			pod(0, 2, ready), pod(1, 2, ready),
		},
		"the new Pods have no readiness probe, so they must keep running for 5s": {
			counted(2, 2, 2), with(pod(0, 2, ready), unprobed), pod(1, 2, ready),
		},
	} {
		if got := ProgressOf(load(objects...)).Waiting; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryImageOfElasticsearchIsRecognized(t *testing.T) {
	before := revision{template: new(template())}
	for image, want := range map[string]bool{
		"docker.elastic.co/elasticsearch/elasticsearch:8.19.4":     true,
		"docker.elastic.co/elasticsearch/elasticsearch-oss:7.10.2": true,
		"registry:5000/elasticsearch-wolfi:9.1.0":                  true,
		"kibana@sha256:0123":                  true,
		"opensearchproject/opensearch:2.19.0": true,
		"elasticsearch-exporter:1.9.0":        false,
		"elasticsearch/app:2":                 false,
	} {
		after := template(func(made *corev1.PodTemplateSpec) { made.Spec.Containers[0].Image = image })
		if got := changesStackImage(before, revision{template: &after}); got != want {
			t.Errorf("%s: got %t, want %t", image, got, want)
		}
	}
}

func TestTheProbeOfAProxyDoesNotProveThatAPodWorks(t *testing.T) {
	proxy := corev1.Container{Name: "istio-proxy", Image: "istio/proxyv2:1.27.0", ReadinessProbe: &corev1.Probe{}}
	pod := &corev1.Pod{Spec: template().Spec}
	pod.Spec.Containers = append(pod.Spec.Containers, proxy)
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, LastTransitionTime: ago(time.Second)}}
	snap := snapshot.New(snapshot.Contents{Time: now})
	if hasJustStartedWithoutProbe(snap, pod) {
		t.Error("a Pod that has passed the probe of its application must count at once")
	}
	pod.Spec.Containers[0].ReadinessProbe = nil
	if !hasJustStartedWithoutProbe(snap, pod) {
		t.Error("a Pod whose application has no probe must first keep running")
	}
}
