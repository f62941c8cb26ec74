package sent

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/source/send"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// tally counts the attempts that were made, and collects what kept the others from being made.
type tally struct {
	requests, connections int
	obstacles             []send.Obstacle
}

func (t *tally) add(attempt send.Attempt, request *send.Request) {
	sentNothing := attempt.Outcome == send.Connected || attempt.Outcome == send.BadCertificate
	switch {
	case !wasTried(attempt):
		t.obstacles = append(t.obstacles, attempt.Obstacle)
	case request != nil && attempt.Connects() && !sentNothing:
		t.requests++
	default:
		t.connections++
	}
}

func (t *tally) addAll(hop send.Hop, seen send.Observed) {
	if seen.Lookup != nil {
		t.obstacles = append(t.obstacles, seen.Lookup.Obstacle)
	}
	for _, attempt := range seen.Attempts {
		t.add(attempt, hop.Request)
	}
	for _, backend := range seen.Backends {
		t.add(backend.FromClient, backend.Request)
		t.add(backend.Forwarded, backend.Request)
	}
	if seen.DNS != nil {
		t.addAll(*hop.DNS, *seen.DNS)
	}
}

// noteAttempts says what was sent, and what could not be tried.
func (j Judge) noteAttempts() {
	var all tally
	hasNoteOnShell := false
	for _, leg := range slices.Concat(j.First, j.Behind.Calls, j.Before) {
		before := len(all.obstacles)
		all.addAll(leg.Hop, leg.Seen)
		if slices.Contains(all.obstacles[before:], send.NoShell) && !hasNoteOnShell {
			hasNoteOnShell = true
			client := leg.Hop.Client
			debug := j.Commands.Command(client.Namespace,
				"debug", client.Name, "--profile=baseline", "--image=busybox", "--", "sleep", "3600")
			j.Snap.Note(fmt.Sprintf("No connection could start in Pod %s, because %s. Port-forward shows only what "+
				"the backends do, and nothing of DNS or the network. To add a container that stays in the Pod "+
				"and will be used: %s", client.Name, send.NoShell, debug))
		}
	}
	switch total := prose.Count(all.requests+all.connections, "connection"); {
	case all.requests > 0:
		j.Snap.Note(fmt.Sprintf("Tried %s, and sent %s.", total, prose.Count(all.requests, "request")))
	case all.connections > 0:
		j.Snap.Note(fmt.Sprintf("Tried %s, and sent no request.", total))
	}
	others := lists.Filter(all.obstacles, func(obstacle send.Obstacle) bool {
		return obstacle != "" && obstacle != send.NoShell && obstacle != send.NoClient
	})
	if len(others) > 0 {
		reasons := lists.Distinct(lists.Map(others, func(obstacle send.Obstacle) string { return string(obstacle) }))
		j.Snap.Note(fmt.Sprintf("Not everything could be tried: %s.", prose.List(reasons)))
	}
}
