package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// hostNames returns the names by which clients may reach a Service, the usual one first.
func hostNames(service *corev1.Service) []string {
	qualified := service.Name + "." + service.Namespace
	names := []string{
		qualified + ".svc", service.Name, qualified, qualified + ".svc.cluster.local", service.Spec.LoadBalancerIP,
	}
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		names = append(names, ingress.Hostname, ingress.IP)
	}
	for key, value := range service.Annotations {
		if isHostNameAnnotation(key) {
			for name := range strings.SplitSeq(value, ",") {
				names = append(names, strings.Trim(name, " ."))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// hasHiddenHostName reports whether a Service has a public name that a snapshot file left out.
func hasHiddenHostName(snap *snapshot.Snapshot, service *corev1.Service) bool {
	for key := range service.Annotations {
		if isHostNameAnnotation(key) && !snap.HoldsAnnotation(kinds.Service, key) {
			return true
		}
	}
	return false
}

func isHostNameAnnotation(key string) bool {
	return strings.HasPrefix(key, "external-dns.") && strings.HasSuffix(key, "hostname")
}

func isCovered(service *corev1.Service, certified []string) bool {
	hosts := hostNames(service)
	return slices.ContainsFunc(certified, func(name string) bool {
		covers := func(host string) bool { return eck.Covers(name, host) }
		// The cluster's domain need not be cluster.local.
		return strings.HasPrefix(name, hosts[0]+".") || slices.ContainsFunc(hosts, covers)
	})
}

// servesTLSOf returns the ECK resource whose certificate is served behind a Service that ECK did not create.
func servesTLSOf(service *corev1.Service, servers []*corev1.Pod) (eck.ID, bool) {
	id, ok := resourceOf(servers)
	if !ok || eck.Owned(service) != nil || eck.Scheme(id.Product, servers[0]) == "http" {
		return id, false
	}
	return id, len(portsTo(service, servers[0], id.Product.HTTPPort)) > 0
}

func certificateNames(f *facts) []report.Finding {
	id, ok := servesTLSOf(f.service, f.servers)
	if !ok {
		return nil
	}
	resource := eck.Read(f.snap, id)
	if resource == nil || resource.Scheme() == "http" {
		return nil
	}
	if hasHiddenHostName(f.snap, f.service) {
		return nil
	}
	if resource.CustomCertificate() != "" {
		return customCertificate(f, resource)
	}
	if isCovered(f.service, resource.IssuedNames()) {
		return nil
	}
	finding := uncovered(f, resource, report.SeverityWarning, resource.IssuedNames())
	finding.Fix = addAltNames(f, resource)
	if finding.Fix.Patch != nil {
		ready := f.addresses.ReadyOnEvery(f.service)
		finding.Fix.ReadyAddressesAfter = &ready
	}
	return one(finding)
}

func uncovered(f *facts, resource *eck.Resource, severity report.Severity, certified []string) report.Finding {
	return report.Finding{
		Code: report.CertificateNameMissing, Severity: severity, Objects: f.with(resource.Ref()),
		Message: fmt.Sprintf("The certificate of %s does not cover %s, so clients that verify names fail.",
			resource.ID, hostNames(f.service)[0]),
		Facts: []report.Fact{findings.Fact("it covers", prose.Few(certified))},
	}
}

func customCertificate(f *facts, resource *eck.Resource) []report.Finding {
	name := resource.PublicCertificate()
	f.snap.Want(snapshot.Scope{Kind: kinds.Secret, Namespace: resource.Namespace, Name: name})
	secret := snapshot.Get[*corev1.Secret](f.snap, kinds.Secret, resource.Namespace, name)
	if secret == nil {
		f.snap.Note(fmt.Sprintf("The custom certificate of %s was not checked: Secret %s could not be read.",
			resource.ID, name))
		return nil
	}
	certified := strings.Split(secret.Annotations[eck.CertificateNamesAnnotation], ",")
	if isCovered(f.service, certified) {
		return nil
	}
	// With a custom certificate, clients often use a name that we cannot see. So this is only info.
	finding := uncovered(f, resource, report.SeverityInfo, certified)
	finding.Fix = advice(fmt.Sprintf("If clients use this name, issue the certificate in Secret %s again with it.",
		resource.CustomCertificate()))
	return one(finding)
}

// tlsServices are the users' own Services of a namespace, by the resource whose certificate they show.
type tlsServices map[eck.ID][]*corev1.Service

func tlsServicesIn(f *facts) tlsServices {
	return once(f.Checker, f.namespace.Name, func() tlsServices {
		services := tlsServices{}
		for _, service := range snapshot.List[*corev1.Service](f.snap, kinds.Service, f.namespace.Name) {
			if len(service.Spec.Selector) == 0 || service.Spec.Type == corev1.ServiceTypeExternalName {
				continue
			}
			if id, ok := servesTLSOf(service, serversAmong(f.namespace.PodsMatching(service.Spec.Selector))); ok {
				services[id] = append(services[id], service)
			}
		}
		return services
	})
}

// addAltNames adds the names of all the Services that the certificate lacks. Each
// of them gets this same patch, which does nothing more when it is run again.
func addAltNames(f *facts, resource *eck.Resource) *report.Fix {
	entries := resource.AltNameEntries()
	var missing []string
	for _, service := range tlsServicesIn(f)[resource.ID] {
		if !isCovered(service, resource.IssuedNames()) && !hasHiddenHostName(f.snap, service) {
			missing = append(missing, service.Name)
			entries = append(entries, fields{"dns": hostNames(service)[0]})
		}
	}
	summary := "Add the name to subjectAltNames."
	if len(missing) > 1 {
		summary = "Add the names of " + prose.Few(missing) + " to subjectAltNames."
	}
	p := fixes.Merge(entries, append([]string{"spec", "http"}, eck.AltNamesPath...)...)
	if resource.Product == eck.Logstash {
		p = inLogstashService(resource, eck.LogstashAPI, entries, eck.AltNamesPath...)
	}
	return f.fixes().Resource(summary+" ECK then issues a new certificate.", resource.ID, p)
}
