package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"kubectl-es-services/pkg/internal/source/files/limit"
)

func zipOf(t *testing.T, names ...string) io.Reader {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range names {
		file, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(file, strings.Repeat("x", 1000))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return &packed
}

func TestFilesAreReadInTheirTurn(t *testing.T) {
	turns := map[string]Turn{"last": Last, "middle": Middle, "first": First, ".hidden/a": First, "unlikely": Unlikely}
	var read []string
	walker := Walker{
		TurnOf: func(file File) Turn { return turns[file.Path] },
		Read: func(file File, _ *bufio.Reader) error {
			read = append(read, file.Name())
			return nil
		},
	}
	err := walker.Stream("a.zip", zipOf(t, "last", "never", "middle", ".hidden/a", "unlikely", "first"))
	want := []string{"a.zip:first", "a.zip:middle", "a.zip:last", "a.zip:unlikely"}
	if err != nil || !slices.Equal(read, want) {
		t.Errorf("read %v with %v, want %v", read, err, want)
	}
}

func TestUnpackedSizeIsLimited(t *testing.T) {
	walker := Walker{
		TurnOf: func(File) Turn { return Middle },
		Read: func(_ File, content *bufio.Reader) error {
			_, err := io.Copy(io.Discard, content)
			return err
		},
		unpacked: limit.UnpackedBytes - 1500,
	}
	err := walker.Stream("a.zip", zipOf(t, "one", "two"))
	if err == nil || !strings.HasPrefix(err.Error(), "a.zip:two: the unpacked input is larger") {
		t.Error(err)
	}
}
