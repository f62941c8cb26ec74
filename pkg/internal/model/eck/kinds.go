// Package eck knows what the labels, names and fields of Elastic Cloud on
// Kubernetes mean. Its resources are read as unstructured objects.
package eck

import (
	"cmp"
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Labels that the operator sets.
const (
	TypeLabel        = "common.k8s.elastic.co/type"
	ClusterLabel     = esPrefix + "cluster-name"
	StatefulSetLabel = esPrefix + "statefulset-name"
	SchemeLabel      = esPrefix + "http-scheme"

	esPrefix = "elasticsearch.k8s.elastic.co/"
)

// Product is one kind of ECK resource that runs Pods.
type Product struct {
	kinds.Kind
	// Type is the value of TypeLabel.
	Type string
	// Infix stands in the names of Services and Secrets: NAME-es-http.
	Infix string
	// Container is the main container. For a Beat it is named after spec.type.
	Container string
	// HTTPPort is zero for a product that serves nothing.
	HTTPPort int32
	// nameKey is the last part of the name label, where that is not "name".
	nameKey string
}

// The products.
var (
	Elasticsearch = &Product{
		Kind: kinds.Elasticsearch, Type: "elasticsearch", Infix: "es",
		Container: "elasticsearch", HTTPPort: 9200, nameKey: "cluster-name",
	}
	EnterpriseSearch = &Product{
		Kind: kinds.EnterpriseSearch, Type: "enterprise-search", Infix: "ent",
		Container: "enterprise-search", HTTPPort: 3002,
	}
	PackageRegistry = &Product{
		Kind: kinds.PackageRegistry, Type: "package-registry", Infix: "epr",
		Container: "package-registry", HTTPPort: 8080,
	}
	Kibana = &Product{
		Kind: kinds.Kibana, Type: "kibana", Infix: "kb", Container: "kibana", HTTPPort: 5601,
	}
	Maps = &Product{
		Kind: kinds.Maps, Type: "maps", Infix: "ems", Container: "maps", HTTPPort: 8080,
	}
	ApmServer = &Product{
		Kind: kinds.ApmServer, Type: "apm-server", Infix: "apm", Container: "apm-server", HTTPPort: 8200,
	}
	Logstash = &Product{
		Kind: kinds.Logstash, Type: "logstash", Infix: "ls", Container: "logstash", HTTPPort: 9600,
	}
	Agent = &Product{
		Kind: kinds.Agent, Type: "agent", Infix: "agent", Container: "agent", HTTPPort: 8220,
	}
	Beat = &Product{
		Kind: kinds.Beat, Type: "beat", Infix: "beat",
	}
	AutoOps = &Product{
		Kind: kinds.AutoOps, Type: "autoops-agent", Infix: "autoops",
		Container: "autoops-agent", nameKey: "policy-name",
	}

	// Products are in the order of an upgrade: each refers only to earlier ones, or to its own kind.
	Products = []*Product{
		Elasticsearch, EnterpriseSearch, PackageRegistry, Kibana, Maps, ApmServer, Logstash, Agent, Beat, AutoOps,
	}
)

// Kinds returns the kinds of all products.
func Kinds() []kinds.Kind {
	return lists.Map(Products, func(product *Product) kinds.Kind { return product.Kind })
}

// ProductOf returns the product of a kind, or nil.
func ProductOf(kind kinds.Kind) *Product {
	product, _ := lists.Find(Products, func(product *Product) bool { return product.Kind == kind })
	return product
}

// Name returns the name of the product's kind.
func (p *Product) Name() string { return p.Kind.Kind }

// NameLabel is the label that holds the name of the resource.
func (p *Product) NameLabel() string { return p.Group + "/" + cmp.Or(p.nameKey, "name") }

// VersionLabel is the label that holds a copy of spec.version.
func (p *Product) VersionLabel() string { return p.Group + "/version" }

// ID identifies an ECK resource, which need not be readable.
type ID struct {
	Product   *Product
	Namespace string
	Name      string
}

var productByNameLabel = func() map[string]*Product {
	products := map[string]*Product{}
	for _, product := range Products {
		products[product.NameLabel()] = product
	}
	return products
}()

// Identify returns the resource that the labels of a Pod or a selector name.
func Identify(namespace string, labels map[string]string) (id ID, found bool) {
	for key, name := range labels {
		product := productByNameLabel[key]
		if product == nil {
			continue
		}
		// With several name labels the type decides, else the order of the alphabet.
		if product.Type == labels[TypeLabel] {
			return ID{product, namespace, name}, true
		}
		if !found || product.Type < id.Product.Type {
			id = ID{product, namespace, name}
			found = true
		}
	}
	return id, found
}

// Ref names the resource in a report.
func (id ID) Ref() report.Object {
	apiVersion := id.Product.Group + "/" + kinds.Of(id.Product.Kind).Versions[0]
	return report.Object{APIVersion: apiVersion, Kind: id.Product.Name(), Namespace: id.Namespace, Name: id.Name}
}

// Key names the resource in a snapshot.
func (id ID) Key() snapshot.Key {
	return snapshot.Key{Kind: id.Product.Kind, Namespace: id.Namespace, Name: id.Name}
}

func (id ID) String() string { return id.Ref().String() }

// Selector is the default selector of the resource's Services.
func (id ID) Selector() map[string]string {
	return map[string]string{TypeLabel: id.Product.Type, id.Product.NameLabel(): id.Name}
}

// Prefix starts the names of what the operator makes for the resource.
func (id ID) Prefix() string { return id.Name + "-" + id.Product.Infix + "-" }

// MayOwnSecret reports whether a name is of a form that the operator gives the resource's Secrets.
func (id ID) MayOwnSecret(name string) bool {
	isLogin := strings.HasPrefix(name, id.Name+"-") && strings.HasSuffix(name, "-user") // for an association
	return isLogin || strings.HasPrefix(name, id.Prefix())
}

// HTTPService is the name of the Service for clients.
func (id ID) HTTPService() string {
	if id.Product == Logstash {
		return id.Prefix() + "api"
	}
	return id.Prefix() + "http"
}

const publicCertificateSuffix = "http-certs-public"

// PublicCertificate is the name of the Secret that holds the certificate and no key.
func (id ID) PublicCertificate() string { return id.Prefix() + publicCertificateSuffix }

// IsPublicCertificate reports whether a Secret has such a name.
func IsPublicCertificate(name string) bool {
	return strings.HasSuffix(name, "-"+publicCertificateSuffix)
}
