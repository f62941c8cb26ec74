package report

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestEveryCodeHasOneRowAndAClass(t *testing.T) {
	files, _ := filepath.Glob("codes_*.go")
	constant := regexp.MustCompile(` Code = "(\w+)"`)
	var declared, listed []Code
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range constant.FindAllSubmatch(source, -1) {
			declared = append(declared, Code(match[1]))
		}
	}
	for _, info := range Catalogue() {
		listed = append(listed, info.Code)
		if info.Code.Class() == 0 {
			t.Errorf("%s has no class", info.Code)
		}
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if len(declared) == 0 || !slices.Equal(declared, listed) {
		t.Errorf("the constants are\n%v\nand the catalogue has\n%v", declared, listed)
	}
}
