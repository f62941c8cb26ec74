package cluster

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/snapshot"
)

// client-go's codec holds a whole page and then builds all its objects at once.
// Taking items off the wire one by one overlaps the server's work with ours, and
// lets each be trimmed, or skipped, before the next.

var protobufMagic = []byte("k8s\x00")

// The field numbers of runtime.Unknown, and of every list type.
const (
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

// eachProtobufItem fails unless the list is as long as its envelope says.
func eachProtobufItem(in *bufio.Reader, onHead func(metav1.ListMeta), visit func(item []byte) error) error {
	r := &wireReader{in: in}
	number, left, _, err := r.header()
	for ; err == nil && number != envelopeRaw; number, left, _, err = r.header() {
		if _, err := r.value(left); err != nil {
			return err
		}
	}
	for err == nil && left > 0 {
		number, length, total, err := r.header()
		if err != nil || total > left {
			return errors.Join(io.ErrUnexpectedEOF, err)
		}
		left -= total
		value, err := r.value(length)
		switch {
		case err == nil && number == listMetadata:
			var meta metav1.ListMeta
			if err = meta.Unmarshal(value); err == nil {
				onHead(meta)
			}
		case err == nil && number == listItems:
			err = visit(value)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func decodeProtobuf(data []byte, into snapshot.Object) error {
	message, ok := into.(interface{ Unmarshal(data []byte) error })
	if !ok {
		return fmt.Errorf("%T cannot be read from protobuf", into)
	}
	if _, isPod := into.(*corev1.Pod); isPod {
		return message.Unmarshal(cutPod.apply(data))
	}
	return message.Unmarshal(cutAny.apply(data))
}
