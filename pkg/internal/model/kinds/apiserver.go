package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// These kinds make the API server call a Service. They are held unstructured:
// client-go has no types for two of them, and the other two are read alike.
var (
	MutatingWebhooks   = webhooks("MutatingWebhookConfiguration", "mutatingwebhookconfigurations")
	ValidatingWebhooks = webhooks("ValidatingWebhookConfiguration", "validatingwebhookconfigurations")

	APIService = describe(Descriptor{
		Kind:     Kind{Group: "apiregistration.k8s.io", Kind: "APIService"},
		Resource: "apiservices", Plural: "APIServices",
		Versions: []string{"v1", "v1beta1"}, ClusterScoped: true, Standard: true, Reading: Always,
		Keep: slices.Concat(
			under("spec.", "group", "version"), under("spec.service.", serviceReference...),
			conditions("status.conditions"),
		),
		Role: Serves,
		Rules: func(object Object) []Rule {
			return calledRule(object, "", fieldsOf(object).at("spec").at("service"))
		},
	})

	// CustomResourceDefinition is read only on demand: with their schemas, these can run to 100 MB.
	CustomResourceDefinition = describe(Descriptor{
		Kind:     Kind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"},
		Resource: "customresourcedefinitions", Plural: "CustomResourceDefinitions", ShortNames: []string{"crd", "crds"},
		Versions: []string{"v1", "v1beta1"}, ClusterScoped: true, Standard: true, Bulky: true,
		Keep: slices.Concat(
			under("spec.", "conversion.strategy", "versions.name", "versions.served"),
			under("spec.conversion.webhook.clientConfig.service.", serviceReference...),
		),
		Role: Converts, Rules: conversionRules,
	})
)

var serviceReference = []string{"namespace", "name", "port"}

func webhooks(name, resource string) Kind {
	return describe(Descriptor{
		Kind: Kind{Group: "admissionregistration.k8s.io", Kind: name}, Resource: resource, Plural: name + "s",
		Versions: []string{"v1", "v1beta1"}, ClusterScoped: true, Standard: true, Reading: Always,
		Keep: slices.Concat(
			under("webhooks.", "name", "failurePolicy", "namespaceSelector", "objectSelector", "matchConditions.name"),
			under("webhooks.rules.", "apiGroups", "operations", "resources", "scope"),
			under("webhooks.clientConfig.service.", serviceReference...),
		),
		Role: Admits, Rules: webhookRules,
	})
}

func webhookRules(object Object) []Rule {
	var rules []Rule
	for _, webhook := range fieldsOf(object).list("webhooks") {
		for _, rule := range calledRule(object, webhook.text("name"), webhook.at("clientConfig").at("service")) {
			rule.Backends[0].Unused = len(webhook.list("rules")) == 0 // such a webhook is never called
			rules = append(rules, rule)
		}
	}
	return rules
}

func conversionRules(object Object) []Rule {
	spec := fieldsOf(object).at("spec")
	if spec.at("conversion").text("strategy") != "Webhook" {
		return nil
	}
	rules := calledRule(object, "", spec.at("conversion").at("webhook").at("clientConfig").at("service"))
	if len(rules) > 0 {
		rules[0].Backends[0].Unused = len(spec.list("versions")) < 2 // there is nothing to convert
	}
	return rules
}

// calledRule returns the rule for a reference by which the API server calls a Service, or none if it is not set.
func calledRule(object Object, name string, service fields) []Rule {
	backend := service.backend(object)
	if backend.Name == "" {
		return nil
	}
	backend.Speaks = TLS
	if !service.has("port") {
		backend.Port = intstr.FromInt32(443)
	}
	return []Rule{{Name: name, Backends: []Backend{backend}}}
}

// ServiceMonitor has Prometheus scrape the Services that it selects.
var ServiceMonitor = describe(Descriptor{
	Kind:     Kind{Group: "monitoring.coreos.com", Kind: "ServiceMonitor"},
	Resource: "servicemonitors", Plural: "ServiceMonitors", ShortNames: []string{"smon"},
	Versions: v1, Reading: Always,
	Keep: under("spec.", "selector", "namespaceSelector", "endpoints.port", "endpoints.targetPort"),
	Role: Scrapes, CrossesNamespaces: true,
})
