package stream

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

// booleans are those of YAML 1.1, which is what kubectl reads.
var booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// converter writes parsed YAML as the JSON that kubectl would send, with each value on the line that it came from.
type converter struct {
	note func(topic, text string) error
	out  []byte
	// start is the line of the file on which the text starts, and line the line of the text that out has reached.
	start, line int
	// visitsLeft bounds the work that aliases can ask for.
	visitsLeft int
	// open holds the fields of all mappings that are being written, so that none needs memory of its own.
	open []field
}

func toJSON(root *yaml.Node, start, textBytes int, note func(topic, text string) error) ([]byte, error) {
	c := converter{note: note, out: make([]byte, 0, textBytes+textBytes/4), start: start, line: 1}
	c.visitsLeft = 2*textBytes + limit.ObjectValues
	err := c.value(root.Content[0], 0)
	return c.out, err
}

func (c *converter) lineOf(node *yaml.Node) int { return c.start + node.Line - 1 }

// visit returns a node, or what it is an alias of, unless a limit is passed.
func (c *converter) visit(node *yaml.Node, depth int) (*yaml.Node, error) {
	c.visitsLeft--
	const levelsOfList = 2
	switch {
	case depth > limit.Nesting+levelsOfList:
		return nil, AtLine(c.lineOf(node), errNesting)
	case c.visitsLeft < 0:
		return nil, AtLine(c.start, limit.Count("values in one object with its aliases expanded", limit.ObjectValues))
	case len(c.out) > limit.ObjectBytes:
		return nil, AtLine(c.start, limit.Size("one object with its aliases expanded", limit.ObjectBytes))
	case node.Kind == yaml.AliasNode:
		return node.Alias, nil
	}
	return node, nil
}

func (c *converter) value(node *yaml.Node, depth int) error {
	for ; c.line < node.Line; c.line++ {
		c.out = append(c.out, '\n')
	}
	node, err := c.visit(node, depth)
	switch {
	case err != nil:
		return err
	case node.Kind == yaml.MappingNode:
		return c.mapping(node, depth)
	case node.Kind == yaml.SequenceNode:
		return c.sequence(node, depth)
	}
	return c.scalar(node)
}

func (c *converter) sequence(node *yaml.Node, depth int) error {
	c.out = append(c.out, '[')
	for i, element := range node.Content {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if err := c.value(element, depth+1); err != nil {
			return err
		}
	}
	c.out = append(c.out, ']')
	return nil
}

type field struct {
	name   string
	value  *yaml.Node
	line   int
	merged bool
}

func (c *converter) mapping(node *yaml.Node, depth int) error {
	outer := len(c.open)
	var err error
	if c.open, err = c.appendFields(c.open, node, depth, false); err != nil {
		return err
	}
	fields := c.open[outer:]
	if mayRepeat(fields) {
		if err := c.checkNoObjectIsLost(fields, depth); err != nil {
			return err
		}
		if fields, err = c.withoutRepeats(fields); err != nil {
			return err
		}
	}
	c.out = append(c.out, '{')
	for i, field := range fields {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		c.quote(field.name)
		c.out = append(c.out, ':')
		if err := c.value(field.value, depth+1); err != nil {
			return err
		}
	}
	c.out = append(c.out, '}')
	c.open = c.open[:outer]
	return nil
}

