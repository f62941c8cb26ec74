package dns

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file is for a name that has no record. Was it meant for the cluster at
// all, is it sure to be missing, and which name would work?

// meaning is the Service, and the host under it, that a name was meant for.
type meaning struct{ host, service, namespace string }

// privateSuffixes end the names of company networks.
var privateSuffixes = []string{
	"consul", "corp", "example", "home", "internal", "intranet", "lan", "local", "localdomain", "private", "test",
}

// createIt is the advice where no other name comes to mind.
const createIt = "Create the Service, or correct the name."

func (z Zone) miss(config Config, home, name string) Answer {
	meant, inside := z.meaningOf(canonical(name), home)
	if !inside {
		return Answer{Outcome: Outside, Record: Record{Name: canonical(name)}}
	}
	service := z.service(meant.namespace, meant.service)
	switch {
	case service != nil && meant.host != "" && z.hostsUnder(service)[meant.host] == "":
		return z.missingHost(service, meant.host)
	case service != nil:
		return Answer{
			Outcome: NotFound, Problem: z.whyNotSearched(config, name), Advice: "Use " + z.spell(config, meant) + ".",
		}
	}
	answer := Answer{
		Outcome: NotFound, Problem: fmt.Sprintf("namespace %s has no Service %s", meant.namespace, meant.service),
		Advice: createIt,
	}
	scope := snapshot.In(kinds.Service, meant.namespace)
	if !z.Snap.Need(scope) {
		return Answer{Outcome: Unread, Problem: "the Services of namespace " + meant.namespace + " were not read"}
	}
	others := lists.Map(z.alternatives(meant), func(other meaning) string { return z.spell(config, other) })
	if len(others) > 0 {
		answer.Advice = "Use " + strings.Join(lists.First(others, 3), " or ") + ", if that is what was meant."
	}
	// Manifests lack what is installed elsewhere, but a name close by shows a typo.
	present := snapshot.List[*corev1.Service](z.Snap, kinds.Service, meant.namespace)
	isTypo := len(others) > 0 && (len(present) > 0 || meant.namespace == home)
	if !z.Snap.FromServer() && !z.isWhole(present) && !isTypo {
		answer.Outcome = Unread
		answer.Problem = fmt.Sprintf("the input has no Service %s in namespace %s", meant.service, meant.namespace)
	}
	return answer
}

// isWhole reports whether the Services that files hold of a namespace are a dump of all that it has.
func (z Zone) isWhole(services []*corev1.Service) bool {
	allNamespaces := snapshot.Get[snapshot.Object](z.Snap, kinds.Namespace, "", metav1.NamespaceSystem) != nil
	isDeployed := func(service *corev1.Service) bool { return !z.Snap.IsUndeployed(service) }
	return allNamespaces || slices.ContainsFunc(services, isDeployed)
}

func (z Zone) meaningOf(name, home string) (meant meaning, inside bool) {
	short, marked := z.withoutDomain(name)
	labels := strings.Split(short, ".")
	last := labels[len(labels)-1]
	switch {
	case len(labels) == 1:
		return meaning{"", short, home}, true
	case len(labels) == 2 && !marked && z.service(home, last) != nil && !z.hasNamespace(last):
		// api.com is no Pod's name, even where a Service is called com.
		isHeadless := z.service(home, last).Spec.ClusterIP == corev1.ClusterIPNone
		return meaning{labels[0], last, home}, isHeadless || !isOutsideSuffix(last)
	case len(validation.IsDNS1123Label(last)) > 0:
		return meaning{}, false
	case len(labels) == 2:
		return meaning{"", labels[0], last}, marked || !isOutsideSuffix(last) || z.hasNamespace(last)
	}
	meant = meaning{strings.Join(labels[:len(labels)-2], "."), labels[len(labels)-2], last}
	known := z.service(last, meant.service) != nil || !isOutsideSuffix(last) && z.hasNamespace(last)
	return meant, marked || len(labels) == 3 && known
}

// withoutDomain cuts off what marks a name as the cluster's, even if that is misspelt.
func (z Zone) withoutDomain(name string) (short string, marked bool) {
	short, domain, hasSvc := strings.Cut(name+".", ".svc.")
	domain = canonical(domain)
	if hasSvc && (domain == "" || isTypoFor(z.AssumedDomain(), domain) || domain == DefaultDomain) {
		return short, true
	}
	return strings.CutSuffix(name, "."+z.AssumedDomain())
}

// isTypoFor reports whether typed is a domain, the start of it, or one letter off.
func isTypoFor(domain, typed string) bool {
	return strings.HasPrefix(domain, typed) || spelling.Distance(domain, typed) <= 1
}

func isOutsideSuffix(label string) bool {
	_, public := publicsuffix.PublicSuffix("x." + label)
	return public || slices.Contains(privateSuffixes, label)
}

func (z Zone) hasNamespace(name string) bool {
	if len(snapshot.List[snapshot.Object](z.Snap, kinds.Service, name)) > 0 {
		return true
	}
	z.Snap.Try(snapshot.Scope{Kind: kinds.Namespace, Name: name})
	return snapshot.Get[snapshot.Object](z.Snap, kinds.Namespace, "", name) != nil
}

