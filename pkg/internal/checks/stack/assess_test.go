package stack

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/report"
)

const (
	minute     = time.Minute
	hour       = time.Hour
	twoMasters = "nodeSets: [{name: master, count: 2}]"
)

// cluster is Elasticsearch/logs at 8.18.3, with a spec that asks for a version and two ready Pods of an age.
func cluster(version string, podAge time.Duration, status ...string) objects {
	status = append(status, "version: 8.18.3", "observedGeneration: 2")
	return objects{
		resource(eck.Elasticsearch, "logs", "version: "+version+", "+twoMasters, strings.Join(status, ", ")),
		statefulSet("master", 2, "8.18.3"), node("master", 0, "8.18.3", day), node("master", 1, "8.18.3", podAge),
	}
}

func incomplete(message string, age time.Duration) string {
	return "conditions: [" + condition(eck.ReconciliationComplete, "False", message, age) + "]"
}

func heldBy(predicate string, age time.Duration) string {
	return fmt.Sprintf("inProgressOperations: {upgrade: {lastUpdatedTime: %q, nodes: [{name: a, predicate: %s}]}}",
		ago(age), predicate)
}

func TestConditions(t *testing.T) {
	unreachable := func(age time.Duration) string {
		return fmt.Sprintf("conditions: [%s, %s]", condition(eck.ReconciliationComplete, "False", "re-queuing", 0),
			condition(eck.ElasticsearchIsReachable, "False", "Elasticsearch is unavailable", age))
	}
	const fails, rolling = "steady, error ReconciliationStalled/ReconcileFails", "Nodes upgrade in progress"
	run(t, []scenario{
		{"at rest", cluster("8.18.3", day), "steady", ""},
		{"a missing Secret", cluster("8.18.3", day, incomplete(`Secret "mine" not found`, 0)), fails, `"mine"`},
		{
			"a Secret of its own", cluster("8.18.3", day, incomplete(`Secret "logs-es-x" not found`, 0)), "steady",
			"logs-es-x",
		},
		{"a conflict", cluster("8.18.3", day, incomplete("the object has been modified", minute)), "steady", ""},
		{"any error, for long", cluster("8.18.3", day, incomplete("something new", hour)), fails, "for 1h"},
		{"or for some minutes", cluster("8.18.3", day, incomplete("something new", 3*minute)), fails, "for 3m"},
		{"a wait", cluster("8.18.3", day, incomplete("Waiting for something", 3*minute)), "steady", "Waiting"},
		{
			"a missing key", cluster("8.18.3", day, incomplete("key a.b not found in secure settings secret s3", 0)),
			fails, "Secret: s3",
		},
		{"a password in it", cluster("8.18.3", day, incomplete("get https://a:hunter2@b/", hour)), fails, "***"},
		{"data on its way", cluster("8.18.3", day, incomplete("Downscale in progress", hour)), "steady", "Downscale"},
		{"a roll", cluster("8.19.4", minute, incomplete(rolling, hour)), "upgrading", rolling + " (for 1h)"},
		{"just unreachable", cluster("8.19.4", day, unreachable(time.Second)), "upgrading", "is unavailable"},
		{"unreachable while Pods change", cluster("8.19.4", minute, unreachable(hour)), "upgrading", ""},
		{
			"unreachable for long", cluster("8.18.3", day, unreachable(hour)),
			"steady, error ReconciliationStalled/ElasticsearchUnreachable", "is unavailable",
		},
		{
			"a condition whose status was not kept",
			cluster("8.18.3", day, "conditions: [{type: ReconciliationComplete, lastTransitionTime: '"+ago(day)+"'}]"),
			"steady", "",
		},
	})
}

