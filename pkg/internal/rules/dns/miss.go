package dns

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file is for a name that has no record. Was it meant for the cluster at
// all, is it sure to be missing, and which name would work?

// intendedName is the Service, and the host under it, that a name was meant for.
type intendedName struct{ host, service, namespace string }

func (m intendedName) key() snapshot.Key {
	return snapshot.Key{Kind: kinds.Service, Namespace: m.namespace, Name: m.service}
}

// privateSuffixes end the names of company networks.
var privateSuffixes = []string{
	"consul", "corp", "example", "home", "internal", "intranet", "lan", "local", "localdomain", "private", "test",
}

func (z *Zone) miss(config Config, home, name string, port int32) Answer {
	meant, inside := z.intendedBy(canonical(name), home)
	if !inside {
		return Answer{Outcome: Outside, Record: Record{Name: canonical(name)}}
	}
	service := z.service(meant.namespace, meant.service)
	switch {
	case service != nil && strings.HasPrefix(meant.host, "_"):
		return missingSRV(service, meant.host)
	case service != nil && meant.host != "" && z.hostsUnder(service)[meant.host] == "":
		return z.missingHost(config, service, meant.host)
	case service != nil:
		return Answer{
			Outcome: NotFound, Problem: z.whyNotSearched(config, name), Meant: service,
			Advice: adviceToUse(config, z.spell(config, meant)) + ".",
		}
	}
	return z.missingService(config, home, meant, port)
}

func (z *Zone) missingService(config Config, home string, meant intendedName, port int32) Answer {
	if !z.snap.Need(snapshot.In(kinds.Service, meant.namespace)) {
		return Answer{Outcome: Unread, Problem: "the Services of namespace " + meant.namespace + " were not read"}
	}
	answer := Answer{
		Outcome: NotFound, Missing: meant.key(), Advice: "Create the Service, or correct the name.",
		Problem: fmt.Sprintf("namespace %s has no Service %s", meant.namespace, meant.service),
	}
	others := z.alternatives(meant, port)
	safe := safeToSuggest(others, meant, home)
	if len(safe) > 0 {
		names := lists.Map(lists.First(safe, 3), func(other intendedName) string { return z.spell(config, other) })
		answer.Advice = adviceToUse(config, strings.Join(names, " or ")) + ", if that is what was meant."
		others = safe
	} else if len(others) > 0 {
		answer.Advice += " Several other namespaces have a Service of that name, but they may be other environments."
	}
	if len(others) > 0 && (port == 0 || z.offers(others[0], port)) {
		answer.Meant = z.service(others[0].namespace, others[0].service)
	}
	// Manifests lack the Services that are installed separately. But a very similar name shows that this is
	// a typo.
	isTypo := len(others) > 0 && (z.snap.Count(kinds.Service, meant.namespace) > 0 || meant.namespace == home)
	if !z.snap.IsAbsent(meant.key()) && !isTypo {
		answer.Outcome = Unread
		answer.Problem = fmt.Sprintf("the input has no Service %s in namespace %s", meant.service, meant.namespace)
	}
	return answer
}

func missingSRV(service *corev1.Service, prefix string) Answer {
	answer := Answer{
		Outcome: NotFound, Record: Record{Service: service},
		Problem: fmt.Sprintf("Service %s has no port that gives the SRV record %s", service.Name, prefix),
		Advice:  "An SRV record has the name and the protocol of a port. A port without a name has none.",
	}
	named := lists.Filter(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name != "" })
	if len(named) > 0 {
		answer.Facts = []report.Fact{findings.Fact("its SRV records", prose.Few(lists.Map(named, srvPrefix)))}
	}
	return answer
}

func (z *Zone) intendedBy(name, home string) (meant intendedName, inside bool) {
	short, marked := z.withoutDomain(name)
	labels := strings.Split(short, ".")
	last := labels[len(labels)-1]
	switch {
	case len(labels) == 1:
		return intendedName{"", short, home}, true
	case len(labels) > 2 && strings.HasPrefix(labels[1], "_"): // an SRV record
		meant, inside = z.intendedBy(strings.SplitN(name, ".", 3)[2], home)
		meant.host = labels[0] + "." + labels[1]
		return meant, inside
	case len(labels) == 2 && z.service(last, labels[0]) != nil:
		return intendedName{"", labels[0], last}, true
	case len(labels) == 2 && !marked && z.isNameOfPod(labels[0], last, home):
		return intendedName{labels[0], last, home}, true
	case len(validation.IsDNS1123Label(last)) > 0:
		return intendedName{}, false
	case len(labels) == 2:
		return intendedName{"", labels[0], last}, marked || !isOutsideSuffix(last) || z.hasNamespace(last)
	}
	meant = intendedName{strings.Join(labels[:len(labels)-2], "."), labels[len(labels)-2], last}
	known := z.service(last, meant.service) != nil || !isOutsideSuffix(last) && z.hasNamespace(last)
	return meant, marked || len(labels) == 3 && known
}

