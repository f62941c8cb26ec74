package routes

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// Classes returns the IngressClasses that were read.
func (x *Index) Classes() []*networkingv1.IngressClass {
	if x.classes == nil {
		x.snap.Try(snapshot.In(kinds.IngressClass, ""))
		read := snapshot.List[*networkingv1.IngressClass](x.snap, kinds.IngressClass, "")
		x.classes = append([]*networkingv1.IngressClass{}, read...)
	}
	return x.classes
}

// ClassNameOf returns the class that an Ingress names, or "".
func ClassNameOf(ingress *networkingv1.Ingress) string {
	return cmp.Or(ingress.Annotations[kinds.IngressClassAnnotation], ptr.Deref(ingress.Spec.IngressClassName, ""))
}

// IsDefault reports whether a class is given to new Ingresses that name none.
func IsDefault(class *networkingv1.IngressClass) bool {
	return class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true"
}

// class returns the IngressClass of a name, or nil. Without a name that is the default class, or else Traefik's,
// which takes such Ingresses too.
func (x *Index) class(name string) *networkingv1.IngressClass {
	class, found := lists.Find(x.Classes(), func(class *networkingv1.IngressClass) bool {
		return class.Name == name || name == "" && IsDefault(class)
	})
	if !found && name == "" {
		return x.onlyTraefikClass()
	}
	return class
}

// ProductOf returns the product that serves a class.
func ProductOf(class *networkingv1.IngressClass) Product {
	switch controller := class.Spec.Controller; {
	case strings.HasSuffix(controller, "ingress-nginx"), strings.HasPrefix(controller, "k8s.io/ingress-nginx"):
		return Nginx
	case controller == "traefik.io/ingress-controller":
		return Traefik
	case controller == "ingress.k8s.aws/alb":
		return ALB
	}
	return ""
}

// IngressProxy returns what serves an Ingress.
func (x *Index) IngressProxy(ingress *networkingv1.Ingress) Proxy {
	name := ClassNameOf(ingress)
	if class := x.class(name); class != nil {
		return classProxy(class.Name, ProductOf(class))
	}
	return classProxy(name, productByName(name, ingress.Annotations))
}

func classProxy(class string, product Product) Proxy {
	return Proxy{Name: "class " + cmp.Or(class, string(product), "(none)"), Product: product, Class: class}
}

// productByName is for a class that cannot be seen. It decides by the usual name, or without one by the annotations.
func productByName(class string, annotations map[string]string) Product {
	isAnnotated := func(prefix string) bool {
		for key := range annotations {
			if strings.HasPrefix(key, prefix) {
				return true
			}
		}
		return false
	}
	words := spelling.Words(class)
	switch {
	case isAnnotated("nginx.org/"): // of F5's controller, whose class is also called nginx
		return ""
	case slices.Contains(words, "nginx"), class == "" && isAnnotated(kinds.NginxPrefix):
		return Nginx
	case slices.Contains(words, "traefik"), class == "" && isAnnotated(kinds.TraefikRouter):
		return Traefik
	case slices.Contains(words, "alb"):
		return ALB
	}
	return ""
}

// HasAddress reports whether a controller has published an address for an Ingress.
func HasAddress(ingress *networkingv1.Ingress) bool {
	return len(ingress.Status.LoadBalancer.Ingress) > 0
}

// LacksController reports whether an Ingress names a class that does not exist, so that no controller takes it.
func (x *Index) LacksController(ingress *networkingv1.Ingress) bool {
	name := ptr.Deref(ingress.Spec.IngressClassName, "")
	// With this annotation, controllers need no IngressClass.
	if name == "" || ingress.Annotations[kinds.IngressClassAnnotation] != "" {
		return false
	}
	access, _ := x.snap.Access(snapshot.In(kinds.IngressClass, ""))
	if access.Unserved || !x.snap.IsAbsent(snapshot.Key{Kind: kinds.IngressClass, Name: name}) {
		return false
	}
	// Some controllers need no IngressClass. Then some Ingress of the class has an address.
	if x.takenClasses == nil {
		x.takenClasses = map[string]bool{}
		for _, other := range snapshot.List[*networkingv1.Ingress](x.snap, kinds.Ingress, "") {
			x.takenClasses[ClassNameOf(other)] = x.takenClasses[ClassNameOf(other)] || HasAddress(other)
		}
	}
	return !x.takenClasses[name]
}

func (x *Index) ingressMatches(ingress *networkingv1.Ingress, request Request) []Match {
	proxy, isRefused := x.IngressProxy(ingress), x.LacksController(ingress)
	var matches []Match
	for _, rule := range kinds.RulesOf(ingress) {
		m := Match{Rule: rule, Route: ingress, Proxy: proxy, Refused: isRefused}
		m.hostRank = rankHost(rule.Hosts, request.RoutedHost(), true)
		m.order = []int{m.hostRank, pathRank(rule)}
		switch {
		case rule.Default:
			m.rankAsDefault(matches)
		case m.hostRank == noHost:
		case proxy.Product == Traefik:
			m.compareTraefikIngress(request)
		case proxy.Product == Nginx:
			m.compareNginxPath(request.RequestPath())
		default:
			m.compareIngressPath(request.RequestPath())
		}
		matches = append(matches, m)
	}
	return matches
}

// rankAsDefault ranks a default backend after all rules, and among other default backends by its Ingress's hosts.
func (m *Match) rankAsDefault(ownRules []Match) {
	m.fits = true
	rank := anyHost
	if len(ownRules) > 0 {
		rank = bestHostRank(ownRules)
	}
	m.order = []int{lowestPriority, rank}
	if rank == noHost {
		m.doubt("its rules are for other hosts, and some controllers keep its default backend to those")
	}
}

// patternSigns are in no ordinary path.
const patternSigns = `*([$+?|\`

// compareIngressPath decides by the specification alone.
func (m *Match) compareIngressPath(path string) {
	switch {
	case m.Path == "", path == m.Path:
		m.fits = true
	case strings.ContainsAny(m.Path, patternSigns):
		// Whatever the dialect is, the text before the first sign must be there.
		start := strings.TrimRight(m.Path[:strings.IndexAny(m.Path, patternSigns)], "./")
		m.fits = strings.HasPrefix(path, start)
		m.unordered = true
		m.doubt("it is up to the controller whether the pattern " + m.Path + " covers " + path)
	case m.Match == kinds.Prefix:
		m.fits = hasPathPrefix(path, m.Path)
	case m.Match == kinds.ControllerSpecific:
		m.fits = strings.HasPrefix(path, m.Path)
		m.doubt("its pathType ImplementationSpecific leaves it to the controller whether " + m.Path + " covers " + path)
	}
}

// doubtAboutIngressHosts takes the rules of one Proxy. Some controllers choose the host first, and then only
// look at the paths of that host.
func doubtAboutIngressHosts(matches []Match) {
	best := bestHostRank(matches)
	for i, m := range matches {
		if snapshot.KindOf(m.Route) == kinds.Ingress && m.Proxy.Product != Traefik && !m.Default && m.hostRank < best {
			matches[i].doubt("another rule names the host more closely, and not every controller then tries this one")
		}
	}
}
