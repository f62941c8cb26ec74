package files

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kubectl-es-services/pkg/internal/model/eck"
	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/text/spelling"
)

var (
	listIndex = regexp.MustCompile(`\[\d+\]`)
	// publicField matches the fields whose value an error may repeat. Any other could hold a secret.
	publicField = regexp.MustCompile(`(?i)(labels|selector)\.|(port|version|replicas|count)$`)
)

// unknownFields are the fields of an object that were ignored.
type unknownFields struct {
	// notes name each likely typo.
	notes []string
	// ofOtherRelease are fields of a deployed object. A server writes no typos, so one note lists them all.
	ofOtherRelease []string
}

func describeUnknownFields(object snapshot.Object, api *ingest.API, paths []string, deployed bool) unknownFields {
	var unknown unknownFields
	note := func(path, likely string) {
		hint := ""
		if likely != "" {
			hint = " Did you mean " + likely + "?"
		}
		unknown.notes = append(unknown.notes, fmt.Sprintf("%s/%s: unknown field %s is ignored.%s",
			api.Kind.Kind, object.GetName(), path, hint))
	}
	if custom, ok := object.(*unstructured.Unstructured); ok && !deployed && eck.ProductOf(api.Kind) != nil {
		findTypos(custom.Object, "", kinds.ElasticSpec, note)
	}
	for _, path := range paths {
		general := listIndex.ReplaceAllString(path, "")
		steps := strings.Split(general, ".")
		name := steps[len(steps)-1]
		known := fieldsAt(reflect.TypeOf(object), steps[:len(steps)-1])
		miscased := slices.ContainsFunc(known, func(field string) bool { return strings.EqualFold(field, name) })
		switch {
		case api.Kind == kinds.EndpointSlice && name == "topology": // of v1beta1, and not used
		case deployed && !miscased:
			unknown.ofOtherRelease = append(unknown.ofOtherRelease, api.Kind.Kind+" "+general)
		default:
			note(path, likelyField(name, known))
		}
	}
	return unknown
}

// findTypos looks for typos of the fields that we read, in a kind whose schema we do not have.
func findTypos(value any, at string, paths []string, note func(path, likely string)) {
	switch value := value.(type) {
	case []any:
		for i, element := range value {
			findTypos(element, fmt.Sprintf("%s[%d].", strings.TrimSuffix(at, "."), i), paths, note)
		}
	case map[string]any:
		var known []string
		below := map[string][]string{}
		for _, path := range paths {
			first, rest, goesOn := strings.Cut(path, ".")
			known = append(known, first)
			if goesOn {
				below[first] = append(below[first], rest)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			near := func(field string) bool { return isOneTypoFrom(key, field) }
			if slices.Contains(known, key) {
				findTypos(value[key], at+key+".", below[key], note)
			} else if i := slices.IndexFunc(known, near); i >= 0 {
				note(at+key, known[i])
			}
		}
	}
}

func isOneTypoFrom(written, known string) bool {
	const longestName = 63 // comparing costs the product of the lengths
	return len(written) <= longestName && spelling.Distance(spelling.Fold(written), spelling.Fold(known)) <= 1
}

var renamedFields = map[string]string{
	"hostDir": "hostPath", "portalIP": "clusterIP",
	"serviceName": "service", "servicePort": "service", "backend": "defaultBackend",
}

func likelyField(name string, known []string) string {
	if slices.Contains(known, renamedFields[name]) {
		return renamedFields[name]
	}
	if nearest := spelling.Nearest(name, known); len(nearest) > 0 {
		return nearest[0]
	}
	return ""
}

func elementOf(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// jsonFieldsOf returns the fields of a struct by their JSON names.
func jsonFieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t == nil || elementOf(t).Kind() != reflect.Struct {
		return fields
	}
	for field := range elementOf(t).Fields() {
		name := ingest.JSONName(field)
		if name == "" && field.Anonymous {
			maps.Copy(fields, jsonFieldsOf(field.Type))
		} else if name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

func fieldsAt(t reflect.Type, steps []string) []string {
	for _, step := range steps {
		t = jsonFieldsOf(t)[step]
	}
	return slices.Sorted(maps.Keys(jsonFieldsOf(t)))
}

// explainMismatch rewords a decoding error, which names Go types and not the key at fault.
func explainMismatch(data []byte, into any, err error) error {
	empty := reflect.New(reflect.TypeOf(into).Elem()).Interface()
	mismatch, found := errors.AsType[*json.SemanticError](json.Unmarshal(data, empty, stream.AsKubernetes))
	var value any
	if !found || mismatch.GoType == nil || json.Unmarshal(data, &value, stream.AsKubernetes) != nil {
		return err
	}
	path := ""
	for step := range mismatch.JSONPointer.Tokens() {
		fields, _ := value.(map[string]any)
		if items, isList := value.([]any); isList {
			i, _ := strconv.Atoi(step) // the pointer leads into this very list
			path, value = path+"["+step+"]", items[i]
		} else {
			path, value = path+"."+step, fields[step]
		}
	}
	text, _ := json.Marshal(value, stream.AsKubernetes) // it came from JSON
	return describeMismatch(strings.TrimPrefix(path, "."), text, mismatch.GoType, err)
}

func describeMismatch(path string, data []byte, want reflect.Type, err error) error {
	composite := data[0] == '{' || data[0] == '['
	if !publicField.MatchString(path) {
		data = []byte("the value")
	}
	isMatcher := strings.HasSuffix(path, "selector.matchLabels") || strings.HasSuffix(path, "selector.matchExpressions")
	switch kind := want.Kind(); {
	case kind == reflect.String && isMatcher:
		return fmt.Errorf("%s: this selector is a plain map; put the labels directly under selector", path)
	case kind == reflect.String && !composite:
		return fmt.Errorf("%s: %s is not a string; put it in quotes", path, data)
	case kind == reflect.String:
		return fmt.Errorf("%s: must be a string", path)
	case kind == reflect.Int32 || kind == reflect.Int64:
		return fmt.Errorf("%s: %.40s must be a whole number, without quotes", path, data)
	case kind == reflect.Bool:
		return fmt.Errorf("%s: %.40s must be true or false, without quotes", path, data)
	case kind == reflect.Slice:
		return fmt.Errorf("%s: must be a list", path)
	case kind == reflect.Map || len(jsonFieldsOf(want)) > 0:
		return fmt.Errorf("%s: must be a map", path)
	}
	return fmt.Errorf("%s: %w", path, err)
}