func TestHeldRestarts(t *testing.T) {
	const replica = "require_started_replica"
	failing := cluster("8.18.3", day, heldBy(budgetPredicate, hour))
	failing[3] = crashing(node("master", 1, "8.18.3", hour))
	run(t, []scenario{
		{"just held", cluster("8.19.4", day, heldBy(replica, time.Second)), "upgrading", replica},
		{
			"held before any restart", cluster("8.19.4", day, heldBy(replica, 3*minute)),
			"upgrading, error UpgradeStalled/RestartHeld", "no started replica",
		},
		{"a Pod has just come back", cluster("8.19.4", 3*minute, heldBy(replica, hour)), "upgrading", ""},
		{
			"for long", cluster("8.19.4", day, heldBy(replica, hour)),
			"upgrading, error UpgradeStalled/RestartHeld", "versions es/logs --ask-elasticsearch -n logging",
		},
		{
			"without a new version", cluster("8.18.3", day, heldBy(budgetPredicate, hour)),
			"steady, error ReconciliationStalled/RestartHeld", "has not joined",
		},
		{"by a Pod that crashes", failing, "steady, error ReconciliationStalled", "waits for Pod logs-es-master-1"},
		{
			"a shutdown", cluster("8.18.3", day, "phase: Stalled"),
			"steady, error ReconciliationStalled/ShutdownStalled", "",
		},
	})
}

func kibana(status string, more ...*corev1.Event) objects {
	all := objects{resource(eck.Kibana, "ui", "version: 8.18.3, count: 1", "observedGeneration: 2, "+status)}
	for _, event := range more {
		all = append(all, event)
	}
	return all
}

func TestARefusalOfAnUnknownSpecIsQuotedInANote(t *testing.T) {
	const refusal = `Kibana.kibana.k8s.elastic.co "ui" is invalid: spec.foo: unknown field`
	snap := snapshot.New(live(objects{
		resource(eck.Kibana, "ui", "version: 8.18.3, count: 1", "version: 8.18.3"),
		podOf(eck.Kibana, "ui", "8.18.3", hour), warning(eck.Kibana, "ui", eventValidation, refusal, 0, 0),
	}))
	result, _, _ := Versions(snap, Options{})
	if len(result.Resources[0].Findings) > 0 || !strings.Contains(strings.Join(snap.AllNotes(), ""), "spec.foo") {
		t.Errorf("got %+v and %q", result, snap.AllNotes())
	}
}

func TestEvents(t *testing.T) {
	const refusal = `Kibana.kibana.k8s.elastic.co "ui" is invalid: spec.foo: unknown field`
	said := func(reason, message string, first, last time.Duration) *corev1.Event {
		return warning(eck.Kibana, "ui", reason, message, first, last)
	}
	running := podOf(eck.Kibana, "ui", "8.18.3", hour)
	editedAt := func(age time.Duration, event *corev1.Event) objects {
		return objects{
			edited(resource(eck.Kibana, "ui", "version: 8.18.3, count: 1", "version: 8.18.3"), age), event, running,
		}
	}
	noSecret := said(eventReconciliation, `Secret "tls" not found`, 0, 0)
	const fails = "ReconciliationStalled/ReconcileFails"
	run(t, []scenario{
		{
			"refused", kibana("", said(eventValidation, refusal, 0, 0)), "unknown, error ResourceInvalid",
			"Event: spec.foo",
		},
		{
			"refused while it runs", editedAt(hour, said(eventValidation, refusal, 0, 0)),
			"steady, error ResourceInvalid", "",
		},
		{"refused, and fixed since", editedAt(minute, said(eventValidation, refusal, hour, 2*minute)), "steady", ""},
		{"only warned", append(kibana("", said(eventValidation, "Version 7 is EOL", 0, 0)), running), "steady", ""},
		{"a missing Secret", kibana("", noSecret), "unknown, error " + fails, `Secret "tls"`},
		{
			"and then a missing key",
			kibana("", said(eventReconciliation, `Secret "cfg" not found`, minute, minute),
				said(eventUnexpected, "unable to retrieve configRef secret logging/cfg: missing key a.yml", 0, 0)),
			"unknown, error " + fails, "missing key a.yml",
		},
		{"overcome", append(kibana("", said(eventReconciliation, "no", 3*hour, 2*hour)), running), "steady", ""},
		{"once", append(kibana("", said(eventReconciliation, "no", minute, minute)), running), "steady", ""},
		{
			"again and again", append(kibana("", said(eventReconciliation, "no", 30*minute, minute)), running),
			"steady, warning " + fails, "",
		},
		{
			"secure settings",
			append(kibana("", said(eventUnexpected, "Secure settings secret not found: logging/s3", 0, 0)), running),
			"steady, warning RefMissing", "logging/s3",
		},
		{
			"an association that fails",
			kibana("elasticsearchAssociationStatus: Failed",
				said(eventAssociation, "Association backend for elasticsearch is not configured", 0, 0),
				said(eventAssociation, "Failed to reconcile external resource: 401", hour, minute)),
			"unknown, error ReconciliationStalled/AssociationPending", "401",
		},
		{
			"Invalid, after its Event has gone", cluster("8.18.3", day, "phase: Invalid"),
			"steady, error ResourceInvalid", "no Event",
		},
	})
}

