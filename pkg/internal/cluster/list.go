package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"kubectl-es-services/pkg/internal/ingest"
	"kubectl-es-services/pkg/internal/snapshot"
)

// listing is one scope, read whole.
type listing struct {
	objects         []snapshot.Object
	version         string // of the API
	resourceVersion string
}

// reading is a scope in one version of its API.
type reading struct {
	scope   snapshot.Scope
	api     *ingest.API
	version string
	// skip, if set, passes over an item by its encoded bytes, which saves decoding it.
	skip func(encoded []byte) bool
}

func (r reading) request(c *client) *rest.Request {
	prefix := path.Join("/apis", r.api.Kind.Group, r.version)
	if r.api.Kind.Group == "" {
		prefix = "/api/" + r.version
	}
	return c.rest.Get().AbsPath(prefix).NamespaceIfScoped(r.scope.Namespace, r.scope.Namespace != "").Resource(r.api.Resource)
}

func (r reading) selectors() metav1.ListOptions {
	options := metav1.ListOptions{LabelSelector: r.scope.Selector}
	if r.scope.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", r.scope.Name).String()
	}
	return options
}

// list reads page after page, and trims each object as it arrives. The pager
// starts over if a continue token expires, so the result is never a part.
func (c *client) list(ctx context.Context, r reading, onPage func(objects int)) (listing, error) {
	accept := runtime.ContentTypeJSON
	if r.api.BuiltIn() {
		accept = runtime.ContentTypeProtobuf + ", " + accept
	}
	var body bytes.Buffer
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		var page *metainternal.List
		request := r.request(c).SetHeader("Accept", accept).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		err := c.get(ctx, request, defaultSilence, &body, func(data []byte) (err error) {
			if page, err = r.decodePage(data); err != nil {
				return errors.Join(errIncomplete, err)
			}
			onPage(len(page.Items))
			return nil
		})
		return page, err
	})
	whole, _, err := pages.List(ctx, r.selectors())
	if err != nil {
		return listing{}, err
	}
	all, _ := whole.(*metainternal.List)
	result := listing{version: r.version, resourceVersion: all.ResourceVersion}
	for _, item := range all.Items {
		if object, ok := item.(snapshot.Object); ok {
			result.objects = append(result.objects, object)
		}
	}
	return result, nil
}

func (r reading) decodePage(data []byte) (*metainternal.List, error) {
	page := &metainternal.List{}
	add := func(encoded []byte, decode func([]byte, snapshot.Object) error) error {
		if r.skip != nil && r.skip(encoded) {
			return nil
		}
		object := r.api.New(r.version)
		if err := decode(encoded, object); err != nil {
			return err
		}
		if object = r.api.Keep(object, r.version); ingest.Useful(object) {
			page.Items = append(page.Items, object)
		}
		return nil
	}
	if envelope, ok := bytes.CutPrefix(data, protobufMagic); ok {
		return page, eachProtobufItem(envelope, &page.ListMeta, func(item []byte) error { return add(item, decodeProtobuf) })
	}
	var list struct {
		Kind     string            `json:"kind"`
		Metadata metav1.ListMeta   `json:"metadata"`
		Items    []json.RawMessage `json:"items"`
	}
	if json.Unmarshal(data, &list) != nil || list.Kind == "" {
		return nil, errNotKubernetes
	}
	page.ListMeta = list.Metadata
	for _, item := range list.Items {
		if err := add(item, decodeJSON); err != nil {
			return nil, err
		}
	}
	return page, nil
}

func decodeJSON(data []byte, into snapshot.Object) error {
	_, err := ingest.DecodeJSON(data, into)
	return err
}

// getSecret reads one Secret by name. Secrets are never listed or watched.
func (c *client) getSecret(ctx context.Context, r reading) (listing, error) {
	var result listing
	err := c.get(ctx, r.request(c).Name(r.scope.Name).SetHeader("Accept", runtime.ContentTypeJSON), defaultSilence, &bytes.Buffer{}, func(data []byte) error {
		secret := r.api.New(r.version)
		if err := decodeJSON(data, secret); err != nil {
			return err
		}
		if secret = r.api.Keep(secret, r.version); ingest.Useful(secret) {
			result.objects = []snapshot.Object{secret}
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return listing{}, nil
	}
	return result, err
}
