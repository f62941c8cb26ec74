package files

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/text/prose"
)

// remarksPerTopic keeps one sloppy generator from burying the report in notes.
const remarksPerTopic = 20

// remarks are the notes about the input.
type remarks struct {
	notes  []string
	counts map[string]int
	// foreignFiles held no Kubernetes object. newerFields are unknown fields of deployed objects.
	foreignFiles, newerFields []string
	// templates are the places of placeholders in documents that were passed over.
	templates []string
}

func (r *remarks) add(topic, format string, args ...any) {
	if r.counts[topic] > remarksPerTopic {
		r.counts[topic]++
		return
	}
	note := fmt.Sprintf(format, args...)
	if slices.Contains(r.notes, note) {
		return
	}
	if r.counts == nil {
		r.counts = map[string]int{}
	}
	r.counts[topic]++
	if r.counts[topic] <= remarksPerTopic {
		r.notes = append(r.notes, note)
	}
}

func (r *remarks) passedOver(file string) {
	if n := len(r.foreignFiles); n == 0 || r.foreignFiles[n-1] != file {
		r.foreignFiles = append(r.foreignFiles, file)
	}
}

func (r *remarks) newerField(field string) {
	const remembered = 1000
	if len(r.newerFields) < remembered && !slices.Contains(r.newerFields, field) {
		r.newerFields = append(r.newerFields, field)
	}
}

// all returns the notes. It leaves out the foreign files that are expected.
func (r *remarks) all(expected func(file string) bool) []string {
	notes, left := slices.Clone(r.notes), 0
	for _, count := range r.counts {
		left += max(0, count-remarksPerTopic)
	}
	if left > 0 {
		notes = append(notes, fmt.Sprintf("%s like these are not shown.", prose.Count(left, "more note")))
	}
	if len(r.newerFields) > 0 {
		notes = append(notes, "Ignored fields that this build does not know, probably from another "+
			"Kubernetes release: "+prose.Few(r.newerFields)+".")
	}
	if len(r.templates) > 0 {
		notes = append(notes, "Passed over manifests with placeholders to fill in: "+prose.Few(r.templates)+".")
	}
	if foreign := slices.DeleteFunc(slices.Clone(r.foreignFiles), expected); len(foreign) > 0 {
		notes = append(notes, "Passed over what is no Kubernetes object in "+prose.Few(foreign)+".")
	}
	return notes
}