func TestRefs(t *testing.T) {
	referring := func(product *eck.Product, ref string) objects {
		status := "observedGeneration: 2, elasticsearchAssociationStatus: Pending"
		return append(cluster("8.18.3", day), edited(resource(product, "ui", "version: 8.18.3, "+ref, status), 0))
	}
	const missing = "unknown, error RefMissing"
	run(t, []scenario{
		{"just made", referring(eck.Kibana, "elasticsearchRef: {name: logs}"), "unknown", ""},
		{
			"a typo", referring(eck.Kibana, "elasticsearchRef: {name: lgos}"), missing,
			`{"elasticsearchRef":{"name":"logs"}}`,
		},
		{"its Service", referring(eck.Kibana, "elasticsearchRef: {name: logs-es-http}"), missing, `{"name":"logs"}`},
		{"a sibling gets no patch", referring(eck.Kibana, "elasticsearchRef: {name: logs2}"), missing, `logs2."}`},
		{
			"in a list", referring(eck.Agent, "elasticsearchRefs: [{secretName: a}, {name: log}]"), missing,
			`{"op":"add","path":"/spec/elasticsearchRefs/1/name","value":"logs"}`,
		},
		{
			"in another namespace", referring(eck.Kibana, "elasticsearchRef: {name: logs, namespace: a}"),
			missing, "same name in: logging",
		},
		{
			"a serviceName", referring(eck.Kibana, "elasticsearchRef: {name: logs, serviceName: x}"), missing,
			"Service x",
		},
	})
}

func TestOperator(t *testing.T) {
	operatorPod := func() *corev1.Pod {
		made := pod("elastic-operator-0", day, map[string]string{"control-plane": operatorName})
		made.Namespace = "elastic-system"
		return made
	}
	stopped := statefulSet("x", 0, "")
	stopped.ObjectMeta = meta(operatorName, day, map[string]string{"app.kubernetes.io/name": operatorName})
	stopped.Spec.Template.Labels = nil
	lagging := func(age time.Duration) objects {
		all := cluster("8.19.4", day)
		all[0].SetGeneration(3)
		all[0].SetAnnotations(map[string]string{kinds.WrittenAt: ago(age)})
		return all
	}
	unseen := resource(eck.Kibana, "ui", "version: 8.18.3, count: 1", "")
	const down = "OperatorNotObserving/OperatorDown"
	run(t, []scenario{
		{"just edited", lagging(time.Second), "upgrading", "has not seen generation 3"},
		{"not found", lagging(2 * minute), "upgrading, error OperatorNotObserving", "observedGeneration is 2"},
		{"busy", append(lagging(2*minute), operatorPod()), "upgrading", ""},
		{
			"stuck", append(lagging(hour), operatorPod()), "upgrading, error OperatorNotObserving",
			"logs pod/elastic-operator-0",
		},
		{
			"crashing", append(lagging(time.Second), crashing(operatorPod())), "upgrading, error " + down,
			"keeps exiting",
		},
		{"stopped", append(lagging(time.Second), stopped), "upgrading, error " + down, "scale statefulset"},
		{"stopped, with nothing to do", append(cluster("8.18.3", day), stopped), "steady, warning " + down, ""},
		{
			"a namespace that it leaves out", objects{unseen, operatorPod()},
			"unknown, error OperatorNotObserving/NamespaceNotWatched", "",
		},
		{
			"told to keep away", objects{annotated(unseen.DeepCopy(), eck.Managed, "false")},
			"unknown, error OperatorNotObserving", "managed=false",
		},
	})
}

