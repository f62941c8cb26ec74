package plugin_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// layoutRows returns the row of each package in the manual's table, counted from the top.
func layoutRows(t *testing.T) map[string]int {
	t.Helper()
	_, layout, _ := strings.Cut(readFile(t, "docs/architecture.md"), "## Layout")
	layout, _, _ = strings.Cut(layout, "\n## ")
	rows := map[string]int{}
	for row, line := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(layout, -1) {
		for name := range strings.SplitSeq(line[1], "`, `") {
			rows[name] = row
		}
	}
	return rows
}

// nameInLayout is the name under which the table has the package of a path.
func nameInLayout(path string) string {
	parts := strings.Split(strings.TrimPrefix(path, "pkg/internal/"), "/")
	if parts[0] == "pkg" {
		return "pkg/" + parts[1]
	}
	return parts[0]
}

func TestImportsGoOneWay(t *testing.T) {
	rows := layoutRows(t)
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		row, listed := rows[nameInLayout(filepath.ToSlash(path))]
		if !listed {
			t.Errorf("the package of %s is not in the layout", path)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "kubectl-es-services/")
			if ours && rows[nameInLayout(imported)] < row {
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
