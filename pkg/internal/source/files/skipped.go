package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// A folder holds more than manifests. A broken manifest is an error, and an unrelated file is skipped.
// A manifest that cannot be used as it is, such as a template, is skipped too, and its kinds count as not read.

var (
	kindField         = regexp.MustCompile(`\b(?i:kind)["']?:\s*["']?([A-Z]\w*)`)
	topLevelKindField = regexp.MustCompile(`(?m)^kind:\s*["']?([A-Z]\w*)`)
	// listStart is in any dump, also one that is cut short before it names a kind.
	listStart = regexp.MustCompile(`(?m)(^|")apiVersion"?:\s*"?v1"?,?\s+"?items"?:|"apiVersion":"v1","items"`)
	// manifestStart matches a text that starts with an object, unlike a script or a guide that only contains one.
	manifestStart = regexp.MustCompile(`^(?:\s*(?:#|---|\{\{|\{%).*\n)*[\s\[{-]*"?(?:apiVersion|kind|addressType)"?:`)
)

// skippedManifest is a file, or a document in one, that holds kinds which could change an answer.
type skippedManifest struct {
	// place is the name of the file, and the line if there is one.
	place string
	why   skipReason
	kinds []kinds.Kind
	// err is reported if there is no answer without the manifest. It is nil for one that was read all the same.
	err error
}

// skipReason has the start of a note, and the problem for which a kind counts as not read.
type skipReason struct{ note, problem string }

var (
	hasPlaceholders  = skipReason{"Skipped manifests that have placeholders to fill in", "a file was skipped"}
	isEncrypted      = skipReason{"Skipped manifests that are encrypted", "a file was skipped"}
	skippedByKubectl = skipReason{
		"Read manifests from files that are hidden or do not end in .yaml, .yml or .json",
		"kubectl apply would skip a file",
	}
)

func kindNamesIn(text []byte, field *regexp.Regexp) []string {
	const enough = 1000
	return lists.Map(field.FindAllSubmatch(text, enough), func(found [][]byte) string { return string(found[1]) })
}

// kindsHeldBy leaves out the kinds that objects only refer to, where the text lets it tell.
func kindsHeldBy(text []byte) []kinds.Kind {
	names := kindNamesIn(text, topLevelKindField)
	if len(names) == 0 || slices.Contains(names, "List") {
		names = kindNamesIn(text, kindField)
	}
	if listStart.Match(text) { // it may go on with any kind
		names = append(names, kinds.Service.Kind)
	}
	return kindsThatMatter(names...)
}

// kindsThatMatter returns the kinds of these names, or of lists of these names, that could change an answer.
func kindsThatMatter(names ...string) []kinds.Kind {
	return kinds.Where(func(d *kinds.Descriptor) bool {
		isNamed := slices.Contains(names, d.Kind.Kind) || slices.Contains(names, d.Kind.Kind+"List")
		return isNamed && !onlyAddsDetail(d.Kind.Kind)
	})
}

// onlyAddsDetail is true of the kinds that never decide an answer, and that often hold placeholders for secrets.
func onlyAddsDetail(kind string) bool { return kind == "Secret" || kind == "ConfigMap" }

func mayMatter(kind string) bool { return kind == "List" || len(kindsThatMatter(kind)) > 0 }

// isMeantForKubernetes takes a document that lacks its apiVersion or its kind.
func isMeantForKubernetes(doc stream.Document) bool {
	if doc.APIVersion != "" && scheme.Scheme.IsVersionRegistered(doc.GroupVersionKind().GroupVersion()) {
		return true
	}
	return mayMatter(doc.Kind)
}

// Invalid decides what becomes of a document that cannot be parsed.
func (r *fileReader) Invalid(text []byte, err error) error {
	if r.file.Path == "" {
		return err
	}
	named := kindNamesIn(text, kindField)
	placeholder, isTemplate := errors.AsType[*stream.PlaceholderError](err)
	switch {
	case isTemplate && len(named) > 0:
		r.skip(kindsHeldBy(text), hasPlaceholders, placeholder.Line, err)
	case slices.ContainsFunc(named, mayMatter), listStart.Match(text), len(named) == 0 && r.hadObjects:
		return err
	default:
		r.notes.addUnrelated(r.name)
	}
	return nil
}

func (r *fileReader) skip(held []kinds.Kind, why skipReason, line int, err error) {
	if len(held) == 0 {
		r.notes.addUnrelated(r.name)
		return
	}
	place := fmt.Sprintf("%s:%d", r.name, line)
	r.skipped = append(r.skipped, skippedManifest{place: place, why: why, kinds: held, err: r.Name(err)})
}

func startsAsManifest(content *bufio.Reader) bool {
	head, _ := content.Peek(content.Size()) // most files are shorter
	// This makes UTF-16 good enough to search.
	head = bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\xff\xfe\uFEFF")
	return manifestStart.Match(head) && len(kindsHeldBy(head)) > 0
}

// doubtName records a manifest in a file such as web.yaml.txt. Its faults are reported, but it cannot
// make a check pass, since kubectl apply would leave it out.
func (r *fileReader) doubtName(kind kinds.Kind) {
	if !onlyAddsDetail(kind.Kind) {
		held := []kinds.Kind{kind, kinds.Service}
		r.skipped = append(r.skipped, skippedManifest{place: r.name, why: skippedByKubectl, kinds: held})
	}
}

// checkSkipped returns the error of a skipped manifest if no Service is left without it,
// or if it may make the Pods that a Service lacks.
func (c *collector) checkSkipped(snap *snapshot.Snapshot) error {
	unread := lists.Filter(c.skipped, func(s skippedManifest) bool { return s.err != nil })
	if len(unread) == 0 {
		return nil
	}
	services := snapshot.List[*corev1.Service](snap, kinds.Service, "")
	if len(services) == 0 {
		return unread[0].err
	}
	workload, found := lists.Find(unread, func(s skippedManifest) bool {
		return slices.ContainsFunc(s.kinds, makesPods)
	})
	lacksPods := func(service *corev1.Service) bool {
		selector := service.Spec.Selector
		return len(selector) > 0 && len(snap.Namespace(service.Namespace).PodsMatching(selector)) == 0
	}
	if found && slices.ContainsFunc(services, lacksPods) {
		return workload.err
	}
	return nil
}

func makesPods(kind kinds.Kind) bool {
	return kind == kinds.Pod || eck.ProductOf(kind) != nil || snapshot.AsWorkload(ingest.APIOf(kind).New("v1")) != nil
}

// addSkipped records that the kinds of skipped manifests were not read, or not all of their objects.
func (c *collector) addSkipped(contents *snapshot.Contents) {
	places := map[skipReason][]string{}
	for _, s := range c.skipped {
		places[s.why] = append(places[s.why], s.place)
		for _, kind := range s.kinds {
			gap := snapshot.Gap{Scope: snapshot.In(kind, ""), Problem: s.why.problem}
			if !slices.Contains(contents.Gaps, gap) {
				contents.Gaps = append(contents.Gaps, gap)
			}
			if _, hasOthers := contents.Coverage[gap.Scope]; !hasOthers {
				contents.Coverage[gap.Scope] = snapshot.Access{Problem: s.why.problem}
			}
		}
	}
	for _, why := range []skipReason{hasPlaceholders, isEncrypted, skippedByKubectl} {
		if len(places[why]) > 0 {
			c.notes.add("skipped manifests", "%s: %s.", why.note, prose.Few(slices.Compact(places[why])))
		}
	}
}
