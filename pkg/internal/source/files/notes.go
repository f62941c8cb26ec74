package files

import (
	"fmt"
	"slices"

	"kubectl-es-services/pkg/internal/text/prose"
)

// notesPerTopic keeps one faulty generator from filling the report with notes.
const notesPerTopic = 20

// notes say what was unusual about the input.
type notes struct {
	texts  []string
	counts map[string]int
	// unrelatedFiles held no Kubernetes object. newerFields are unknown fields of deployed objects.
	unrelatedFiles, newerFields []string
}

func (n *notes) add(topic, format string, args ...any) {
	if n.counts[topic] > notesPerTopic {
		n.counts[topic]++
		return
	}
	note := fmt.Sprintf(format, args...)
	if slices.Contains(n.texts, note) {
		return
	}
	if n.counts == nil {
		n.counts = map[string]int{}
	}
	n.counts[topic]++
	if n.counts[topic] <= notesPerTopic {
		n.texts = append(n.texts, note)
	}
}

func (n *notes) addUnrelated(file string) {
	if last := len(n.unrelatedFiles) - 1; last < 0 || n.unrelatedFiles[last] != file {
		n.unrelatedFiles = append(n.unrelatedFiles, file)
	}
}

func (n *notes) addNewerField(field string) {
	const remembered = 1000
	if len(n.newerFields) < remembered && !slices.Contains(n.newerFields, field) {
		n.newerFields = append(n.newerFields, field)
	}
}

// all returns the notes. It leaves out the unrelated files that are expected.
func (n *notes) all(expected func(file string) bool) []string {
	texts := slices.Clone(n.texts)
	left := 0
	for _, count := range n.counts {
		left += max(0, count-notesPerTopic)
	}
	if left > 0 {
		texts = append(texts, fmt.Sprintf("%s like these are not shown.", prose.Count(left, "more note")))
	}
	if len(n.newerFields) > 0 {
		texts = append(texts, "Ignored fields that this build does not know, probably from another "+
			"Kubernetes release: "+prose.Few(n.newerFields)+".")
	}
	if unrelated := slices.DeleteFunc(slices.Clone(n.unrelatedFiles), expected); len(unrelated) > 0 {
		texts = append(texts, "Skipped what is not a Kubernetes object in "+prose.Few(unrelated)+".")
	}
	return texts
}
