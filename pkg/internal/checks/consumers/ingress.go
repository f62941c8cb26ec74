package consumers

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// FairWait is how long a controller or a cloud provider may take to hand out an address.
const FairWait = 5 * time.Minute

// ingressClass finds an Ingress that no controller will take.
func (c *Checker) ingressClass(user snapshot.Object) []report.Finding {
	ingress, ok := user.(*networkingv1.Ingress)
	// With this annotation, controllers need no IngressClass.
	if !ok || ingress.Annotations[kinds.IngressClassAnnotation] != "" || ingress.DeletionTimestamp != nil {
		return nil
	}
	scope := snapshot.In(kinds.IngressClass, "")
	access, _ := c.snap.Access(scope)
	wereRead := c.snap.Try(scope) && !access.Unserved
	names := snapshot.Names(c.Routes.Classes())
	name := routes.ClassNameOf(ingress)
	if !c.snap.Holds(kinds.Ingress, "spec.ingressClassName") || !wereRead || slices.Contains(names, name) {
		return nil
	}
	finding := report.Finding{
		Code: report.IngressClassMissing, Objects: objectsOf(ingress, c.liveUses(ingress)),
		Facts: []report.Fact{findings.Fact("IngressClasses", cmp.Or(prose.Few(names), "none"))},
	}
	if name == "" {
		return c.withoutClass(ingress, finding)
	}
	return c.withUnknownClass(ingress, name, finding)
}

func (c *Checker) withUnknownClass(
	ingress *networkingv1.Ingress, name string, finding report.Finding,
) []report.Finding {
	names := snapshot.Names(c.Routes.Classes())
	alike := lists.Filter(names, func(other string) bool { return spelling.IsTypo(name, other) })
	switch {
	case c.Routes.LacksController(ingress):
		finding.Severity = report.SeverityError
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

func (c *Checker) withoutClass(ingress *networkingv1.Ingress, finding report.Finding) []report.Finding {
	classes, created := c.Routes.Classes(), ingress.CreationTimestamp.Time
	// The default class is given only to Ingresses that are created after it.
	// Traefik takes an Ingress without a class, and writes an address only if it is told to.
	takesIt := func(class *networkingv1.IngressClass) bool {
		wasDefault := routes.IsDefault(class) && !class.CreationTimestamp.After(created)
		return wasDefault || routes.ProductOf(class) == routes.Traefik
	}
	hasWaited := !created.IsZero() && c.snap.Time.Sub(created) >= FairWait
	if !hasWaited || routes.HasAddress(ingress) || slices.ContainsFunc(classes, takesIt) {
		return nil
	}
	why := "no IngressClass is the default"
	if defaults := lists.Filter(classes, routes.IsDefault); len(defaults) > 0 {
		classes, why = defaults, "it is older than the default IngressClass"
	}
	finding.Severity = report.SeverityWarning
	finding.Since = created
	finding.Message = fmt.Sprintf("%s has no class, %s, and no controller has given it an address.",
		snapshot.Ref(ingress), why)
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
