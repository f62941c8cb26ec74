package kinds

import "slices"

// ElasticSpec is what is kept of the spec of an ECK resource, beside its settings.
// Of a node set's config, only what eck.KeptSettings returns is left by then,
// and of the variables only those that decide whether Kibana passes its probe.
var ElasticSpec = under("spec.", slices.Concat(
	[]string{
		"version", "image", "count", "type", "fleetServerEnabled", "remoteClusterServer.enabled",
		"http.tls", "services.name", "services.tls", "nodeSets.name", "nodeSets.count", "nodeSets.config",
		"deployment.replicas", "statefulSet.replicas", "updateStrategy.changeBudget",
		"remoteClusters.name", "remoteClusters.elasticsearchRef.name", "remoteClusters.elasticsearchRef.namespace",
		"nodeSets.podTemplate.spec.volumes.name",
	},
	under("nodeSets.volumeClaimTemplates.",
		"metadata.name", "spec.accessModes", "spec.storageClassName", "spec.resources.requests"),
	each([]string{"http.", "transport.", "remoteClusterServer.", "services."}, "service.spec"),
	each([]string{
		"elasticsearchRef.", "elasticsearchRefs.", "kibanaRef.", "enterpriseSearchRef.", "packageRegistryRef.",
		"fleetServerRef.", "monitoring.metrics.elasticsearchRefs.", "monitoring.logs.elasticsearchRefs.",
	}, "name", "namespace", "serviceName", "secretName"),
	under("podTemplate.spec.containers.", "readinessProbe.httpGet.scheme", "env.name", "env.value"),
	each([]string{"", "nodeSets.", "daemonSet.", "deployment.", "statefulSet."}, under("podTemplate.",
		"metadata.labels", "spec.containers.name", "spec.containers.image", "spec.containers.ports")...),
)...)

// elasticSettings are kept of spec.config, whether its keys are nested or dotted.
var elasticSettings = []string{
	"server.ssl.enabled", "server.port", "server.basePath", "server.rewriteBasePath",
	"apm-server.host", "ent_search.listen_port",
}

// elasticAnnotations are those that the operator writes or acts on.
var elasticAnnotations = slices.Concat(
	[]string{"association.k8s.elastic.co/*", "common.k8s.elastic.co/pause", "common.k8s.elastic.co/controller-version"},
	under("eck.k8s.elastic.co/", "managed", "pause-orchestration", "suspend", "disable-downgrade-validation",
		"disable-upgrade-predicates", "client-authentication-required"),
	[]string{"eck.k8s.alpha.elastic.co/propagate-labels", WrittenAt},
)

// elastic describes a kind of ECK resource that runs Pods.
func elastic(group, name, plural, resource, version string, shortNames ...string) Kind {
	return describe(Descriptor{
		Kind:     Kind{Group: group + ".k8s.elastic.co", Kind: name},
		Resource: resource, Plural: plural, ShortNames: shortNames,
		Versions: slices.Compact([]string{version, "v1beta1"}),
		// Only the operator writes the status, and it puts no settings there.
		Keep:        slices.Concat(ElasticSpec, under("spec.config.", elasticSettings...), []string{"status"}),
		Annotations: elasticAnnotations,
		Events:      []string{AnyEvent},
	})
}

// The ECK resources that run Pods.
var (
	Elasticsearch = elastic("elasticsearch", "Elasticsearch", "Elasticsearches", "elasticsearches", "v1", "es")
	Kibana        = elastic("kibana", "Kibana", "Kibanas", "kibanas", "v1", "kb")
	ApmServer     = elastic("apm", "ApmServer", "ApmServers", "apmservers", "v1", "apm")
	Logstash      = elastic("logstash", "Logstash", "Logstashes", "logstashes", "v1alpha1", "ls")
	Agent         = elastic("agent", "Agent", "Agents", "agents", "v1alpha1")
	Beat          = elastic("beat", "Beat", "Beats", "beats", "v1beta1")
	Maps          = elastic("maps", "ElasticMapsServer", "ElasticMapsServers", "elasticmapsservers", "v1alpha1", "ems")

	EnterpriseSearch = elastic("enterprisesearch", "EnterpriseSearch", "EnterpriseSearches",
		"enterprisesearches", "v1", "ent")
	PackageRegistry = elastic("packageregistry", "PackageRegistry", "PackageRegistries",
		"packageregistries", "v1alpha1", "epr")
	AutoOps = elastic("autoops", "AutoOpsAgentPolicy", "AutoOpsAgentPolicies", "autoopsagentpolicies", "v1alpha1")
)

// ElasticsearchAutoscaler sets the counts of the node sets that have the roles of its policies.
var ElasticsearchAutoscaler = describe(Descriptor{
	Kind:     Kind{Group: "autoscaling.k8s.elastic.co", Kind: "ElasticsearchAutoscaler"},
	Resource: "elasticsearchautoscalers", Plural: "ElasticsearchAutoscalers", ShortNames: []string{"esa"},
	Versions: []string{"v1alpha1"},
	Keep: under("spec.", "elasticsearchRef.name",
		"policies.name", "policies.roles", "policies.resources.nodeCount"),
})
