// Package snapfile is the snapshot file: a plain List, whose first item is a ConfigMap
// that records what was read and what was kept of it. Package files reads the other
// items as it does those of any List.
//
// Every format that was ever released must stay readable. Since format 2 a file says
// for itself what it holds, so a descriptor may keep more without a new format.
package snapfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// RecordName is the name of the ConfigMap.
const RecordName = "es-services-snapshot"

const newestFormat = "3"

// record is what a snapshot knows beyond its objects.
type record struct {
	KubeVersion        string    `json:"kubeVersion"`
	KubeVersionAssumed bool      `json:"kubeVersionAssumed,omitempty"`
	Time               time.Time `json:"time"`
	// FromServer is false of a snapshot of files.
	FromServer bool `json:"fromServer,omitempty"`
	// Namespace is empty if all were saved.
	Namespace string        `json:"namespace,omitempty"`
	Read      []recordScope `json:"read"`
	// Gaps are the scopes that were read only in part.
	Gaps []recordScope `json:"gaps,omitempty"`
	// InFlux are Services whose endpoints changed while they were read.
	InFlux []recordScope `json:"inFlux,omitempty"`
}

type recordScope struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Selector  string `json:"selector,omitempty"`
	// Problem is why the scope could not be read.
	Problem  string `json:"problem,omitempty"`
	Unserved bool   `json:"unserved,omitempty"`
	Listed   bool   `json:"listed,omitempty"`
}

func recordScopeOf(scope snapshot.Scope, access snapshot.Access) recordScope {
	return recordScope{
		Group: scope.Kind.Group, Kind: scope.Kind.Kind,
		Namespace: scope.Namespace, Name: scope.Name, Selector: scope.Selector,
		Problem: access.Problem, Unserved: access.Unserved, Listed: access.Listed,
	}
}

func (r recordScope) scope() snapshot.Scope {
	return snapshot.Scope{
		Kind: kinds.Kind{Group: r.Group, Kind: r.Kind}, Namespace: r.Namespace, Name: r.Name, Selector: r.Selector,
	}
}

func holderOf(snap *snapshot.Snapshot) (*corev1.ConfigMap, error) {
	record, recordErr := json.Marshal(recordOf(snap))
	kept, keptErr := json.Marshal(keptOf(snap))
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: kinds.ConfigMap.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: RecordName},
		Data:       map[string]string{"format": newestFormat, "record": string(record), "kept": string(kept)},
	}, errors.Join(recordErr, keptErr)
}

func recordOf(snap *snapshot.Snapshot) record {
	r := record{
		KubeVersion: snap.Release.String(), KubeVersionAssumed: snap.Release.Assumed,
		Time: snap.Time.UTC(), FromServer: snap.FromServer(), Namespace: snap.TakenOf, Read: []recordScope{},
	}
	for _, scope := range slices.SortedFunc(maps.Keys(snap.Coverage), snapshot.Scope.Compare) {
		access := snap.Coverage[scope]
		r.Read = append(r.Read, recordScopeOf(scope, access))
	}
	for _, gap := range snap.Gaps {
		r.Gaps = append(r.Gaps, recordScopeOf(gap.Scope, snapshot.Access{Problem: gap.Problem}))
	}
	for key := range snap.InFlux {
		r.InFlux = append(r.InFlux, recordScope{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name})
	}
	slices.SortFunc(r.InFlux, func(a, b recordScope) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return r
}

// keptOf says what the file holds of each kind. A kind of which it has no object lacks no field,
// but Pods speak for all containers, and an object that is read by name is saved only if it had something to keep.
func keptOf(snap *snapshot.Snapshot) map[string]snapshot.Held {
	kept := map[string]snapshot.Held{}
	byName := kinds.Where(func(d *kinds.Descriptor) bool { return d.Reading == kinds.ByName })
	for _, kind := range slices.Concat(snap.Kinds(), byName, []kinds.Kind{kinds.Pod}) {
		kept[kind.String()] = ingest.Shared(kind)
	}
	// Saving a snapshot anew does not bring back what it lacked.
	for kind, earlier := range snap.Held {
		if held, saved := kept[kind.String()]; saved || earlier.Unknown {
			kept[kind.String()] = held.And(earlier)
		}
	}
	return kept
}

// ReadRecord returns what the ConfigMap, as JSON, says of a snapshot: all its contents but the objects.
func ReadRecord(data []byte) (snapshot.Contents, error) {
	var holder corev1.ConfigMap
	if err := json.Unmarshal(data, &holder); err != nil {
		return snapshot.Contents{}, err
	}
	format := holder.Data["format"]
	if !slices.Contains([]string{"1", "2", newestFormat}, format) {
		return snapshot.Contents{}, fmt.Errorf(
			"this snapshot has format %q, and this build reads formats 1 to %s; upgrade the plugin",
			format, newestFormat)
	}
	contents, err := decodeRecord(holder.Data["record"])
	if err == nil && format == "1" {
		contents.Held = HeldByFormat1()
	} else if err == nil {
		contents.Held, err = decodeKept(holder.Data["kept"])
	}
	if err != nil {
		return snapshot.Contents{}, fmt.Errorf("the snapshot's record is corrupt: %w", err)
	}
	if format == "2" {
		renameFormat2Settings(contents.Held)
	}
	return contents, nil
}

// renameFormat2Settings puts the names of settings in place of those of the variables that held them.
func renameFormat2Settings(held map[kinds.Kind]snapshot.Held) {
	pods, found := held[kinds.Pod]
	if !found {
		return
	}
	var settings []snapshot.Setting
	for _, variable := range pods.Settings {
		settings = append(settings, ingest.Format2Settings[string(variable)]...)
	}
	pods.Settings = settings
	held[kinds.Pod] = pods
}

func decodeRecord(text string) (snapshot.Contents, error) {
	var r record
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return snapshot.Contents{}, err
	}
	release, err := snapshot.ParseRelease(r.KubeVersion)
	release.Assumed = r.KubeVersionAssumed
	contents := snapshot.Contents{
		Release: release, Time: r.Time, WasLive: r.FromServer, TakenOf: r.Namespace,
		Coverage: map[snapshot.Scope]snapshot.Access{}, InFlux: map[snapshot.Key]bool{},
	}
	for _, read := range r.Read {
		access := snapshot.Access{Problem: read.Problem, Unserved: read.Unserved, Listed: read.Listed}
		contents.Coverage[read.scope()] = access
	}
	for _, gap := range r.Gaps {
		contents.Gaps = append(contents.Gaps, snapshot.Gap{Scope: gap.scope(), Problem: gap.Problem})
	}
	for _, service := range r.InFlux {
		contents.InFlux[snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}] = true
	}
	return contents, err
}

func decodeKept(text string) (map[kinds.Kind]snapshot.Held, error) {
	var kept map[string]snapshot.Held
	if err := json.Unmarshal([]byte(text), &kept); err != nil {
		return nil, fmt.Errorf("its list of what was kept: %w", err)
	}
	held := map[kinds.Kind]snapshot.Held{}
	for name, ofKind := range kept {
		held[schema.ParseGroupKind(name)] = ofKind
	}
	return held, nil
}
