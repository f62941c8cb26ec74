package plugin_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers are the folders of the source, from the top. Each imports only itself and those below it.
var layers = []string{
	"cmd",
	"plugin",
	"pkg/inspect",
	"pkg/internal/views",
	"pkg/internal/checks",
	"pkg/internal/source",
	"pkg/internal/rules",
	"pkg/internal/model",
	"pkg/internal/text",
	"pkg/report",
}

// layerOf returns the place in layers of a file or a package, or -1.
func layerOf(path string) int {
	return slices.IndexFunc(layers, func(folder string) bool {
		return strings.HasPrefix(filepath.ToSlash(path)+"/", folder+"/")
	})
}

func TestImportsGoOneWay(t *testing.T) {
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		layer := layerOf(path)
		if layer < 0 {
			t.Errorf("%s is in none of the folders of the layout", path)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "kubectl-es-services/")
			if ours && layerOf(imported) < layer {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
		}
		return nil
	}
	for _, root := range []string{"cmd", "plugin", "pkg"} {
		if err := filepath.WalkDir(root, check); err != nil {
			t.Fatal(err)
		}
	}
}
