package dns

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Outcome is the result of a lookup.
type Outcome int

// The outcomes.
const (
	Found Outcome = iota
	NotFound
	Outside // the name is not the cluster's
	Unread  // the objects that decide it were not read
)

// Answer is what a Pod gets for a name.
type Answer struct {
	Outcome Outcome
	// Record is what the name leads to in the end. Its Name is set for Outside too.
	Record
	// Aliases are the ExternalName Services on the way.
	Aliases []*corev1.Service
	// AsksCluster is true if the query goes to the cluster's DNS.
	AsksCluster bool
	// Doubt says why a name that is Found may not resolve, or why one that is NotFound may.
	Doubt string
	// Problem says why the name was NotFound or is Unread, and Advice what would help.
	Problem, Advice string
	Facts           []report.Fact
	// Missing is the Service that the name stands for, if the fault is that there is none.
	Missing snapshot.Key
	// Meant is the Service that was most likely meant by a name that is NotFound. It has the client's port.
	Meant *corev1.Service
	// BetterPolicy is a dnsPolicy under which the name would be found, if that is the fault.
	BetterPolicy corev1.DNSPolicy
}

// Resolve returns what DNS gives a Pod for a name. The port, which may be 0, helps to tell what was meant.
func (z *Zone) Resolve(pod *corev1.Pod, name string, port int32) Answer {
	config := ConfigOf(pod, z.Domain())
	asks, doubt := z.asksCluster(config)
	if !asks {
		return z.resolveElsewhere(pod, config, name, port)
	}
	answer := z.search(config, pod.Namespace, name, port)
	answer.AsksCluster = doubt == ""
	if answer.Outcome == NotFound {
		answer.Doubt = z.doubtAboutMiss(config, name)
	}
	if answer.Outcome != Found {
		return answer
	}
	if doubt = cmp.Or(doubt, z.doubtAboutRecords()); doubt != "" {
		answer.Doubt = doubt
	} else if z.needsSecondTry(config, name) && runsAlpine(pod) {
		answer.Doubt = fmt.Sprintf("with ndots:%d, Alpine's resolver does not search for a name with dots",
			config.Ndots)
	}
	return answer
}

// asksCluster reports whether queries go to the cluster's DNS, or may.
func (z *Zone) asksCluster(config Config) (asks bool, doubt string) {
	if config.Policy == corev1.DNSClusterFirst {
		return true, ""
	}
	for i, nameserver := range config.Nameservers {
		ip, _ := netip.ParseAddr(nameserver)
		server := z.Server()
		isServer := server != nil &&
			(server.Spec.ClusterIP == nameserver || slices.Contains(server.Spec.ClusterIPs, nameserver))
		switch {
		case isServer && i == 0 && config.Policy == corev1.DNSNone:
			return true, ""
		case isServer:
			return true, "the cluster's DNS is asked only if the nameservers before it do not answer"
		case ip.IsLoopback() || ip.IsLinkLocalUnicast() || server == nil && ip.IsPrivate():
			return true, "nameserver " + nameserver + " of dnsConfig may or may not ask the cluster's DNS"
		}
	}
	return false, ""
}

func (z *Zone) needsSecondTry(config Config, name string) bool {
	_, asIs := z.lookUp(canonical(name))
	return config.triesAsIsFirst(name) && !asIs
}

func runsAlpine(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return strings.Contains(c.Image, "alpine")
	})
}

