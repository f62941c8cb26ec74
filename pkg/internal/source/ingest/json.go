package ingest

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"kubectl-es-services/pkg/internal/model/snapshot"
)

// DecodeJSON fills an object as the API server would, minding the case of names,
// and returns the paths of the fields that its type lacks.
func DecodeJSON(data []byte, into snapshot.Object) (unknownFields []string, err error) {
	if custom, ok := into.(*unstructured.Unstructured); ok {
		return nil, kjson.UnmarshalCaseSensitivePreserveInts(data, &custom.Object)
	}
	strictErrors, err := kjson.UnmarshalStrict(data, into, kjson.DisallowUnknownFields)
	for _, strictError := range strictErrors {
		if field, ok := strictError.(kjson.FieldError); ok { //nolint:errorlint // the library returns these unwrapped
			unknownFields = append(unknownFields, field.FieldPath())
		}
	}
	return unknownFields, err
}

// JSONName returns the name of a struct's field in JSON. It is empty if the field's own fields stand inline.
func JSONName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