// whyNotSearched says why a name does not reach the Service that it names.
func (z Zone) whyNotSearched(config Config, name string) string {
	_, marked := z.withoutDomain(canonical(name))
	switch {
	case marked && !strings.HasSuffix(canonical(name), ".svc"):
		return "a Service's full name ends in .svc." + z.AssumedDomain()
	case config.Policy == "":
		return "that must be a full name"
	case strings.HasSuffix(name, "."):
		return "the final dot turns off the search path"
	}
	return "with dnsPolicy " + string(config.Policy) + ", the search path of dnsConfig does not lead to the Service"
}

// spell returns the shortest name that works from any namespace.
func (z Zone) spell(config Config, meant meaning) string {
	name := strings.TrimPrefix(meant.host+"."+meant.service+"."+meant.namespace, ".")
	if slices.Contains(config.Search, "svc."+z.AssumedDomain()) && !config.triesAsIsFirst(name) {
		return name
	}
	return name + ".svc." + z.AssumedDomain()
}

// alternatives returns what may have been meant, best first.
func (z Zone) alternatives(meant meaning) []meaning {
	var found []meaning
	z.Snap.Try(snapshot.Scope{Kind: kinds.Service, Name: meant.service})
	for _, namespace := range z.Snap.NamespacesWith(kinds.Service) {
		if snapshot.Get[*corev1.Service](z.Snap, kinds.Service, namespace, meant.service) != nil {
			found = append(found, meaning{meant.host, meant.service, namespace})
		}
	}
	slices.SortStableFunc(found, func(a, b meaning) int {
		return spelling.Distance(a.namespace, meant.namespace) - spelling.Distance(b.namespace, meant.namespace)
	})
	pod := snapshot.Get[*corev1.Pod](z.Snap, kinds.Pod, meant.namespace, meant.service)
	if pod != nil && meant.host == "" {
		hostname, subdomain := z.hostnameOf(pod)
		if z.hostsUnder(z.service(meant.namespace, subdomain))[hostname] != "" {
			return append(found, meaning{hostname, subdomain, meant.namespace})
		}
	}
	neighbours := snapshot.Names(snapshot.List[*corev1.Service](z.Snap, kinds.Service, meant.namespace))
	for _, near := range spelling.Nearest(meant.service, neighbours) {
		found = append(found, meaning{meant.host, near, meant.namespace})
	}
	if len(found) == 0 && z.service(meant.service, meant.namespace) != nil {
		found = append(found, meaning{meant.host, meant.namespace, meant.service})
	}
	return found
}

// missingHost answers for a name under a Service that none of its backends has.
func (z Zone) missingHost(service *corev1.Service, host string) Answer {
	hosts := slices.Sorted(maps.Keys(z.hostsUnder(service)))
	if !z.Snap.Need(snapshot.In(kinds.Pod, service.Namespace)) && len(hosts) == 0 {
		return Answer{Outcome: Unread, Problem: "the Pods of Service " + service.Name + " were not read"}
	}
	if len(hosts) == 0 && len(z.Snap.Namespace(service.Namespace).PodsMatching(service.Spec.Selector)) == 0 {
		// The fault is that the Service is empty, which its endpoints will show.
		name := host + "." + service.Name + "." + service.Namespace + ".svc." + z.AssumedDomain()
		return Answer{Outcome: Found, Record: Record{Name: name, Service: service, Backend: host}}
	}
	if undashed(host).IsValid() && z.Snap.IsUndeployed(service) {
		return Answer{Outcome: Unread, Problem: "the name holds a Pod's address, which manifests do not have"}
	}
	answer := Answer{
		Outcome: NotFound, Record: Record{Service: service},
		Problem: fmt.Sprintf("no Pod has the name %s under Service %s", host, service.Name),
		Advice:  "Use one of the names that exist, or the Service's own.",
	}
	if len(hosts) > 0 {
		answer.Facts = []report.Fact{findings.Fact("names under it", prose.Few(hosts))}
	}
	pod := snapshot.Get[*corev1.Pod](z.Snap, kinds.Pod, service.Namespace, host)
	if pod == nil {
		return answer
	}
	_, subdomain := z.hostnameOf(pod)
	switch {
	case z.hostsUnder(z.service(service.Namespace, subdomain))[host] != "":
		answer.Advice = fmt.Sprintf("Use %s.%s.%s.svc.%s: a Pod is named only under the Service that is its subdomain.",
			host, subdomain, service.Namespace, z.AssumedDomain())
	case subdomain != service.Name:
		answer.Advice = "A Pod has a name under a Service only if it has a hostname, and that Service as its " +
			"subdomain. A StatefulSet takes the subdomain from its serviceName."
	default:
		answer.Advice = "Make the Service's selector match Pod " + host + "."
	}
	answer.Facts = append(answer.Facts, findings.Factf("Pod/"+host, "subdomain %q", subdomain))
	return answer
}
