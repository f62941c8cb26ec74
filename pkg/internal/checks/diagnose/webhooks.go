package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/checks/consumers"
	"kubectl-es-services/pkg/internal/checks/podstate"
	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file is for Pods that cannot be created because an admission webhook does not answer.

// refusedByItself returns the call that failed, if the Service's own webhook keeps a workload's Pods out.
func refusedByItself(f *facts, w *snapshot.Workload, refusal string) (call consumers.FailedCall, found bool) {
	call, found = f.Consumers().FailedCallIn(refusal)
	isOwn := found && call.Service == snapshot.KeyOf(f.service)
	return call, isOwn && f.isDown() && !f.Consumers().NoLongerBlocks(call, w)
}

// webhookBlocksItself finds a webhook that must answer before the Pods that answer it can be created.
func webhookBlocksItself(f *facts) []report.Finding {
	hooks := lists.Filter(f.uses(), func(use snapshot.Use) bool {
		return consumers.FailsClosed(use) && consumers.SeesPodCreation(use)
	})
	if len(f.workloads) == 0 || len(hooks) == 0 && !f.isDown() {
		return nil
	}
	w := f.workloads[0]
	var refusal string
	if f.isDown() && !f.endpoints.Undeployed {
		refusal = podstate.Refusal(f.snap, w)
	}
	if f.isDown() && len(hooks) > 0 {
		f.snap.Try(snapshot.Scope{Kind: kinds.Namespace, Name: f.service.Namespace})
	}
	call, refused := refusedByItself(f, w, refusal)
	if refused && len(call.Uses) == 0 {
		return one(blocksItself(f, w, "Webhook "+call.Webhook, refusal))
	}
	var found []report.Finding
	for _, uses := range consumers.ByUser(hooks) {
		isNamed := func(use snapshot.Use) bool {
			return refused && use.User == call.Uses[0].User && use.Rule.Name == call.Webhook
		}
		blocking := lists.Filter(uses, func(use snapshot.Use) bool {
			return isNamed(use) || f.Consumers().Intercepts(use, f.service.Namespace, w.TemplateLabels())
		})
		if len(blocking) == 0 {
			continue
		}
		finding := blocksItself(f, w, blocking[0].Ref().String(), refusal)
		finding.Objects = append(finding.Objects, blocking[0].Ref())
		finding.Fix = f.Consumers().Exempt(blocking, f.service.Spec.Selector)
		if refused {
			finding.Fix.Warnings = append(finding.Fix.Warnings, retryWarning)
		} else {
			lowerSeverity(f, &finding, blocking[0].Ref(), w)
		}
		found = append(found, finding)
	}
	return found
}

const retryWarning = "Controllers try again less and less often, so Pods may take 17 minutes to appear. " +
	"kubectl rollout restart makes them try at once."

var failsClosed = findings.Fact("failurePolicy", "Fail")

func blocksItself(f *facts, w *snapshot.Workload, webhook, refusal string) report.Finding {
	return report.Finding{
		Code: report.WebhookBlocksItself, Severity: report.SeverityError, Objects: f.with(w.Ref),
		Message: fmt.Sprintf("%s must approve the Pods of %s, and only those Pods can answer for it.", webhook, w.Ref),
		Facts:   []report.Fact{failsClosed, findings.Fact("refusal", refusal)},
		Fix:     advice("Exempt these Pods in the webhook's objectSelector, which needs cluster-wide permissions."),
	}
}

// lowerSeverity rewords a deadlock that is possible, but has not stopped any Pod yet.
func lowerSeverity(f *facts, finding *report.Finding, webhook report.Object, w *snapshot.Workload) {
	finding.Facts = []report.Fact{failsClosed} // there is no refusal to show
	if f.isDown() && !f.endpoints.Undeployed {
		finding.Severity = report.SeverityWarning
		finding.Message = fmt.Sprintf("While the Service is down, %s refuses new Pods of %s too, "+
			"so a fixed version cannot start.", webhook, w.Ref)
		return
	}
	finding.Severity = report.SeverityInfo
	finding.Message = fmt.Sprintf("%s must approve its own Pods. Whenever %s has none ready, it cannot get any.",
		webhook, w.Ref)
}

// explainByWebhook adds to a refusal of Pods the Service of the webhook that did not answer.
func explainByWebhook(f *facts, finding *report.Finding, w *snapshot.Workload, refusal string) {
	call, found := f.Consumers().FailedCallIn(refusal)
	if !found {
		return
	}
	if f.Consumers().NoLongerBlocks(call, w) {
		finding.Fix.Summary = "Webhook " + call.Webhook + " no longer stands in their way. " + retryWarning
		return
	}
	key := call.Service
	name := key.Namespace + "/" + key.Name
	for _, kind := range []kinds.Kind{kinds.Pod, kinds.Endpoints, kinds.EndpointSlice} { // in one round trip
		f.snap.Try(snapshot.In(kind, key.Namespace))
	}
	read := f.snap.Try(snapshot.In(kinds.Service, key.Namespace))
	exists := read && f.snap.Service(key.Namespace, key.Name) != nil
	saidEmpty := strings.Contains(refusal, "no endpoints available")
	saidMissing := strings.Contains(refusal, fmt.Sprintf("service %q not found", key.Name))
	condition := "is down"
	switch {
	case f.snap.IsAbsent(key), !exists && saidMissing:
		condition = "does not exist"
		finding.Fix = advice("Install the webhook's server again, or remove the webhook if that was uninstalled.")
		if slices.ContainsFunc(call.Uses, consumers.FailsClosed) {
			finding.Fix = f.Consumers().FailOpen(call.Uses)
		}
	case key == snapshot.KeyOf(f.service) && f.isDown(): // webhookBlocksItself reports that
		return
	case exists && f.ServesNothing(key, 0), !exists && saidEmpty:
		finding.Fix = &report.Fix{
			Summary:         "Fix Service " + name + " first.",
			InvestigateLine: f.commands.Plugin(key.Namespace, "explain", key.Name),
		}
	case saidEmpty || saidMissing:
		finding.Fix.Summary = "The webhook's Service " + name + " has endpoints again. " + retryWarning
		return
	default:
		finding.Fix.Summary = "The API server gets no answer from the webhook at Service " + name + ". " +
			"Check its certificate and caBundle, and that the control plane can reach its Pods."
		return
	}
	finding.CausedBy = &report.Object{APIVersion: "v1", Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name}
	finding.Message += fmt.Sprintf(" Webhook %s needs Service %s, which %s.", call.Webhook, name, condition)
}
