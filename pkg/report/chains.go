package report

// Chains follows CausedBy from one Service to the next.
type Chains struct{ byName map[[2]string]Service }

// NewChains indexes the Services and the Causes of a result.
func NewChains(services ...[]Service) Chains {
	chains := Chains{map[[2]string]Service{}}
	for _, list := range services {
		for _, service := range list {
			chains.byName[[2]string{service.Namespace, service.Name}] = service
		}
	}
	return chains
}

// From returns the Services that a finding of a Service waits for, each for the next
// by its first finding. The last is the root, unless the way runs in a circle.
// A Service that does not exist is not on the way.
func (c Chains) From(service Service, finding Finding) (way []Service, circular bool) {
	seen := map[[2]string]bool{{service.Namespace, service.Name}: true}
	for next := finding.CausedBy; next != nil; {
		name := [2]string{next.Namespace, next.Name}
		cause, exists := c.byName[name]
		if !exists || seen[name] {
			return way, exists
		}
		seen[name] = true
		way = append(way, cause)
		next = nil
		if len(cause.Findings) > 0 {
			next = cause.Findings[0].CausedBy
		}
	}
	return way, false
}
