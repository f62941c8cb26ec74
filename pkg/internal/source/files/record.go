package files

import (
	"maps"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/snapfile"
)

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
	return nil
}

// isSnapshot reports whether the file has proved to be one that the snapshot command wrote.
func (r *fileReader) isSnapshot() bool { return r.recorded[r.name] != nil }

// isBare reports whether the file has only the names of a kind's objects. Format 1 has them
// for manifests of kinds that it did not know, and they must not pass for empty objects.
func (r *fileReader) isBare(kind kinds.Kind) bool { return r.recorded[r.name][kind].Unknown }

// held returns what all the snapshot files hold of each kind.
func (c *collector) held() map[kinds.Kind]snapshot.Held {
	if len(c.recorded) == 0 {
		return nil
	}
	present := map[kinds.Kind]bool{}
	for key := range c.index {
		present[key.Kind] = true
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
