// Command krew writes the krew manifest for the archives that `make dist` built.
package main

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/blang/semver/v4"
)

//go:embed es-services.yaml.tmpl
var manifestTemplate string

var archiveName = regexp.MustCompile(`_([a-z]+)_([a-z0-9]+)\.(tar\.gz|zip)$`)

type archive struct{ OS, Arch, URI, SHA256, Program string }

func main() {
	dist := flag.String("dist", "dist", "the folder that holds the archives, and gets the manifest")
	version := flag.String("version", "", "the version, such as v1.0.0")
	base := flag.String("base", "", "the URL under which the archives will be published")
	flag.Parse()
	manifest, err := render(*dist, *version, *base)
	if err == nil {
		err = os.WriteFile(filepath.Join(*dist, "es-services.yaml"), manifest, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func render(dist, version, base string) ([]byte, error) {
	bare, prefixed := strings.CutPrefix(version, "v")
	if _, err := semver.Parse(bare); err != nil || !prefixed {
		return nil, fmt.Errorf("krew needs a version such as v1.0.0, not %q", version)
	}
	entries, err := os.ReadDir(dist)
	if err != nil {
		return nil, err
	}
	var archives []archive
	for _, entry := range entries {
		match := archiveName.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dist, entry.Name()))
		if err != nil {
			return nil, err
		}
		program := "kubectl-es_services"
		if match[1] == "windows" {
			program += ".exe"
		}
		address := strings.TrimSuffix(base, "/") + "/" + entry.Name()
		sum := fmt.Sprintf("%x", sha256.Sum256(content))
		archives = append(archives, archive{match[1], match[2], address, sum, program})
	}
	if len(archives) == 0 {
		return nil, fmt.Errorf("there are no archives in %s", dist)
	}
	var manifest bytes.Buffer
	layout := template.Must(template.New("manifest").Parse(manifestTemplate))
	err = layout.Execute(&manifest, map[string]any{"Version": version, "Archives": archives})
	return manifest.Bytes(), err
}
