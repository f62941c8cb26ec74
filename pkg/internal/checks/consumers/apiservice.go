package consumers

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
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

func conditionFact(condition *metav1.Condition) report.Fact {
	text := cmp.Or(condition.Reason, string(condition.Status)) + ": " + condition.Message
	return findings.Fact(condition.Type, strings.TrimSuffix(text, ": "))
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
	uses := c.liveUses(user)
	status, _ := kinds.Decode[struct { // a server has checked it
		Conditions []metav1.Condition `json:"conditions"`
	}](user, "status")
	available := routes.FalseCondition(status.Conditions, "Available")
	if available == nil || len(uses) == 0 {
		return nil
	}
	// A finding about the reference says more.
	service := c.service(uses[0].Service())
	if c.snap.IsAbsent(uses[0].Service()) || service != nil && !c.Fits(uses[0], service) {
		return nil
	}
	return one(report.Finding{
		Code: report.APIServiceUnavailable, Severity: report.SeverityError, Objects: objectsOf(user, uses),
		Message: fmt.Sprintf("The API server cannot use %s, so the API %s is not served.", uses[0].Ref(), apiOf(user)),
		Facts:   []report.Fact{conditionFact(available), findings.Fact("also", "namespaces cannot finish deleting")},
		Since:   available.LastTransitionTime.Time,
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

func (c *Checker) fixAvailability(use snapshot.Use, available *metav1.Condition) *report.Fix {
	if available.Reason != "FailedDiscoveryCheck" {
		return &report.Fix{
			Summary:         fmt.Sprintf("Give Service %s ready endpoints on its port.", use.Backend.Name),
			InvestigateLine: c.commands.Plugin(use.Backend.Namespace, "explain", use.Backend.Name),
		}
	}
	for _, failure := range discoveryFailures {
		if strings.Contains(available.Message, failure.words) {
			return advice(failure.advice)
		}
	}
	return advice("The control plane does not reach the Pods. Open their port to it in firewalls and " +
		"NetworkPolicies, or run them with hostNetwork where it has no route to the Pod network.")
}
