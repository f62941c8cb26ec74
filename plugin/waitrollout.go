package plugin

import (
	"slices"
	"time"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

// withoutRollouts are the kinds that run Pods, and whose progress wait cannot follow.
var withoutRollouts = []string{"Job", "CronJob", "ReplicaSet", "ReplicationController", "Rollout"}

// retryTime lets the kubelet try again. The user may have created a missing Secret just
// before this command, and the Pod reports the old failure until then.
const retryTime = 15 * time.Second

func isAboutMissingObject(finding report.Finding) bool {
	return finding.Reason == report.SecretMissing || finding.Reason == report.ConfigMapMissing ||
		finding.Reason == report.KeyMissing
}

// rolloutState says what is still to come before all rollouts are complete.
func (f *waitFlags) rolloutState(query inspect.Query, result *report.Services) waitState {
	state := waitState{unread: result.Unread}
	var failures []string
	for _, rollout := range result.Rollouts {
		mayBeFixed := time.Since(f.began) < retryTime && slices.ContainsFunc(rollout.Findings, isAboutMissingObject)
		if rollout.State == report.RolloutFailed && !mayBeFixed {
			failures = append(failures, rollout.String()+" will not finish its rollout by itself")
		} else if rollout.State != report.RolloutComplete {
			state.pending = append(state.pending, rollout.String()+": "+rollout.Waiting)
		}
	}
	for _, named := range result.Named {
		if slices.Contains(withoutRollouts, named.Kind) {
			state.refused = usagef("--for rollout follows Deployments, StatefulSets and DaemonSets, not %s", named.As)
		}
	}
	if len(failures) > 0 {
		return waitState{pending: failures, cannotSucceed: true}
	}
	// What is missing may be among what the user may not read. That has an exit status of its own.
	isForbidden := func(unread report.Unread) bool { return unread.Forbidden }
	if f.allowUnknown || !slices.ContainsFunc(result.Unread, isForbidden) {
		state.pending = append(state.pending, withoutWorkload(query, result)...)
	}
	if f.minReady > 1 && len(state.pending) == 0 {
		state.pending = f.pending(query, result)
	}
	return state
}

// withoutWorkload names the targets for which there is no rollout to follow yet.
func withoutWorkload(query inspect.Query, result *report.Services) []string {
	const none = " has no Deployment, StatefulSet or DaemonSet"
	if len(query.Names)+len(query.Objects)+len(result.Rollouts) == 0 {
		return []string{"namespace " + query.Namespace + none}
	}
	followed := map[report.Object]bool{}
	for _, rollout := range result.Rollouts {
		followed[rollout.Object] = true
		for _, service := range rollout.Services {
			followed[service] = true
		}
	}
	isFollowed := func(object report.Object) bool { return followed[object] }
	var reasons []string
	for _, name := range query.Names {
		if _, exists := findService(result, query.Namespace, name); !exists {
			reasons = append(reasons, name+" does not exist")
		} else if !followed[report.Object{APIVersion: "v1", Kind: "Service", Namespace: query.Namespace, Name: name}] {
			reasons = append(reasons, name+none)
		}
	}
	for _, object := range query.Objects {
		if named, exists := findNamed(result, object); !exists {
			reasons = append(reasons, object+" does not exist")
		} else if !followed[named.Object] && !slices.ContainsFunc(named.Services, isFollowed) {
			reasons = append(reasons, object+none)
		}
	}
	return reasons
}

// sayProgress prints each step of a long wait once. printed holds the steps that were printed already.
func (a *app) sayProgress(pending []string, printed map[string]bool) {
	for _, reason := range pending {
		if !printed[reason] {
			printed[reason] = true
			a.say(render.Text("Waiting: " + reason + "."))
		}
	}
}
