package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/cluster"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// askServer gives a change what its prediction needs beyond a snapshot.
func (c *changed) askServer(ctx context.Context, server *cluster.Reader, p *proposal) error {
	if p.dryRun {
		runs := server.DryRun(ctx, p.originals, c.change)
		c.change.TakeDryRuns(runs.Accepted, runs.Refused)
		pods := server.DryRunPods(ctx, c.change.PodsForDryRun(server.Contents(), runs.Changed))
		c.change.TakePodDryRuns(pods.Accepted, pods.Refused)
		c.unread = slices.Concat(c.unread, runs.Unread, pods.Unread)
		c.noteUnsentSecrets(p)
		// A webhook may have added a ConfigMap or a claim to a template.
		if _, err := server.Fetch(ctx, cluster.Wanted{Scopes: c.change.Needs()}); err != nil {
			return err
		}
	}
	c.lookUpNeeds(ctx, server)
	c.readCapacity(ctx, server)
	c.readStorage(ctx, server)
	return ctx.Err()
}

func (c *changed) noteUnsentSecrets(p *proposal) {
	var names []string
	for key := range p.originals {
		if key.Kind == kinds.Secret {
			names = append(names, key.Name)
		}
	}
	if len(names) > 0 {
		note := "The dry run does not cover the data of Secret " + prose.Few(lists.Distinct(names)) + "."
		c.notes = append(slices.Clip(c.notes), note)
	}
}

func (c *changed) lookUpNeeds(ctx context.Context, server *cluster.Reader) {
	mustBeRead := c.change.ToLookUp()
	answers := server.LookUp(ctx, slices.Collect(maps.Keys(mustBeRead)))
	c.change.TakeLookUps(answers.Found, answers.Absent)
	var forbidden []string
	for key, unread := range answers.Unread {
		// Few roles may read Secrets. That must not fail every deploy of Pods that already use one.
		if unread.Forbidden && !mustBeRead[key] {
			forbidden = append(forbidden, unread.What)
		} else {
			c.unread = append(c.unread, unread)
		}
	}
	c.noteForbidden("whether the Pods will find ", forbidden)
}

func (c *changed) readCapacity(ctx context.Context, server *cluster.Reader) {
	namespaces := c.change.NamespacesWithNewPods(server.Contents())
	if len(namespaces) == 0 {
		return
	}
	capacity := overlay.NewCapacity(nil)
	var failures []report.Unread
	read := func(kind kinds.Kind, namespace string) bool {
		unread, ok := server.EachWhole(ctx, kind, namespace, capacity.Add)
		if !ok {
			failures = append(failures, unread)
		}
		return ok
	}
	hasAllPods := read(kinds.Node, "") && read(kinds.Pod, "")
	for _, namespace := range namespaces {
		read(kinds.ResourceQuota, namespace)
		capacity.WithoutLimitRange[namespace] = true // until one is read
		if !read(kinds.LimitRange, namespace) {
			delete(capacity.WithoutLimitRange, namespace)
		}
		if !hasAllPods {
			read(kinds.Pod, namespace)
		}
	}
	c.change.TakeCapacity(capacity)
	c.recordFailures("whether new Pods have room", failures)
}

func (c *changed) readStorage(ctx context.Context, server *cluster.Reader) {
	if !c.change.NeedsStorage() {
		return
	}
	storage := &overlay.Storage{}
	for _, kind := range []kinds.Kind{kinds.StorageClass, kinds.Volume} {
		if unread, ok := server.EachWhole(ctx, kind, "", storage.Add); !ok {
			c.recordFailures("whether new claims get a volume", []report.Unread{unread})
			return
		}
	}
	c.change.TakeStorage(storage)
}

// recordFailures makes a failed list fail the gate. A forbidden one gets a note, as few roles have them all.
func (c *changed) recordFailures(question string, failures []report.Unread) {
	var forbidden []string
	for _, unread := range failures {
		if unread.Forbidden {
			forbidden = append(forbidden, "all "+unread.What)
		} else {
			c.unread = append(c.unread, unread)
		}
	}
	c.noteForbidden(question+", which needs ", forbidden)
}

func (c *changed) noteForbidden(question string, objects []string) {
	if len(objects) > 0 {
		note := fmt.Sprintf("Not checked (%s): %s%s.", snapshot.Forbidden, question, prose.Few(lists.Distinct(objects)))
		c.notes = append(slices.Clip(c.notes), note)
	}
}
