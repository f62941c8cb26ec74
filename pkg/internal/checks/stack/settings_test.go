package stack

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
)

func TestKibanaWithoutTLS(t *testing.T) {
	with := func(spec string) objects {
		return objects{
			resource(eck.Kibana, "ui", "version: 8.18.3, "+spec, "version: 8.18.3"),
			unready(podOf(eck.Kibana, "ui", "8.18.3", hour)),
		}
	}
	const off, found = "config: {server.ssl.enabled: false}, ", "steady, error ReadinessProbeFailing/ProbeScheme"
	const unexplained = "steady, error ReadinessProbeFailing"
	const probe = "podTemplate: {spec: {containers: [{name: kibana, readinessProbe: {httpGet: {}}}]}}"
	variable := func(value string) string {
		env := "env: [{name: SERVER_SSL_ENABLED, value: '" + value + "'}]"
		return "podTemplate: {spec: {containers: [{name: kibana, " + env + "}]}}"
	}
	run(t, []scenario{
		{"dotted", with(off), found, `"disabled":true`},
		{"nested, as text", with("config: {server: {ssl.enabled: 'false'}}"), found, ""},
		{"on", with("config: {server.ssl.enabled: true}"), unexplained, ""},
		{"off for ECK too", with(off + "http: {tls: {selfSignedCertificate: {disabled: true}}}"), unexplained, ""},
		{"a probe of its own", with(off + probe), unexplained, ""},
		{"by a variable", with(variable("false")), found, "SERVER_SSL_ENABLED"},
		{"which has the last word", with(off + variable("true")), unexplained, ""},
		{"another port", with("config: {server.port: 8080}"), "steady, error ReadinessProbeFailing/ProbePort", "8080"},
		{"its usual port", with("config: {server: {port: '5601'}}"), unexplained, ""},
		{"another port and its own probe", with("config: {server.port: 8080}, " + probe), unexplained, ""},
	})
}

func TestKibanaBasePath(t *testing.T) {
	probedAt := func(path, spec string) objects {
		made := unready(podOf(eck.Kibana, "ui", "8.18.3", hour))
		made.Spec.Containers[0].Name = "kibana"
		made.Status.ContainerStatuses[0].Name = "kibana"
		made.Spec.Containers[0].ReadinessProbe = &corev1.Probe{}
		made.Spec.Containers[0].ReadinessProbe.HTTPGet = &corev1.HTTPGetAction{Path: path}
		return objects{resource(eck.Kibana, "ui", "version: 8.18.3, "+spec, "version: 8.18.3"), made}
	}
	const (
		both  = "config: {server: {basePath: /ui, rewriteBasePath: true}}"
		split = "config: {server.basePath: /ui}, podTemplate: {spec: {containers: " +
			"[{name: kibana, env: [{name: SERVER_REWRITEBASEPATH, value: 'true'}]}]}}"
		unexplained = "steady, error ReadinessProbeFailing"
	)
	run(t, []scenario{
		{"an old operator", probedAt("/login", both), unexplained + "/ProbePath", "readinessProbe for /ui/login"},
		{"in two places", probedAt("/login", split), unexplained + "/ProbePath", "in one place"},
		{"probed below it", probedAt("/ui/login", both), unexplained, ""},
		{"a proxy strips it", probedAt("/login", "config: {server.basePath: /ui}"), unexplained, ""},
	})
}

func TestSettingsOfElasticsearch(t *testing.T) {
	with := func(configs string, ready bool, status string) objects {
		var sets []string
		for i, config := range strings.Split(configs, ";") {
			sets = append(sets, fmt.Sprintf("{name: set%d, count: 1, config: {%s}}", i, config))
		}
		spec := "version: 8.18.3, nodeSets: [" + strings.Join(sets, ", ") + "]"
		all := objects{resource(eck.Elasticsearch, "logs", spec, "version: 8.18.3, "+status)}
		for i := range sets {
			made := node(fmt.Sprint("set", i), 0, "8.18.3", day)
			if !ready {
				made = unready(made)
			}
			all = append(all, made)
		}
		return all
	}
	const invalid, hot = "ResourceInvalid/", "node.roles: [master, data_hot]"
	run(t, []scenario{
		{
			"security is off", with("xpack: {security.enabled: false}", false, ""),
			"steady, error " + invalid + "ManagedSetting", "xpack.security.enabled: false",
		},
		{"and it works", with("xpack.security.enabled: false", true, ""), "steady", `"condition":"ready"`},
		{
			"another override", with("discovery.seed_hosts: [a]", false, ""),
			"steady, error ReadinessProbeFailing, warning " + invalid + "ManagedSetting", "discovery.seed_hosts",
		},
		{"one other name", with("cluster.name: a; cluster.name: a", true, ""), "steady", ""},
		{
			"two names", with("cluster.name: a;", true, ""), "steady, error " + invalid + "ClusterNameDiffers",
			"set1: cluster.name: logs",
		},
		{
			"no content tier", with(hot, true, "health: red"),
			"steady, error " + invalid + "NoContentTier, error ClusterHealthRed", "data_content",
		},
		{"in another node set", with(hot+"; node.roles: [data_content]", true, ""), "steady", ""},
	})
}
