package snapshot

import (
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/report"
)

// Use is one reference of a route, a webhook or the like to a Service.
type Use struct {
	// User is the object that holds the reference.
	User    Object
	Role    kinds.Role
	Rule    *kinds.Rule
	Backend kinds.Backend
}

// Ref names the object that holds the reference.
func (u Use) Ref() report.Object { return Ref(u.User) }

// Service returns the key of the Service, which need not exist.
func (u Use) Service() Key { return Key{kinds.Service, u.Backend.Namespace, u.Backend.Name} }

// RulesOf is kinds.RulesOf, worked out once for each object. The result must not be changed.
func (s *Snapshot) RulesOf(object Object) []kinds.Rule {
	rules, known := s.rules[object]
	if !known {
		rules = kinds.RulesOf(object)
		s.rules[object] = rules
	}
	return rules
}

// UsesIn returns the references to Services that an object holds.
func (s *Snapshot) UsesIn(object Object) []Use {
	var uses []Use
	rules := s.RulesOf(object)
	for i := range rules {
		for _, backend := range rules[i].Backends {
			if backend.Name != "" {
				uses = append(uses, Use{object, kinds.Of(KindOf(object)).Role, &rules[i], backend})
			}
		}
	}
	return uses
}

// useIndex holds every reference in a snapshot.
type useIndex struct {
	all       []Use
	byService map[Key][]Use
	// asked are the namespaces whose consumers were asked for.
	asked map[string]bool
}

// Uses returns the references from or to a namespace, or all if it is empty.
func (s *Snapshot) Uses(namespace string) []Use {
	return lists.Filter(s.useIndex(namespace).all, func(use Use) bool {
		return namespace == "" || use.User.GetNamespace() == namespace || use.Backend.Namespace == namespace
	})
}

// UsesOf returns the references to a Service, from any namespace.
func (s *Snapshot) UsesOf(service Key) []Use { return s.useIndex(service.Namespace).byService[service] }

func (s *Snapshot) indexUses() {
	if s.uses != nil {
		return
	}
	s.uses = &useIndex{byService: map[Key][]Use{}, asked: map[string]bool{}}
	for _, kind := range kinds.Consumers() {
		for _, object := range List[Object](s, kind, "") {
			s.uses.all = append(s.uses.all, s.UsesIn(object)...)
		}
	}
	for i, use := range s.uses.all {
		if earlier := s.uses.byService[use.Service()]; earlier != nil {
			s.uses.byService[use.Service()] = append(earlier, use)
		} else {
			s.uses.byService[use.Service()] = s.uses.all[i : i+1 : i+1] // most have one use, which needs no copy
		}
	}
}

func (s *Snapshot) useIndex(namespace string) *useIndex {
	s.indexUses()
	if !s.uses.asked[namespace] {
		s.uses.asked[namespace] = true
		s.askForConsumers(namespace)
	}
	return s.uses
}

// askForConsumers asks for the objects that can use the Services of a namespace. Many users have rights only
// in their own namespace, so it asks for that namespace if the whole cluster is forbidden.
func (s *Snapshot) askForConsumers(namespace string) {
	s.Prefetch(In(kinds.Gateway, "")) // they are few, and asking once the routes are known would cost a round trip
	for _, kind := range kinds.Consumers() {
		descriptor := kinds.Of(kind)
		switch {
		case descriptor.Reading != kinds.Always:
		case kind == kinds.Ingress:
			s.Need(In(kind, namespace))
		case descriptor.ClusterScoped:
			s.Try(In(kind, ""))
		case descriptor.CrossesNamespaces && s.Try(In(kind, "")):
		case descriptor.Role == kinds.Scrapes: // no request depends on a monitor
			s.Try(In(kind, namespace))
		default:
			s.Want(In(kind, namespace))
		}
	}
}