// isNameOfPod reports whether a name such as db-0.db means a Pod under a Service. It could also mean a
// Service in the namespace db, or a public host such as api.com.
func (z *Zone) isNameOfPod(host, serviceName, home string) bool {
	service := z.service(home, serviceName)
	switch {
	case service == nil:
		return false
	case z.hasNamespace(serviceName):
		return snapshot.Get[*corev1.Pod](z.snap, kinds.Pod, home, host) != nil
	}
	return resolve.IsHeadless(service) || !isOutsideSuffix(serviceName)
}

// withoutDomain cuts off what marks a name as the cluster's, even if that is misspelled.
func (z *Zone) withoutDomain(name string) (short string, marked bool) {
	short, domain, hasSvc := strings.Cut(name+".", ".svc.")
	domain = canonical(domain)
	if hasSvc && (domain == "" || isTypoFor(z.Domain(), domain) || domain == defaultDomain) {
		return short, true
	}
	return strings.CutSuffix(name, "."+z.Domain())
}

// isTypoFor reports whether typed is a domain, the start of it, or one letter off.
func isTypoFor(domain, typed string) bool {
	return strings.HasPrefix(domain, typed) || spelling.Distance(domain, typed) <= 1
}

func isOutsideSuffix(label string) bool {
	_, public := publicsuffix.PublicSuffix("x." + label)
	return public || slices.Contains(privateSuffixes, label)
}

func (z *Zone) hasNamespace(name string) bool {
	if z.snap.Count(kinds.Service, name) > 0 {
		return true
	}
	if !z.passive {
		z.snap.Try(snapshot.Scope{Kind: kinds.Namespace, Name: name})
	}
	return snapshot.Get[snapshot.Object](z.snap, kinds.Namespace, "", name) != nil
}

// whyNotSearched says why a name does not reach the Service that it names.
func (z *Zone) whyNotSearched(config Config, name string) string {
	_, marked := z.withoutDomain(canonical(name))
	switch {
	case marked && !strings.HasSuffix(canonical(name), ".svc"):
		return "a Service's full name ends in .svc." + z.Domain()
	case config.isForExternalName():
		return "that must be a full name"
	case strings.HasSuffix(name, "."):
		return "the final dot turns off the search path"
	}
	return "with dnsPolicy " + string(config.Policy) + ", the search path of dnsConfig does not lead to the Service"
}

// adviceToUse starts a sentence that says where to put a name that works.
func adviceToUse(config Config, name string) string {
	if config.isForExternalName() {
		return "Set its externalName to " + name
	}
	return "Use " + name
}

// spell returns the shortest name that works from any namespace.
func (z *Zone) spell(config Config, meant intendedName) string {
	name := strings.TrimPrefix(meant.host+"."+meant.service+"."+meant.namespace, ".")
	if slices.Contains(config.Search, "svc."+z.Domain()) && !config.triesAsIsFirst(name) {
		return name
	}
	return name + ".svc." + z.Domain()
}

// missingHost answers for a name under a Service that none of its backends has.
func (z *Zone) missingHost(config Config, service *corev1.Service, host string) Answer {
	hosts := slices.Sorted(maps.Keys(z.hostsUnder(service)))
	if !z.snap.Need(snapshot.In(kinds.Pod, service.Namespace)) && len(hosts) == 0 {
		return Answer{Outcome: Unread, Problem: "the Pods of Service " + service.Name + " were not read"}
	}
	if len(hosts) == 0 && len(z.snap.Namespace(service.Namespace).PodsMatching(service.Spec.Selector)) == 0 {
		// The fault is that the Service is empty, which its endpoints will show.
		name := host + "." + service.Name + "." + service.Namespace + ".svc." + z.Domain()
		return Answer{Outcome: Found, Record: Record{Name: name, Service: service, Backend: host}}
	}
	if addressFromDashes(host).IsValid() && z.snap.IsUndeployed(service) {
		return Answer{Outcome: Unread, Problem: "the name holds a Pod's address, which manifests do not have"}
	}
	answer := Answer{
		Outcome: NotFound, Record: Record{Service: service},
		Problem: fmt.Sprintf("no Pod has the name %s under Service %s", host, service.Name),
		Advice:  adviceToUse(config, "one of the names that exist, or the Service's own") + ".",
	}
	if len(hosts) > 0 {
		answer.Facts = []report.Fact{findings.Fact("names under it", prose.Few(hosts))}
	}
	pod := snapshot.Get[*corev1.Pod](z.snap, kinds.Pod, service.Namespace, host)
	if pod == nil {
		return answer
	}
	_, subdomain := z.hostnameOf(pod)
	switch {
	case z.hostsUnder(z.service(service.Namespace, subdomain))[host] != "":
		answer.Advice = adviceToUse(config, host+"."+subdomain+"."+service.Namespace+".svc."+z.Domain()) +
			": a Pod is named only under the Service that is its subdomain."
	case subdomain != service.Name:
		answer.Advice = "A Pod has a name under a Service only if it has a hostname, and that Service as its " +
			"subdomain. A StatefulSet takes the subdomain from its serviceName."
	default:
		answer.Advice = "Make the Service's selector match Pod " + host + "."
	}
	answer.Facts = append(answer.Facts, findings.Factf("Pod/"+host, "subdomain %q", subdomain))
	return answer
}
