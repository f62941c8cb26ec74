package files

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// This file works out which release the objects came from, and when.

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

// newestTime stands in for the moment of the dump.
func (c *collector) newestTime() time.Time {
	newest := c.time
	if !newest.IsZero() && !c.inferable { // a snapshot file knows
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