func TestWhetherItWorks(t *testing.T) {
	is := func(condition string) string { return `"condition":"` + condition + `"` }
	down := crashing(podOf(eck.Kibana, "ui", "8.18.3", hour))
	second := podOf(eck.Kibana, "ui", "8.18.3", hour)
	second.Name = "second"
	two := resource(eck.Kibana, "ui", "version: 8.18.3, count: 2", "version: 8.18.3")
	run(t, []scenario{
		{"at rest", cluster("8.18.3", day, "phase: Ready, health: yellow"), "steady", is("ready")},
		{"at work", cluster("8.18.3", day, "phase: MigratingData"), "steady", is("applying")},
		{"red", cluster("8.18.3", day, "health: red"), "steady, error ClusterHealthRed", is("unhealthy")},
		{"down", append(kibana("version: 8.18.3"), down), "steady, error ContainerCrashing", is("unhealthy")},
		{"half down", objects{two, down, second}, "steady, warning ContainerCrashing", is("unhealthy")},
		{
			"a new Pod that fails beside the old", append(kibana("version: 8.18.3"), down, second),
			"steady, error ContainerCrashing", is("stuck"),
		},
	})
}

func TestWhatHoldsAChange(t *testing.T) {
	noBudget := cluster("8.18.3", day, heldBy(budgetPredicate, 0))
	noBudget[0] = resource(eck.Elasticsearch, "logs",
		"version: 8.18.3, updateStrategy: {changeBudget: {maxUnavailable: 0}}, "+twoMasters,
		"version: 8.18.3, "+heldBy(budgetPredicate, 0))
	paused := func(all objects) objects {
		all[0].SetAnnotations(map[string]string{eck.PauseOrchestration: "true"})
		return all
	}
	claims := func(size, class string) objects {
		spec := "version: 8.18.3, nodeSets: [{name: master, count: 2, " +
			"volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: " + class + ", " +
			"resources: {requests: {storage: " + size + "}}}}]}]"
		all := cluster("8.18.3", day)
		all[0] = resource(eck.Elasticsearch, "logs", spec, incomplete("handle volume expansion: no", 0))
		claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}}
		claim.Spec.StorageClassName = ptr.To("slow")
		claim.Spec.Resources.Requests = corev1.ResourceList{"storage": quantity.MustParse("2Gi")}
		all[1].(*appsv1.StatefulSet).Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{claim}
		return all
	}
	const stalled = "error ReconciliationStalled/"
	run(t, []scenario{
		{"no budget", noBudget, "steady, " + stalled + "RestartHeld", `{"maxUnavailable":1}`},
		{"paused, with nothing to do", paused(cluster("8.18.3", day)), "steady", ""},
		{"paused before a scale-up", paused(cluster("8.18.3", day)[:3]), "incomplete, " + stalled + "Paused", "null"},
		{"paused in an upgrade", paused(cluster("8.19.4", day)), "upgrading, error UpgradeStalled/Paused", "null"},
		{"another class", claims("2Gi", "fast"), "steady, " + stalled + "ReconcileFails", "make data.storageClassName"},
		{"smaller", claims("1Gi", "slow"), "steady, " + stalled + "ReconcileFails", "1Gi in the spec, and 2Gi in"},
		{"larger", claims("3Gi", "slow"), "steady, " + stalled + "ReconcileFails", "back to 2Gi"},
	})
}

