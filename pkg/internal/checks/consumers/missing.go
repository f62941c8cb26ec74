package consumers

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// missingServices takes the uses of one object.
func (c *Checker) missingServices(uses []snapshot.Use) []report.Finding {
	var found []report.Finding
	for _, same := range lists.GroupBy(uses, snapshot.Use.Service) {
		key := same[0].Service()
		if c.snap.Try(snapshot.In(kinds.Service, key.Namespace)) && c.service(key) == nil {
			found = append(found, c.missingService(same)...)
		}
	}
	return found
}

// NamesMissingService reports whether explain calls the Service of a use missing.
func (c *Checker) NamesMissingService(use snapshot.Use) bool {
	return len(c.missingServices([]snapshot.Use{use})) > 0
}

func (c *Checker) missingService(uses []snapshot.Use) []report.Finding {
	use, key := uses[0], uses[0].Service()
	meant := c.meantBy(uses)
	finding := report.Finding{
		Code: report.ServiceMissing, Severity: severityOf(uses), Objects: objectsOf(use.User, uses),
	}
	sure := c.snap.IsAbsent(key) && !use.Backend.MayBeForeign
	if !sure {
		sign := c.signOfTypo(uses, meant)
		if sign == "" {
			return nil
		}
		if meant == nil || use.Backend.MayBeForeign {
			finding.Severity = report.SeverityWarning
		}
		finding.Facts = append(finding.Facts, findings.Fact("likely a typo", sign))
	}
	absence := "does not exist"
	if !c.snap.FromServer() {
		absence = "is not in the input"
	}
	finding.Message = fmt.Sprintf("%s names Service %s/%s, which %s.", use.Ref(), key.Namespace, key.Name, absence)
	if finding.Severity == report.SeverityError || sure {
		finding.Facts = append(finding.Facts, findings.Fact("breaks", c.whatFails(uses)))
	}
	if near := c.nearest(key); len(near) > 0 && sure {
		finding.Facts = append(finding.Facts, findings.Fact("nearest", strings.Join(near, ", ")))
	}
	if !c.knowsIfUnused(snapshot.KindOf(use.User)) {
		finding.Facts = append(finding.Facts,
			findings.Fact("not checked", "whether requests go there; the snapshot file lacks weights and redirects"))
	}
	finding.Fix = c.fixMissing(uses, meant, sure)
	return one(finding)
}

func (c *Checker) knowsIfUnused(kind kinds.Kind) bool {
	if kind == kinds.Ingress {
		return c.snap.HoldsAnnotationKey(kind, kinds.NginxPrefix+"permanent-redirect")
	}
	return !slices.Contains(kinds.GatewayRoutes, kind) || c.snap.Holds(kind, "spec.rules.backendRefs.weight")
}

// severityOf returns only a warning for webhooks that fail open.
func severityOf(uses []snapshot.Use) report.Severity {
	if uses[0].Role == kinds.Admits && !slices.ContainsFunc(uses, FailsClosed) {
		return report.SeverityWarning
	}
	return report.SeverityError
}

func (c *Checker) nearest(key snapshot.Key) []string {
	return spelling.Nearest(key.Name, snapshot.Names(c.servicesIn(key.Namespace).NamedLike(key.Name)))
}

// meantBy returns the one Service whose name was certainly mistyped, or nil.
func (c *Checker) meantBy(uses []snapshot.Use) *corev1.Service {
	key := uses[0].Service()
	alike := lists.Filter(c.servicesIn(key.Namespace).NamedLike(key.Name), func(service *corev1.Service) bool {
		isPlural := key.Name+"s" == service.Name || key.Name == service.Name+"s"
		return spelling.IsTypo(key.Name, service.Name) || isPlural && c.isUnused(service)
	})
	if len(alike) != 1 || !c.allFit(uses, alike[0]) || c.workloadNamed(key) != nil {
		return nil
	}
	return alike[0]
}

func (c *Checker) allFit(uses []snapshot.Use, service *corev1.Service) bool {
	return lists.Every(uses, func(use snapshot.Use) bool { return c.Fits(use, service) })
}

