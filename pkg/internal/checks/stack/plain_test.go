package stack

import (
	"fmt"
	"testing"

	"github.com/blang/semver/v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// chart is a StatefulSet without ECK whose template asks for a version, and its Pods.
func chart(product, wanted string, running ...string) objects {
	labels := map[string]string{"app": product}
	set := statefulSet("", int32(len(running)), "")
	set.Name = product
	set.Spec.Template.Labels = labels
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "elasticsearch", Image: product + ":" + wanted}}
	all := objects{set, &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta(product, day, nil),
		Spec: corev1.ServiceSpec{Selector: labels, Ports: []corev1.ServicePort{{Port: 9200}}},
	}}
	for i, version := range running {
		made := node("", i, "", day)
		made.Name = fmt.Sprint(product, "-", i)
		made.Labels = labels
		made.OwnerReferences[0].Name = product
		made.Spec.Containers[0].Image = product + ":" + version
		all = append(all, made)
	}
	return all
}

func TestPathsWithoutECK(t *testing.T) {
	const refused = "upgrading, error UnsupportedUpgradePath"
	rollback := chart("elasticsearch", "8.18.3", "8.18.3", "8.19.4")
	rollback[3] = unready(rollback[3].(*corev1.Pod))
	rollback[3].SetCreationTimestamp(metav1.NewTime(now))
	rollback[3].(*corev1.Pod).Status.ContainerStatuses[0].State.Running.StartedAt.Time = now
	rollback[3].(*corev1.Pod).Status.Conditions[0].LastTransitionTime.Time = now
	rollback[3].(*corev1.Pod).Status.StartTime.Time = now
	run(t, []scenario{
		{"a normal roll", chart("elasticsearch", "8.19.4", "8.18.3", "8.19.4"), "upgrading", ""},
		{"a downgrade", chart("elasticsearch", "8.5.1", "8.6.2", "8.5.1"), refused, "from 8.6.2 to 8.5.1"},
		{"a skipped stop", chart("elasticsearch", "9.1.5", "8.18.3"), refused, "8.19.x first"},
		{"back from a Pod that never started", rollback, "upgrading", ""},
		{"Kibana, by a minor", chart("kibana", "8.18.3", "8.19.4"), refused, ""},
		{"Kibana, by a patch", chart("kibana", "8.19.3", "8.19.4"), "upgrading", ""},
		{"a Beat keeps no data", chart("filebeat", "8.18.3", "8.19.4"), "upgrading", ""},
	})
}

func TestOnDeleteHoldsTheVersion(t *testing.T) {
	onDelete := func(wanted string) objects {
		all := chart("elasticsearch", wanted, "8.18.3")
		set := all[0].(*appsv1.StatefulSet)
		set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		set.Status.UpdateRevision = "new"
		all[2].SetLabels(map[string]string{"app": "elasticsearch", appsv1.ControllerRevisionHashLabelKey: "old"})
		return all
	}
	run(t, []scenario{
		{"a new version", onDelete("8.19.4"), "upgrading, error RolloutStuck/OnDelete", `"condition":"stuck"`},
		{"another change", onDelete("8.18.3"), "steady, info RolloutStuck/OnDelete", `"condition":"ready"`},
	})
}

func TestChangedImages(t *testing.T) {
	before := snapshot.New(live(chart("elasticsearch", "8.18.3", "8.18.3")))
	for version, want := range map[string]int{"8.18.3": 0, "8.19.4": 0, "7.17.3": 1, "9.1.5": 1} {
		after := snapshot.New(live(chart("elasticsearch", version, version)))
		if found := ChangedImages(before, after, ""); len(found) != want {
			t.Errorf("to %s: got %+v, want %d findings", version, found, want)
		}
	}
}

func TestMinimumWithoutECK(t *testing.T) {
	options := Options{Min: parseVersion("8.19.0")}
	build := chart("elastic-agent", "8.17.4.build202504010000", "8.17.4.build202504010000")
	check(t, lastRow(live(build), options), "steady, error BelowMinimumVersion", "8.17.4 is below")

	for least, unread := range map[*semver.Version]int{nil: 0, options.Min: 1} {
		snap := snapshot.New(live(chart("elasticsearch", "latest", "latest")))
		Versions(snap, Options{Min: least})
		if got := snap.Unread(); len(got) != unread {
			t.Errorf("with the minimum %v: got %+v, want %d things unread", least, got, unread)
		}
	}
}

func TestAProductAheadOfItsElasticsearch(t *testing.T) {
	calling := func(product, version string, nodes ...string) objects {
		client := chart(product, version, version)
		container := &snapshot.AsWorkload(client[0]).Template.Spec.Containers[0]
		container.Env = []corev1.EnvVar{{Name: "ELASTICSEARCH_HOSTS", Value: "http://elasticsearch:9200"}}
		ingest.Trim(client[0])
		return append(chart("elasticsearch", nodes[0], nodes...), client...)
	}
	run(t, []scenario{
		{"the same minor", calling("kibana", "8.19.4", "8.19.0"), "steady", `"condition":"ready"`},
		{"behind", calling("kibana", "8.18.3", "8.19.4"), "steady", `"condition":"ready"`},
		{"ahead", calling("kibana", "8.19.4", "8.19.4", "8.18.3"), "steady, error VersionSkew", "at 8.18.3"},
		{"a Beat", calling("filebeat", "8.19.4", "8.18.3"), "steady, warning VersionSkew", ""},
	})
}

func TestAnImageWithANameOfItsOwn(t *testing.T) {
	for tag, want := range map[string]string{"8.18.3": "8.18.3", "1.4.0": "", "2026.1.1": ""} {
		all := chart("search-with-plugins", tag, tag)
		all[2].(*corev1.Pod).Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 9200}}
		if row := lastRow(live(all), Options{}); row.Kind != "Elasticsearch" || row.Lowest != want {
			t.Errorf("%s: got %+v", tag, row)
		}
	}
}

func TestAPodOfARevertedTemplateMustBeDeleted(t *testing.T) {
	all := chart("elasticsearch", "8.18.3", "8.18.3", "8.18.33")
	set := all[0].(*appsv1.StatefulSet)
	set.Spec.PodManagementPolicy = appsv1.OrderedReadyPodManagement
	set.Status.CurrentRevision, set.Status.UpdateRevision = "good", "good"
	all[2].SetLabels(map[string]string{"app": "elasticsearch", appsv1.ControllerRevisionHashLabelKey: "good"})
	all[3].SetLabels(map[string]string{"app": "elasticsearch", appsv1.ControllerRevisionHashLabelKey: "typo"})
	crashing(all[3].(*corev1.Pod))
	check(t, lastRow(live(all), Options{}),
		"upgrading, error RolloutStuck/PodMustBeDeleted, error UpgradeStalled", "delete pod")
}
