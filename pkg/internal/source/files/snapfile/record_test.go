package snapfile

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

func readHolder(t *testing.T, holder *corev1.ConfigMap) (snapshot.Contents, error) {
	t.Helper()
	data, err := json.Marshal(holder)
	if err != nil {
		t.Fatal(err)
	}
	return ReadRecord(data)
}

func TestRecordComesBackAsItWent(t *testing.T) {
	want := snapshot.Contents{
		Release: snapshot.Release{Minor: 30, Assumed: true}, Time: time.Unix(1e9, 0).UTC(),
		WasLive: true, TakenOf: "shop",
		Coverage: map[snapshot.Scope]snapshot.Access{
			snapshot.In(kinds.Pod, "shop"):     {Problem: "forbidden"},
			snapshot.In(kinds.HTTPRoute, ""):   {Unserved: true},
			{Kind: kinds.Pod, Selector: "a=b"}: {},
			{Kind: kinds.Node, Name: "node-a"}: {},
		},
		InFlux: map[snapshot.Key]bool{{Kind: kinds.Service, Namespace: "shop", Name: "web"}: true},
	}
	holder, err := holderOf(snapshot.New(want))
	if err != nil {
		t.Fatal(err)
	}
	got, err := readHolder(t, holder)
	if err != nil || !got.Held[kinds.Pod].Covers("spec.dnsPolicy") {
		t.Fatalf("got %+v, %v", got.Held, err)
	}
	got.Held = nil
	ignored := cmpopts.IgnoreUnexported(snapshot.Contents{})
	if diff := cmp.Diff(want, got, ignored); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedRecordsAreRefused(t *testing.T) {
	const record = `{"kubeVersion": "1.34"}`
	for want, data := range map[string]map[string]string{
		"upgrade the plugin":       {"format": "4", "record": record},
		"list of what was kept":    {"format": "2", "record": record},
		"record is corrupt":        {"format": "1", "record": "{"},
		"not a Kubernetes release": {"format": "2", "record": "{}", "kept": "{}"},
	} {
		if _, err := readHolder(t, &corev1.ConfigMap{Data: data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A private field below one that is kept whole would be left out of a file that claims to hold it.
func TestNothingPrivateIsSaidToBeHeld(t *testing.T) {
	for _, descriptor := range kinds.All() {
		held := ingest.Shared(descriptor.Kind)
		for _, private := range descriptor.Private {
			if held.Covers(private) || kinds.NamesAnnotation(held.Annotations, private) {
				t.Errorf("%s of %s: name it in Keep, or in Annotations, by itself", private, descriptor.Kind)
			}
		}
	}
}