func (c *Checker) workloadNamed(key snapshot.Key) *snapshot.Workload {
	for _, kind := range []kinds.Kind{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, targets.Rollout} {
		if w := c.snap.Namespace(key.Namespace).Workload(kind.Kind, key.Name); w != nil {
			return w
		}
	}
	return nil
}

// signOfTypo says why a Service that may be installed elsewhere was more likely meant to be in the input.
func (c *Checker) signOfTypo(uses []snapshot.Use, meant *corev1.Service) string {
	use, key := uses[0], uses[0].Service()
	switch {
	case meant != nil:
		return "there is a Service " + meant.Name + ", and it has the port"
	case use.Backend.MayBeForeign || !c.snap.IsUndeployed(use.User):
		return ""
	}
	if w := c.workloadNamed(key); w != nil && !c.isSelected(w) {
		return w.Ref.String() + " is in the input, and no Service selects it"
	}
	for _, near := range c.servicesIn(key.Namespace).NamedLike(key.Name) {
		// Helm and kustomize put a prefix before names, and one reference is easily forgotten.
		byPrefix := strings.HasSuffix(near.Name, "-"+key.Name) || strings.HasSuffix(key.Name, "-"+near.Name)
		if (byPrefix || differsByFiller(key.Name, near.Name)) && c.isUnused(near) && c.allFit(uses, near) {
			return "Service " + near.Name + " has the port, and nothing uses it"
		}
	}
	return ""
}

func (c *Checker) isUnused(service *corev1.Service) bool {
	return len(c.snap.UsesOf(snapshot.KeyOf(service))) == 0
}

func (c *Checker) isSelected(w *snapshot.Workload) bool {
	namespace := c.snap.Namespace(w.Ref.Namespace)
	return len(w.Pods) == 0 || len(namespace.ServicesSelecting(w.Pods[0])) > 0
}

// fillers are the words of a name that do not identify a Service.
var fillers = spelling.SetOf("svc service srv http https app server")

func differsByFiller(a, b string) bool {
	core := func(name string) []string {
		return lists.Filter(spelling.Words(name), func(word string) bool { return !fillers[word] })
	}
	return len(core(a)) > 0 && slices.Equal(core(a), core(b))
}

func (c *Checker) fixMissing(uses []snapshot.Use, meant *corev1.Service, sure bool) *report.Fix {
	use, key := uses[0], uses[0].Service()
	deployed := sure && !c.snap.IsUndeployed(use.User)
	switch {
	case meant != nil && use.Role == kinds.Routes:
		return c.rename("Name Service "+meant.Name+".", uses, meant.Name)
	case meant != nil: // the API server checks the name against the certificate
		return advice("Name Service " + meant.Name + ", if its certificate is for that name.")
	case deployed && use.Role == kinds.Admits && slices.ContainsFunc(uses, FailsClosed):
		return c.FailOpen(uses)
	case deployed && use.Role == kinds.Serves:
		return &report.Fix{
			Summary:     "Install its server again. If that was removed on purpose, delete the APIService.",
			CommandLine: c.commands.On("delete", use.Ref()),
			Warnings:    append(c.commands.Warnings(), "The API is then gone until its APIService is created again."),
		}
	case deployed && use.Role != kinds.Routes:
		return advice("Install its server again, or remove the webhook if that was uninstalled on purpose.")
	}
	summary := fmt.Sprintf("Create Service %s in namespace %s, or correct the name.", key.Name, key.Namespace)
	if elsewhere := c.namespacesWith(key.Name); len(elsewhere) > 0 {
		summary += " There is one in " + prose.Few(elsewhere)
		if snapshot.KindOf(use.User) == kinds.Ingress {
			summary += ", but an Ingress reaches only its own namespace"
		}
		summary += "."
	}
	return advice(summary)
}

func (c *Checker) namespacesWith(name string) []string {
	c.snap.Try(snapshot.Scope{Kind: kinds.Service, Name: name})
	return lists.Map(c.servicesIn("").Named(name), (*corev1.Service).GetNamespace)
}
