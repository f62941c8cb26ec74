package kinds

import (
	"cmp"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// fields is a map within an unstructured object, which knows its place there.
// What is missing, or of another type, reads as empty.
type fields struct {
	values map[string]any
	// pointer is the JSON pointer of the map.
	pointer string
}

func fieldsOf(object Object) fields {
	if custom, ok := object.(*unstructured.Unstructured); ok {
		return fields{values: custom.Object}
	}
	return fields{}
}

// Decode returns a top-level field of an unstructured object, such as its spec, as a Go type.
// It fails only for a manifest that the API server would refuse.
func Decode[T any](object Object, field string) (decoded T, err error) {
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(fieldsOf(object).at(field).values, &decoded)
	return decoded, err
}

func (f fields) has(key string) bool { return f.values[key] != nil }

func (f fields) hasZeroWeight() bool { return f.values["weight"] == int64(0) }

func (f fields) at(key string) fields {
	values, _ := f.values[key].(map[string]any)
	return fields{values, f.pointer + "/" + key}
}

func (f fields) list(key string) []fields {
	items, _ := f.values[key].([]any)
	var found []fields
	for i, item := range items {
		values, _ := item.(map[string]any)
		found = append(found, fields{values, fmt.Sprintf("%s/%s/%d", f.pointer, key, i)})
	}
	return found
}

func (f fields) text(key string) string {
	text, _ := f.values[key].(string)
	return text
}

func (f fields) texts(key string) []string {
	texts, _, _ := unstructured.NestedStringSlice(f.values, key)
	return texts
}

// port reads a number or a name. A number in quotes is a number.
func (f fields) port(key string) intstr.IntOrString {
	switch port := f.values[key].(type) {
	case int64:
		return intstr.Parse(strconv.FormatInt(port, 10))
	case string:
		if port != "" {
			return intstr.Parse(port)
		}
	}
	return intstr.IntOrString{}
}

// backend reads the usual reference to a Service, which is in the owner's namespace unless it names one.
func (f fields) backend(owner Object) Backend {
	return Backend{
		Namespace: cmp.Or(f.text("namespace"), owner.GetNamespace()),
		Name:      f.text("name"), NameAt: f.pointer + "/name",
		Port: f.port("port"), PortAt: f.pointer + "/port",
	}
}
