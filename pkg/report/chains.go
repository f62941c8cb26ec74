package report

// Chains follows CausedBy from one Service to the next.
type Chains struct {
	byName map[serviceName]*Service
	// ends remembers where the first finding of each Service leads, so that a long chain is walked once.
	ends map[serviceName]chainEnd
}

type serviceName struct{ namespace, name string }

// chainEnd is the root of a Service, and the steps to it. A way that runs in a circle has no root.
type chainEnd struct {
	root  *Service
	steps int
}

// NewChains indexes the Services and the Causes of a result.
func NewChains(services ...[]Service) Chains {
	chains := Chains{map[serviceName]*Service{}, map[serviceName]chainEnd{}}
	for _, list := range services {
		for i, service := range list {
			chains.byName[serviceName{service.Namespace, service.Name}] = &list[i]
		}
	}
	return chains
}

func (c Chains) cause(finding Finding) *Service {
	if finding.CausedBy == nil {
		return nil
	}
	return c.byName[serviceName{finding.CausedBy.Namespace, finding.CausedBy.Name}]
}

func (c Chains) next(service *Service) *Service {
	if root := service.RootCause(); root != nil {
		return c.cause(*root)
	}
	return nil
}

// From returns the Services that a finding of a Service waits for, each for the next
// by its first finding. The last is the root, unless the way runs in a circle.
// A Service that does not exist is not on the way.
func (c Chains) From(service Service, finding Finding) (way []Service, circular bool) {
	seen := map[serviceName]bool{{service.Namespace, service.Name}: true}
	for cause := c.cause(finding); cause != nil; cause = c.next(cause) {
		name := serviceName{cause.Namespace, cause.Name}
		if seen[name] {
			return way, true
		}
		seen[name] = true
		way = append(way, *cause)
	}
	return way, false
}

// Root returns the last Service of the way that From gives, and the length of that way, in constant
// time on average. There is no root if the finding waits for no Service, or if the way runs in a circle.
func (c Chains) Root(service Service, finding Finding) (root *Service, steps int, circular bool) {
	cause := c.cause(finding)
	if cause == nil {
		return nil, 0, false
	}
	end := c.endOf(cause)
	if end.root == nil {
		return nil, 0, true
	}
	// A finding other than the first may lead back through its own Service.
	self := c.byName[serviceName{service.Namespace, service.Name}]
	if self != nil && c.endOf(self).root == end.root {
		for range end.steps - c.endOf(self).steps {
			cause = c.next(cause)
		}
		if cause == self {
			return nil, 0, true
		}
	}
	return end.root, end.steps + 1, false
}

func (c Chains) endOf(service *Service) chainEnd {
	name := serviceName{service.Namespace, service.Name}
	end, known := c.ends[name]
	if known {
		return end
	}
	c.ends[name] = chainEnd{} // to come back here before the end is found is to run in a circle
	end = chainEnd{root: service}
	if next := c.next(service); next != nil {
		end = c.endOf(next)
		end.steps++
	}
	c.ends[name] = end
	return end
}
