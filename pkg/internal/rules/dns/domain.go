package dns

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// configName is the ConfigMap in kube-system that holds the Corefile.
const configName = "coredns"

// ZoneOf returns the records of a cluster. If no domain is given, it is the one that CoreDNS serves.
func ZoneOf(snap *snapshot.Snapshot, domain string) Zone {
	if domain != "" {
		return Zone{snap, domain}
	}
	snap.Try(snapshot.Scope{Kind: kinds.ConfigMap, Namespace: metav1.NamespaceSystem, Name: configName})
	config := snapshot.Get[*corev1.ConfigMap](snap, kinds.ConfigMap, metav1.NamespaceSystem, configName)
	if config == nil {
		return Zone{Snap: snap}
	}
	return Zone{snap, config.Annotations[kinds.ClusterDomainAnnotation]}
}

// DeriveDomain returns the one domain under which CoreDNS's ConfigMap has Services served. It
// returns "" for any other ConfigMap, and where Services may have names under a second domain.
func DeriveDomain(config *corev1.ConfigMap) string {
	if config.Name != configName {
		return ""
	}
	var domains []string
	for line := range strings.Lines(config.Data["Corefile"]) {
		code, _, _ := strings.Cut(line, "#")
		words := strings.Fields(code)
		switch {
		case len(words) == 0:
		case words[0] == "rewrite":
			return ""
		case words[0] == "kubernetes":
			domains = append(domains, words[1:]...)
		}
	}
	domains = slices.DeleteFunc(domains, func(word string) bool {
		isReverse := strings.HasSuffix(canonical(word), ".arpa") || strings.Contains(word, "/")
		return isReverse || word == "{"
	})
	if len(domains) != 1 || len(validation.IsDNS1123Subdomain(canonical(domains[0]))) > 0 {
		return ""
	}
	return canonical(domains[0])
}
