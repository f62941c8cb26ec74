package files

import (
	"bytes"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
)

// unmarshal fills an empty object, and returns the paths of the fields that its type lacks.
func unmarshal(data []byte, into snapshot.Object) (unknownPaths []string, err error) {
	if _, custom := into.(*unstructured.Unstructured); !custom {
		if json.Unmarshal(data, into, exactly) == nil {
			return nil, nil
		}
		reflect.ValueOf(into).Elem().SetZero()
	}
	// The API server's own decoder is slower, and goes on to list every unknown field. kubectl sends it 80 for 80.0.
	sent := jsontext.Value(bytes.Clone(data))
	if err := sent.Format(stream.AsKubernetes, jsontext.CanonicalizeRawFloats(true)); err != nil {
		return nil, err
	}
	unknownPaths, err = ingest.DecodeJSON(sent, into)
	if err != nil {
		return nil, explainMismatch(data, into, err)
	}
	return unknownPaths, nil
}

// exactly decodes an object that has nothing to remark on, and fails for any other.
// Times and ports have methods of their own, but those start a second decoder for each value.
var exactly = json.JoinOptions(stream.AsKubernetes, json.RejectUnknownMembers(true), json.WithUnmarshalers(
	json.JoinUnmarshalers(
		json.UnmarshalFromFunc(unmarshalTime), json.UnmarshalFromFunc(unmarshalPort),
		json.UnmarshalFromFunc(skipOwnedFields),
	)))

func unmarshalTime(in *jsontext.Decoder, into *metav1.Time) error {
	err := json.UnmarshalDecode(in, &into.Time)
	into.Time = into.Local()
	return err
}

func unmarshalPort(in *jsontext.Decoder, into *intstr.IntOrString) error {
	if in.PeekKind() == '"' {
		into.Type = intstr.String
		return json.UnmarshalDecode(in, &into.StrVal)
	}
	into.Type = intstr.Int
	return json.UnmarshalDecode(in, &into.IntVal)
}

// skipOwnedFields skips the bulky part of managedFields. Who wrote an object, and when, is still read.
func skipOwnedFields(in *jsontext.Decoder, _ *metav1.FieldsV1) error { return in.SkipValue() }
