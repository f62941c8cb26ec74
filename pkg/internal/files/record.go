package files

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/kinds"
	"kubectl-es-services/pkg/internal/snapshot"
)

// A snapshot file is a plain List whose first item is this ConfigMap.
// Every format that was ever released must stay readable: add to record, and
// raise recordFormat only with a migration and a file in testdata/snapshots.
const (
	recordName   = "es-services-snapshot"
	recordFormat = "1"
)

// record is what a snapshot knows beyond its objects.
type record struct {
	KubeVersion        string        `json:"kubeVersion"`
	KubeVersionAssumed bool          `json:"kubeVersionAssumed,omitempty"`
	Time               time.Time     `json:"time"`
	Read               []recordScope `json:"read"`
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
}

func recordOf(contents snapshot.Contents) (*corev1.ConfigMap, error) {
	r := record{KubeVersion: contents.Release.String(), KubeVersionAssumed: contents.Release.Assumed, Time: contents.Time.UTC(), Read: []recordScope{}}
	for _, scope := range slices.SortedFunc(maps.Keys(contents.Coverage), snapshot.Scope.Compare) {
		access := contents.Coverage[scope]
		r.Read = append(r.Read, recordScope{scope.Kind.Group, scope.Kind.Kind, scope.Namespace, scope.Name, scope.Selector, access.Problem, access.Unserved})
	}
	for key := range contents.InFlux {
		r.InFlux = append(r.InFlux, recordScope{Kind: key.Kind.Kind, Namespace: key.Namespace, Name: key.Name})
	}
	slices.SortFunc(r.InFlux, func(a, b recordScope) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	data, err := json.Marshal(r)
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: recordName},
		Data:       map[string]string{"format": recordFormat, "record": string(data)},
	}, err
}

func (c *collector) readRecord(file string, data []byte) error {
	var holder corev1.ConfigMap
	var r record
	if err := json.Unmarshal(data, &holder); err != nil {
		return err
	}
	if format := holder.Data["format"]; format != recordFormat {
		return fmt.Errorf("this snapshot has format %q, and this build reads format %s; upgrade the plugin", format, recordFormat)
	}
	if err := json.Unmarshal([]byte(holder.Data["record"]), &r); err != nil {
		return fmt.Errorf("the snapshot's record is corrupt: %w", err)
	}
	release, err := snapshot.ParseRelease(r.KubeVersion)
	if err != nil {
		return fmt.Errorf("the snapshot's record is corrupt: %w", err)
	}
	release.Assumed = r.KubeVersionAssumed
	c.release, c.time, c.recorded[file] = release, r.Time, true
	for _, read := range r.Read {
		scope := snapshot.Scope{Kind: kinds.Kind{Group: read.Group, Kind: read.Kind}, Namespace: read.Namespace, Name: read.Name, Selector: read.Selector}
		c.listed[scope] = snapshot.Access{Problem: read.Problem, Unserved: read.Unserved}
	}
	for _, service := range r.InFlux {
		c.inFlux[snapshot.Key{Kind: kinds.Service, Namespace: service.Namespace, Name: service.Name}] = true
	}
	return nil
}
