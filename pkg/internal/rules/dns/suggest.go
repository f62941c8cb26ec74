package dns

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/resolve"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// This file finds the Services that a name without a record may have been meant for.

// namesCompared bounds the search in other namespaces, which is made for each name that is missing.
const namesCompared = 64

// alternatives returns what may have been meant, best first. port is 0 if the client named none.
func (z *Zone) alternatives(meant intendedName, port int32) []intendedName {
	var found []intendedName
	for _, service := range z.servicesNamed(meant.service) {
		found = append(found, intendedName{meant.host, meant.service, service.Namespace})
	}
	slices.SortStableFunc(found, func(a, b intendedName) int {
		return spelling.Distance(a.namespace, meant.namespace) - spelling.Distance(b.namespace, meant.namespace)
	})
	pod := snapshot.Get[*corev1.Pod](z.snap, kinds.Pod, meant.namespace, meant.service)
	if pod != nil && meant.host == "" {
		hostname, subdomain := z.hostnameOf(pod)
		if z.hostsUnder(z.service(meant.namespace, subdomain))[hostname] != "" {
			return append(found, intendedName{hostname, subdomain, meant.namespace})
		}
	}
	for _, name := range z.similarNames(meant, port) {
		found = append(found, intendedName{meant.host, name, meant.namespace})
	}
	if len(found) == 0 && z.service(meant.service, meant.namespace) != nil {
		found = append(found, intendedName{meant.host, meant.namespace, meant.service})
	}
	if fitting := lists.Filter(found, func(m intendedName) bool { return z.offers(m, port) }); len(fitting) > 0 {
		return fitting
	}
	return found
}

// safeToSuggest leaves out the Services that may belong to another environment, such as the database of production.
// That is likely if several namespaces have the name, and the one that was typed is not a typo for one of them.
func safeToSuggest(found []intendedName, meant intendedName, home string) []intendedName {
	isNear := func(other intendedName) bool { return other.namespace == meant.namespace }
	near := lists.Filter(found, isNear)
	far := lists.Filter(found, func(other intendedName) bool { return !isNear(other) })
	hasNamespace := meant.namespace != home
	if len(far) > 1 {
		far = lists.Filter(far, func(other intendedName) bool {
			return hasNamespace && (other.namespace == home || isOneLetterOff(other.namespace, meant.namespace))
		})
	}
	if hasNamespace {
		return slices.Concat(far, near)
	}
	return slices.Concat(near, far)
}

func isOneLetterOff(a, b string) bool { return spelling.Distance(a, b) == 1 }

// servicesNamed returns the first few Services of a name, in any namespace.
func (z *Zone) servicesNamed(name string) []*corev1.Service {
	z.snap.Try(snapshot.Scope{Kind: kinds.Service, Name: name})
	return lists.First(z.snap.Namespace("").Services().Named(name), namesCompared)
}

// similarNames returns the Services that are spelled much like a name. Charts add words to
// names, so a Service that has every word of the name counts too, if it alone has the port.
func (z *Zone) similarNames(meant intendedName, port int32) []string {
	neighbors := z.snap.Namespace(meant.namespace).Services().NamedLike(meant.service)
	similar := spelling.Nearest(meant.service, snapshot.Names(neighbors))
	longer := lists.Filter(neighbors, func(service *corev1.Service) bool {
		words := spelling.Words(service.Name)
		hasWord := func(word string) bool { return slices.Contains(words, word) }
		return port != 0 && hasPort(service, port) && lists.Every(spelling.Words(meant.service), hasWord)
	})
	if len(longer) == 1 && !slices.Contains(similar, longer[0].Name) {
		similar = append(similar, longer[0].Name)
	}
	return similar
}

func (z *Zone) offers(meant intendedName, port int32) bool {
	return hasPort(z.service(meant.namespace, meant.service), port)
}

// hasPort also counts the target ports of a headless Service, because clients connect to those.
func hasPort(service *corev1.Service, number int32) bool {
	return slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return port.Port == number || resolve.IsHeadless(service) && port.TargetPort.IntVal == number
	})
}
