// Package consumers finds the faults of what uses a Service: routes, webhooks, APIServices
// and monitors. It also says what the outage of a Service breaks among them.
package consumers

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/fixes"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/rules/routes"
	"kubectl-es-services/pkg/internal/text/kubectl"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Checker examines the users of Services in one snapshot, each of them once.
type Checker struct {
	Routes *routes.Index

	snap     *snapshot.Snapshot
	commands kubectl.Writer
	faults   map[snapshot.Key][]report.Finding
	uses     map[snapshot.Object][]snapshot.Use
	// monitors is nil until they are first asked for.
	monitors *monitorIndex
}

// New returns a Checker.
func New(snap *snapshot.Snapshot, commands kubectl.Writer) *Checker {
	return &Checker{
		Routes: routes.New(snap), snap: snap, commands: commands,
		faults: map[snapshot.Key][]report.Finding{}, uses: map[snapshot.Object][]snapshot.Use{},
	}
}

// Obstacles returns the faults that keep the requests of a rule from one of its backends. Pass an empty backend
// for a rule that has none. The first result has the faults that stop a request, and the second those that may.
func (c *Checker) Obstacles(match routes.Match, backend kinds.Backend) (certain, possible []report.Finding) {
	route := match.Route
	rule := match.Rule
	var uses []snapshot.Use
	if backend.Name != "" {
		rule.OtherBackend = "" // it gets another share of the requests
		uses = append(uses, snapshot.Use{User: route, Role: kinds.Routes, Rule: &match.Rule, Backend: backend})
	}
	found := slices.Concat(c.ingressClass(route), c.admission(route), c.missingMiddleware(route, match.Rule, nil))
	if match.Parent.Name != "" {
		found = slices.Concat(found, c.parentFault(route, match.Parent, match.Listeners),
			c.refusedReferences(route, []routes.Parent{match.Parent}, []kinds.Rule{rule}, uses))
	}
	for _, finding := range about(route, slices.Concat(found, c.nodeTargets(uses), c.missingServices(uses))) {
		switch {
		case finding.Reason == report.ReasonMirrorMissing:
		case finding.Severity == report.SeverityError:
			certain = append(certain, finding)
		default:
			possible = append(possible, finding)
		}
	}
	return certain, possible
}

// faultsOfUses returns what is wrong with a route, a webhook or an APIService. The Objects of each
// finding start with it, and go on with the Services that lose requests, which need not exist.
func (c *Checker) faultsOfUses(user snapshot.Object, uses []snapshot.Use) []report.Finding {
	return about(user, slices.Concat(c.missingServices(uses), c.missingPorts(uses), c.ownFaults(user)))
}

// about makes a user the subject of findings.
func about(user snapshot.Object, found []report.Finding) []report.Finding {
	for i := range found {
		found[i].Subject = snapshot.Ref(user)
	}
	return found
}

// ownFaults are those that can be found without reading the Services of another namespace.
func (c *Checker) ownFaults(user snapshot.Object) []report.Finding {
	key := snapshot.KeyOf(user)
	found, known := c.faults[key]
	if !known {
		found = slices.Concat(c.ingressClass(user), c.nodeTargets(c.liveUses(user)), c.acceptance(user),
			c.admission(user), c.missingMiddlewares(user), c.Conflicts(user), c.availability(user))
		c.faults[key] = about(user, found)
	}
	return found
}

// FaultsOfUsers returns the faults of the users of a Service that make it lose requests.
// The Objects of each finding start with the Service, and go on with the user.
func (c *Checker) FaultsOfUsers(service *corev1.Service) []report.Finding {
	uses := c.snap.UsesOf(snapshot.KeyOf(service))
	ref := snapshot.Ref(service)
	var found []report.Finding
	for _, user := range usersIn(uses) {
		for _, finding := range c.ownFaults(user) {
			if slices.Contains(finding.Objects, ref) {
				finding.Objects = append([]report.Object{ref}, lists.Filter(finding.Objects, isNoService)...)
				found = append(found, finding)
			}
		}
	}
	return found
}

