package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/eck"
	"kubectl-es-services/pkg/internal/findings"
	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/prose"
	"kubectl-es-services/pkg/internal/snapshot"
	"kubectl-es-services/pkg/report"
)

// hostNames returns the names by which clients may reach the Service, the usual one first.
func hostNames(f *facts) []string {
	qualified := f.service.Name + "." + f.service.Namespace
	names := []string{qualified + ".svc", f.service.Name, qualified, qualified + ".svc.cluster.local", f.service.Spec.LoadBalancerIP}
	for _, ingress := range f.service.Status.LoadBalancer.Ingress {
		names = append(names, ingress.Hostname, ingress.IP)
	}
	for key, value := range f.service.Annotations {
		if strings.HasPrefix(key, "external-dns.") && strings.HasSuffix(key, "hostname") {
			for name := range strings.SplitSeq(value, ",") {
				names = append(names, strings.Trim(name, " ."))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func isCovered(f *facts, certified []string) bool {
	hosts := hostNames(f)
	return slices.ContainsFunc(certified, func(name string) bool {
		// The cluster's domain need not be cluster.local.
		return strings.HasPrefix(name, hosts[0]+".") || slices.ContainsFunc(hosts, func(host string) bool { return eck.Covers(name, host) })
	})
}

func certificateNames(f *facts) []report.Finding {
	id, ok := frontedResource(f)
	if !ok || f.owned != nil || len(httpPorts(f, id.Product)) == 0 || eck.Scheme(id.Product, f.servers[0]) == "http" {
		return nil
	}
	resource, _ := eck.Read(f.snap, id)
	if resource == nil || resource.Scheme() == "http" {
		return nil
	}
	if resource.CustomCertificate() != "" {
		return customCertificate(f, resource)
	}
	if isCovered(f, resource.IssuedNames()) {
		return nil
	}
	host := hostNames(f)[0]
	finding := uncovered(f, resource, report.SeverityWarning, resource.IssuedNames())
	finding.Fix = advice("Add " + host + " to subjectAltNames in the TLS settings of " + id.String() + ".")
	if id.Product != eck.Logstash { // it keeps them in a list of Services
		finding.Fix = patchResource(f.Doctor, "Add the name to subjectAltNames. ECK then issues a new certificate.", id, addAltName(resource, host))
		if finding.Fix.Patch != nil {
			ready := f.addresses.ReadyOnEvery(f.service)
			finding.Fix.ReadyAddressesAfter = &ready
		}
	}
	return one(finding)
}

func uncovered(f *facts, resource *eck.Resource, severity report.Severity, certified []string) report.Finding {
	return report.Finding{
		Code: report.CertificateNameMissing, Severity: severity, Objects: f.with(resource.Ref()),
		Message: fmt.Sprintf("The certificate of %s does not cover %s, so clients that verify names fail.", resource.ID, hostNames(f)[0]),
		Facts:   []report.Fact{findings.Fact("it covers", prose.Few(certified))},
	}
}

func customCertificate(f *facts, resource *eck.Resource) []report.Finding {
	name := resource.PublicCertificate()
	f.snap.Want(snapshot.Scope{Kind: kinds.Secret, Namespace: resource.Namespace, Name: name})
	secret := snapshot.Get[*corev1.Secret](f.snap, kinds.Secret, resource.Namespace, name)
	if secret == nil {
		f.snap.Note(fmt.Sprintf("The custom certificate of %s was not checked: Secret %s could not be read.", resource.ID, name))
		return nil
	}
	certified := strings.Split(secret.Annotations[eck.CertificateNamesAnnotation], ",")
	if isCovered(f, certified) {
		return nil
	}
	// Whoever brings a certificate often has clients come by a name that we cannot see.
	finding := uncovered(f, resource, report.SeverityInfo, certified)
	finding.Fix = advice(fmt.Sprintf("If clients use this name, issue the certificate in Secret %s again with it.", resource.CustomCertificate()))
	return one(finding)
}

// addAltName appends to the list and never replaces it: the fixes of several
// Services are often run one after the other. Where the list does not exist yet,
// the test makes the second of them fail rather than undo the first.
func addAltName(resource *eck.Resource, host string) patch {
	field := strings.Join(eck.AltNamesPath, ".")
	pointer := func(depth int) string { return "/" + strings.Join(eck.AltNamesPath[:depth], "/") }
	depth := len(eck.AltNamesPath)
	if resource.Field(eck.AltNamesPath...) != nil {
		return patch{"json", []operation{{"add", pointer(depth) + "/-", fields{"dns": host}}}, field}
	}
	var value any = []fields{{"dns": host}}
	for ; depth > 1 && resource.Field(eck.AltNamesPath[:depth-1]...) == nil; depth-- {
		value = fields{eck.AltNamesPath[depth-1]: value}
	}
	return patch{"json", []operation{{"test", pointer(depth), nil}, {"add", pointer(depth), value}}, field}
}