// appendFields appends the fields of a mapping, with those that its merge keys bring in their place.
func (c *converter) appendFields(fields []field, node *yaml.Node, depth int, merged bool) ([]field, error) {
	for i := 0; i < len(node.Content); i += 2 {
		key, err := c.visit(node.Content[i], depth)
		value := node.Content[i+1]
		switch {
		case err != nil:
		case key.Kind == yaml.MappingNode && len(key.Content) > 0: // which is how YAML reads {{ name }}
			err = &PlaceholderError{Line: c.lineOf(key), Text: "{{" + key.Content[0].Value + "}}"}
		case key.Kind != yaml.ScalarNode:
			err = AtLine(c.lineOf(key), errors.New("invalid YAML: a key must be plain text"))
		case key.Tag == "!!merge":
			fields, err = c.appendMerged(fields, value, depth+1)
		default:
			fields = append(fields, field{nameOf(key), value, key.Line, merged})
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (c *converter) appendMerged(fields []field, node *yaml.Node, depth int) ([]field, error) {
	node, err := c.visit(node, depth)
	switch {
	case err != nil:
		return nil, err
	case node.Kind == yaml.MappingNode:
		return c.appendFields(fields, node, depth, true)
	case node.Kind != yaml.SequenceNode:
		return nil, AtLine(c.lineOf(node), errors.New("invalid YAML: << takes a map or a list of maps"))
	}
	for _, element := range slices.Backward(node.Content) { // the first of them counts
		fields, err = c.appendMerged(fields, element, depth+1)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// checkNoObjectIsLost refuses two objects that have run into one mapping, of which only the last would count.
func (c *converter) checkNoObjectIsLost(fields []field, depth int) error {
	isObject := slices.ContainsFunc(fields, func(f field) bool { return f.name == "apiVersion" })
	first := map[string]*yaml.Node{}
	for _, f := range fields {
		if f.merged {
			continue
		}
		earlier, repeated := first[f.name]
		switch {
		case !repeated:
			first[f.name] = f.value
		case f.name == "items" && depth == 0,
			isObject && f.name == "kind" && earlier.Value != f.value.Value,
			isObject && f.name == "metadata" && identityIn(earlier) != identityIn(f.value):
			return AtLine(c.start+f.line-1, fmt.Errorf("%s comes a second time, and would hide the first; "+
				"put --- between two objects, or a dash before each item of a list", f.name))
		}
	}
	return nil
}

func identityIn(metadata *yaml.Node) (identity struct{ Name, Namespace string }) {
	_ = metadata.Decode(&identity) // metadata of another shape names nothing
	return identity
}

// withoutRepeats keeps the last field of each name.
func (c *converter) withoutRepeats(fields []field) ([]field, error) {
	last := make(map[string]int, len(fields))
	for i, field := range fields {
		if earlier, repeated := last[field.name]; repeated && !field.merged && !fields[earlier].merged {
			text := fmt.Sprintf("line %d: the key %.80q is repeated; the last value counts.",
				c.start+field.line-1, field.name)
			if err := c.note("repeated key", text); err != nil {
				return nil, err
			}
		}
		last[field.name] = i
	}
	kept := fields[:0]
	for i, field := range fields {
		if last[field.name] == i {
			kept = append(kept, field)
		}
	}
	return kept, nil
}

// mayRepeat checks a short mapping, as nearly all are, without the cost of a map.
func mayRepeat(fields []field) bool {
	const short = 16
	if len(fields) > short {
		return true
	}
	for i := range fields {
		for j := range i {
			if fields[i].name == fields[j].name {
				return true
			}
		}
	}
	return false
}

func asBoolean(node *yaml.Node) (value, ok bool) {
	if node.Style == 0 && len(node.Value) <= len("yes") {
		value, ok = booleans[node.Value]
	}
	return value, ok
}

func nameOf(key *yaml.Node) string {
	if value, ok := asBoolean(key); ok {
		return strconv.FormatBool(value)
	}
	return key.Value
}

func (c *converter) scalar(node *yaml.Node) error {
	if value, ok := asBoolean(node); ok {
		c.out = strconv.AppendBool(c.out, value)
		return nil
	}
	if node.Tag == "!!str" || node.Tag == "!!timestamp" {
		c.quote(node.Value)
		return nil
	}
	if node.Style == 0 && jsontext.Value(node.Value).IsValid() && node.Tag != "!!float" { // 80, true or null
		c.out = append(c.out, node.Value...)
		return nil
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return AtLine(c.lineOf(node), errors.New("invalid YAML: a value does not fit the !!type before it"))
	}
	data, err := json.Marshal(value, AsKubernetes)
	if err != nil {
		return AtLine(c.lineOf(node), fmt.Errorf("%.40s has no form in JSON; put it in quotes", node.Value))
	}
	c.out = append(c.out, data...)
	return nil
}

func (c *converter) quote(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // it fixes invalid UTF-8, and has no other error
}
