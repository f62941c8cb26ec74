package snapshot

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
)

func serviceNamed(namespace, name string) Object {
	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
	}
}

func TestANodeIsGoneOnlyIfThatIsKnown(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "a"}}
	other := &corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
	all := map[Scope]Access{In(kinds.Node, ""): {}}
	byName := map[Scope]Access{{Kind: kinds.Node, Name: "a"}: {}}
	skipped := []Gap{{Scope: In(kinds.Node, ""), Problem: "a file was skipped"}}
	manifest := map[Key]string{KeyOf(other): "node.yaml"}
	for name, c := range map[string]struct {
		contents Contents
		isGone   bool
	}{
		"asked for by name":      {Contents{Live: true, Coverage: byName}, true},
		"not in a dump of Nodes": {Contents{Coverage: all, Objects: []Object{other}}, true},
		"some Nodes are skipped": {Contents{Coverage: all, Objects: []Object{other}, Gaps: skipped}, false},
		"only a manifest":        {Contents{Coverage: all, Objects: []Object{other}, Undeployed: manifest}, false},
	} {
		snap := New(c.contents)
		if _, known := snap.NodeOf(pod); known != c.isGone || len(snap.Missed()) > 0 {
			t.Errorf("%s: known is %t, and it asks for %v", name, known, snap.Missed())
		}
	}
}

func TestPresence(t *testing.T) {
	api, web := serviceNamed("shop", "api"), serviceNamed("shop", "web")
	kubernetes, dns := serviceNamed("default", "kubernetes"), serviceNamed("kube-system", "kube-dns")
	sliceOfAPI := &discoveryv1.EndpointSlice{
		TypeMeta: metav1.TypeMeta{APIVersion: "discovery.k8s.io/v1", Kind: "EndpointSlice"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: "api-x", Labels: map[string]string{discoveryv1.LabelServiceName: "api"},
		},
	}
	read := map[Scope]Access{In(kinds.Service, ""): {}}
	failed := map[Scope]Access{In(kinds.Service, ""): {Problem: "the connection failed"}}
	listed := map[Scope]Access{In(kinds.Service, "shop"): {Listed: true}}
	manifests := Contents{Coverage: read, Objects: []Object{web}, Undeployed: map[Key]string{KeyOf(web): "web.yaml"}}
	for name, c := range map[string]struct {
		contents Contents
		want     Presence
	}{
		"there":                       {Contents{Objects: []Object{api}}, Present},
		"not in a server's list":      {Contents{Live: true, Coverage: read}, Absent},
		"the list failed":             {Contents{Live: true, Coverage: failed}, Unknown},
		"not asked for yet":           {Contents{Live: true}, Unknown},
		"a dump of its namespace":     {Contents{Coverage: read, Objects: []Object{web}}, Absent},
		"a dump of another namespace": {Contents{Coverage: read, Objects: []Object{kubernetes}}, Unknown},
		"a dump of the cluster":       {Contents{Coverage: read, Objects: []Object{kubernetes, dns}}, Absent},
		"a dump with its endpoints":   {Contents{Coverage: read, Objects: []Object{web, sliceOfAPI}}, Unknown},
		"an empty list":               {Contents{Coverage: listed}, Absent},
		"manifests":                   {manifests, Unknown},
		"deleted by a change":         {Contents{Deleted: map[Key]bool{KeyOf(api): true}}, Absent},
	} {
		if got := New(c.contents).Presence(KeyOf(api)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
