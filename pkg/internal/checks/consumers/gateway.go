package consumers

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// acceptance finds a route of the Gateway API that a parent does not serve, or whose references it refuses.
func (c *Checker) acceptance(route snapshot.Object) []report.Finding {
	if !slices.Contains(kinds.GatewayRoutes, snapshot.KindOf(route)) || route.GetDeletionTimestamp() != nil {
		return nil
	}
	if !c.snap.Holds(snapshot.KindOf(route), "spec.parentRefs") {
		return nil
	}
	parents := c.Routes.ParentsOf(route)
	var found []report.Finding
	for _, parent := range parents {
		found = append(found, c.parentFault(route, parent, parent.Attached())...)
	}
	for i := range found {
		if len(found) < len(parents) && found[i].Severity == report.SeverityError { // another parent serves it
			found[i].Severity = report.SeverityWarning
		}
	}
	return append(found, c.refusedReferences(route, parents, kinds.RulesOf(route), c.liveUses(route))...)
}

// parentFault returns the first reason why one parent does not serve a route on some listeners.
func (c *Checker) parentFault(
	route snapshot.Object, parent routes.Parent, listeners []*routes.Listener,
) []report.Finding {
	found := lists.First(slices.Concat(
		c.refusal(route, parent), brokenListener(route, listeners), c.unreadyGateway(route, parent)), 1)
	for i := range found {
		found[i].Objects = objectsOf(route, c.liveUses(route))
	}
	return found
}

// refusal explains the controller's refusal by the rules of the Gateway API, or predicts one from them.
func (c *Checker) refusal(route snapshot.Object, parent routes.Parent) []report.Finding {
	refused := routes.FalseCondition(parent.Conditions, "Accepted")
	if len(parent.Conditions) > 0 && refused == nil {
		return nil
	}
	found := c.predictRefusal(route, parent)
	if refused == nil {
		return found
	}
	if len(found) == 0 {
		found = one(report.Finding{
			Code:    report.RouteNotAccepted,
			Message: fmt.Sprintf("%s does not accept %s.", parent, snapshot.Ref(route)),
			Fix:     advice("Change the route, or the Gateway's listeners, as the controller says."),
		})
	}
	found[0].Severity = report.SeverityError
	found[0].Since = refused.LastTransitionTime.Time
	found[0].Facts = append([]report.Fact{conditionFact(refused)}, found[0].Facts...)
	return found
}

func (c *Checker) predictRefusal(route snapshot.Object, parent routes.Parent) []report.Finding {
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonNoListener,
	}
	switch {
	case parent.Owner == nil:
		return c.missingParent(route, parent)
	case parent.NotAllowed:
		finding.Message = fmt.Sprintf("%s attaches to %s, which %s does not allow.",
			snapshot.Ref(route), parent, snapshot.Ref(parent.Gateway.Object))
		finding.Fix = advice("Admit the namespace " + parent.Namespace + " in the Gateway's spec.allowedListeners.")
		return one(finding)
	case len(parent.Attached()) > 0:
		c.snap.Holds(kinds.Gateway, "spec.listeners.hostname") // if not, a note says that hosts were not compared
		return nil
	}
	finding.Message = fmt.Sprintf("No listener of %s takes %s.", parent, snapshot.Ref(route))
	finding.Facts = lists.Map(parent.Attachments, func(attachment routes.Attachment) report.Fact {
		return findings.Fact("listener "+string(attachment.Listener.Name), attachment.Objection)
	})
	finding.Fix = advice("Change the route's parentRefs or hostnames, or a listener's hostname or allowedRoutes.")
	return one(finding)
}

// missingParent needs a sign of a typo where the parent may be installed separately.
func (c *Checker) missingParent(route snapshot.Object, parent routes.Parent) []report.Finding {
	isRead := parent.Kind == kinds.Gateway || parent.Kind == kinds.ListenerSet
	if !isRead || parent.Name == "" || !c.snap.Try(snapshot.In(parent.Kind, parent.Namespace)) {
		return nil
	}
	if c.snap.Presence(parent.Key) == snapshot.Present { // but its listeners could not be read
		return nil
	}
	isTypo := func(other snapshot.Object) bool {
		return other.GetNamespace() == parent.Namespace && spelling.IsTypo(parent.Name, other.GetName())
	}
	all := snapshot.List[snapshot.Object](c.snap, parent.Kind, "")
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonGatewayMissing,
		Message: fmt.Sprintf("%s attaches to %s, which does not exist.", snapshot.Ref(route), parent),
		Fix:     advice("Correct spec.parentRefs. A Gateway of another namespace needs that namespace there."),
	}
	if !parent.Missing && !slices.ContainsFunc(all, isTypo) {
		sameName := c.inOtherNamespace(route, parent, all)
		if sameName == nil {
			return nil
		}
		if c.snap.IsUndeployed(sameName) || c.snap.IsUndeployed(route) { // one of that name may be installed separately
			finding.Severity = report.SeverityWarning
		}
	}
	c.snap.Try(snapshot.Scope{Kind: parent.Kind, Name: parent.Name})
	for _, other := range all {
		if other.GetName() == parent.Name || isTypo(other) {
			finding.Facts = append(finding.Facts, findings.Fact("nearest", other.GetNamespace()+"/"+other.GetName()))
		}
	}
	return one(finding)
}

