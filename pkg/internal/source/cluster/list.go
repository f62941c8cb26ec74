package cluster

import (
	"bufio"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// pageSize is larger than kubectl's 500. Each page costs a round trip and a scan
// on the server, and pages are streamed here, so their size costs no memory.
const pageSize = 2500

// listing is one scope, read whole. Each of its items is a snapshot.Object.
type listing struct {
	metainternal.List
	version string // of the API
}

// reading is a scope in one version of its API.
type reading struct {
	scope   snapshot.Scope
	api     *ingest.API
	version string
	// skip, if set, leaves out an item by its encoded bytes, which saves decoding it.
	skip func(encoded []byte) bool
}

func (r reading) request(c *client) *rest.Request {
	prefix := apiPath(schema.GroupVersion{Group: r.api.Kind.Group, Version: r.version})
	namespace := r.scope.Namespace
	return c.rest.Get().AbsPath(prefix).NamespaceIfScoped(namespace, namespace != "").Resource(r.api.Resource)
}

func (r reading) selectors() metav1.ListOptions {
	options := metav1.ListOptions{LabelSelector: r.scope.Selector}
	if r.scope.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", r.scope.Name).String()
	}
	return options
}

// list reads a scope in pages, and trims each object as it arrives. The pager
// starts over if a continue token expires, so the result is always complete.
func (c *client) list(ctx context.Context, r reading, onPage func(objects int)) (listing, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := c.readPage(ctx, r, options)
		if err != nil {
			return nil, err
		}
		onPage(len(page.Items))
		return page, nil
	})
	pages.PageSize = pageSize
	options := r.selectors()
	// A search by labels makes the server decode every object of the kind in etcd. Its cache is
	// faster, but may lag. That is good enough for a search, though not for a Service's status.
	if options.LabelSelector != "" {
		options.ResourceVersion = "0"
	}
	whole, _, err := pages.List(ctx, options)
	if err != nil {
		return listing{}, err
	}
	all, _ := whole.(*metainternal.List)
	return listing{List: *all, version: r.version}, nil
}

func (c *client) readPage(ctx context.Context, r reading, options metav1.ListOptions) (*metainternal.List, error) {
	accept := runtime.ContentTypeJSON
	asProtobuf := r.api.BuiltIn() && !c.refusesProtobuf.Load()
	if asProtobuf {
		accept = runtime.ContentTypeProtobuf + ", " + accept
	}
	request := r.request(c).SetHeader("Accept", accept).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	var page *metainternal.List
	err := c.get(ctx, request, defaultSilence, func(body *bufio.Reader) (err error) {
		page, err = r.decodePage(body)
		return err
	})
	if asProtobuf && apierrors.IsNotAcceptable(err) {
		c.refusesProtobuf.Store(true)
		return c.readPage(ctx, r, options)
	}
	return page, err
}

// getByName reads one object. It is not an error if that does not exist.
func (c *client) getByName(ctx context.Context, r reading) (listing, error) {
	var result listing
	request := r.request(c).Name(r.scope.Name).SetHeader("Accept", runtime.ContentTypeJSON)
	err := c.get(ctx, request, defaultSilence, func(body *bufio.Reader) (err error) {
		result.Items, err = r.decodeOne(body)
		return err
	})
	if apierrors.IsNotFound(err) {
		return listing{}, nil
	}
	return result, err
}
