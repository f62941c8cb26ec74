package consumers

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// webhook is an entry of either kind of configuration. They share all the fields that are kept.
type webhook struct {
	admissionv1.ValidatingWebhook
	// pointer is its JSON pointer.
	pointer string
}

func webhookOf(use snapshot.Use) webhook {
	var hook webhook
	for i, entry := range snapshot.Maps(fieldsOf(use.User), "webhooks") {
		if entry["name"] == use.Rule.Name {
			hook.pointer = fmt.Sprintf("/webhooks/%d", i)
			// The API server would refuse what does not convert, so it has no rules that match.
			_ = runtime.DefaultUnstructuredConverter.FromUnstructured(entry, &hook.ValidatingWebhook)
			break
		}
	}
	return hook
}

// FailsClosed reports whether a use is an admission webhook that refuses writes while it does not answer.
func FailsClosed(use snapshot.Use) bool {
	if use.Role != kinds.Admits || use.Backend.Unused {
		return false
	}
	if policy := webhookOf(use).FailurePolicy; policy != nil {
		return *policy == admissionv1.Fail
	}
	return !strings.HasSuffix(use.Ref().APIVersion, "/v1beta1")
}

func isEmpty(selector *metav1.LabelSelector) bool {
	return selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

func (w webhook) isSelective() bool {
	return !isEmpty(w.NamespaceSelector) || !isEmpty(w.ObjectSelector) || len(w.MatchConditions) > 0
}

// SeesPodCreation reports whether a webhook's rules include the creation of Pods.
func SeesPodCreation(use snapshot.Use) bool {
	return slices.ContainsFunc(webhookOf(use).Rules, func(rule admissionv1.RuleWithOperations) bool {
		// The subresource "*" includes the resource itself.
		isPods := func(resource string) bool {
			return slices.Contains([]string{"pods", "pods/*", "*", "*/*"}, resource)
		}
		return (slices.Contains(rule.Operations, admissionv1.Create) || slices.Contains(rule.Operations, "*")) &&
			(slices.Contains(rule.APIGroups, "") || slices.Contains(rule.APIGroups, "*")) &&
			slices.ContainsFunc(rule.Resources, isPods) &&
			(rule.Scope == nil || *rule.Scope != admissionv1.ClusterScope)
	})
}

// Intercepts reports whether a webhook is sure to be asked before a Pod is created.
// It reads nothing more, so a selector on the labels of a Namespace that was not read does not match.
func (c *Checker) Intercepts(use snapshot.Use, namespace string, podLabels map[string]string) bool {
	hook := webhookOf(use)
	if !SeesPodCreation(use) || len(hook.MatchConditions) > 0 || !admits(hook.ObjectSelector, podLabels) {
		return false
	}
	selected, known := routes.SelectsNamespace(c.snap, hook.NamespaceSelector, namespace)
	return selected && known
}

// letsThrough reports whether a webhook is sure to let a Pod be created while it does not answer.
func (c *Checker) letsThrough(use snapshot.Use, namespace string, podLabels map[string]string) bool {
	hook := webhookOf(use)
	selected, known := routes.SelectsNamespace(c.snap, hook.NamespaceSelector, namespace)
	return !FailsClosed(use) || !SeesPodCreation(use) || !admits(hook.ObjectSelector, podLabels) || known && !selected
}

// admits takes a selector that is not set as one that matches everything.
func admits(selector *metav1.LabelSelector, set map[string]string) bool {
	if selector == nil {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(labels.Set(set))
}

var (
	failedCall = regexp.MustCompile(`failed calling (?:admission )?webhook "([^"]+)"`)
	calledURL  = regexp.MustCompile(`https://([a-z0-9-]+)\.([a-z0-9-]+)\.svc[:/]`)
)

// FailedCall is a call to a webhook that got no answer, as the API server reports it.
type FailedCall struct {
	Webhook string
	Service snapshot.Key
	// Uses are the webhooks of the same configuration that call that Service. It is empty if none was read.
	Uses []snapshot.Use
}

// NoLongerBlocks reports whether the configuration was changed since, and now lets such a Pod pass.
func (c *Checker) NoLongerBlocks(call FailedCall, w *snapshot.Workload) bool {
	return len(call.Uses) > 0 && lists.Every(call.Uses, func(use snapshot.Use) bool {
		return c.letsThrough(use, w.Ref.Namespace, w.TemplateLabels())
	})
}

// FailedCallIn reads a refusal. A webhook that answered no, or one outside the cluster, is not found.
func (c *Checker) FailedCallIn(refusal string) (call FailedCall, found bool) {
	name := failedCall.FindStringSubmatch(refusal)
	if name == nil {
		return call, false
	}
	call.Webhook = name[1]
	if url := calledURL.FindStringSubmatch(refusal); url != nil {
		call.Service = snapshot.Key{Kind: kinds.Service, Namespace: url[2], Name: url[1]}
	}
	for _, kind := range kinds.WithRole(kinds.Admits) {
		for _, configuration := range snapshot.List[snapshot.Object](c.snap, kind, "") {
			uses := c.snap.UsesIn(configuration)
			named, isHere := lists.Find(uses, func(use snapshot.Use) bool {
				return use.Rule.Name == call.Webhook && (call.Service.Name == "" || call.Service == use.Service())
			})
			if isHere {
				call.Service = named.Service()
				call.Uses = lists.Filter(uses, func(use snapshot.Use) bool { return use.Service() == call.Service })
				return call, true
			}
		}
	}
	return call, call.Service.Name != ""
}

// patchWebhooks sets one field of some webhooks of a configuration.
// An operator that owns it is most likely what is down, so the patch is offered even then.
func (c *Checker) patchWebhooks(
	summary string, uses []snapshot.Use, field string, value func(webhook) any,
) *report.Fix {
	var operations []fixes.Operation
	for _, use := range uses {
		hook := webhookOf(use)
		operations = append(operations,
			fixes.Test(hook.pointer+"/name", use.Rule.Name),
			fixes.Add(hook.pointer+"/"+field, value(hook)))
	}
	return c.fixes().InPlace(summary, uses[0].User, jsonPatch(operations))
}

// FailOpen returns the fix that lets writes pass some webhooks of a configuration, whose Service is gone.
func (c *Checker) FailOpen(uses []snapshot.Use) *report.Fix {
	summary := "Install its server again, or delete " + uses[0].Ref().String() +
		" if that was uninstalled. Until then, this lets writes through."
	ignore := func(webhook) any { return admissionv1.Ignore }
	fix := c.patchWebhooks(summary, lists.Filter(uses, FailsClosed), "failurePolicy", ignore)
	fix.Warnings = append(fix.Warnings, "Risk: whatever the webhook would refuse or change is then admitted as it is.")
	return fix
}

// namingLabels are those that most often identify the Pods of one application.
var namingLabels = []string{"app.kubernetes.io/name", "app", "k8s-app", "name"}

// Exempt returns the fix that keeps some webhooks of a configuration off the Pods that a selector matches.
// Unlike failing open, it lets no other Pod start without what the webhook does to it.
func (c *Checker) Exempt(uses []snapshot.Use, selector map[string]string) *report.Fix {
	key, found := lists.Find(namingLabels, func(key string) bool { return selector[key] != "" })
	if !found {
		key = slices.Min(slices.Collect(maps.Keys(selector)))
	}
	exemption := metav1.LabelSelectorRequirement{
		Key: key, Operator: metav1.LabelSelectorOpNotIn, Values: []string{selector[key]},
	}
	label := prose.Labels(map[string]string{key: selector[key]})
	summary := "Exempt the webhook's own Pods, by their label " + label + "."
	fix := c.patchWebhooks(summary, uses, "objectSelector", func(hook webhook) any {
		narrowed := &metav1.LabelSelector{}
		if hook.ObjectSelector != nil {
			narrowed = hook.ObjectSelector
		}
		narrowed.MatchExpressions = append(narrowed.MatchExpressions, exemption)
		return narrowed
	})
	fix.Warnings = append(fix.Warnings, "Risk: anyone can then get an object past the webhook with that label. "+
		"For a lasting fix, give the webhook a namespace of its own and leave that out by namespaceSelector.")
	return fix
}
