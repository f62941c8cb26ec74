package kinds

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Workloads are the built-in kinds that make Pods from a template.
var Workloads = []Kind{Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob}

// RestartedAt is the annotation by which kubectl rollout restart makes a new revision.
const RestartedAt = "kubectl.kubernetes.io/restartedAt"

// The annotations that stand for fields which are not kept.
const (
	// WrittenAt is when the spec of a workload was last written, and WrittenByKubectl is set if kubectl did that.
	WrittenAt        = "es-services/changed"
	WrittenByKubectl = "es-services/changed-by-kubectl"
	// FingerprintsAnnotation holds the snapshot.Fingerprints of a revision's template.
	FingerprintsAnnotation = "es-services/fingerprints"
)

// workload is what is kept of a workload, with the fields of its own kind.
func workload(own ...[]string) []string {
	common := slices.Concat(
		[]string{"spec.selector"}, under("spec.template.", Template...), conditions("status.conditions"),
	)
	return slices.Concat(common, slices.Concat(own...))
}

var (
	replicaCounts = []string{
		"spec.replicas", "spec.minReadySeconds",
		"status.replicas", "status.readyReplicas", "status.availableReplicas", "status.observedGeneration",
	}
	workloadAnnotations = []string{
		"deployment.kubernetes.io/revision", "autoscaling.keda.sh/*", "scaledobject.keda.sh/*",
	}
	creationEvents = []string{"FailedCreate"}

	lastWriterSources     = under("metadata.managedFields.", "manager", "time", "subresource")
	lastWriterAnnotations = []string{WrittenAt, WrittenByKubectl}
	rolloutAnnotations    = slices.Concat(workloadAnnotations, lastWriterAnnotations)

	// revisionTemplate is what is kept in addition of a revision's template, to say what a rollout changed.
	revisionTemplate = under("spec.template.", slices.Concat(
		under("metadata.annotations.", RestartedAt, FingerprintsAnnotation),
		under("spec.", "nodeSelector", "serviceAccountName"),
		under("spec.", each(anyContainer, "resources.requests", "resources.limits")...),
	)...)
)

// The workloads.
var (
	Deployment = describe(Descriptor{
		Kind:     Kind{Group: "apps", Kind: "Deployment"},
		Resource: "deployments", Plural: "Deployments", ShortNames: []string{"deploy"},
		Versions: v1, Type: &appsv1.Deployment{}, Reading: Always,
		Keep: workload(replicaCounts,
			under("spec.", "paused", "strategy", "progressDeadlineSeconds"),
			under("status.", "updatedReplicas", "unavailableReplicas", "conditions.lastUpdateTime")),
		Sources: lastWriterSources, Annotations: rolloutAnnotations, Events: creationEvents,
	})
	StatefulSet = describe(Descriptor{
		Kind:     Kind{Group: "apps", Kind: "StatefulSet"},
		Resource: "statefulsets", Plural: "StatefulSets", ShortNames: []string{"sts"},
		Versions: v1, Type: &appsv1.StatefulSet{}, Reading: Always,
		Keep: workload(replicaCounts,
			under("spec.", "serviceName", "podManagementPolicy", "updateStrategy", "ordinals"),
			under("spec.volumeClaimTemplates.",
				"metadata.name", "spec.accessModes", "spec.storageClassName", "spec.resources.requests"),
			under("status.", "currentReplicas", "updatedReplicas", "currentRevision", "updateRevision")),
		Sources: lastWriterSources, Annotations: rolloutAnnotations, Events: creationEvents,
	})
	DaemonSet = describe(Descriptor{
		Kind:     Kind{Group: "apps", Kind: "DaemonSet"},
		Resource: "daemonsets", Plural: "DaemonSets", ShortNames: []string{"ds"},
		Versions: v1, Type: &appsv1.DaemonSet{},
		Keep: workload(
			[]string{"spec.updateStrategy"},
			// These decide the Nodes that it runs on.
			under("spec.template.spec.", "nodeSelector", "tolerations", "affinity.nodeAffinity"),
			under("status.", "desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled",
				"numberReady", "numberAvailable", "observedGeneration")),
		Sources: lastWriterSources, Annotations: lastWriterAnnotations, Events: creationEvents,
	})
	ReplicaSet = describe(Descriptor{
		Kind:     Kind{Group: "apps", Kind: "ReplicaSet"},
		Resource: "replicasets", Plural: "ReplicaSets", ShortNames: []string{"rs"},
		Versions: v1, Type: &appsv1.ReplicaSet{},
		Keep:        workload(replicaCounts, revisionTemplate),
		Sources:     []string{"spec.template"},
		Private:     []string{"spec.template.metadata.annotations." + FingerprintsAnnotation},
		Annotations: workloadAnnotations, Events: creationEvents,
	})
	ReplicationController = describe(Descriptor{
		Kind:     Kind{Kind: "ReplicationController"},
		Resource: "replicationcontrollers", Plural: "ReplicationControllers", ShortNames: []string{"rc"},
		Versions: v1, Type: &corev1.ReplicationController{},
		Keep:   workload(replicaCounts),
		Events: creationEvents,
	})
	Job = describe(Descriptor{
		Kind: Kind{Group: "batch", Kind: "Job"}, Resource: "jobs", Plural: "Jobs",
		Versions: v1, Type: &batchv1.Job{},
		Keep: workload(
			under("spec.", "parallelism", "completions", "completionMode", "suspend"),
			under("status.", "active", "succeeded", "failed")),
		Events: creationEvents,
	})
	CronJob = describe(Descriptor{
		Kind:     Kind{Group: "batch", Kind: "CronJob"},
		Resource: "cronjobs", Plural: "CronJobs", ShortNames: []string{"cj"},
		// In the fields that are kept, the beta has the names and protobuf numbers of v1.
		Versions: []string{"v1", "v1beta1"}, Type: &batchv1.CronJob{},
		Keep:   slices.Concat([]string{"spec.suspend"}, under("spec.jobTemplate.spec.template.", Template...)),
		Events: creationEvents,
	})
)

