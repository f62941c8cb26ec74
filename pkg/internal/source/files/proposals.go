package files

import (
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/overlay"
)

// complete adds what the manifests would lead to. Those that come beside a dump are applied to it.
func (c *collector) complete(written snapshot.Contents) (snapshot.Contents, error) {
	base, change := written, written
	base.Objects = slices.Collect(maps.Values(c.superseded))
	base.Undeployed = maps.Clone(written.Undeployed)
	change.Objects = nil
	for _, object := range written.Objects {
		key := snapshot.KeyOf(object)
		if c.isProposal(key) {
			change.Objects = append(change.Objects, object)
			delete(base.Undeployed, key)
		} else {
			base.Objects = append(base.Objects, object)
		}
	}
	if err := overlay.Complete(&base); err != nil || len(change.Objects) == 0 {
		return base, err
	}
	outcome, err := overlay.Apply(base, change)
	for _, note := range outcome.Notes() {
		c.remarks.add("prediction", "%s", note)
	}
	return outcome.End, err
}

// isProposal tells a manifest from an object of a dump that merely lost its UID and status.
func (c *collector) isProposal(key snapshot.Key) bool {
	file, undeployed := c.undeployed[key]
	return undeployed && len(c.dumps) > 0 && (!c.dumps[file] || c.superseded[key] != nil)
}
