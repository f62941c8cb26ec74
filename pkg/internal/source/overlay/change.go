package overlay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// Options say how manifests are applied.
type Options struct {
	Prune Pruning
	// Ignore are the codes that the user ignores. Nothing is predicted from them.
	Ignore []report.Code
}

// Change is a set of manifests that are applied together.
type Change struct {
	contents snapshot.Contents
	options  Options
	// originals are the manifests in full, of whatever kind, and earlier the objects that they replace.
	originals, earlier ingest.Originals
	manifests          []manifest
	// refusals are the server's own words, from a dry run.
	refusals  map[snapshot.Key]string
	hadDryRun bool
	// absent are the objects that were looked up and do not exist.
	absent map[snapshot.Key]bool
	// makers are by namespace.
	makers map[string][]maker
	// capacity is nil if the room for new Pods is not judged.
	capacity *Capacity
	// storage is nil if new claims are not judged.
	storage *Storage
	// quotas are those after the change.
	quotas map[snapshot.Key]*corev1.ResourceQuota
	// helmCommand is empty unless Helm will apply the manifests.
	helmCommand string
	// skipsPods names the object because of which no Pod was sent as a dry run.
	skipsPods string
}

// manifest is an object of a change, of a kind that checks read.
type manifest struct {
	object snapshot.Object
	// isMerged is true if object already has the labels and annotations that stay from the old one.
	// knowsOwners is true if that holds for its spec too.
	isMerged, knowsOwners bool
	// isAccepted is true if object is what the server returned for a dry run.
	isAccepted bool
	// The whole Pod templates of a workload. Each is nil if it is not known.
	template, oldTemplate *corev1.PodTemplateSpec
	// After a dry run of a new Pod, either admitted is that Pod or podRefusal is the server's words.
	admitted   *corev1.Pod
	podRefusal string
	// For an ECK resource, operated are its workloads, and restarts the changed fields that restart their Pods.
	operated []manifest
	restarts []string
	// growing are the StorageClasses of the volumes for which an ECK resource asks for more storage.
	growing []snapshot.Key
}

// NewChange merges manifests with the objects that they replace, as far as those are known in full.
func NewChange(contents snapshot.Contents, originals, earlier ingest.Originals, options Options) *Change {
	command := helmCommandFor(originals, earlier)
	if command != "" {
		contents, originals = withoutIdleHooks(command, contents, originals)
	}
	c := &Change{
		contents: contents, options: options, originals: originals, earlier: cloned(earlier),
		makers: makersIn(originals), helmCommand: command,
	}
	for _, object := range contents.Objects {
		key := snapshot.KeyOf(object)
		m := manifest{object: object}
		whole, knowsOwners := c.merged(key)
		if old, replaces := earlier[key]; replaces {
			m.take(originals[key], whole)
			m.knowsOwners = knowsOwners
			m.oldTemplate = templateOf(parse(old.JSON))
		}
		m.template = templateOf(whole)
		if resource := eck.AsResource(object); resource != nil {
			old := parse(earlier[key].JSON)
			m.operated = operatedWorkloads(resource.ID, old, whole)
			m.restarts = fieldsThatRestart(old, whole)
			m.growing = growingClasses(old, whole)
		}
		c.manifests = append(c.manifests, m)
	}
	return c
}

// applicable returns a whole manifest, or nil if that is not known.
func (c *Change) applicable(key snapshot.Key) fields {
	whole := parse(c.originals[key].JSON)
	// A manifest may be an edited export. What only a server sets is not applied.
	delete(whole, "status")
	metadata := child(whole, "metadata")
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"} {
		delete(metadata, name)
	}
	return whole
}

// merged returns a whole object as applying its manifest leaves it.
func (c *Change) merged(key snapshot.Key) (whole fields, knowsOwners bool) {
	whole = c.applicable(key)
	old, replaces := c.earlier[key]
	if whole == nil || !replaces {
		return whole, false
	}
	if old.Type != c.originals[key].Type { // only the metadata has the same shape
		both, _ := merge(old, fields{"metadata": whole["metadata"]})
		whole["metadata"] = both["metadata"]
		return whole, false
	}
	return merge(old, whole)
}

