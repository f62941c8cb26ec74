package cluster

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/report"
)

// collection is the objects of one type in one namespace, or outside any.
type collection struct {
	gvk       schema.GroupVersionKind
	namespace string
}

func (c collection) path(resource string) string {
	if c.namespace == "" {
		return path.Join(apiPath(c.gvk.GroupVersion()), resource)
	}
	return path.Join(apiPath(c.gvk.GroupVersion()), "namespaces", c.namespace, resource)
}

func apiPath(api schema.GroupVersion) string {
	if api.Group == "" {
		return "/api/" + api.Version
	}
	return "/apis/" + api.String()
}

// Originals reads in full the objects that manifests replace, of the kinds that may be listed.
func (r *Reader) Originals(ctx context.Context, manifests ingest.Originals) (ingest.Originals, []report.Unread) {
	wanted := map[collection][]snapshot.Key{}
	for key, manifest := range manifests {
		if kinds.Of(key.Kind) != nil && !kinds.IsReadByName(key.Kind) {
			where := collection{manifest.Type, key.Namespace}
			wanted[where] = append(wanted[where], key)
		}
	}
	originals := ingest.Originals{}
	var unread []report.Unread
	var mutex sync.Mutex
	inParallel(slices.Collect(maps.Keys(wanted)), func(where collection) {
		keys := wanted[where]
		items, err := r.client.listWhole(ctx, where, keys)
		mutex.Lock()
		defer mutex.Unlock()
		// A kind that is forbidden or not served shows again when the checks read it.
		if err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			unread = append(unread, report.Unread{What: kinds.Plural(keys[0].Kind), Why: problemOf(err)})
		}
		for _, key := range keys {
			if item, found := items[key.Name]; found {
				originals[key] = ingest.Original{Type: where.gvk, JSON: item}
			}
		}
	})
	return originals, unread
}

func inParallel[T any](items []T, work func(T)) {
	var requests errgroup.Group
	requests.SetLimit(concurrentRequests)
	for _, item := range items {
		requests.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = requests.Wait() // work keeps its own errors
}

// listWhole returns objects by name. It lists even a single one, since the plugin's role cannot get them.
func (c *client) listWhole(ctx context.Context, where collection, keys []snapshot.Key) (map[string][]byte, error) {
	request := c.rest.Get().AbsPath(where.path(kinds.Of(keys[0].Kind).Resource))
	if len(keys) == 1 {
		request.Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", keys[0].Name).String())
	}
	var answer jsonAnswer
	if err := c.receiveJSON(ctx, request, defaultSilence, &answer); err != nil {
		return nil, err
	}
	if !strings.HasSuffix(answer.Kind, "List") {
		return nil, answer.unexpected()
	}
	items := map[string][]byte{}
	for _, item := range answer.Items {
		var object metav1.PartialObjectMetadata
		if err := json.Unmarshal(item, &object); err != nil {
			return nil, errNotKubernetes
		}
		items[object.Name] = item
	}
	return items, nil
}
