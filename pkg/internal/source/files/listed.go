package files

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// This file takes what an input says of the lists that it was made from: which were empty, and which failed.

// noteEmptyFile records a failed request, of which eck-diagnostics leaves a file of no bytes.
func (c *collector) noteEmptyFile(file archive.File) {
	if scope, ok := scopeOfFile(file); ok && scope.Namespace != "" {
		c.listed[scope] = snapshot.Access{Problem: "its file is empty"}
	}
}

// failedLists is the file in which a troubleshoot.sh bundle names the lists of a kind that it could not get.
var failedLists = regexp.MustCompile(`(?:^|/)cluster-resources/(?:custom-resources/)?([a-z-]+)-errors\.json$`)

// readFailedLists takes a map from namespaces to errors, or a list of errors for a kind that has no namespaces.
// For custom resources, the keys name the kinds.
func (c *collector) readFailedLists(file archive.File, content io.Reader) error {
	var failures any
	if err := json.NewDecoder(io.LimitReader(content, limit.ObjectBytes)).Decode(&failures); err != nil {
		failures = nil // a file of no bytes says that nothing failed
	}
	fail := func(kindName, namespace string, failure any) {
		descriptor := kindNamed(kindName)
		if descriptor == nil {
			return
		}
		access := snapshot.Access{Problem: "the request failed when the bundle was made"}
		if strings.Contains(fmt.Sprint(failure), "forbidden") {
			access.Problem = snapshot.Forbidden
		}
		c.failed[snapshot.In(descriptor.Kind, namespace)] = access
	}
	kindName := failedLists.FindStringSubmatch(fullPath(file))[1]
	if list, _ := failures.([]any); len(list) > 0 {
		fail(kindName, "", list)
	}
	byKey, _ := failures.(map[string]any)
	for key, failure := range byKey {
		if kindName == "custom-resources" {
			fail(key, "", failure)
		} else {
			fail(kindName, key, failure)
		}
	}
	return nil
}

// EmptyList records that there are none of the kind that the list, or else its file, is named after.
func (r *fileReader) EmptyList(listType metav1.TypeMeta) {
	itemKind, isList := strings.CutSuffix(listType.Kind, "List")
	if !isList && !bundleList.MatchString(fullPath(r.file)) {
		return
	}
	r.recognized++
	scope, named := scopeOfFile(r.file)
	api := ingest.Recognize(schema.FromAPIVersionAndKind(listType.APIVersion, itemKind))
	if api != nil && (!named || scope.Kind != api.Kind) {
		scope = snapshot.In(api.Kind, "")
	}
	if named || api != nil {
		r.hasPlainFiles = true
		// Without a path that names it, nothing says which namespace was listed.
		isWhole := scope.Namespace != "" || kinds.IsClusterScoped(scope.Kind)
		r.listed[scope] = snapshot.Access{Listed: isWhole}
	}
}
