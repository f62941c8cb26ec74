package cluster

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// client-go's codec holds a whole page and then builds all its objects at once.
// Taking items off the wire one by one overlaps the server's work with ours, and
// lets each be trimmed, or skipped, before the next.

var protobufMagic = []byte("k8s\x00")

// The field numbers of runtime.Unknown, and of every list type.
const (
	envelopeType = 1
	envelopeRaw  = 2
	listMetadata = 1
	listItems    = 2

	// maxItemBytes is far more than etcd stores. A longer field is a corrupt length.
	maxItemBytes = 64 << 20
)

// wireReader reads fields that hold a string or a message, which all of a list's do.
type wireReader struct {
	in     *bufio.Reader
	buffer []byte
}

// header returns a field's number, its length, and the bytes that it takes in all.
func (r *wireReader) header() (number protowire.Number, length, total uint64, err error) {
	tag, err := binary.ReadUvarint(r.in)
	if err == nil {
		length, err = binary.ReadUvarint(r.in)
	}
	number, kind := protowire.DecodeTag(tag)
	if err == nil && kind != protowire.BytesType {
		err = errors.New("not a protobuf list")
	}
	return number, length, uint64(protowire.SizeVarint(tag)+protowire.SizeVarint(length)) + length, err
}

// value is valid until the next call.
func (r *wireReader) value(length uint64) ([]byte, error) {
	if length > maxItemBytes {
		return nil, fmt.Errorf("a field of %d bytes", length)
	}
	r.buffer = slices.Grow(r.buffer[:0], int(length))[:length]
	_, err := io.ReadFull(r.in, r.buffer)
	return r.buffer, err
}

// openEnvelope reads up to the message within, and returns its kind and its length.
func (r *wireReader) openEnvelope() (kind string, length uint64, err error) {
	var typeMeta runtime.TypeMeta
	for {
		number, length, _, err := r.header()
		if err != nil || number == envelopeRaw {
			return typeMeta.Kind, length, err
		}
		value, err := r.value(length)
		if err == nil && number == envelopeType {
			err = typeMeta.Unmarshal(value)
		}
		if err != nil {
			return "", 0, err
		}
	}
}

// eachField visits the fields of a message. It fails unless that is as long as it was said to be.
func (r *wireReader) eachField(left uint64, visit func(protowire.Number, []byte) error) error {
	for left > 0 {
		number, length, total, err := r.header()
		if err != nil || total > left {
			return errors.Join(io.ErrUnexpectedEOF, err)
		}
		left -= total
		value, err := r.value(length)
		if err == nil {
			err = visit(number, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// failure reads a message that is a Status.
func (r *wireReader) failure(length uint64) error {
	var status metav1.Status
	value, err := r.value(length)
	if err == nil {
		err = status.Unmarshal(value)
	}
	return cmp.Or(err, failureIn(status))
}
