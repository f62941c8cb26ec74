// Package kustomize builds a kustomization as kubectl does, from local files only.
package kustomize

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// Manifest is one object of a build.
type Manifest struct {
	JSON []byte
	// File and Line are where the object was first written. Overlays may have changed it since.
	File string
	Line int
	// Patched is true if its spec is no longer as it was written there.
	Patched bool
}

// IsFile reports whether a path has one of the names of a kustomization.
func IsFile(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// FileIn returns the kustomization of a folder, or "".
func FileIn(folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

// Build builds the kustomization of a folder.
func Build(folder string) ([]Manifest, error) {
	file := FileIn(folder)
	if file == "" {
		return nil, errors.New("this folder has no kustomization.yaml")
	}
	root, err := filepath.Abs(folder) // a relative path can look like a repository's address
	if err != nil {
		return nil, err
	}
	disk := &localFiles{FileSystem: filesys.MakeFsOnDisk()}
	built, err := run(disk, root)
	switch {
	case disk.refusal != nil:
		return nil, needsKustomize(folder, disk.refusal)
	case err != nil && strings.Contains(err.Error(), "external plugins disabled"):
		return nil, needsKustomize(folder, errors.New("it needs a kustomize plugin, and none is run"))
	case err != nil:
		return nil, fmt.Errorf("kustomize: %s", withoutContent(err.Error(), disk.texts))
	}
	var manifests []Manifest
	sources := sources{}
	for _, object := range built.Resources() {
		manifest := Manifest{File: file, Line: 1}
		if origin, _ := object.GetOrigin(); origin != nil && origin.Path != "" { // generated objects have none
			manifest.File = filepath.Join(folder, origin.Path)
			source := sources.find(manifest.File, object)
			manifest.Line = source.line
			manifest.Patched = !reflect.DeepEqual(source.Spec, specOf(object))
		}
		manifest.JSON, err = object.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("%s/%s has a placeholder, or a key that is not text",
				object.GetKind(), object.GetName())
		}
		manifests = append(manifests, manifest)
	}
	return manifests, nil
}

// run turns a panic into an error. The library panics on some mistakes, such as a comma in a namespace.
func run(disk filesys.FileSystem, root string) (built resmap.ResMap, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("it cannot build this; check the names and namespaces that it sets (%v)", failure)
		}
	}()
	return krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, root)
}

func needsKustomize(folder string, cause error) error {
	return fmt.Errorf("%w; build it yourself: kustomize build %s | kubectl es-services explain -f -", cause, folder)
}

// written is an object in a file that a kustomization names.
type written struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     any
	line     int
}

// sources holds the objects of each file that has been looked at.
type sources map[string][]written

// find finds the object in its file, by the longest name to which kustomize may have added.
func (s sources) find(file string, object *resource.Resource) written {
	if _, read := s[file]; !read {
		s[file] = objectsIn(file)
	}
	best := written{line: 1}
	for _, candidate := range s[file] {
		fits := candidate.Kind == object.GetKind() && strings.Contains(object.GetName(), candidate.Metadata.Name)
		if fits && len(candidate.Metadata.Name) > len(best.Metadata.Name) {
			best = candidate
		}
	}
	return best
}

func specOf(object *resource.Resource) any {
	fields, _ := object.Map() // a failure is reported when the object is turned into JSON
	return fields["spec"]
}

func objectsIn(file string) []written {
	text, _ := os.ReadFile(file) // kustomize has read it; without it, only the lines are lost
	documents := yaml.NewDecoder(bytes.NewReader(text))
	var objects []written
	for {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			return objects
		}
		object := written{line: document.Content[0].Line}
		if document.Decode(&object) == nil {
			objects = append(objects, object)
		}
	}
}
