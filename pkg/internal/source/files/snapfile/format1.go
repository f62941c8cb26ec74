package snapfile

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// A file of format 1 does not say what it holds, so this table does. It describes
// a released build, and never changes: no path in it is taken from a descriptor.

// HeldByFormat1 returns what a file of format 1 holds of each kind.
func HeldByFormat1() map[kinds.Kind]snapshot.Held {
	held := map[kinds.Kind]snapshot.Held{}
	for _, descriptor := range kinds.All() {
		held[descriptor.Kind] = snapshot.Held{Unknown: true}
	}
	for kind, fields := range format1Fields() {
		events := []string{kinds.AnyWarning}
		if kind == kinds.Claim {
			events = []string{kinds.AnyEvent}
		}
		held[kind] = snapshot.Held{Fields: fields, Annotations: format1Annotations, Events: events}
	}
	return held
}

var format1Annotations = strings.Fields(`
	service.alpha.kubernetes.io/tolerate-unready-endpoints endpoints.kubernetes.io/*
	meta.helm.sh/release-name helm.sh/hook argocd.argoproj.io/tracking-id
	autoscaling.keda.sh/* scaledobject.keda.sh/* external-dns.alpha.kubernetes.io/*
	association.k8s.elastic.co/* common.k8s.elastic.co/pause eck.k8s.elastic.co/managed
	eck.k8s.elastic.co/pause-orchestration eck.k8s.elastic.co/disable-downgrade-validation
	es-services/certificate-dns-names`)

// paths joins one word of each list to one of the next, in every way.
func paths(lists ...string) []string {
	joined := strings.Fields(lists[0])
	for _, list := range lists[1:] {
		var longer []string
		for _, start := range joined {
			for word := range strings.FieldsSeq(list) {
				longer = append(longer, start+"."+word)
			}
		}
		joined = longer
	}
	return joined
}

func format1PodSpec(at string) []string {
	const containers = "containers initContainers"
	return slices.Concat(
		paths(at, "nodeName hostNetwork restartPolicy readinessGates schedulingGates"),
		paths(at, containers, "name image ports restartPolicy env.name env.value"),
		paths(at, containers, "readinessProbe livenessProbe startupProbe",
			`exec{} httpGet.path httpGet.port httpGet.scheme tcpSocket grpc
			initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold`),
	)
}

func format1Template(at string) []string {
	return append(format1PodSpec(at+".spec"), at+".metadata.labels")
}

func format1Pod() []string {
	const statuses = "status.containerStatuses status.initContainerStatuses"
	return slices.Concat(
		format1PodSpec("spec"),
		paths("spec", "containers initContainers", "resources.limits.memory"),
		paths("spec.volumes", "name persistentVolumeClaim ephemeral{}"),
		paths("status", "phase reason message startTime podIP podIPs conditions"),
		paths(statuses, "name ready started restartCount"),
		paths(statuses, "state lastState", "running waiting"),
		paths(statuses, "state lastState", "terminated", "exitCode signal reason startedAt finishedAt"),
	)
}

func format1Elastic() []string {
	return slices.Concat(
		paths("spec", `version image count type fleetServerEnabled remoteClusterServer.enabled http.tls services.name
			services.tls nodeSets.name nodeSets.count nodeSets.config deployment.replicas statefulSet.replicas`),
		paths("status", `version phase health observedGeneration inProgressOperations
			conditions.type conditions.lastTransitionTime`),
		paths("spec", "http transport remoteClusterServer services", "service.spec"),
		paths("spec", `elasticsearchRef elasticsearchRefs kibanaRef enterpriseSearchRef packageRegistryRef
			fleetServerRef monitoring.metrics.elasticsearchRefs monitoring.logs.elasticsearchRefs`,
			"name namespace serviceName secretName"),
		paths("spec spec.nodeSets spec.daemonSet spec.deployment spec.statefulSet", "podTemplate",
			"metadata.labels spec.containers.name spec.containers.image spec.containers.ports"),
	)
}

func format1Fields() map[kinds.Kind][]string {
	// Of a workload all was kept but parts of its template. These are the fields that there were.
	workload := slices.Concat(format1Template("spec.template"), paths("spec", `selector replicas minReadySeconds
		paused strategy progressDeadlineSeconds serviceName podManagementPolicy updateStrategy ordinals
		parallelism completions completionMode suspend`))
	withStatus := slices.Concat(workload, paths("status"))
	fields := map[kinds.Kind][]string{
		kinds.Service:       paths("spec status"),
		kinds.Endpoints:     paths("subsets"),
		kinds.EndpointSlice: paths("addressType ports endpoints"),
		kinds.Claim:         paths("spec status"),
		kinds.NetworkPolicy: paths("spec"),
		kinds.Secret:        nil,
		kinds.Pod:           format1Pod(),
		kinds.Node:          paths("spec.taints spec.unschedulable status.nodeInfo.kubeletVersion status.conditions"),
		kinds.Event: paths(`type reason message count firstTimestamp lastTimestamp eventTime series
			involvedObject`),
		// All backends were put into one rule, the default one too, so their places are not those on the server.
		kinds.Ingress: paths("spec.rules.http.paths.backend"),
		// Of its conditions there is only ReplicaFailure.
		kinds.Deployment: slices.Concat(workload, paths("status",
			"replicas readyReplicas availableReplicas updatedReplicas unavailableReplicas observedGeneration")),
		kinds.StatefulSet:           withStatus,
		kinds.ReplicaSet:            withStatus,
		kinds.ReplicationController: withStatus,
		kinds.Job:                   withStatus,
		kinds.DaemonSet: slices.Concat(withStatus,
			paths("spec.template.spec", "nodeSelector tolerations affinity.nodeAffinity")),
		kinds.CronJob:      append(format1Template("spec.jobTemplate.spec.template"), "spec.suspend"),
		kinds.ScaledObject: paths("spec", "scaleTargetRef.kind scaleTargetRef.name minReplicaCount idleReplicaCount"),
	}
	for _, name := range strings.Fields("HTTPRoute GRPCRoute TLSRoute TCPRoute UDPRoute") {
		route := kinds.Kind{Group: kinds.GatewayGroup, Kind: name}
		fields[route] = paths("spec.rules.backendRefs", "group kind namespace name port")
	}
	for _, kind := range []kinds.Kind{
		kinds.Elasticsearch, kinds.Kibana, kinds.ApmServer, kinds.Logstash, kinds.Agent, kinds.Beat,
		kinds.Maps, kinds.EnterpriseSearch, kinds.PackageRegistry, kinds.AutoOps,
	} {
		fields[kind] = format1Elastic()
	}
	for group, names := range map[string]string{
		"cilium.io":                "CiliumNetworkPolicy CiliumClusterwideNetworkPolicy",
		"crd.projectcalico.org":    "NetworkPolicy GlobalNetworkPolicy",
		"policy.networking.k8s.io": "AdminNetworkPolicy",
	} {
		for name := range strings.FieldsSeq(names) {
			fields[kinds.Kind{Group: group, Kind: name}] = nil // only that they exist
		}
	}
	return fields
}