// inOtherNamespace returns the parent that a route would reach if it had named that one's namespace.
func (c *Checker) inOtherNamespace(
	route snapshot.Object, parent routes.Parent, all []snapshot.Object,
) snapshot.Object {
	// A manifest without a namespace counts as in default, and may be meant for any.
	isPlaced := func(object snapshot.Object) bool {
		return object.GetNamespace() != metav1.NamespaceDefault || !c.snap.IsUndeployed(object)
	}
	if !isPlaced(route) || parent.Namespace != route.GetNamespace() {
		return nil
	}
	sameName, _ := lists.Find(all, func(o snapshot.Object) bool { return o.GetName() == parent.Name && isPlaced(o) })
	return sameName
}

// brokenListener reports a listener that takes a route, and whose own status says that it does not work.
func brokenListener(route snapshot.Object, listeners []*routes.Listener) []report.Finding {
	broken := lists.Filter(listeners, func(listener *routes.Listener) bool { return listener.Fault() != nil })
	if len(broken) == 0 {
		return nil
	}
	listener, fault := broken[0], broken[0].Fault()
	name := fmt.Sprintf("listener %s of %s", listener.Name, snapshot.Ref(listener.Owner.Object))
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonGatewayNotReady,
		Message: fmt.Sprintf("%s attaches to %s, which its controller refuses.", snapshot.Ref(route), name),
		Facts:   []report.Fact{conditionFact(fault)},
		Fix:     advice("Fix the listener, as the controller says."),
	}
	if len(broken) < len(listeners) {
		finding.Severity = report.SeverityWarning
	}
	if fault.Reason == "InvalidCertificateRef" || fault.Reason == "RefNotPermitted" {
		finding.Code, finding.Reason = report.CertificateInvalid, report.ReasonSecretMissing
		finding.Message = fmt.Sprintf("%s attaches to %s, whose certificate the controller cannot use.",
			snapshot.Ref(route), name)
		if secret := listener.Certificate(); secret.Name != "" {
			finding.Facts = append(finding.Facts, findings.Fact("Secret", secret.Namespace+"/"+secret.Name))
		}
		finding.Fix = advice("Create the Secret, with tls.crt and tls.key. " +
			"In another namespace it needs a ReferenceGrant.")
	}
	return one(finding)
}

// unreadyGateway reports a Gateway or a ListenerSet whose own status says that it does not work.
func (c *Checker) unreadyGateway(route snapshot.Object, parent routes.Parent) []report.Finding {
	finding := report.Finding{
		Code: report.RouteNotAccepted, Severity: report.SeverityError, Reason: report.ReasonGatewayNotReady,
		Fix: advice("Fix the Gateway, or the controller of its GatewayClass."),
	}
	for _, owner := range []*routes.ListenerOwner{parent.Gateway, parent.Owner} {
		if owner == nil {
			continue
		}
		key := snapshot.KeyOf(owner.Object)
		attaches := fmt.Sprintf("%s attaches to %s %s/%s", snapshot.Ref(route), key.Kind.Kind, key.Namespace, key.Name)
		if refused := routes.FalseCondition(owner.Status.Conditions, "Accepted"); refused != nil {
			finding.Message = attaches + ", which its controller refuses."
			finding.Facts = []report.Fact{conditionFact(refused)}
			return one(finding)
		}
		programmed := meta.FindStatusCondition(owner.Status.Conditions, "Programmed")
		if programmed != nil && programmed.Status != metav1.ConditionTrue {
			finding.Severity = report.SeverityWarning // one without an address can still answer on a node port
			if c.snap.Time.Sub(owner.Object.GetCreationTimestamp().Time) < FairWait {
				finding.Severity = report.SeverityInfo
			}
			finding.Message = attaches + ", which is not programmed."
			finding.Facts = []report.Fact{conditionFact(programmed)}
			return one(finding)
		}
	}
	return nil
}
