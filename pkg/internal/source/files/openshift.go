package files

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/source/files/limit"
	"kubectl-es-services/pkg/internal/source/files/stream"
)

var (
	openShiftTemplate = kinds.Kind{Group: "template.openshift.io", Kind: "Template"}
	// A parameter is ${NAME} within a string, or "${{NAME}}" for a value of any type.
	templateParameter = regexp.MustCompile(`"\$\{\{(\w+)\}\}"|\$\{(\w+)\}`)
)

func isOpenShiftTemplate(doc stream.Document) bool {
	return doc.Kind == openShiftTemplate.Kind &&
		(doc.APIVersion == "v1" || doc.GroupVersionKind().Group == openShiftTemplate.Group)
}

// takeTemplate reads the objects of an OpenShift Template, as `oc process` makes them when it is given no values.
func (r *fileReader) takeTemplate(doc stream.Document) error {
	r.recognized++
	if headerOf(doc).deployed() { // one that a cluster offers, and that nobody has used
		return nil
	}
	var template struct {
		Objects    jsontext.Value `json:"objects"`
		Parameters []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"parameters"`
	}
	if err := json.Unmarshal(doc.JSON, &template, stream.AsKubernetes); err != nil {
		return stream.AtLine(doc.Line,
			errors.New("this Template's parameters must be a list, with text for each value"))
	}
	values := map[string]string{}
	for _, parameter := range template.Parameters {
		values[parameter.Name] = parameter.Value
	}
	objects, err := fillParameters(template.Objects, values)
	if err != nil {
		return stream.AtLine(doc.Line, err)
	}
	if r.inTemplate {
		return stream.AtLine(doc.Line, errors.New("this Template is inside another; run oc process first"))
	}
	r.inTemplate = true
	defer func() { r.inTemplate = false }()
	head, _, _ := bytes.Cut(doc.JSON, template.Objects)
	line := doc.Line + bytes.Count(head, []byte("\n"))
	return stream.ReadJSON(objects, line, r)
}

// fillParameters leaves those without a value as they are, to be refused only where they matter.
func fillParameters(objects []byte, values map[string]string) ([]byte, error) {
	size := len(objects)
	filled := templateParameter.ReplaceAllFunc(objects, func(use []byte) []byte {
		value := values[strings.Trim(string(use), `"${}`)]
		size += len(value)
		if value == "" || size > limit.ObjectBytes {
			return use
		}
		quoted, _ := jsontext.AppendQuote(nil, value) // it was JSON before
		switch {
		case use[0] != '"':
			return quoted[1 : len(quoted)-1]
		case jsontext.Value(value).IsValid():
			return []byte(value)
		}
		return quoted
	})
	if size > limit.ObjectBytes {
		return nil, limit.Size("a Template with its parameters filled in", limit.ObjectBytes)
	}
	return filled, nil
}