func TestWhatKeepsPodsFromBeingReplaced(t *testing.T) {
	renamed := func(budget string) objects {
		all := append(cluster("8.18.3", day), statefulSet("new", 0, "8.18.3"))
		spec := "version: 8.18.3, nodeSets: [{name: new, count: 2}], updateStrategy: {changeBudget: {" + budget + "}}"
		all[0] = resource(eck.Elasticsearch, "logs", spec, "version: 8.18.3, phase: ApplyingChanges")
		return all
	}
	deleted := func(age time.Duration) objects {
		held := node("master", 1, "8.18.3", day)
		held.Status.Phase = corev1.PodSucceeded
		held.DeletionTimestamp = ptr.To(metav1.NewTime(now.Add(-age)))
		held.Finalizers = []string{"backup.example.com/hold"}
		return append(cluster("8.19.4", day)[:3], held)
	}
	run(t, []scenario{
		{
			"no budget to rename a node set", renamed("maxSurge: 0, maxUnavailable: 0"),
			"steady, error ReconciliationStalled/RestartHeld", `{"maxSurge":1}`,
		},
		{"a surge is allowed", renamed("maxSurge: 1, maxUnavailable: 0"), "steady", `"condition":"applying"`},
		{"a finalizer", deleted(2 * minute), "upgrading, error UpgradeStalled", "ECK waits for Pod logs-es-master-1"},
		{"that may be removed soon", deleted(0), "upgrading", `"condition":"applying"`},
	})
}

func TestTheDaemonSetOfABeat(t *testing.T) {
	beat := func(version string, scheduled int32) objects {
		set := &appsv1.DaemonSet{
			TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"},
			ObjectMeta: meta("ship-beat-filebeat", day, nil),
		}
		set.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: "beat.k8s.elastic.co/v1beta1", Kind: "Beat", Name: "ship", Controller: ptr.To(true)},
		}
		set.Spec.Template.Labels = map[string]string{eck.Beat.NameLabel(): "ship"}
		set.Spec.UpdateStrategy.Type = appsv1.OnDeleteDaemonSetStrategyType
		set.Status = appsv1.DaemonSetStatus{ObservedGeneration: 1, DesiredNumberScheduled: scheduled}
		return objects{resource(eck.Beat, "ship", "version: "+version, "observedGeneration: 2"), set}
	}
	old := podOf(eck.Beat, "ship", "8.18.3", day)
	old.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: "DaemonSet", Name: "ship-beat-filebeat", Controller: ptr.To(true)},
	}
	run(t, []scenario{
		{"on no Node", beat("8.18.3", 0), "unknown, error ScaledToZero", "runs nowhere"},
		{
			"OnDelete", append(beat("8.19.4", 1), old),
			"upgrading, error RolloutStuck/OnDelete", `"condition":"stuck"`,
		},
	})
}

func TestWhatKeepsAKibanaFromHavingPodsComesFirst(t *testing.T) {
	id := eck.ID{Product: eck.Kibana, Namespace: namespace, Name: "ui"}
	all := objects{resource(eck.Kibana, "ui", "version: 8.18.3, count: 1, config: {server.ssl.enabled: false}",
		"observedGeneration: 2")}
	faults := map[eck.ID][]report.Finding{id: {{Code: report.AssociationPortName}}}
	check(t, lastRow(live(all), Options{OnTheWay: faults}),
		"unknown, error AssociationPortName, warning ReadinessProbeFailing/ProbeScheme", "")
}

func TestAClusterThatIsCalledReachableMayBeCutOff(t *testing.T) {
	for message, want := range map[string]bool{"Could not verify license, re-queuing": true, "Upscale": false} {
		if got := MayBeCutOff(eck.AsResource(cluster("8.19.4", day, incomplete(message, hour))[0])); got != want {
			t.Errorf("%s: got %v", message, got)
		}
	}
}
