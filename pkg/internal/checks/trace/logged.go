package trace

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"kubectl-es-services/pkg/internal/model/findings"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/model/targets"
	"kubectl-es-services/pkg/internal/rules/calls"
	"kubectl-es-services/pkg/internal/rules/dns"
	"kubectl-es-services/pkg/internal/rules/logline"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// This file finds the calls that the log of a workload complains about.

// quote returns a message as evidence.
func (t Tracer) quote(message logline.Message) []report.Fact {
	label := "log"
	if age := t.Snap.Time.Sub(message.Time); t.Snap.Live && !message.Time.IsZero() {
		label += ", " + duration.ShortHumanDuration(max(age, time.Second)) + " ago"
	}
	return lists.Map(message.Quote(), func(line string) report.Fact { return findings.Fact(label, line) })
}

// quoteWithPod is quote for a finding that does not name the Pod already.
func (t Tracer) quoteWithPod(message logline.Message) []report.Fact {
	return append(t.quote(message), findings.Fact("log of", "Pod "+message.Pod.Namespace+"/"+message.Pod.Name))
}

const firstEphemeralPort = 32768

// callsIn returns the calls that a complaint in the log of a workload is about. The likeliest comes first.
func (t Tracer) callsIn(complaint calls.Complaint, workload *snapshot.Workload) []KnownCall {
	var found, outside []KnownCall
	for _, host := range complaint.Hosts {
		call := t.loggedCall(workload, host)
		// A name that resolves belongs to a host, even if that is not a Service.
		isMissing := complaint.AboutLookup && len(found) == 0 || strings.Contains(host.Host+".", ".svc.")
		isOwnName := snapshot.Get[*corev1.Pod](t.Snap, kinds.Pod, workload.Ref.Namespace, host.Host) != nil
		switch {
		case host.Port >= firstEphemeralPort && call.StoppedAt == report.StepPort: // it is a client's own port
		case call.Named.Name == "":
			outside = append(outside, call)
		case !call.NamesNoService() || isMissing && !isOwnName:
			found = append(found, call)
		}
	}
	for _, address := range complaint.Addresses {
		// A line about a lookup has the address of the DNS server too.
		if service := t.serviceWithIP(address.Addr()); service != nil && address.Port() != dnsPort {
			call := t.loggedCall(workload, Target{Host: address.Addr().String(), Port: int32(address.Port())})
			call.Named = snapshot.KeyOf(service)
			found = append(found, call)
		}
	}
	for _, word := range complaint.Words {
		if t.Snap.Service(workload.Ref.Namespace, word) != nil {
			found = append(found, t.loggedCall(workload, Target{Host: word}))
		}
	}
	// A server's log also has the public hosts that its clients ask for or come from.
	isInside := func(address netip.AddrPort) bool {
		return address.Port() != dnsPort && (address.Addr().IsPrivate() || address.Addr().IsLoopback())
	}
	if len(complaint.Hosts) == 1 && complaint.NoAnswer && !slices.ContainsFunc(complaint.Addresses, isInside) {
		found = append(found, outside...)
	}
	return found
}

func (t Tracer) loggedCall(workload *snapshot.Workload, target Target) KnownCall {
	call := KnownCall{
		Call: t.judgeAnyPort(t.clientFor(workload), target), Workload: workload, Port: target.Port,
		Source: calls.FromLog,
	}
	if named, inside := dns.ServiceMeant(t.Snap, workload.Ref.Namespace, target.Host); inside {
		call.Named = named
	}
	return call
}

// recentTroubles returns what the Pods of a visit have recently said is wrong, the newest first.
func (t Tracer) recentTroubles(here visit, sentAt time.Time) []logline.Message {
	if !t.FollowsLogs {
		return nil
	}
	most := logsOfOthers
	if isLogged(here.way) {
		most = logsOfBackend
	}
	var troubles []logline.Message
	for _, pod := range lists.First(here.pods, most) {
		var messages []logline.Message
		if sentAt.IsZero() {
			messages = logline.Recent(t.Snap, pod)
		} else {
			messages = logline.Since(t.Snap, pod, sentAt)
		}
		recovered := map[string]bool{}
		for _, message := range slices.Backward(messages) {
			recovered[message.Container] = recovered[message.Container] || message.IsRecovery()
			if message.IsTrouble() && !recovered[message.Container] && !isBefore(message, readySince(pod)) {
				troubles = append(troubles, message)
			}
		}
	}
	slices.SortStableFunc(troubles, func(a, b logline.Message) int { return b.Time.Compare(a.Time) })
	return lists.First(troubles, messagesChecked)
}

