package trace

import (
	"fmt"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// This file finds the calls that workloads are known to make, and gives each its verdict.

// KnownCall is a call that a workload makes.
type KnownCall struct {
	*Call
	Workload *snapshot.Workload
	// Named is the Service that the workload names. It need not exist, and is empty for any other address.
	Named snapshot.Key
	// Port is the one that the workload names, or 0.
	Port   int32
	Source calls.Source
	// Uses are the rules of routes for which a controller makes the call.
	Uses []snapshot.Use

	// hasOneLoader is true if the host is in a ConfigMap that no other workload loads.
	hasOneLoader bool
	// logged is the newest message in which the workload says that it cannot reach the target, or nil.
	logged *logline.Message
}

// CallsTo returns the known calls to a Service.
func (t Tracer) CallsTo(service snapshot.Key) []KnownCall {
	return t.judgeAll(t.Checker.Calls().Callers(service))
}

// CallsFrom returns the calls that the settings of a workload name.
func (t Tracer) CallsFrom(workload *snapshot.Workload) []KnownCall {
	return t.judgeAll(t.Checker.Calls().MadeBy(workload))
}

func (t Tracer) judgeAll(callers []calls.Caller) []KnownCall {
	known := make([]KnownCall, 0, len(callers))
	for _, caller := range callers {
		if !t.mayBeMade(caller) {
			continue
		}
		target := t.targetOf(caller.Host)
		known = append(known, KnownCall{
			Call: t.judgeAnyPort(t.clientFor(caller.Workload), target), Workload: caller.Workload,
			Named: caller.Service, Port: caller.Port, Source: caller.Source, hasOneLoader: caller.HasOneLoader,
		})
	}
	return known
}

// mayBeMade leaves out a reference to a resource that is missing, which has a finding of its own.
func (t Tracer) mayBeMade(caller calls.Caller) bool {
	hasPods := caller.Workload.Template != nil || len(caller.Workload.Pods) > 0
	return hasPods && (caller.Source != calls.FromReference || t.Snap.Presence(caller.Service) == snapshot.Present)
}

// targetOf gives a name its domain back, which is not kept of a setting.
func (t Tracer) targetOf(host calls.Host) Target {
	if host.IsQualified() {
		return Target{Host: host.Name + "." + t.zone.Domain(), Port: host.Port}
	}
	return Target{Host: host.Name, Port: host.Port}
}

// clientFor returns the Pods of a workload that run, or else one as it would make it.
func (t Tracer) clientFor(workload *snapshot.Workload) Client {
	client, known := t.memo.clients[workload]
	if !known {
		t.Snap.Try(snapshot.In(kinds.Pod, workload.Ref.Namespace))
		client = Client{workload.Ref, podsToTrace(workload.Pods, workload)}
		t.memo.clients[workload] = client
	}
	return client
}

// isRunning reports whether the workload has Pods, or is going to.
func (k KnownCall) isRunning() bool {
	w := k.Workload
	willRun := w.Template != nil && (w.Wanted > 0 || w.Ref.Kind == kinds.CronJob.Kind)
	return willRun || slices.ContainsFunc(w.Pods, snapshot.IsActive)
}

// NamesNoService reports whether the call fails because the Service that it names does not exist.
func (k KnownCall) NamesNoService() bool {
	return k.StoppedAt == report.StepHostName && k.answer.Missing == k.Named
}

// Severity says how much it matters that the call fails. It is empty if the call may not be made at all:
// a word in a setting only looks like a host, and manifests lack what is installed separately.
func (k KnownCall) Severity() report.Severity {
	byVerdict := severityOf(k.Verdict == report.VerdictPartial)
	switch {
	case !k.Fails():
		return ""
	case k.logged != nil:
		return byVerdict
	case k.NamesNoService():
		return k.severityOfMissing()
	case k.Source == calls.FromSharedSetting, k.StoppedAt == report.StepPort && k.mayUseOtherPort():
		return report.SeverityInfo
	}
	return byVerdict
}

func (k KnownCall) isFault() bool {
	return k.Severity() == report.SeverityError || k.Severity() == report.SeverityWarning
}

// mayUseOtherPort is for a port in a setting that the Service lacks. Charts often list a TLS port beside the
// plain one, in use or not. And a client that is given http://host may add one of the Service's many ports itself.
func (k KnownCall) mayUseOtherPort() bool {
	if k.Service == nil {
		return false
	}
	if k.Port == 80 && len(k.Service.Spec.Ports) > 2 {
		return true
	}
	return slices.ContainsFunc(k.tracer.Checker.Calls().MadeBy(k.Workload), func(other calls.Caller) bool {
		_, offered := portNumbered(k.Service, other.Port)
		return other.Service == k.Named && other.Port != k.Port && offered
	})
}

func (k KnownCall) severityOfMissing() report.Severity {
	isHost := k.Port != 0 || strings.Contains(k.Target.Host, ".svc.")
	isSure := isHost && k.Source != calls.FromSharedSetting
	meant := k.answer.Meant
	// Manifests are often one part of an installation, so there the name must be very close to one that exists.
	isTypo := meant != nil && (meant.Name == k.Named.Name || spelling.Distance(meant.Name, k.Named.Name) <= 2)
	switch isAbsent := k.tracer.Snap.IsAbsent(k.Named); {
	case meant != nil && isSure && (isAbsent || isTypo):
		return severityOf(k.Verdict == report.VerdictPartial)
	case isAbsent && (isSure || isHost && k.hasOneLoader):
		return report.SeverityWarning // the feature that uses it may be switched off
	case isAbsent && isTypo, isSure && meant != nil:
		return report.SeverityInfo
	}
	return ""
}

// finding returns the cause of a call that fails, and says how the call is known.
func (k KnownCall) finding() report.Finding {
	cause := k.Cause()
	cause.Severity = k.Severity()
	involved := k.walk().objects()
	isFurther := func(object report.Object) bool { return !slices.Contains(involved, object) }
	cause.Objects = slices.Concat(involved, lists.Filter(cause.Objects, isFurther))
	if k.hasOldSettings() {
		cause.Fix = k.restart()
	}
	caller := k.Client.Ref.String() + " in " + k.Client.Ref.Namespace
	switch {
	case k.logged != nil:
		cause.Facts = append(cause.Facts, k.tracer.quoteWithPod(*k.logged)...)
	case k.Source == calls.FromReference:
		cause.Facts = append(cause.Facts, findings.Factf("caller", "the ECK resource of %s refers to it", caller))
	case k.Source == calls.FromController:
		cause.Facts = append(cause.Facts, findings.Factf("caller", "%s, as a controller", caller))
	default:
		cause.Facts = append(cause.Facts, findings.Factf("caller", "the settings of %s name it", caller))
	}
	return cause
}

// hasOldSettings reports whether only the log has a name that does not resolve, while a ConfigMap of the
// workload has the name that was meant. That ConfigMap was most likely corrected after the Pods started.
func (k KnownCall) hasOldSettings() bool {
	meant := k.answer.Meant
	if k.Source != calls.FromLog || !k.NamesNoService() || meant == nil {
		return false
	}
	return slices.ContainsFunc(k.tracer.Checker.Calls().MadeBy(k.Workload), func(call calls.Caller) bool {
		return call.Service == snapshot.KeyOf(meant) && call.ConfigMap != ""
	})
}

func (k KnownCall) restart() *report.Fix {
	fix := &report.Fix{Summary: fmt.Sprintf("Its ConfigMap already names %s. A Pod reads its environment only "+
		"when it starts, so restart the Pods if the ConfigMap was changed after that.", k.answer.Meant.Name)}
	if ref := k.Workload.Ref; slices.Contains(rollingKinds, ref.Kind) {
		name := strings.ToLower(ref.Kind) + "/" + ref.Name
		fix.CommandLine = k.tracer.Commands.Command(ref.Namespace, "rollout", "restart", name)
		fix.Warnings = k.tracer.Commands.Warnings()
	}
	return fix
}

// findsServiceDown reports whether the call gets to a Service that has no Pod to answer it.
func (k KnownCall) findsServiceDown() bool {
	return k.Fails() && !k.FailsOnTheWay() && k.Service != nil
}

// isToItself reports whether the workload is behind the Service that it calls.
func (k KnownCall) isToItself() bool {
	pod := k.Client.Pods[0]
	return calls.Selects(k.tracer.Snap, k.Named, pod.Namespace, pod.Labels)
}
