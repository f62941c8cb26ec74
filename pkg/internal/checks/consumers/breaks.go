package consumers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/internal/text/spelling"
)

// mostSeriousFirst orders what an outage breaks.
var mostSeriousFirst = []kinds.Role{kinds.Admits, kinds.Converts, kinds.Serves, kinds.Routes}

// Breaks says what fails, user by user, while some ports of a Service have no endpoints.
func (c *Checker) Breaks(service *corev1.Service, empty []corev1.ServicePort) []string {
	isDown := len(empty) == len(service.Spec.Ports)
	if isDown && c.mayConvert(service) {
		c.snap.Try(snapshot.In(kinds.CustomResourceDefinition, ""))
	}
	failing := lists.Filter(c.snap.UsesOf(snapshot.KeyOf(service)), func(use snapshot.Use) bool {
		port, found := c.PortOf(use, service)
		isEmpty := slices.ContainsFunc(empty, func(other corev1.ServicePort) bool { return other.Name == port.Name })
		return IsLive(use) && (isDown || found && isEmpty)
	})
	groups := ByUser(failing)
	slices.SortStableFunc(groups, func(a, b []snapshot.Use) int {
		return slices.Index(mostSeriousFirst, a[0].Role) - slices.Index(mostSeriousFirst, b[0].Role)
	})
	var broken []string
	for _, uses := range groups {
		broken = append(broken, fmt.Sprintf("%s (%s)", c.whatFails(uses), NameOf(uses[0])))
	}
	for _, m := range c.monitorsOf(service) {
		if slices.ContainsFunc(empty, m.mayScrape) {
			broken = append(broken, fmt.Sprintf("its metrics (%s)", snapshot.Ref(m.object)))
		}
	}
	return broken
}

var webhookWords = spelling.SetOf("webhook webhooks conversion converter")

// mayConvert guesses whether a CRD calls a Service. CRDs are too large to read for every outage.
func (c *Checker) mayConvert(service *corev1.Service) bool {
	admits := func(use snapshot.Use) bool { return use.Role == kinds.Admits }
	return webhookWords.HasAny(spelling.Words(service.Name)) ||
		slices.ContainsFunc(c.snap.UsesOf(snapshot.KeyOf(service)), admits)
}

// whatFails says what fails with some references of one object.
func (c *Checker) whatFails(uses []snapshot.Use) string {
	user := uses[0].User
	switch uses[0].Role {
	case kinds.Admits:
		return failingWrites(uses)
	case kinds.Converts:
		return "requests for " + user.GetName() + " that need another version than the stored one"
	case kinds.Serves:
		return "the API " + apiOf(user) + ", and the deletion of namespaces"
	}
	var places []string
	for _, use := range uses {
		places = append(places, urlsOf(use)...)
	}
	return prose.Few(lists.Unique(places))
}

// urlsOf returns the hosts and paths whose requests take a reference.
func urlsOf(use snapshot.Use) []string {
	rule := use.Rule
	path := rule.Path
	if path == "/" && rule.Match != kinds.Exact {
		path = ""
	}
	share := ""
	isOther := func(b kinds.Backend) bool { return !b.Unused && b.Name != use.Backend.Name }
	if rule.Conditional || slices.ContainsFunc(rule.Backends, isOther) {
		share = "part of "
	}
	switch {
	case rule.Default:
		return []string{"requests that match no rule"}
	case len(rule.Hosts) == 0: // for any host, or for one that a snapshot file left out
		return []string{share + strings.TrimSuffix("the route's requests for "+path, " for ")}
	}
	return lists.Map(rule.Hosts, func(host string) string { return share + host + path })
}

var operationNouns = map[string]string{"CREATE": "creation", "UPDATE": "update", "DELETE": "deletion"}

func failingWrites(uses []snapshot.Use) string {
	closed := lists.Filter(uses, FailsClosed)
	var nouns, resources []string
	selective := false
	if len(closed) > 0 {
		uses = closed
	}
	for _, use := range uses {
		hook := webhookOf(use)
		selective = selective || hook.isSelective()
		for _, rule := range hook.Rules {
			resources = append(resources, rule.Resources...)
			for _, operation := range rule.Operations {
				nouns = append(nouns, cmp.Or(operationNouns[string(operation)], "change"))
			}
		}
	}
	slices.Sort(nouns)
	slices.Sort(resources)
	what := cmp.Or(prose.Few(slices.Compact(resources)), "objects")
	if slices.Contains(resources, "*") || slices.Contains(resources, "*/*") {
		what = "any object of its API groups"
	}
	nouns = slices.Compact(nouns)
	// Rules differ in their operations, so a list of all would claim too much.
	if len(nouns) != 1 {
		nouns = []string{"change"}
	}
	switch {
	case len(closed) == 0:
		return "the admission of " + what + ", which are now admitted without the check"
	case selective || nouns[0] == "change":
		return fmt.Sprintf("every %s of %s that the webhook matches", nouns[0], what)
	}
	return fmt.Sprintf("every %s of %s", nouns[0], what)
}
