package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestManifestFollowsKrewsRules(t *testing.T) {
	dist := t.TempDir()
	for _, name := range []string{"p_v1.2.3_windows_amd64.zip", "checksums.txt"} {
		if err := os.WriteFile(filepath.Join(dist, name), []byte("abc"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := render(dist, "1.2.3", ""); err == nil {
		t.Error("a version without its v was taken")
	}
	data, err := render(dist, "v1.2.3", "https://example.com/a/")
	var manifest struct {
		Spec struct {
			ShortDescription, Description string
			Platforms                     []struct{ URI, SHA256, Bin string }
		}
	}
	if err != nil || yaml.Unmarshal(data, &manifest) != nil || len(manifest.Spec.Platforms) != 1 {
		t.Fatalf("%v\n%s", err, data)
	}
	got := manifest.Spec.Platforms[0]
	if got.URI != "https://example.com/a/p_v1.2.3_windows_amd64.zip" || got.Bin != "kubectl-es_services.exe" ||
		got.SHA256 != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("got %+v", got)
	}
	if len(manifest.Spec.ShortDescription) > 50 {
		t.Error("the short description is longer than 50 characters")
	}
	for line := range strings.Lines(manifest.Spec.Description) {
		if len(line) > 80 || strings.Contains(line, "kubectl ") {
			t.Errorf("too long, or a usage example: %s", line)
		}
	}
}
