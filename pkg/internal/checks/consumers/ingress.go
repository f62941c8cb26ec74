package consumers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// FairWait is how long a controller or a cloud provider may take to hand out an address.
const FairWait = 5 * time.Minute

// BackendProtocol is the annotation that tells ingress-nginx what to speak to all backends of an Ingress.
const BackendProtocol = kinds.NginxPrefix + "backend-protocol"

func (c *Checker) classes() (classes []*networkingv1.IngressClass, read bool) {
	scope := snapshot.In(kinds.IngressClass, "")
	access, _ := c.snap.Access(scope)
	read = c.snap.Try(scope) && !access.Unserved
	return snapshot.List[*networkingv1.IngressClass](c.snap, kinds.IngressClass, ""), read
}

func classNameOf(ingress *networkingv1.Ingress) string {
	return cmp.Or(ingress.Annotations[kinds.IngressClassAnnotation], ptr.Deref(ingress.Spec.IngressClassName, ""))
}

func isDefault(class *networkingv1.IngressClass) bool {
	return class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true"
}

// IsNginx reports whether an object is an Ingress that ingress-nginx serves.
// Where its IngressClass cannot be seen, the usual name or that controller's annotations tell.
func (c *Checker) IsNginx(user snapshot.Object) bool {
	ingress, ok := user.(*networkingv1.Ingress)
	if !ok {
		return false
	}
	name := classNameOf(ingress)
	classes, _ := c.classes()
	class, found := lists.Find(classes, func(class *networkingv1.IngressClass) bool {
		return class.Name == name || name == "" && isDefault(class)
	})
	if found {
		return strings.Contains(class.Spec.Controller, "ingress-nginx")
	}
	annotated := false
	for key := range ingress.Annotations {
		if strings.HasPrefix(key, "nginx.org/") { // of F5's controller, whose class is also called nginx
			return false
		}
		annotated = annotated || strings.HasPrefix(key, kinds.NginxPrefix)
	}
	return slices.Contains(spelling.Words(name), "nginx") || name == "" && annotated
}

// Speaks returns the protocol in which a user calls its backend, or "" if that is not known.
func (c *Checker) Speaks(use snapshot.Use) kinds.Protocol {
	if !c.IsNginx(use.User) {
		return use.Backend.Speaks
	}
	annotations := use.User.GetAnnotations()
	if _, byHand := annotations[kinds.NginxPrefix+"configuration-snippet"]; byHand {
		return ""
	}
	if annotations[kinds.NginxPrefix+"ssl-passthrough"] == "true" {
		return kinds.TLS
	}
	if annotations[kinds.NginxPrefix+"canary"] == "true" { // it takes the settings of the main Ingress
		return ""
	}
	switch strings.ToUpper(strings.TrimSpace(annotations[BackendProtocol])) {
	case "", "HTTP", "GRPC":
		return kinds.PlainHTTP
	case "HTTPS", "GRPCS":
		return kinds.TLS
	}
	return ""
}

// ingressClass finds an Ingress that no controller will take.
func (c *Checker) ingressClass(user snapshot.Object) []report.Finding {
	ingress, ok := user.(*networkingv1.Ingress)
	// Controllers take the annotation's word without any IngressClass.
	if !ok || ingress.Annotations[kinds.IngressClassAnnotation] != "" || ingress.DeletionTimestamp != nil {
		return nil
	}
	classes, read := c.classes()
	name := classNameOf(ingress)
	exists := slices.Contains(snapshot.Names(classes), name)
	if !c.snap.Holds(kinds.Ingress, "spec.ingressClassName") || !read || exists {
		return nil
	}
	finding := report.Finding{
		Code: report.IngressClassMissing, Objects: objectsOf(ingress, liveUses(ingress)),
		Facts: []report.Fact{findings.Fact("IngressClasses", cmp.Or(prose.Few(snapshot.Names(classes)), "none"))},
	}
	if name == "" {
		return c.withoutClass(ingress, classes, finding)
	}
	return c.withUnknownClass(ingress, classes, finding)
}

func hasAddress(ingress *networkingv1.Ingress) bool {
	return len(ingress.Status.LoadBalancer.Ingress) > 0
}

// isTaken reports whether some Ingress of a class has an address. Some controllers need no IngressClass.
func (c *Checker) isTaken(class string) bool {
	if c.takenClasses == nil {
		c.takenClasses = map[string]bool{}
		ingresses := snapshot.List[*networkingv1.Ingress](c.snap, kinds.Ingress, "")
		for _, ingress := range lists.Filter(ingresses, hasAddress) {
			c.takenClasses[classNameOf(ingress)] = true
		}
	}
	return c.takenClasses[class]
}

func (c *Checker) withUnknownClass(
	ingress *networkingv1.Ingress, classes []*networkingv1.IngressClass, finding report.Finding,
) []report.Finding {
	name := classNameOf(ingress)
	alike := lists.Filter(snapshot.Names(classes), func(other string) bool { return spelling.IsTypo(name, other) })
	isDeployed := func(class *networkingv1.IngressClass) bool { return !c.snap.IsUndeployed(class) }
	seesAll := c.snap.FromServer() || len(classes) == 0 || slices.ContainsFunc(classes, isDeployed)
	finding.Severity = report.SeverityError
	switch {
	case seesAll && !c.isTaken(name):
	case len(alike) == 1: // an address may be left from before the class was changed
		finding.Severity = report.SeverityWarning
	default:
		return nil
	}
	finding.Message = fmt.Sprintf("%s is of class %s, and there is no such IngressClass, so no controller takes it.",
		snapshot.Ref(ingress), name)
	finding.Fix = advice("Set spec.ingressClassName to a class that exists, or install the controller of " + name + ".")
	if len(alike) == 1 {
		finding.Fix = c.setClass(ingress, alike[0])
	}
	return one(finding)
}

func (c *Checker) withoutClass(
	ingress *networkingv1.Ingress, classes []*networkingv1.IngressClass, finding report.Finding,
) []report.Finding {
	// Traefik takes an Ingress without a class, and writes an address only if it is told to.
	takesAny := func(class *networkingv1.IngressClass) bool {
		return isDefault(class) || strings.Contains(class.Spec.Controller, "traefik")
	}
	created := ingress.CreationTimestamp.Time
	hasWaited := !created.IsZero() && c.snap.Time.Sub(created) >= FairWait
	if !hasWaited || hasAddress(ingress) || slices.ContainsFunc(classes, takesAny) {
		return nil
	}
	finding.Severity = report.SeverityWarning
	finding.Since = created
	finding.Message = fmt.Sprintf("%s has no class, no IngressClass is the default, "+
		"and no controller has given it an address.", snapshot.Ref(ingress))
	switch len(classes) {
	case 0:
		finding.Fix = advice("Install an ingress controller. Kubernetes brings none.")
	case 1:
		finding.Fix = c.setClass(ingress, classes[0].Name)
	default:
		finding.Fix = advice("Set spec.ingressClassName to the class that is meant.")
	}
	return one(finding)
}

func (c *Checker) setClass(ingress *networkingv1.Ingress, class string) *report.Fix {
	return c.fixes().Patch("Set the class to "+class+".", ingress, fixes.Merge(class, "spec", "ingressClassName"))
}
