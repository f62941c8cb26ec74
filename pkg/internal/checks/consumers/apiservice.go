package consumers

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// fields is a map within an unstructured object.
type fields = map[string]any

func fieldsOf(object snapshot.Object) fields {
	if custom, ok := object.(*unstructured.Unstructured); ok {
		return custom.Object
	}
	return nil
}

// condition is an entry of a status.
type condition struct {
	kind, reason, message string
	since                 time.Time
}

// falseCondition returns the condition of a type, if its status is False.
func falseCondition(status fields, kind string) (found condition, isFalse bool) {
	entry, isFalse := lists.Find(snapshot.Maps(status, "conditions"), func(entry fields) bool {
		return entry["type"] == kind && entry["status"] == "False"
	})
	found = condition{kind: kind, reason: snapshot.Text(entry, "reason"), message: snapshot.Text(entry, "message")}
	found.since, _ = time.Parse(time.RFC3339, snapshot.Text(entry, "lastTransitionTime"))
	return found, isFalse
}

func (c condition) fact() report.Fact {
	return findings.Fact(c.kind, strings.TrimSuffix(cmp.Or(c.reason, "False")+": "+c.message, ": "))
}

func apiOf(apiService snapshot.Object) string {
	version, group, _ := strings.Cut(apiService.GetName(), ".") // the API server enforces this name
	return group + "/" + version
}

// availability reports an APIService that the API server cannot use.
func (c *Checker) availability(user snapshot.Object) []report.Finding {
	if snapshot.KindOf(user) != kinds.APIService {
		return nil
	}
	uses := liveUses(user)
	status, _ := fieldsOf(user)["status"].(fields)
	available, isFalse := falseCondition(status, "Available")
	if !isFalse || len(uses) == 0 {
		return nil
	}
	// A finding about the reference says more.
	service := c.service(uses[0].Service())
	if c.IsKnownAbsent(uses[0].Service()) || service != nil && !c.Fits(uses[0], service) {
		return nil
	}
	return one(report.Finding{
		Code: report.APIServiceUnavailable, Severity: report.SeverityError, Objects: objectsOf(user, uses),
		Message: fmt.Sprintf("The API server cannot use %s, so the API %s is not served.", uses[0].Ref(), apiOf(user)),
		Facts:   []report.Fact{available.fact(), findings.Fact("also", "namespaces cannot finish deleting")},
		Since:   available.since,
		Fix:     c.fixAvailability(uses[0], available),
	})
}

// discoveryFailures are the words of the API server's complaint, and what to do about each.
var discoveryFailures = []struct{ words, advice string }{
	{": 404", "The server answers, but does not serve this API. Check its group and version, " +
		"and that the Service's port leads to the right container."},
	{": 401", "The server does not know the API server's client certificate. " +
		"Let it read the ConfigMap extension-apiserver-authentication in kube-system, and restart it."},
	{": 403", "The server refuses the API server. Bind its ServiceAccount to system:auth-delegator."},
	{": 50", "The server answers with an error. Its log says why."},
	{"x509", "The API server does not trust the certificate. Renew spec.caBundle, or the certificate."},
	{"HTTP response to HTTPS", "The port speaks plain HTTP. Point the Service at the server's TLS port."},
	{"unsupported service type", "This API server calls Pods directly, so the Service cannot be an ExternalName."},
	{"connection refused", "Nothing listens there. Check the Service's targetPort."},
}

func (c *Checker) fixAvailability(use snapshot.Use, available condition) *report.Fix {
	if available.reason != "FailedDiscoveryCheck" {
		return &report.Fix{
			Summary:         fmt.Sprintf("Give Service %s ready endpoints on its port.", use.Backend.Name),
			InvestigateLine: c.commands.Plugin(use.Backend.Namespace, "explain", use.Backend.Name),
		}
	}
	for _, failure := range discoveryFailures {
		if strings.Contains(available.message, failure.words) {
			return advice(failure.advice)
		}
	}
	return advice("The control plane does not reach the Pods. Open their port to it in firewalls and " +
		"NetworkPolicies, or run them with hostNetwork where it has no route to the Pod network.")
}
