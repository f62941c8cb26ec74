package cluster

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubectl-es-services/pkg/internal/snapshot"
)

// client-go's codec would copy a page and then build all its objects at once.
// Taking the items one by one lets each be trimmed, or skipped, before the next.

var protobufMagic = []byte("k8s\x00")

// The field numbers of runtime.Unknown, and of every list type.
const (
	envelopeRaw  = 2
	listMetadata = 1
	listItems    = 2
)

// eachField visits the fields of a message. value is set for those that hold a
// string or a message; whole is the field with its tag.
func eachField(message []byte, visit func(number protowire.Number, value, whole []byte) error) error {
	for len(message) > 0 {
		number, kind, tagLength := protowire.ConsumeTag(message)
		if tagLength < 0 {
			return protowire.ParseError(tagLength)
		}
		var value []byte
		var length int
		if kind == protowire.BytesType {
			value, length = protowire.ConsumeBytes(message[tagLength:])
		} else {
			length = protowire.ConsumeFieldValue(number, kind, message[tagLength:])
		}
		if length < 0 {
			return protowire.ParseError(length)
		}
		if err := visit(number, value, message[:tagLength+length]); err != nil {
			return err
		}
		message = message[tagLength+length:]
	}
	return nil
}

func eachProtobufItem(envelope []byte, meta *metav1.ListMeta, visit func(item []byte) error) error {
	var list []byte
	err := eachField(envelope, func(number protowire.Number, value, _ []byte) error {
		if number == envelopeRaw {
			list = value
		}
		return nil
	})
	if err != nil || list == nil {
		return fmt.Errorf("no list in the answer: %w", errIncomplete)
	}
	return eachField(list, func(number protowire.Number, value, _ []byte) error {
		switch number {
		case listMetadata:
			return meta.Unmarshal(value)
		case listItems:
			return visit(value)
		}
		return nil
	})
}

func decodeProtobuf(data []byte, into snapshot.Object) error {
	message, ok := into.(interface{ Unmarshal(data []byte) error })
	if !ok {
		return fmt.Errorf("%T cannot be read from protobuf", into)
	}
	return message.Unmarshal(data)
}
