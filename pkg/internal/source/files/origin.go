package files

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
)

// This file takes what the input says of itself: which release it came from, when, and what a snapshot file kept.

// readDiagnosticsFile takes what it can from a file of eck-diagnostics, a bundle or `kubectl version`,
// and reports whether the document was one.
func (r *fileReader) readDiagnosticsFile(data []byte) bool {
	var file struct {
		DiagnosticsVersion any
		ServerVersion      struct{ GitVersion string }
		DiagType           string
		CollectionDate     time.Time
		InstallMethod      string `json:"install_method"`
		// Info is from a troubleshoot.sh bundle.
		Info struct{ GitVersion string }
	}
	if json.Unmarshal(data, &file) != nil {
		return false
	}
	version := cmp.Or(file.ServerVersion.GitVersion, file.Info.GitVersion)
	if release, err := snapshot.ParseRelease(version); err == nil {
		r.release = release
	}
	if file.DiagType == "eck-diagnostics" {
		r.time = file.CollectionDate
	}
	ours := file.DiagnosticsVersion != nil || file.DiagType == "eck-diagnostics"
	top := strings.TrimSuffix(r.name, path.Base(r.file.Path))
	if ours && r.file.Path != "" && !slices.Contains(r.diagnostics, top) {
		r.diagnostics = append(r.diagnostics, top)
	}
	return ours || version != "" || file.InstallMethod != ""
}

func (c *collector) chooseRelease() snapshot.Release {
	if c.options.Release.Minor != 0 {
		return c.options.Release
	}
	if c.release.Minor != 0 {
		return c.release
	}
	// A kubelet may lag behind the control plane, so this is still a guess.
	guess := snapshot.Release{Assumed: true}
	for _, object := range c.objects {
		if node, ok := object.(*corev1.Node); ok {
			kubelet, _ := snapshot.ParseRelease(node.Status.NodeInfo.KubeletVersion)
			guess.Minor = max(guess.Minor, kubelet.Minor)
		}
	}
	if guess.Minor == 0 {
		guess.Minor = snapshot.NewestMinor
	}
	return guess
}

// newestTime guesses when the dump was made.
func (c *collector) newestTime() time.Time {
	newest := c.time
	if !newest.IsZero() && !c.hasPlainFiles { // a snapshot file has the exact time
		return newest
	}
	see := func(then time.Time) {
		if then.After(newest) {
			newest = then
		}
	}
	for _, object := range c.objects {
		see(object.GetCreationTimestamp().Time)
		switch o := object.(type) {
		case *corev1.Event:
			see(snapshot.EventTime(o))
		case *corev1.Node:
			if ready := snapshot.NodeCondition(o); ready != nil {
				see(ready.LastHeartbeatTime.Time)
			}
		case *unstructured.Unstructured:
			// Where the ECK operator is stuck, nothing but its conditions may have changed for long.
			if eck.ProductOf(snapshot.KindOf(o)) != nil {
				see(eck.LastCondition(o))
			}
		case *corev1.Pod:
			for _, condition := range o.Status.Conditions {
				see(condition.LastTransitionTime.Time)
			}
			for _, status := range o.Status.ContainerStatuses {
				if end := status.LastTerminationState.Terminated; end != nil {
					see(end.FinishedAt.Time)
				}
			}
		}
	}
	return newest
}

// takeRecord takes what a snapshot file says of itself.
func (r *fileReader) takeRecord(data []byte) error {
	record, err := snapfile.ReadRecord(data)
	if err != nil {
		return err
	}
	r.wasLive = record.WasLive && (r.wasLive || len(r.recorded) == 0)
	r.takenOf = record.TakenOf
	r.recorded[r.name] = record.Held
	r.release = record.Release
	r.time = record.Time
	for scope, access := range record.Coverage {
		if !record.Held[scope.Kind].Unknown {
			r.listed[scope] = access
		}
	}
	maps.Copy(r.inFlux, record.InFlux)
	r.gaps = append(r.gaps, record.Gaps...)
	return nil
}

// isSnapshot reports whether the file has proved to be one that the snapshot command wrote.
func (r *fileReader) isSnapshot() bool { return r.recorded[r.name] != nil }

// hasOnlyNames reports whether the file has only the names of a kind's objects. Format 1 has them
// for manifests of kinds that it did not know, and they must not pass for empty objects.
func (r *fileReader) hasOnlyNames(kind kinds.Kind) bool { return r.recorded[r.name][kind].Unknown }

// held returns what all the snapshot files hold of each kind.
func (c *collector) held() map[kinds.Kind]snapshot.Held {
	if len(c.recorded) == 0 {
		return nil
	}
	present := map[kinds.Kind]bool{}
	for place := range c.index {
		present[place.kind] = true
	}
	all := map[kinds.Kind]snapshot.Held{}
	for _, ofFile := range c.recorded {
		for kind, held := range ofFile {
			if held.Unknown && present[kind] {
				continue // those objects came from another input
			}
			if other, again := all[kind]; again {
				held = held.And(other)
			}
			all[kind] = held
		}
	}
	return all
}
