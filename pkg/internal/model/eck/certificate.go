package eck

import (
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// CertificateNamesAnnotation stands in for the data of a public certificate
// Secret. It holds the certificate's DNS names, separated by commas.
const CertificateNamesAnnotation = "es-services/certificate-dns-names"

// AltNamesPath is where the HTTP settings list extra names for the self-signed certificate.
var AltNamesPath = []string{"tls", "selfSignedCertificate", "subjectAltNames"}

// tls returns the TLS settings of the HTTP port.
func (r *Resource) tls() map[string]any {
	if r.Product == Logstash {
		entry, _ := r.ServiceEntry(LogstashAPI)
		settings, _ := entry["tls"].(map[string]any)
		return settings
	}
	settings, _ := r.Field("spec", "http", "tls").(map[string]any)
	return settings
}

// CustomCertificate returns the name of the user's certificate Secret, or "".
func (r *Resource) CustomCertificate() string {
	return snapshot.Text(r.tls(), "certificate", "secretName")
}

// Scheme returns https, or http if TLS is off.
func (r *Resource) Scheme() string {
	disabled, _ := snapshot.Field(r.tls(), "selfSignedCertificate", "disabled").(bool)
	if disabled && r.CustomCertificate() == "" {
		return "http"
	}
	return "https"
}

// AltNameEntries returns the list under subjectAltNames as it is written.
func (r *Resource) AltNameEntries() []map[string]any {
	return snapshot.Maps(r.tls(), AltNamesPath[1:]...)
}

// altNames returns the DNS names and IP addresses under subjectAltNames.
func (r *Resource) altNames() []string {
	var names []string
	for _, entry := range r.AltNameEntries() {
		names = append(names, snapshot.Text(entry, "dns"), snapshot.Text(entry, "ip"))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// IssuedNames returns the names of Services in the certificate that the operator issues.
func (r *Resource) IssuedNames() []string {
	services := []string{r.HTTPService()}
	if r.Product == Elasticsearch {
		services = append(services, r.Prefix()+"internal-http")
	}
	names := r.altNames()
	for _, service := range services {
		names = append(names, service+"."+r.Namespace+".svc", service+"."+r.Namespace)
	}
	return append(names, r.Prefix()+"http")
}

// Covers reports whether a name in a certificate is valid for a host.
// A wildcard stands for exactly one label.
func Covers(certified, host string) bool {
	if domain, wildcard := strings.CutPrefix(certified, "*."); wildcard {
		_, parent, _ := strings.Cut(host, ".")
		return parent != "" && strings.EqualFold(parent, domain)
	}
	return strings.EqualFold(certified, host)
}
