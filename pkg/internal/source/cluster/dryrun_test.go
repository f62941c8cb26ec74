package cluster

import (
	"testing"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

func TestARefusalThatTheChangeLiftsIsOutdated(t *testing.T) {
	runs := DryRuns{Changed: map[snapshot.Key]bool{
		{Kind: kinds.ServiceAccount, Name: "web"}: true, {Kind: kinds.ResourceQuota, Name: "team"}: true,
	}}
	for refusal, want := range map[string]bool{
		`pods "a" is forbidden: serviceaccount "web" not found`:      true,
		`pods "web" is forbidden: serviceaccount "db" not found`:     false,
		`configmaps "a" is forbidden: exceeded quota: team, used: 2`: true,
		`configmaps "a" is forbidden: exceeded quota: web, used: 2`:  false,
	} {
		if runs.isOutdated(refusal) != want {
			t.Errorf("%s: want %t", refusal, want)
		}
	}
}
