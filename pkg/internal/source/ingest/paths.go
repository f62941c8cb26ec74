package ingest

import (
	"strings"

	"kubectl-es-services/pkg/internal/model/kinds"
)

// tree holds dotted paths, a step a level.
type tree struct {
	// whole is true at the end of a path: all that is below belongs to it.
	whole bool
	below map[string]*tree
}

func treeOf(paths []string) *tree {
	root := &tree{}
	for _, path := range paths {
		steps, emptied := strings.CutSuffix(path, kinds.Emptied)
		node := root
		for step := range strings.SplitSeq(steps, ".") {
			node = node.grow(step)
		}
		node.whole = node.whole || !emptied
	}
	return root
}

func (t *tree) grow(step string) *tree {
	if t.below == nil {
		t.below = map[string]*tree{}
	}
	if t.below[step] == nil {
		t.below[step] = &tree{}
	}
	return t.below[step]
}

// at returns the node for a key of a map, or nil. A key with dots counts as
// several steps, as it does in the settings of Elastic's products.
func (t *tree) at(key string) *tree {
	node := t
	for step := range strings.SplitSeq(key, ".") {
		if node == nil || node.whole {
			break
		}
		node = node.below[step]
	}
	return node
}

// keepIn removes from decoded JSON whatever lies on none of the paths.
// It returns false for a value that has no fields where some are expected.
func (t *tree) keepIn(value any) bool {
	if t.whole {
		return true
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if !t.keepIn(item) {
				value[i] = map[string]any{} // the others keep their index, by which a patch finds them
			}
		}
		return true
	case map[string]any:
		for key, child := range value {
			if node := t.at(key); node == nil || !node.keepIn(child) {
				delete(value, key)
			}
		}
		return true
	}
	return false
}

// dropFrom removes from decoded JSON whatever lies at the end of a path.
func (t *tree) dropFrom(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			t.dropFrom(item)
		}
	case map[string]any:
		for key, child := range value {
			switch node := t.at(key); {
			case node == nil:
			case node.whole:
				delete(value, key)
			default:
				node.dropFrom(child)
			}
		}
	}
}
