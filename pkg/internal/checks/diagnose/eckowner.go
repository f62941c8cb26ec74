package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// ECK reverts edits to its Services. So the fixes in this file change the ECK resource instead.

// isSpecified reports whether the ECK resource has a field for the spec of this Service.
func isSpecified(f *facts) bool {
	if f.owned.Entry != eck.LogstashAPI {
		return f.owned.Override != nil || f.owned.Entry != ""
	}
	resource := eck.Read(f.snap, f.owned.Owner)
	if resource == nil {
		return true
	}
	entry, _ := resource.ServiceEntry(f.owned.Entry)
	return entry != nil || f.snap.IsUndeployed(resource.Object)
}

// patchOwner returns a fix that sets one field of the Service's spec in its resource. Nil removes it.
func patchOwner(f *facts, summary string, change fields) *report.Fix {
	owner := f.owned.Owner
	if f.owned.Override != nil {
		return f.fixes().Resource(summary, owner, fixes.Merge(change, f.owned.Override...))
	}
	if f.owned.Entry == "" {
		return advice(summary + " ECK reverts edits to this Service, and its resource has no place for them. " +
			"Use a Service of your own.")
	}
	resource := eck.Read(f.snap, owner)
	if resource == nil {
		return advice(fmt.Sprintf("%s ECK reverts edits to this Service, so change spec.services of %s.",
			summary, owner))
	}
	field := slices.Collect(maps.Keys(change))[0]
	value := change[field]
	if selector, ok := value.(fields); ok { // it is set as a whole, so no key has to be set to null
		selector = maps.Clone(selector)
		maps.DeleteFunc(selector, func(_ string, value any) bool { return value == nil })
		value = selector
	}
	return f.fixes().Resource(summary, owner,
		inLogstashService(resource, f.owned.Entry, value, "service", "spec", field))
}

// inLogstashService sets a value in an entry of spec.services, and adds the entry if need be.
func inLogstashService(resource *eck.Resource, name string, value any, path ...string) fixes.Patch {
	if entry, index := resource.ServiceEntry(name); entry != nil {
		return fixes.InEntry(eck.ServicesPath, index, entry, value, path...)
	}
	// Only the API's Service exists without an entry. With one it gets no defaults, so they are written out.
	port := fields{"name": eck.LogstashAPI, "port": eck.Logstash.HTTPPort}
	spec := fields{"clusterIP": corev1.ClusterIPNone, "ports": []any{port}}
	entry := fields{"name": name, "service": fields{"spec": spec}}
	place := entry
	for _, key := range path[:len(path)-1] {
		if place[key] == nil {
			place[key] = fields{}
		}
		place, _ = place[key].(fields)
	}
	place[path[len(path)-1]] = value
	return fixes.Append(resource.Object.Object, eck.ServicesPath, entry)
}

// withNumberedTargets replaces named target ports with their numbers. ECK treats a name as unset, and then keeps
// the target that the Service already has.
func withNumberedTargets(f *facts, ports []corev1.ServicePort) []corev1.ServicePort {
	return lists.Map(ports, func(port corev1.ServicePort) corev1.ServicePort {
		if len(f.servers) > 0 {
			if number, resolves := f.targetOn(f.servers[0], port); resolves {
				port.TargetPort = intstr.FromInt32(number)
			}
		}
		return port
	})
}

// overriddenSelector explains why a Service that ECK created is empty although its resource has Pods. The owner
// of the Service shows which Pods are meant, even if their labels are very different from the selector.
func overriddenSelector(f *facts) []report.Finding {
	if f.owned == nil || f.owned.Override == nil && f.owned.Entry == "" {
		return nil
	}
	owner := f.owned.Owner
	pods := lists.Filter(f.namespace.PodsMatching(owner.Selector()), snapshot.IsActive)
	if len(pods) == 0 || !setsSelector(f) || isNarrowedOnPurpose(f) {
		return nil
	}
	place := strings.Join(f.owned.Override, ".")
	if f.owned.Entry != "" {
		place = "spec.services"
	}
	restored := f.service.DeepCopy()
	restored.Spec.Selector = owner.Selector()
	fix := patchOwner(f, "Remove the selector from the resource. ECK's own then applies.", fields{"selector": nil})
	return one(report.Finding{
		Code: report.SelectorMismatch, Severity: errorIf(f.hasEmptyPort), Objects: f.with(owner.Ref()),
		Message: fmt.Sprintf("The selector in %s of %s replaces ECK's own, and matches no Pod.", place, owner),
		Facts: []report.Fact{
			selectorFact(f), findings.Factf("its Pods", "%s; %s", prose.Labels(owner.Selector()), podSummary(pods)),
		},
		Fix: predictFor(f, fix, restored),
	})
}

// isNarrowedOnPurpose reports whether the selector, once a typo is corrected, picks some nodes of its own cluster.
func isNarrowedOnPurpose(f *facts) bool {
	if f.owned.Owner.Product != eck.Elasticsearch || len(f.neighbors.Misses) == 0 {
		return false
	}
	corrected, _ := f.match.Correction(f.neighbors)
	nearest, _ := eck.Identify(f.service.Namespace, f.neighbors.Misses[0].Labels)
	return corrected != nil && nearest == f.owned.Owner
}

// setsSelector reports whether the ECK resource sets the Service's selector. If the resource was not read, it
// assumes so.
func setsSelector(f *facts) bool {
	resource := eck.Read(f.snap, f.owned.Owner)
	if resource == nil {
		return true
	}
	if f.owned.Entry == "" {
		return resource.Field(append(slices.Clip(f.owned.Override), "selector")...) != nil
	}
	entry, _ := resource.ServiceEntry(f.owned.Entry)
	return snapshot.Field(entry, "service", "spec", "selector") != nil
}
