package nearmiss

import (
	"testing"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/prose"
)

func TestGapKinds(t *testing.T) {
	tests := []struct {
		selector, labels string
		want             gapKind
	}{
		{"app=My_Web", "app=my-web", respelled},
		{"name=web", "app=web", movedKey},
		{"release=a", "app.kubernetes.io/instance=a", movedKey},
		{"a.example/pool=x", "other.test/pool=x", unrelatedKey},
		{"chart=web-1.0", "chart=web-1.1", outdated},
		{"app=fronetnd", "app=frontend", typo},
		{"app=web-1", "app=web-2", otherValue},
		{"app=web", "app=web-frontend", shortened},
		{"team=a", "app=web", extraKey},
		{"role=primary", "role=replica", otherPeer},
		{"version=v2", "version=v1", otherPeer},
	}
	for _, test := range tests {
		gaps := gapsBetween(labelsOf(t, test.selector), labelsOf(t, test.labels))
		if len(gaps) != 1 || gaps[0].kind != test.want {
			t.Errorf("%s against %s: got %v, want kind %d", test.selector, test.labels, gaps, test.want)
		}
	}
}

func TestIsLeader(t *testing.T) {
	for text, want := range map[string]bool{
		"leader=true": true, "leader=Yes": true, "role=primary": true, "vault-active=true": true,
		"leader=no": false, "leader=off": false, "active=disabled": false, "role=replica": false,
		"elasticsearch.k8s.elastic.co/node-master=true": false,
	} {
		if IsLeader(labelsOf(t, text)) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestCorrection(t *testing.T) {
	const advice, gone = "advice", "nothing close"
	frontend := newPod(t, "shop-frontend", "app=shop,component=frontend", "http:8080")
	tests := []struct {
		name, service, selector string
		others                  []snapshot.Object
		want                    string
	}{
		{"a typo", "x", "app=shop,component=frotnend", []snapshot.Object{frontend}, "app=shop, component=frontend"},
		{"another part that nothing selects", "x", "app=shop,component=api", []snapshot.Object{frontend}, advice},
		{"a sibling with its own Service", "shop-api", "app=shop,component=api", []snapshot.Object{
			frontend, newService(t, "shop-frontend", "app=shop,component=frontend", "http:80"),
		}, gone},
		{"a sibling on other ports", "shop-api", "app=shop,component=api", []snapshot.Object{
			newPod(t, "shop-db", "app=shop,component=db", "sql:5432"),
		}, gone},
		{"a namesake with the port", "router", "app=router,component=backend", []snapshot.Object{
			newPod(t, "router", "app=router", "http:8080"),
		}, "app=router"},
		{"a namesake without the port", "router", "app=router,component=backend", []snapshot.Object{
			newPod(t, "router", "app=router", ""),
		}, advice},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := among(newService(t, test.service, test.selector, "http:80"), test.others...)
			got := gone
			if neighbors := s.Neighbors(NewIndex(s.namespace)); len(neighbors.Misses) > 0 {
				got = advice
				if selector, _ := s.Correction(neighbors); selector != nil {
					got = prose.Labels(selector)
				}
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestOnlyLabelsThatTheTemplateLacksComeLater(t *testing.T) {
	for podLabels, want := range map[string]bool{"app=db": true, "app=db,role=mater": false,
		"app=db,rol=master": false} {
		gaps := gapsBetween(labelsOf(t, "app=db,role=master"), labelsOf(t, podLabels))
		miss := NearMiss{Candidate: Candidate{Labels: labelsOf(t, podLabels)}, Gaps: gaps}
		if miss.MayBeLabeledLater() != want {
			t.Errorf("%s: want %t", podLabels, want)
		}
	}
}
