package cluster

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/pager"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
	"kubectl-es-services/pkg/report"
)

// This file reads what only the prediction of a change needs.

// pathOf returns the path of a built-in kind in version v1.
func pathOf(kind kinds.Kind, namespace string) string {
	resource, _ := meta.UnsafeGuessKindToResource(kind.WithVersion("v1"))
	return collection{kind.WithVersion("v1"), namespace}.path(resource.Resource)
}

// LookUps are the answers for objects that were asked for by name.
type LookUps struct {
	Found  ingest.Originals
	Absent map[snapshot.Key]bool
	Unread map[snapshot.Key]report.Unread
}

// LookUp reads ConfigMaps, ServiceAccounts, StorageClasses and the outlines of Secrets.
func (r *Reader) LookUp(ctx context.Context, keys []snapshot.Key) LookUps {
	result := LookUps{
		Found: ingest.Originals{}, Absent: map[snapshot.Key]bool{}, Unread: map[snapshot.Key]report.Unread{},
	}
	var mutex sync.Mutex
	inParallel(keys, func(key snapshot.Key) {
		object, err := r.client.lookUp(ctx, key)
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case err == nil:
			result.Found[key] = ingest.Original{Type: key.Kind.WithVersion("v1"), JSON: object}
		case apierrors.IsNotFound(err):
			result.Absent[key] = true
		default:
			result.Unread[key] = notRead(key.Kind.Kind+" "+key.Name, err)
		}
	})
	return result
}

func notRead(what string, err error) report.Unread {
	return report.Unread{What: what, Why: problemOf(err), Forbidden: apierrors.IsForbidden(err)}
}

func (c *client) lookUp(ctx context.Context, key snapshot.Key) ([]byte, error) {
	request := c.rest.Get().AbsPath(pathOf(key.Kind, key.Namespace)).Name(key.Name)
	if key.Kind != kinds.Secret {
		return c.readObject(ctx, request)
	}
	// As a table, the server sends the metadata and the number of keys, and not the data.
	request.SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").Param("includeObject", "Metadata")
	var table metav1.Table
	err := c.get(ctx, request, defaultSilence, func(body *bufio.Reader) error { return readJSON(body, &table) })
	if err != nil {
		return nil, err
	}
	var secret metav1.PartialObjectMetadata
	if len(table.Rows) != 1 || json.Unmarshal(table.Rows[0].Object.Raw, &secret) != nil {
		return nil, errNotKubernetes
	}
	cells := map[string]any{}
	for i, column := range lists.First(table.ColumnDefinitions, len(table.Rows[0].Cells)) {
		cells[column.Name] = table.Rows[0].Cells[i]
	}
	secretType, _ := cells["Type"].(string)
	keyCount, _ := cells["Data"].(float64)
	return ingest.OutlineFromMetadata(secret.ObjectMeta, secretType, int(keyCount)), nil
}

// EachWhole passes each object of a built-in kind to take, with all its fields. If it returns false, it also
// says what was not read.
func (r *Reader) EachWhole(
	ctx context.Context, kind kinds.Kind, namespace string, take func(runtime.Object),
) (report.Unread, bool) {
	if err := r.client.eachWhole(ctx, kind, namespace, take); err != nil {
		return notRead(prose.Plural(kind.Kind), err), false
	}
	return report.Unread{}, true
}

func (c *client) eachWhole(ctx context.Context, kind kinds.Kind, namespace string, take func(runtime.Object)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (page runtime.Object, err error) {
		request := c.rest.Get().AbsPath(pathOf(kind, namespace)).
			SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		if !c.refusesProtobuf.Load() {
			request.SetHeader("Accept", runtime.ContentTypeProtobuf+", "+runtime.ContentTypeJSON)
		}
		err = c.get(ctx, request, defaultSilence, func(body *bufio.Reader) error {
			data, err := io.ReadAll(body)
			if err != nil {
				return err
			}
			page, err = runtime.Decode(scheme.Codecs.UniversalDeserializer(), data)
			if err != nil || !meta.IsListType(page) {
				return errNotKubernetes
			}
			return nil
		})
		return page, err
	})
	pages.PageBufferSize = 1
	return pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		take(object)
		return nil
	})
}
