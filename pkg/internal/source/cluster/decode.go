package cluster

import (
	"bufio"
	"bytes"
	"encoding/json"

	"google.golang.org/protobuf/encoding/protowire"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/ingest"
)

const statusKind = "Status"

// decoder decodes and trims an object.
type decoder func(encoded []byte) (snapshot.Object, error)

func (r reading) decodeJSON(encoded []byte) (snapshot.Object, error) {
	object := r.api.New(r.version)
	if _, err := ingest.DecodeJSON(encoded, object); err != nil {
		return nil, err
	}
	return r.api.Keep(object, r.version), nil
}

// appendItem appends an object if any check could use it.
func (r reading) appendItem(items []runtime.Object, encoded []byte, decode decoder) ([]runtime.Object, error) {
	if r.skip != nil && r.skip(encoded) {
		return items, nil
	}
	object, err := decode(encoded)
	if err != nil {
		return nil, err
	}
	if !ingest.Useful(object) {
		return items, nil
	}
	return append(items, object), nil
}

// isListKind checks the kind of an answer, so that no other answer is mistaken for an empty list.
func (r reading) isListKind(kind string) bool {
	return kind == r.api.Kind.Kind+"List" || kind == "List"
}

func (r reading) decodePage(body *bufio.Reader) (*metainternal.List, error) {
	start, _ := body.Peek(len(protobufMagic)) // a failure shows again when the body is read
	if !bytes.Equal(start, protobufMagic) {
		return r.decodeJSONPage(body)
	}
	_, _ = body.Discard(len(start)) // they are in the buffer
	return r.decodeProtobufPage(&wireReader{in: body})
}

func (r reading) decodeProtobufPage(wire *wireReader) (*metainternal.List, error) {
	kind, length, err := wire.openEnvelope()
	switch {
	case err != nil:
		return nil, err
	case kind == statusKind:
		return nil, wire.failure(length)
	case !r.isListKind(kind):
		return nil, errNotKubernetes
	}
	page := &metainternal.List{}
	items := r.api.NewProtobufDecoder(r.version)
	err = wire.eachField(length, func(number protowire.Number, value []byte) (err error) {
		switch number {
		case listMetadata:
			err = page.ListMeta.Unmarshal(value)
		case listItems:
			page.Items, err = r.appendItem(page.Items, value, items.Decode)
		}
		return err
	})
	return page, err
}

// jsonAnswer is a list, or the Status that was sent in its place.
type jsonAnswer struct {
	Kind     string            `json:"kind"`
	Metadata metav1.ListMeta   `json:"metadata"`
	Items    []json.RawMessage `json:"items"`

	Code    int32               `json:"code"`
	Reason  metav1.StatusReason `json:"reason"`
	Message string              `json:"message"`
}

// unexpected is the error for an answer that is not of the kind asked for.
func (a jsonAnswer) unexpected() error {
	if a.Kind == statusKind {
		return failureIn(metav1.Status{Code: a.Code, Reason: a.Reason, Message: a.Message})
	}
	return errNotKubernetes
}

func (r reading) decodeJSONPage(body *bufio.Reader) (*metainternal.List, error) {
	var answer jsonAnswer
	err := readJSON(body, &answer)
	if err != nil {
		return nil, err
	}
	if !r.isListKind(answer.Kind) {
		return nil, answer.unexpected()
	}
	page := &metainternal.List{ListMeta: answer.Metadata}
	for _, item := range answer.Items {
		page.Items, err = r.appendItem(page.Items, item, r.decodeJSON)
		if err != nil {
			return nil, err
		}
	}
	return page, nil
}

// decodeOne reads a single object, and returns it if any check could use it.
func (r reading) decodeOne(body *bufio.Reader) ([]runtime.Object, error) {
	var encoded json.RawMessage
	var answer jsonAnswer
	if err := readJSON(body, &encoded); err != nil {
		return nil, err
	}
	if err := readJSON(bytes.NewReader(encoded), &answer); err != nil {
		return nil, err
	}
	if answer.Kind != r.api.Kind.Kind {
		return nil, answer.unexpected()
	}
	return r.appendItem(nil, encoded, r.decodeJSON)
}
