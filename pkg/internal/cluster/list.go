package cluster

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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

const (
	// pageSize is larger than kubectl's 500. Each page costs a round trip and a scan
	// on the server, and pages are streamed here, so their size costs no memory.
	pageSize      = 1000
	pagesInFlight = 2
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

// list reads a scope in pages, and trims each object as it arrives. The pager
// starts over if a continue token expires, so the result is never a part.
func (c *client) list(ctx context.Context, r reading, onPage func(objects int)) (listing, error) {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	inFlight := make(chan struct{}, pagesInFlight)
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// The token for the next page comes first, so that one is asked for while this one arrives.
		p := &page{head: make(chan metav1.ListMeta, 1), done: make(chan struct{})}
		inFlight <- struct{}{}
		go func() {
			p.err = c.readPage(ctx, r, options, p)
			onPage(len(p.objects))
			close(p.head)
			close(p.done)
			<-inFlight
		}()
		meta, begun := <-p.head
		if !begun {
			return nil, cmp.Or(p.err, errIncomplete)
		}
		return &metainternal.List{ListMeta: meta, Items: []runtime.Object{p}}, nil
	})
	pages.PageSize = pageSize
	whole, _, err := pages.List(ctx, r.selectors())
	if err != nil {
		return listing{}, err
	}
	all, _ := whole.(*metainternal.List)
	result := listing{version: r.version, resourceVersion: all.ResourceVersion}
	for _, item := range all.Items {
		p, _ := item.(*page)
		if <-p.done; p.err != nil {
			return listing{}, p.err
		}
		result.objects = append(result.objects, p.objects...)
	}
	return result, nil
}

// page is a page that may still be arriving. To the pager it is the one item of a list.
type page struct {
	runtime.Object
	head    chan metav1.ListMeta
	done    chan struct{}
	objects []snapshot.Object
	err     error
}

func (c *client) readPage(ctx context.Context, r reading, options metav1.ListOptions, into *page) error {
	accept := runtime.ContentTypeJSON
	if r.api.BuiltIn() {
		accept = runtime.ContentTypeProtobuf + ", " + accept
	}
	request := r.request(c).SetHeader("Accept", accept).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	begun := false
	onHead := func(meta metav1.ListMeta) {
		if begun {
			return
		}
		begun = true
		into.head <- meta
		if options.Continue == "" { // should it break off, the retry must end where the next page starts
			request.Param("resourceVersion", meta.ResourceVersion)
		}
	}
	return c.get(ctx, request, defaultSilence, func(body *bufio.Reader) (err error) {
		into.objects, err = r.decodePage(body, onHead)
		return err
	})
}

func (r reading) decodePage(body *bufio.Reader, onHead func(metav1.ListMeta)) (objects []snapshot.Object, err error) {
	add := func(encoded []byte, decode func([]byte, snapshot.Object) error) error {
		if r.skip != nil && r.skip(encoded) {
			return nil
		}
		object := r.api.New(r.version)
		if err := decode(encoded, object); err != nil {
			return err
		}
		if object = r.api.Keep(object, r.version); ingest.Useful(object) {
			objects = append(objects, object)
		}
		return nil
	}
	if start, _ := body.Peek(len(protobufMagic)); bytes.Equal(start, protobufMagic) {
		_, _ = body.Discard(len(start)) // they are in the buffer
		err = eachProtobufItem(body, onHead, func(item []byte) error { return add(item, decodeProtobuf) })
		return objects, err
	}
	var list struct {
		Kind     string            `json:"kind"`
		Metadata metav1.ListMeta   `json:"metadata"`
		Items    []json.RawMessage `json:"items"`
	}
	if err := readJSON(body, &list); err != nil || list.Kind == "" {
		return nil, cmp.Or(err, errNotKubernetes)
	}
	onHead(list.Metadata)
	for _, item := range list.Items {
		if err := add(item, decodeJSON); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func decodeJSON(data []byte, into snapshot.Object) error {
	_, err := ingest.DecodeJSON(data, into)
	return err
}

// getByName reads one object. One that does not exist is no error.
func (c *client) getByName(ctx context.Context, r reading) (listing, error) {
	var result listing
	err := c.get(ctx, r.request(c).Name(r.scope.Name).SetHeader("Accept", runtime.ContentTypeJSON), defaultSilence, func(body *bufio.Reader) error {
		object := r.api.New(r.version)
		if err := readJSON(body, object); err != nil {
			return err
		}
		if object = r.api.Keep(object, r.version); ingest.Useful(object) {
			result.objects = []snapshot.Object{object}
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return listing{}, nil
	}
	return result, err
}