func isBefore(message logline.Message, moment time.Time) bool {
	return !message.Time.IsZero() && message.Time.Before(moment)
}

func readySince(pod *corev1.Pod) time.Time {
	if ready := snapshot.Condition(pod, corev1.PodReady); ready != nil && ready.Status == corev1.ConditionTrue {
		return ready.LastTransitionTime.Time
	}
	return time.Time{}
}

// callsOf returns the calls in the settings of a workload, and those that only its log shows.
// It also returns the messages that are neither out of date nor explained by a call that fails.
func (t Tracer) callsOf(
	workload *snapshot.Workload, troubles []logline.Message,
) (made []KnownCall, unexplained []logline.Message) {
	t.Checker.Calls().Want(workload)
	made = t.CallsFrom(workload)
	for _, message := range troubles {
		suspects := t.callsIn(calls.ComplaintIn(message.Lines()), workload)
		call, found := lists.Find(suspects, func(k KnownCall) bool {
			return !k.isToItself() && (k.Service != nil || k.Fails())
		})
		if found && isOutdated(message, call) {
			continue
		}
		if !found || !call.Fails() {
			unexplained = append(unexplained, message)
		}
		if !found {
			continue
		}
		i := slices.IndexFunc(made, func(k KnownCall) bool {
			isSame := k.Call == call.Call || k.Named == call.Named && k.Named.Name != ""
			// The name of one Pod under a Service can fail while that of the Service works.
			failsAlike := k.Fails() || !call.Fails()
			return isSame && failsAlike && (k.Port == call.Port || k.Port == 0 || call.Port == 0)
		})
		if i < 0 {
			made, i = append(made, call), len(made)
		}
		if made[i].logged == nil || !showsRequest(*made[i].logged) && showsRequest(message) {
			made[i].logged = &message
		}
	}
	// A name that is in a shared ConfigMap, or that is outside the cluster, says nothing of this workload.
	return lists.Filter(made, func(k KnownCall) bool {
		isSure := k.Source != calls.FromSharedSetting && (k.Service != nil || k.Severity() != "")
		return isSure || k.logged != nil
	}), unexplained
}

// isOutdated reports whether a call that gets through now has a backend that got ready after a message about it.
func isOutdated(message logline.Message, call KnownCall) bool {
	return !call.Fails() && slices.ContainsFunc(call.readyPods, func(pod *corev1.Pod) bool {
		return isBefore(message, readySince(pod))
	})
}

// staleClusterIP returns an address in a message that is in the range of cluster IPs, and that nothing has.
func (t Tracer) staleClusterIP(message logline.Message) (ip netip.Addr, found bool) {
	address, found := lists.Find(calls.AddressesIn(strings.Join(message.Lines(), " ")), func(a netip.AddrPort) bool {
		isNear := t.addresses().networks[networkOf(a.Addr())]
		return isNear && t.serviceWithIP(a.Addr()) == nil && t.addresses().pods[a.Addr()] == nil
	})
	return address.Addr(), found && t.Snap.HasAll(snapshot.In(kinds.Service, ""))
}

var loggedURL = regexp.MustCompile(`https?://[\w.-]+(?::\d+)?`)

// proxiedCallIn finds the URL of a Service in a message, if a variable of the Pod sends it to an HTTP proxy.
func (t Tracer) proxiedCallIn(message logline.Message) (variable, host string) {
	address, err := targets.ParseAddress(loggedURL.FindString(strings.Join(message.Lines(), " ")))
	if err != nil || address.Host == "" {
		return "", ""
	}
	if _, isInside := dns.ServiceMeant(t.Snap, message.Pod.Namespace, address.Host); !isInside {
		return "", ""
	}
	return calls.ProxyVariableFor(message.Pod, address), address.Host
}