// take replaces the object with a whole one, unless that cannot be decoded.
func (m *manifest) take(original ingest.Original, whole fields) {
	whole = maps.Clone(whole)
	delete(whole, "status")        // it is about the old spec
	data, _ := json.Marshal(whole) // it was decoded from JSON
	object, err := ingest.Decode(original.Type, data)
	if err == nil && whole != nil {
		object.SetNamespace(m.object.GetNamespace())
		object.SetName(m.object.GetName())
		object.SetGeneration(0)
		m.object, m.isMerged = object, true
	}
}

// Needs returns what must be read from a cluster before the change can be simulated.
func (c *Change) Needs() []snapshot.Scope {
	needs := map[snapshot.Scope]bool{}
	need := func(namespace string, wanted ...kinds.Kind) {
		for _, kind := range wanted {
			needs[snapshot.In(kind, namespace)] = true
		}
	}
	for _, m := range c.withOperated() {
		key := snapshot.KeyOf(m.object)
		if kinds.Of(key.Kind) != nil && !kinds.IsReadByName(key.Kind) {
			need(key.Namespace, key.Kind)
		}
		if makesPods(m.object) {
			need(key.Namespace, kinds.Pod, kinds.Service)
		}
		if key.Kind == kinds.Elasticsearch { // for refusedByECK
			need(key.Namespace, kinds.StatefulSet, kinds.ElasticsearchAutoscaler)
		}
		if c.prunesWith(key) && key.Namespace != "" {
			need(key.Namespace, prunedKinds...)
		}
		if m.template == nil {
			continue
		}
		need("", kinds.Node)
		for _, n := range needsOf(key.Namespace, m.template) {
			switch n.object.Kind {
			case kinds.Claim:
				need(key.Namespace, kinds.Claim)
			case kinds.ConfigMap:
				needs[n.object.Scope()] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(needs), snapshot.Scope.Compare)
}

func makesPods(object snapshot.Object) bool {
	return snapshot.AsWorkload(object) != nil || eck.ProductOf(snapshot.KindOf(object)) != nil
}

// Outcome is what applying manifests leads to.
type Outcome struct {
	// End is the state once every rollout is over, or has stopped.
	End snapshot.Contents
	// Moment is the state just after applying, when everything has changed except the Pods. It is nil if
	// that equals the state before, or the state at the end.
	Moment *snapshot.Contents
	// Refused are the manifests that the API server will not take. They are in neither state.
	Refused []Refusal
	// Deleted are the objects that are pruned.
	Deleted []report.Object
	// Predicted are findings about rollouts. The Subject of each is a workload.
	Predicted []report.Finding
	// CannotPrune is true if pruning was asked for, and nothing says which objects belong to the change.
	CannotPrune bool
	// Assumptions say what the prediction assumes.
	Assumptions []string
}

// Notes says all that a report without a comparison should know of the prediction.
func (o Outcome) Notes() []string {
	return append(lists.Map(o.Refused, Refusal.Note), o.Assumptions...)
}

// Apply simulates applying manifests to base, without pruning. It does not modify its arguments.
func Apply(base, manifests snapshot.Contents) (Outcome, error) {
	return NewChange(manifests, nil, nil, Options{Prune: PruneNever}).Apply(base)
}

// Apply simulates applying the change to base. It does not modify base.
func (c *Change) Apply(base snapshot.Contents) (Outcome, error) {
	before := snapshot.New(base)
	outcome := Outcome{Refused: c.refusedAsAWhole()}
	end, moment := newDraft(before, c), newDraft(before, c)
	var dropped []snapshot.Object
	// Helm deletes last, so it does not get there after a refusal.
	if c.options.Prune != PruneNever && (c.helmCommand == "" || len(outcome.Refused) == 0) {
		dropped, outcome.CannotPrune = c.dropped(before)
	}
	for _, object := range dropped {
		end.prune(object)
		moment.prune(object)
	}
	outcome.Deleted = snapshot.Refs(dropped)
	end.after, end.pruned = end.surroundingsAfter(), maps.Clone(end.gone)
	var changesPods, changesRest bool
	for _, m := range c.manifests {
		key := snapshot.KeyOf(m.object)
		if _, refused := c.refusals[key]; refused || c.isForeign(key) {
			continue
		}
		end.predictLostCertificates(m.object)
		end.predictHook(m)
		u := m.over(before)
		end.predictOperator(u)
		if u.isNone() {
			if snapshot.AsWorkload(m.object) != nil {
				end.predictRestart(m)
			}
			continue
		}
		if fields := u.immutable(before); len(fields) > 0 {
			outcome.Refused = append(outcome.Refused, c.refusal(u.object, fields))
			continue
		}
		end.rememberVersion(u.object)
		end.put(u.object)
		if makesPods(u.object) {
			end.rollOut(u)
			changesPods = true
		} else {
			moment.put(u.object)
			changesRest = true
		}
	}
	var err error
	outcome.End, err = end.finish()
	outcome.Predicted = end.predicted
	outcome.Assumptions = end.assumptions()
	if err != nil || !changesPods || !changesRest && len(dropped) == 0 {
		return outcome, err
	}
	during, err := moment.finish()
	outcome.Moment = &during
	return outcome, err
}

// over returns what a manifest changes in a state.
func (m manifest) over(before *snapshot.Snapshot) update {
	key := snapshot.KeyOf(m.object)
	u := update{manifest: m, old: before.ByKey(key)}
	u.object = m.applied(u.old)
	if u.old == nil {
		return u
	}
	u.differences = lists.Filter(Differences(u.old, u.object), func(d Difference) bool {
		return d.Before != "" || wasHeld(before, key.Kind, d.Field)
	})
	if m.template != nil && m.oldTemplate != nil {
		u.differences = append(u.differences, templateDifferences(m.oldTemplate, m.template)...)
	}
	for _, field := range m.restarts {
		u.differences = append(u.differences, Difference{Field: field})
	}
	return u
}

// isNone reports whether applying a manifest changes nothing that matters.
func (u update) isNone() bool {
	if u.old == nil {
		return false
	}
	isSame := len(u.differences) == 0 && maps.Equal(u.old.GetAnnotations(), u.object.GetAnnotations())
	return isSame || snapshot.KindOf(u.old) == kinds.Claim // nothing that can be changed in a claim unbinds it
}

func (d *draft) assumptions() []string {
	var notes []string
	if d.newPods && !d.contents.OnlyManifests {
		notes = append(notes,
			"New Pods are taken to become ready: their images, settings and probes have not been tried.")
	}
	if failing := d.stillFailing(); len(failing) > 0 {
		notes = append(notes, fmt.Sprintf("The Pods of %s are assumed to keep failing: "+
			"no change to their containers was seen.", prose.Few(failing)))
	}
	if len(d.awaitNodes) > 0 {
		notes = append(notes, fmt.Sprintf("The Nodes have no room for the new Pods of %s. "+
			"They come from a cloud, so an autoscaler is assumed to add one.", prose.Few(d.awaitNodes)))
	}
	if d.before.Live && !d.change.hadDryRun && len(d.added) > 0 {
		notes = append(notes, "The API server was not asked. With --dry-run=server, it says what it would refuse.")
	}
	if d.newPods && d.change.skipsPods != "" {
		notes = append(notes, fmt.Sprintf("No Pod was sent as a dry run, "+
			"because the answer would depend on the change to %s.", d.change.skipsPods))
	}
	notes = append(notes, d.assumedNeeds()...)
	prunes := len(d.contents.Deleted) > 0 || d.change.options.Prune == PruneAlways
	if kept := d.change.leftOver(); len(kept) > 0 && !prunes {
		notes = append(notes, fmt.Sprintf("The old manifests have %s %s, and the change does not. "+
			"What it lacks is assumed to stay; with --prune, it is treated as deleted.",
			prose.Agree(len(kept), "Service", "Services"), prose.Few(kept)))
	}
	return notes
}
