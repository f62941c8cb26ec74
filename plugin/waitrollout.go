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

func lacksAnObject(finding report.Finding) bool {
	return finding.Reason == report.SecretMissing || finding.Reason == report.ConfigMapMissing ||
		finding.Reason == report.KeyMissing
}

// rolloutState says what is still to come before all rollouts are complete.
func (f *waitFlags) rolloutState(query inspect.Query, result *report.Services) waited {
	state := waited{unread: result.Unread}
	var failures []string
	for _, rollout := range result.Rollouts {
		mayBeFixed := time.Since(f.began) < retryTime && slices.ContainsFunc(rollout.Findings, lacksAnObject)
		if rollout.State == report.RolloutFailed && !mayBeFixed {
			failures = append(failures, "no waiting can help "+rollout.String())
		} else if rollout.State != report.RolloutComplete {
			state.lacking = append(state.lacking, rollout.String()+": "+rollout.Waiting)
		}
	}
	for _, named := range result.Named {
		if slices.Contains(withoutRollouts, named.Kind) {
			state.refused = usagef("--for rollout follows Deployments, StatefulSets and DaemonSets, not %s", named.As)
		}
	}
	if len(failures) > 0 {
		return waited{lacking: failures, isHopeless: true}
	}
	// What is missing may be among what the user may not read. That has an exit status of its own.
	isForbidden := func(unread report.Unread) bool { return unread.Forbidden }
	if f.allowUnknown || !slices.ContainsFunc(result.Unread, isForbidden) {
		state.lacking = append(state.lacking, withoutWorkload(query, result)...)
	}
	if f.minReady > 1 && len(state.lacking) == 0 {
		state.lacking = f.lacking(query, result)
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
	var lacks []string
	for _, name := range query.Names {
		if _, exists := findService(result, query.Namespace, name); !exists {
			lacks = append(lacks, name+" does not exist")
		} else if !followed[report.Object{APIVersion: "v1", Kind: "Service", Namespace: query.Namespace, Name: name}] {
			lacks = append(lacks, name+none)
		}
	}
	for _, object := range query.Objects {
		if named, exists := findNamed(result, object); !exists {
			lacks = append(lacks, object+" does not exist")
		} else if !followed[named.Object] && !slices.ContainsFunc(named.Services, isFollowed) {
			lacks = append(lacks, object+none)
		}
	}
	return lacks
}

// sayProgress tells each step of a long wait once, and notes it in told.
func (a *app) sayProgress(lacking []string, told map[string]bool) {
	for _, lack := range lacking {
		if !told[lack] {
			told[lack] = true
			a.say(render.Text("Waiting: " + lack + "."))
		}
	}
}
