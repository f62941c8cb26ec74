package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"kubectl-es-services/pkg/internal/text/mask"
)

// The library has no option against fetching. But it learns of every address from
// a file, so each file is looked at before the library gets it.

var (
	remote = regexp.MustCompile(`(?i)^([^=/]*=)?(git::|[a-z][a-z0-9+.-]*:/|[a-z][a-z0-9-]*@.*[:/]|github\.com[:/])`)
	// pathFields name files or folders, in a kustomization or in the settings of a built-in plugin.
	pathFields = []string{
		"resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators",
		"patches", "patchesstrategicmerge", "path", "paths", "files", "env", "envs", "targetfilepath",
	}
	helmFields = []string{"helmcharts", "helmchartinflationgenerator"}

	errHelm = errors.New("it inflates a Helm chart, and Helm is not run")
)

// localFiles reads from disk, and refuses the files that would make kustomize fetch anything.
type localFiles struct {
	filesys.FileSystem
	// refusal is kept here since the library takes an unreadable kustomization for a missing one.
	refusal error
	// pastRoot is true once the first kustomization has been read.
	pastRoot bool
	// texts are the files that were read, which an error must not repeat.
	texts [][]byte
}

func (f *localFiles) ReadFile(path string) ([]byte, error) {
	text, err := f.FileSystem.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f.texts = append(f.texts, text)
	if err := checkText(text, IsFile(path)); err != nil {
		f.refusal = cmp.Or(f.refusal, err)
		return nil, err
	}
	if f.pastRoot || !IsFile(path) {
		return text, nil
	}
	f.pastRoot = true
	return askForOrigins(text), nil
}

// askForOrigins has each object say which file it came from. What is wrong with the text is left for the library.
func askForOrigins(text []byte) []byte {
	var root yaml.Node
	if yaml.Unmarshal(text, &root) != nil || len(root.Content) == 0 || bytes.Contains(text, []byte("buildMetadata")) {
		return text
	}
	fields := root.Content[0]
	origins := &yaml.Node{Kind: yaml.ScalarNode, Value: types.OriginAnnotations}
	fields.Content = append(fields.Content,
		&yaml.Node{Kind: yaml.ScalarNode, Value: "buildMetadata"},
		&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{origins}})
	asking, err := yaml.Marshal(&root)
	if err != nil {
		return text
	}
	return asking
}

// checkText looks at a kustomization, or at the settings of built-in plugins in any other text.
func checkText(text []byte, isKustomization bool) error {
	if !isKustomization && !bytes.Contains(text, []byte("builtin")) {
		return nil
	}
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			return nil // the end, or what the library cannot parse either
		}
		if err := (checker{}).check(&document, "", isKustomization); err != nil {
			return err
		}
	}
}

// checker remembers what it has seen, so that aliases cost no more than once.
type checker map[visit]bool

type visit struct {
	node       *yaml.Node
	field      string
	isSettings bool
}

// check looks at the value of a field. Only settings can name files; manifests are full of harmless addresses.
func (c checker) check(node *yaml.Node, field string, isSettings bool) error {
	if c[visit{node, field, isSettings}] {
		return nil
	}
	c[visit{node, field, isSettings}] = true
	switch node.Kind {
	case yaml.AliasNode:
		return c.check(node.Alias, field, isSettings)
	case yaml.MappingNode:
		return c.checkFields(node, isSettings)
	case yaml.ScalarNode:
		return checkPath(node.Value, isSettings && slices.Contains(pathFields, field))
	}
	for _, element := range node.Content {
		if err := c.check(element, field, isSettings); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) checkFields(node *yaml.Node, isSettings bool) error {
	pairs := slices.Collect(slices.Chunk(node.Content, 2))
	isSettings = isSettings || slices.ContainsFunc(pairs, func(pair []*yaml.Node) bool {
		return pair[0].Value == "apiVersion" && pair[1].Value == "builtin"
	})
	for _, pair := range pairs {
		name, value := strings.ToLower(pair[0].Value), pair[1]
		namesHelm := slices.Contains(helmFields, name) && len(value.Content) > 0 ||
			name == "kind" && value.Value == "HelmChartInflationGenerator"
		if isSettings && namesHelm {
			return errHelm
		}
		if err := c.check(value, name, isSettings); err != nil {
			return err
		}
	}
	return nil
}

func checkPath(text string, isPath bool) error {
	switch {
	case !isPath:
		return nil
	case remote.MatchString(text):
		address, _, _ := strings.Cut(text, "?")
		return fmt.Errorf("it needs %s, and nothing is fetched", mask.Text(address))
	}
	return checkText([]byte(text), false) // settings may stand in place of their file's name
}
