package routes

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file has what the API of OpenShift's Routes documents. No router runs in our tests.

type openShiftSpec struct {
	WildcardPolicy string `json:"wildcardPolicy"`
	TLS            *struct {
		InsecurePolicy string `json:"insecureEdgeTerminationPolicy"`
	} `json:"tls"`
}

type openShiftStatus struct {
	Routers []struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"ingress"`
}

var openShiftRouter = Proxy{Name: "the OpenShift router"}

// Rejections returns the conditions by which routers have rejected an OpenShift Route, and whether all have.
func (x *Index) Rejections(route snapshot.Object) (rejections []*metav1.Condition, byAll bool) {
	if snapshot.KindOf(route) != kinds.OpenShiftRoute || x.snap.IsUndeployed(route) {
		return nil, false
	}
	status, _ := kinds.Decode[openShiftStatus](route, "status") // a server has checked it
	for _, router := range status.Routers {
		if rejection := FalseCondition(router.Conditions, "Admitted"); rejection != nil {
			rejections = append(rejections, rejection)
		}
	}
	return rejections, len(rejections) > 0 && len(rejections) == len(status.Routers)
}

func (x *Index) openShiftMatches(route snapshot.Object, request Request) []Match {
	spec, _ := kinds.Decode[openShiftSpec](route, "spec") // what is not valid counts as not set
	m := Match{Rule: kinds.RulesOf(route)[0], Route: route, Proxy: openShiftRouter}
	_, m.Refused = x.Rejections(route)
	m.fits = hasPathPrefix(request.RequestPath(), m.Path)
	m.hostRank = rankHost(m.Hosts, request.RoutedHost(), false)
	if len(m.Hosts) == 0 {
		m.doubt("the Route has no spec.host, so the router chooses its host")
	} else if m.hostRank == noHost && spec.WildcardPolicy == "Subdomain" {
		_, domain, _ := strings.Cut(m.Hosts[0], ".")
		m.hostRank = rankHost([]string{"*." + domain}, request.RoutedHost(), true)
		m.doubt(notEvaluated(route, "wildcardPolicy: Subdomain"))
	}
	m.order = []int{m.hostRank, pathRank(m.Rule)}
	if spec.TLS == nil {
		m.serveOnly(kinds.PlainHTTP, request)
	} else if spec.TLS.InsecurePolicy != "Allow" {
		m.serveOnly(kinds.TLS, request)
	}
	return []Match{m}
}
