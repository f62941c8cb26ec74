package overlay

import (
	"fmt"
	"maps"
	"slices"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// Outcome is what applying manifests leads to.
type Outcome struct {
	// End is the state once every rollout is over, if the new Pods become ready.
	End snapshot.Contents
	// Moment is the state just after applying, when all has changed but the Pods.
	// It is nil if that is no other than the state before, or at the end.
	Moment *snapshot.Contents
	// Refused are the updates that the API server will not take. They are in neither state.
	Refused []Refusal
	// NewPods is true if any Pods stand in for those of a changed workload.
	NewPods bool
	// StillFailing names the workloads among the manifests whose Pods all fail, and are left as they are.
	StillFailing []string
}

// Notes own up to what the prediction leaves out, or takes for granted.
func (o Outcome) Notes() []string {
	notes := lists.Map(o.Refused, Refusal.Note)
	if o.NewPods && !o.End.OnlyManifests {
		notes = append(notes,
			"New Pods are taken to become ready: their images, settings and probes have not been tried.")
	}
	if len(o.StillFailing) > 0 {
		notes = append(notes, fmt.Sprintf("The Pods of %s are taken to go on failing: "+
			"a change of variables, arguments or mounted files is not seen.", prose.Few(o.StillFailing)))
	}
	return notes
}

// Refusal is a manifest that changes what cannot be changed.
type Refusal struct {
	Manifest snapshot.Object
	Fields   []Difference
}

// Note says that the manifest plays no part in a prediction.
func (r Refusal) Note() string {
	return fmt.Sprintf("The manifest of %s is left out: the API server refuses a change of %s.",
		snapshot.Ref(r.Manifest), r.Fields[0].Field)
}

// Needs returns what must have been read of a cluster before manifests can be laid over it.
func Needs(manifests []snapshot.Object) []snapshot.Scope {
	var scopes []snapshot.Scope
	for _, manifest := range manifests {
		key := snapshot.KeyOf(manifest)
		if descriptor := kinds.Of(key.Kind); descriptor != nil && descriptor.Reading != kinds.ByName {
			scopes = append(scopes, snapshot.In(key.Kind, key.Namespace))
		}
		if key.Kind == kinds.Elasticsearch { // for refusedByECK
			scopes = append(scopes, snapshot.In(kinds.StatefulSet, key.Namespace),
				snapshot.In(kinds.ElasticsearchAutoscaler, key.Namespace))
		}
		if makesPods(manifest) {
			scopes = append(scopes, snapshot.In(kinds.Pod, key.Namespace), snapshot.In(kinds.Service, key.Namespace))
		}
	}
	slices.SortFunc(scopes, snapshot.Scope.Compare)
	return slices.Compact(scopes)
}

func makesPods(object snapshot.Object) bool {
	return snapshot.AsWorkload(object) != nil || eck.ProductOf(snapshot.KindOf(object)) != nil
}

// Apply lays the objects of change over base. It changes neither.
func Apply(base, change snapshot.Contents) (Outcome, error) {
	var outcome Outcome
	before := snapshot.New(base)
	end, moment := newDraft(before, change), newDraft(before, change)
	for _, manifest := range change.Objects {
		key := snapshot.KeyOf(manifest)
		old := snapshot.Get[snapshot.Object](before, key.Kind, key.Namespace, key.Name)
		object := applied(manifest, old)
		var differences []Difference
		if old != nil {
			differences = lists.Filter(Differences(old, object), func(d Difference) bool {
				return d.Before != "" || wasHeld(before, key.Kind, d.Field)
			})
			isSame := len(differences) == 0 && maps.Equal(old.GetAnnotations(), object.GetAnnotations())
			if isSame || key.Kind == kinds.Claim { // nothing that can be changed in a claim unbinds it
				continue
			}
		}
		fields := append(refused(object, old, differences), refusedByECK(before, object)...)
		if len(fields) > 0 && !isHook(object) {
			outcome.Refused = append(outcome.Refused, Refusal{object, fields})
			continue
		}
		eck.RememberVersion(object, old, old != nil && !before.IsUndeployed(old))
		end.put(object)
		if makesPods(object) {
			end.rollOut(object, old, differences)
		} else {
			moment.put(object)
		}
	}
	var err error
	outcome.End, err = end.finish()
	outcome.NewPods = end.newPods
	outcome.StillFailing = end.stillFailing()
	if err != nil || len(moment.added) == 0 || len(end.added) == len(moment.added) {
		return outcome, err
	}
	during, err := moment.finish()
	outcome.Moment = &during
	return outcome, err
}