// resolveElsewhere answers for a Pod whose nameserver knows nothing of Services.
func (z *Zone) resolveElsewhere(pod *corev1.Pod, config Config, name string, port int32) Answer {
	better := pod.DeepCopy()
	better.Spec.DNSPolicy = corev1.DNSClusterFirst
	if pod.Spec.HostNetwork {
		better.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
	would := z.search(ConfigOf(better, z.Domain()), pod.Namespace, name, port)
	if len(would.Aliases) == 0 && (would.Outcome == Outside || would.Outcome == Unread) {
		return would
	}
	if would.Missing.Name != "" && would.Meant == nil && config.Policy == corev1.DNSDefault {
		return Answer{Outcome: Outside, Record: Record{Name: canonical(name)}} // the Node may know it
	}
	answer := Answer{Outcome: NotFound, Advice: would.Advice}
	switch {
	case config.Policy == corev1.DNSNone:
		answer.Problem = "dnsPolicy is None, and nameserver " + prose.Few(config.Nameservers) +
			" is not the cluster's DNS"
	case pod.Spec.DNSPolicy == corev1.DNSDefault:
		answer.Problem = "dnsPolicy is Default, which asks the Node's resolver and not the cluster's"
	default:
		answer.Problem = "with hostNetwork, dnsPolicy ClusterFirst asks the Node's resolver and not the cluster's"
	}
	if would.Outcome != NotFound {
		answer.Meant = would.Service
		answer.BetterPolicy = better.Spec.DNSPolicy
		answer.Facts = []report.Fact{findings.Fact("the cluster's DNS has", would.Name)}
	}
	return answer
}

// search goes down the search path, and on through ExternalNames.
func (z *Zone) search(config Config, home, name string, port int32) Answer {
	for _, candidate := range config.Candidates(name) {
		if record, found := z.lookUp(candidate); found {
			return z.follow(record)
		}
	}
	for _, candidate := range config.Candidates(name) {
		if answer, found := z.underOtherDomain(candidate); found {
			return answer
		}
	}
	answer := z.miss(config, home, name, port)
	answer.Facts = append([]report.Fact{findings.Fact("tried", prose.Few(config.Candidates(name)))}, answer.Facts...)
	return answer
}

// Alias returns what a Service's name leads to in the end. Only for an ExternalName is that something else.
func (z *Zone) Alias(service *corev1.Service) Answer {
	answer := z.follow(Record{Name: service.Name + "." + service.Namespace, Service: service})
	if answer.Outcome == NotFound {
		answer.Doubt = z.doubtAboutMiss(forExternalName, service.Spec.ExternalName)
	}
	return answer
}

// follow resolves a chain of ExternalNames. Their targets are full names: no search path applies.
func (z *Zone) follow(record Record) Answer {
	var aliases []*corev1.Service
	answer := Answer{Outcome: Found, Record: record}
	for answer.Outcome == Found && answer.Service != nil && answer.Service.Spec.Type == corev1.ServiceTypeExternalName {
		alias := answer.Service
		if slices.Contains(aliases, alias) {
			names := lists.Map(append(aliases, alias), (*corev1.Service).GetName)
			return Answer{
				Outcome: NotFound, Aliases: aliases, Advice: "Point one of these ExternalNames at the real Service.",
				Problem: "the ExternalNames form a circle: " + strings.Join(names, " → "),
			}
		}
		aliases = append(aliases, alias)
		answer = z.aliased(alias)
	}
	answer.Aliases = append(aliases, answer.Aliases...)
	if answer.IP.IsValid() {
		answer.Doubt = "not every cluster's DNS serves names under pod." + z.Domain()
	}
	return answer
}

func (z *Zone) aliased(alias *corev1.Service) Answer {
	target := canonical(alias.Spec.ExternalName)
	if record, found := z.lookUp(target); found {
		return Answer{Outcome: Found, Record: record}
	}
	if _, err := netip.ParseAddr(target); err == nil {
		return Answer{
			Outcome: NotFound,
			Problem: fmt.Sprintf("Service %s is an ExternalName for %s, which DNS treats as a name",
				alias.Name, target),
			Advice: "For an address, use a Service without a selector, and an EndpointSlice that lists the address.",
		}
	}
	if answer, found := z.underOtherDomain(target); found {
		return answer
	}
	answer := z.miss(forExternalName, alias.Namespace, target, 0)
	if answer.Problem != "" {
		answer.Problem = fmt.Sprintf("Service %s is an ExternalName for %s, and %s", alias.Name, target, answer.Problem)
	}
	return answer
}

// underOtherDomain answers for a Service's full name with another domain, which may be this cluster's.
func (z *Zone) underOtherDomain(name string) (answer Answer, found bool) {
	_, domain, _ := strings.Cut(name, ".svc.")
	searched := strings.HasSuffix(domain, "."+defaultDomain)
	if z.knownDomain() != "" || searched || domain == multiClusterDomain || isTypoFor(defaultDomain, domain) {
		return Answer{}, false
	}
	other := NewZone(z.snap, domain)
	record, found := other.lookUp(name)
	if !found {
		return Answer{}, false
	}
	answer = other.follow(record)
	answer.Doubt = "only if the cluster's domain is " + domain + "; say so with --cluster-domain"
	return answer, true
}

const multiClusterDomain = "clusterset.local"
