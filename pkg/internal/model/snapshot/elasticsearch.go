package snapshot

// The topics of asking Elasticsearch.
const (
	// ElasticsearchNode asks the node in a Pod. Detail is "https://NAME" or "http://NAME",
	// with the name of its ECK resource. The answer is an esapi.Cluster as JSON.
	ElasticsearchNode Topic = "Elasticsearch node"
	// ElasticsearchFile asks for a response that a diagnostics archive holds.
	// Pod is the name of the ECK resource, and Detail an esapi.API.
	ElasticsearchFile Topic = "Elasticsearch file"
)

// PodDoesNotAnswer starts the problem of an ElasticsearchNode that another Pod may not have.
const PodDoesNotAnswer = "the Pod does not answer"
