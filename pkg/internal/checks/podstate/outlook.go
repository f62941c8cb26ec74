package podstate

import (
	"time"

	"kubectl-es-services/pkg/internal/text/spelling"
	"kubectl-es-services/pkg/report"
)

// These limits decide whether a state is part of a normal rollout, or a fault that will not end by itself.
const (
	// justStarted is how long a new container may fail its probe before that means anything.
	justStarted = time.Minute
	// schedulingTime is how long an old Pod may take to free its place on the Node for a new one.
	schedulingTime = 30 * time.Second
	// creationTime lets an operator create the Secret that a new Pod needs.
	creationTime = 15 * time.Second
	// pullRetryTime lets the kubelet try three times to pull an image.
	pullRetryTime = 30 * time.Second
	// crashLoop is the number of restarts after which a container is not expected to recover.
	crashLoop = 3
)

// outlook says whether waiting helps. It keeps an outlook that the state already has.
func (e examination) outlook(state State) report.Outlook {
	switch {
	case state.Outlook != "":
		return state.Outlook
	case state.Starting:
		return report.OutlookPassing
	case state.Code == report.PodUnschedulable && e.within(e.startTime(), schedulingTime):
		return report.OutlookPassing
	}
	switch state.Reason {
	case report.CommandNotFound, report.WrongArchitecture, report.RunsAsRoot:
		return report.OutlookFinal
	case report.SecretMissing, report.ConfigMapMissing, report.KeyMissing:
		if !e.within(e.startTime(), creationTime) {
			return report.OutlookFinal
		}
	}
	return ""
}

// pullOutlook says whether waiting helps. It does not if the image does not exist, but it may if the registry is
// slow or busy.
func (e examination) pullOutlook(reason, message string) report.Outlook {
	isAbsent := reason == "InvalidImageName" || reason == "ErrImageNeverPull" ||
		spelling.ContainsAny(message, ": not found", "NotFound", "manifest unknown", "repository does not exist")
	isBusy := spelling.ContainsAny(message, "toomanyrequests", "Too Many Requests", "QPS exceeded", "timeout",
		"deadline exceeded", "Service Unavailable", "Bad Gateway", "Internal Server Error")
	isBusy = isBusy && !spelling.ContainsAny(message, "dial tcp: lookup ") // the name of the registry does not resolve
	if isAbsent || !isBusy && !e.within(e.startTime(), pullRetryTime) {
		return report.OutlookFinal
	}
	return ""
}

// HasFailed reports whether something has gone wrong with a Pod, so that it is not just slow to start.
func (s State) HasFailed() bool {
	return s.Code != "" && (!s.Starting || s.Reason != "" && !s.IsJustStarted)
}

// OutlookOfRefusal says whether waiting helps after the API server has refused a Pod. If there is no refusal,
// the controller may be about to create the Pods. A quota can free up and a webhook can come back, but a policy
// will refuse the same template again.
func OutlookOfRefusal(refusal string) report.Outlook {
	switch {
	case refusal == "":
		return report.OutlookLagging
	case spelling.ContainsAny(refusal, "violates PodSecurity", "denied the request", "denied request", " is invalid: "):
		return report.OutlookFinal
	}
	return ""
}
