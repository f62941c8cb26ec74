package traits

import (
	"path"
	"regexp"
	"strings"

	"kubectl-es-services/pkg/internal/model/eck"
)

// ImageName returns the last part of an image's name, without its registry, and its tag.
func ImageName(reference string) (name, tag string) {
	reference, _, _ = strings.Cut(reference, "@")
	// A colon before the last slash belongs to the port of a registry.
	name, tag, _ = strings.Cut(path.Base(reference), ":")
	return name, tag
}

// The kinds under which OpenSearch is listed.
const (
	OpenSearch           = "OpenSearch"
	openSearchDashboards = "OpenSearchDashboards"
)

// kindByImage goes by the last element of an image's path, since registries and
// mirrors change the rest. Only whole names count: an exporter is not the product.
var kindByImage = map[string]string{
	"elasticsearch": eck.Elasticsearch.Name(), "kibana": eck.Kibana.Name(), "logstash": eck.Logstash.Name(),
	"apm-server": eck.ApmServer.Name(), "enterprise-search": eck.EnterpriseSearch.Name(),
	"elastic-agent": eck.Agent.Name(), "elastic-maps-server": eck.Maps.Name(),
	"filebeat": eck.Beat.Name(), "metricbeat": eck.Beat.Name(), "heartbeat": eck.Beat.Name(),
	"auditbeat": eck.Beat.Name(), "journalbeat": eck.Beat.Name(), "packetbeat": eck.Beat.Name(),
	"opensearch": OpenSearch, "opensearch-dashboards": openSearchDashboards,
}

var flavor = regexp.MustCompile(`(-(oss|ubi\d*|wolfi|fips|basic|platinum|complete|slim|amd64|arm64))+$`)

// ProductInImage returns the kind of the product that an image runs, or "" if it is not part of the stack.
func ProductInImage(reference string) string {
	name, _ := ImageName(reference)
	fromElastic := strings.Contains(reference, "elastic") || strings.Contains(reference, "beats/")
	if name == "heartbeat" && !fromElastic { // other programs have this name too
		return ""
	}
	return kindByImage[flavor.ReplaceAllString(name, "")]
}
