package kustomize

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"kubectl-es-services/pkg/internal/text/mask"
)

// The library's errors quote literals, lines of env files, patches and whole Secrets.
// This file takes all of that out, and leaves the paths and the names that say where to look.

var (
	// quotedContent matches what the library prints of a patch, a Go value, an object or a broken YAML value.
	quotedContent = regexp.MustCompile(`(?s)(\[patch: )".*"|(sources? )\[.*\]|\{.*\}|map\[.*\]|\[[\d ]{8,}\]|` +
		"`(?:[^`]*\\n[^`]*|[^` ]*\\.\\.\\.)`" + `|(anchor )'.*'|(\[)[^\[\]]*\n.*\]`)
	// publicFields hold values that an error may repeat. The paths of files are among them.
	publicFields = slices.Concat(pathFields, []string{"apiversion", "kind", "name", "namespace", "group", "op"})
)

// withoutContent returns an error message on one line, without the values of the files that were read.
func withoutContent(message string, texts [][]byte) string {
	values := fileValues{public: map[string]bool{}}
	for _, text := range texts {
		values.addFile(text)
	}
	secrets := slices.DeleteFunc(values.private, func(value string) bool { return values.public[value] })
	message = quotedContent.ReplaceAllString(message, "$1$2$3$4"+mask.Hidden)
	return strings.Join(strings.Fields(secrets.Hide(message)), " ")
}

// fileValues are the values in some files, sorted by whether an error may repeat them.
type fileValues struct {
	private mask.Secrets
	public  map[string]bool
}

func (v *fileValues) addFile(text []byte) {
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			break
		}
		v.addNode(&document, "")
	}
	// An env file is not YAML. Neither is a file with a mistake.
	for line := range strings.Lines(string(text)) {
		if !strings.Contains(line, ":") || strings.Contains(line, "=") {
			v.addText(strings.TrimLeft(line, "- "))
		}
	}
}

func (v *fileValues) addNode(node *yaml.Node, field string) {
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			v.addNode(pair[1], strings.ToLower(pair[0].Value))
		}
	case node.Kind != yaml.ScalarNode:
		for _, child := range node.Content {
			v.addNode(child, field)
		}
	case slices.Contains(publicFields, field) && !strings.Contains(node.Value, "\n"):
		v.public[node.Value] = true
	default:
		v.addText(node.Value)
	}
}

// addText adds a value, and the parts of it that may be quoted alone. Base64 ends in = and has no key.
func (v *fileValues) addText(text string) {
	text = strings.TrimRight(strings.TrimSpace(text), "=")
	_, afterKey, _ := strings.Cut(text, "=")
	v.private = append(v.private, text, afterKey)
}