// ControllerRevision is a revision of a StatefulSet or a DaemonSet. Its data is cut like a ReplicaSet's template.
var ControllerRevision = describe(Descriptor{
	Kind:     Kind{Group: "apps", Kind: "ControllerRevision"},
	Resource: "controllerrevisions", Plural: "ControllerRevisions",
	Versions: v1, Type: &appsv1.ControllerRevision{}, Bulky: true,
	Keep: []string{"revision", "data"},
	// What is private cannot stand inside data, which is kept whole.
	Annotations: []string{FingerprintsAnnotation}, Private: []string{FingerprintsAnnotation},
})

// CustomWorkload describes any other kind that has a Pod template, such as an Argo Rollout.
var CustomWorkload = &Descriptor{
	Keep: slices.Concat(
		[]string{"spec.replicas", "spec.selector.matchLabels", "status.replicas"},
		under("spec.template.", Template...),
	),
	Annotations: workloadAnnotations, Events: creationEvents,
}

// What scales workloads.
var (
	// HorizontalPodAutoscaler is held unstructured, since its versions differ only in what is not kept.
	HorizontalPodAutoscaler = describe(Descriptor{
		Kind:     Kind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"},
		Resource: "horizontalpodautoscalers", Plural: "HorizontalPodAutoscalers", ShortNames: []string{"hpa"},
		Versions: []string{"v2", "v2beta2", "v1"}, Standard: true,
		Keep: slices.Concat(
			under("spec.", "scaleTargetRef.apiVersion", "scaleTargetRef.kind", "scaleTargetRef.name", "minReplicas"),
			conditions("status.conditions"),
		),
	})
	ScaledObject = describe(Descriptor{
		Kind:     Kind{Group: "keda.sh", Kind: "ScaledObject"},
		Resource: "scaledobjects", Plural: "ScaledObjects", ShortNames: []string{"so"},
		Versions: []string{"v1alpha1"},
		Keep: slices.Concat(
			under("spec.", "scaleTargetRef.kind", "scaleTargetRef.name", "minReplicaCount", "idleReplicaCount"),
			// The message of a condition can quote a trigger's address.
			under("status.conditions.", "type", "status", "reason"),
		),
		Annotations: []string{"autoscaling.keda.sh/*"},
	})
)
