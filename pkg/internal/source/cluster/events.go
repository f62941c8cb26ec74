package cluster

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// watch opens a watch. client-go's own answers a dropped connection or a time-out with an
// empty watch and no error, so that a cluster which is gone would look like a quiet one.
func (c *client) watch(ctx context.Context, r reading, options metav1.ListOptions) (watch.Interface, error) {
	selectors := r.selectors()
	options.Watch, options.LabelSelector, options.FieldSelector = true, selectors.LabelSelector, selectors.FieldSelector
	request := r.request(c).SetHeader("Accept", runtime.ContentTypeJSON).MaxRetries(0).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(defaultSilence, func() { cancel(timeoutError{defaultSilence}) })
	defer timer.Stop()
	body, err := request.Stream(ctx)
	if err != nil {
		cancel(err)
		return nil, context.Cause(ctx)
	}
	events := &eventDecoder{reading: r, body: body, stream: json.NewDecoder(body), cancel: cancel}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "")
	return watch.NewStreamWatcher(events, reporter), nil
}

// eventDecoder decodes and trims the objects of a watch as those of a list are.
type eventDecoder struct {
	reading
	body   io.Closer
	stream *json.Decoder
	cancel context.CancelCauseFunc
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event metav1.WatchEvent
	if err := d.stream.Decode(&event); err != nil {
		return "", nil, err
	}
	change := watch.EventType(event.Type)
	if change == watch.Error {
		status := &metav1.Status{}
		return change, status, json.Unmarshal(event.Object.Raw, status)
	}
	object, err := d.decodeJSON(event.Object.Raw)
	return change, object, err
}

func (d *eventDecoder) Close() {
	d.cancel(nil)
	_ = d.body.Close() // it was only read
}