// Others returns the faults of the objects that are in a namespace or use its Services. An empty namespace
// means all. It leaves out the faults that are reported under one of the examined Services.
func (c *Checker) Others(namespace string, examined []report.Service) []report.Finding {
	reported := map[report.Object]bool{}
	for _, service := range examined {
		if service.ExternalName == "" {
			reported[serviceRef(snapshot.Key{Namespace: service.Namespace, Name: service.Name})] = true
		}
	}
	isReported := func(ref report.Object) bool { return reported[ref] }
	isHere := func(ref report.Object) bool { return namespace == "" || ref.Namespace == namespace }
	var found []report.Finding
	for _, user := range c.usersOfNamespace(namespace) {
		uses := lists.Filter(c.liveUses(user), func(use snapshot.Use) bool {
			return isHere(use.Ref()) || use.Backend.Namespace == namespace
		})
		for _, finding := range c.faultsOfUses(user, uses) {
			if slices.ContainsFunc(finding.Objects, isHere) && !slices.ContainsFunc(finding.Objects, isReported) {
				found = append(found, finding)
			}
		}
	}
	return append(found, c.monitorFaults(namespace)...)
}

// usersOfNamespace includes the routes that name no Service, such as one that only redirects.
func (c *Checker) usersOfNamespace(namespace string) []snapshot.Object {
	var users []snapshot.Object
	for _, kind := range kinds.WithRole(kinds.Routes) {
		users = append(users, snapshot.List[snapshot.Object](c.snap, kind, namespace)...)
	}
	return append(users, usersIn(lists.Filter(c.snap.Uses(namespace), func(use snapshot.Use) bool {
		return use.Role != kinds.Routes || namespace != "" && use.User.GetNamespace() != namespace
	}))...)
}

// UsersOf returns the routes, webhooks, APIServices and monitors of a Service.
func (c *Checker) UsersOf(service *corev1.Service) []report.Object {
	return snapshot.Refs(append(usersIn(c.snap.UsesOf(snapshot.KeyOf(service))), c.MonitorsOf(service)...))
}

// usersIn needs the uses of one object to be next to each other.
func usersIn(uses []snapshot.Use) []snapshot.Object {
	return slices.Compact(lists.Map(uses, func(use snapshot.Use) snapshot.Object { return use.User }))
}

// liveUses leaves out the references that no request takes.
func (c *Checker) liveUses(user snapshot.Object) []snapshot.Use {
	uses, known := c.uses[user]
	if !known {
		uses = lists.Filter(c.snap.UsesIn(user), IsLive)
		c.uses[user] = uses
	}
	return uses
}

// IsLive reports whether requests are meant to take a reference.
func IsLive(use snapshot.Use) bool {
	return !use.Backend.Unused && use.User.GetDeletionTimestamp() == nil
}

// ByUser groups uses by the object that holds them.
func ByUser(uses []snapshot.Use) [][]snapshot.Use { return lists.GroupBy(uses, snapshot.Use.Ref) }

func (c *Checker) servicesIn(namespace string) *snapshot.ServiceIndex {
	return c.snap.Namespace(namespace).Services()
}

func (c *Checker) fixes() fixes.Writer { return fixes.Writer{Snap: c.snap, Commands: c.commands} }

func serviceRef(key snapshot.Key) report.Object {
	return report.Object{APIVersion: "v1", Kind: kinds.Service.Kind, Namespace: key.Namespace, Name: key.Name}
}

func isNoService(ref report.Object) bool { return ref.Kind != kinds.Service.Kind }

// objectsOf returns a user, and the Services of some of its uses.
func objectsOf(user snapshot.Object, uses []snapshot.Use) []report.Object {
	objects := []report.Object{snapshot.Ref(user)}
	for _, same := range lists.GroupBy(uses, snapshot.Use.Service) {
		objects = append(objects, serviceRef(same[0].Service()))
	}
	return objects
}

// NameOf names a user, with its namespace if that is not the Service's.
func NameOf(use snapshot.Use) string {
	ref := use.Ref()
	if ref.Namespace == "" || ref.Namespace == use.Backend.Namespace {
		return ref.String()
	}
	return ref.String() + " of namespace " + ref.Namespace
}

func advice(summary string) *report.Fix { return &report.Fix{Summary: summary} }

func one(finding report.Finding) []report.Finding { return []report.Finding{finding} }

func (c *Checker) service(key snapshot.Key) *corev1.Service {
	return c.snap.Service(key.Namespace, key.Name)
}
