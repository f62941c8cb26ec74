package report

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// waitingAtRandom makes Services that wait for each other, for themselves, for one that is missing, or for none.
func waitingAtRandom(random *rand.Rand, count int) []Service {
	services := make([]Service, count)
	for i := range services {
		services[i].Name = fmt.Sprint(i)
		for range random.IntN(4) {
			var finding Finding
			if random.IntN(5) > 0 {
				finding.CausedBy = &Object{Name: fmt.Sprint(random.IntN(count + 1))}
			}
			services[i].Findings = append(services[i].Findings, finding)
		}
	}
	return services
}

func TestRootIsTheEndOfTheWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		services := waitingAtRandom(random, 7)
		chains := NewChains(services)
		for _, service := range services {
			for _, finding := range service.Findings {
				way, circular := chains.From(service, finding)
				want := fmt.Sprint("", 0, circular)
				if len(way) > 0 && !circular {
					want = fmt.Sprint(way[len(way)-1].Name, len(way), false)
				}
				root, steps, circular := chains.Root(service, finding)
				if root == nil {
					root = &Service{}
				}
				if got := fmt.Sprint(root.Name, steps, circular); got != want {
					t.Fatalf("from %s: got %s, want %s", service.Name, got, want)
				}
			}
		}
	}
}
