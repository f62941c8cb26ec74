package dns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// Zone is the records of a cluster's DNS. It remembers what it has worked out.
type Zone struct {
	snap *snapshot.Snapshot
	// given is the cluster's domain, if the user said it.
	given string
	// corefile returns nil if CoreDNS's configuration was not read.
	corefile func() *corefile
	// passive is true if the zone asks the snapshot for nothing more than it has.
	passive bool

	hosts map[*corev1.Service]map[string]string
}

// NewZone returns the records of a cluster. If no domain is given, it is the one that CoreDNS serves.
func NewZone(snap *snapshot.Snapshot, domain string) *Zone {
	return &Zone{
		snap: snap, given: domain, corefile: sync.OnceValue(func() *corefile { return readCorefile(snap) }),
		hosts: map[*corev1.Service]map[string]string{},
	}
}

// ServiceMeant returns the Service that a name is meant for in a namespace, whether or not it exists. It
// uses only what was read already, so it is cheap enough for every name in a cluster. Use Resolve to learn
// whether the name resolves for a given Pod.
func ServiceMeant(snap *snapshot.Snapshot, home, name string) (key snapshot.Key, inside bool) {
	z := Zone{snap: snap, given: defaultDomain, passive: true}
	meant, inside := z.intendedBy(canonical(name), home)
	return meant.key(), inside
}

// Domain returns the domain that Pods search. If nothing says which that is, it is the usual one.
func (z *Zone) Domain() string { return cmp.Or(z.knownDomain(), defaultDomain) }

func (z *Zone) knownDomain() string {
	if z.given != "" {
		return z.given
	}
	c := z.corefile()
	switch {
	case c == nil || len(c.Domains) != 1 || len(c.Unknown) > 0:
		return ""
	case isMistyped(c.Domains[0]):
		return defaultDomain
	}
	return c.Domains[0]
}

// isMistyped recognizes cluster.locl. A longer name, such as cluster2.local, may well be on purpose.
func isMistyped(domain string) bool {
	first, _, _ := strings.Cut(domain, ".")
	return spelling.Distance(domain, defaultDomain) == 1 && len(first) <= len("cluster")
}

// Misconfiguration says why CoreDNS has no records under the domain that Pods search, or returns "".
// It also returns CoreDNS's ConfigMap.
func (z *Zone) Misconfiguration() (problem string, config report.Object) {
	config = report.Object{
		APIVersion: "v1", Kind: kinds.ConfigMap.Kind, Namespace: metav1.NamespaceSystem, Name: configName,
	}
	c := z.corefile()
	switch {
	case c == nil || len(c.Unknown) > 0:
	case len(c.Domains) == 0 && !c.ImportsCustom:
		problem = "the Corefile has no kubernetes plugin"
	case len(c.Domains) > 0 && z.knownDomain() != "" && !slices.Contains(c.Domains, z.Domain()):
		problem = fmt.Sprintf("the Corefile serves %s, and Pods search %s", prose.Few(c.Domains), z.Domain())
	}
	return problem, config
}

// doubtAboutRecords names a part of the Corefile that may change the answer for any Service, or returns "".
func (z *Zone) doubtAboutRecords() string {
	if c := z.corefile(); c != nil && len(c.Unknown) > 0 {
		return "the Corefile has " + prose.Few(c.Unknown) + ", which is not evaluated"
	}
	return ""
}

// doubtAboutMiss says what else may answer for a name that is no Service's, or returns "".
func (z *Zone) doubtAboutMiss(config Config, name string) string {
	if _, marked := z.withoutDomain(canonical(name)); marked {
		return z.doubtAboutRecords()
	}
	if c := z.corefile(); c != nil && slices.Contains(c.Endings, lastLabel(name)) {
		return "the Corefile has a zone or a rule for names that end in " + lastLabel(name)
	}
	for _, suffix := range config.Search {
		if !strings.HasSuffix("."+suffix, "."+z.Domain()) && !strings.HasSuffix(name, ".") {
			return canonical(name) + "." + suffix + " is tried too, and is outside the cluster"
		}
	}
	return z.doubtAboutRecords()
}

var serverNames = []string{"kube-dns", "coredns", "rke2-coredns-rke2-coredns", "dns-default"}

// Server returns the Service of the cluster's DNS, or nil if none was found.
func (z *Zone) Server() *corev1.Service {
	for _, namespace := range []string{metav1.NamespaceSystem, "openshift-dns"} {
		if !z.snap.Try(snapshot.In(kinds.Service, namespace)) {
			return nil
		}
		for _, name := range serverNames {
			if service := z.snap.Service(namespace, name); service != nil {
				return service
			}
		}
	}
	return nil
}
