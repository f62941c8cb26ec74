package routes

import (
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
)

// Conflict is a rule whose requests a rule of another route claims too, for other backends.
// The Gateway API and OpenShift say which of two such rules wins. Ingress and Traefik do not.
type Conflict struct{ Own, Other Match }

// ConflictsOf returns the conflicts of a route with those that were read.
func (x *Index) ConflictsOf(route snapshot.Object) []Conflict {
	if x.conflicts == nil {
		x.conflicts = map[snapshot.Key][]Conflict{}
		for _, same := range lists.GroupBy(x.contestedClaims(), claimOf) {
			x.addConflicts(same)
		}
	}
	return x.conflicts[snapshot.KeyOf(route)]
}

// contestedClaims returns the rules whose first host is that of another rule too. Most have none.
// It leaves out the routes with a setting that may be meant to share requests, as that of a canary is.
func (x *Index) contestedClaims() []Match {
	type claim struct {
		route snapshot.Object
		rule  *kinds.Rule
	}
	var claims []claim
	claimsOfHost := map[string]int{}
	for _, kind := range append([]kinds.Kind{kinds.Ingress}, kinds.TraefikRoutes...) {
		for _, route := range snapshot.List[snapshot.Object](x.snap, kind, "") {
			if route.GetDeletionTimestamp() != nil || x.unknownAnnotations(route, x.ProxyOf(route)).hostWide != "" {
				continue
			}
			rules := x.snap.RulesOf(route)
			for i, rule := range rules {
				if len(rule.Hosts) > 0 && !rule.Elsewhere {
					claims = append(claims, claim{route, &rules[i]})
					claimsOfHost[rule.Hosts[0]]++
				}
			}
		}
	}
	var contested []Match
	for _, c := range claims {
		if claimsOfHost[c.rule.Hosts[0]] > 1 {
			contested = append(contested, Match{Rule: *c.rule, Route: c.route, Proxy: x.ProxyOf(c.route)})
		}
	}
	return contested
}

// claimOf is equal for rules that take the same requests at the same address.
func claimOf(m Match) string {
	claim := fmt.Sprint(m.Proxy.Name, m.Hosts, m.Expression, m.Priority, entryPointsOf(m.Route), addressesOf(m.Route))
	if _, isIngress := m.Route.(*networkingv1.Ingress); !isIngress {
		return fmt.Sprint(claim, traefikSpecOf(m.Route).TLS != nil)
	}
	priority, hasTLS := traefikList(m.Route, "priority"), traefikList(m.Route, "tls")
	return fmt.Sprint(claim, m.Path, m.Match == kinds.Exact, priority, hasTLS)
}

// addConflicts compares each rule with two others only, so that many equal rules take linear time.
func (x *Index) addConflicts(same []Match) {
	first := same[0]
	rival, found := lists.Find(same, func(m Match) bool { return m.Route != first.Route && !hasSameEffect(m, first) })
	if !found {
		return
	}
	for _, m := range same {
		others := []Match{first, rival}
		i := slices.IndexFunc(others, func(other Match) bool {
			return other.Route != m.Route && !hasSameEffect(other, m)
		})
		if i >= 0 {
			key := snapshot.KeyOf(m.Route)
			x.conflicts[key] = append(x.conflicts[key], Conflict{m, others[i]})
		}
	}
}
