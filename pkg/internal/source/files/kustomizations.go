package files

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/kustomize"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/internal/text/prose"
)

// The files of a kustomization mean little until it is built, so they are never read as they stand.

var errUnbuilt = errors.New("this is a kustomization, which can only be built from a folder on disk; give that with -k")

func isKustomization(doc stream.Document) bool {
	return doc.GroupVersionKind().Group == "kustomize.config.k8s.io"
}

// readNamedKustomization is for -k. Where that names no kustomization, it says which could have been meant.
func (c *collector) readNamedKustomization(folder string) error {
	info, err := os.Stat(folder)
	switch {
	case err != nil && strings.Contains(folder, "://"):
		return fmt.Errorf("%s: nothing is fetched; clone it, and give -k its folder", mask.Text(folder))
	case err != nil:
		return archive.Named(folder, err)
	case !info.IsDir():
		return fmt.Errorf("%s is a file; give -k the folder of a kustomization.yaml, or use -f", folder)
	case kustomize.FileIn(folder) != "":
		return c.readKustomization(folder)
	}
	found, err := c.walker.List(folder)
	if err != nil {
		return err
	}
	if below := lists.Filter(found, isKustomizationFile); len(below) > 0 {
		return chooseKustomization(folder, below)
	}
	return fmt.Errorf("%s has no kustomization.yaml; for plain manifests use -f", folder)
}

func isKustomizationFile(file archive.File) bool { return kustomize.IsFile(file.Path) }

func (c *collector) readKustomization(folder string) error {
	if err := c.queue.Wait(); err != nil {
		return err
	}
	manifests, err := kustomize.Build(folder)
	if err != nil {
		return archive.Named(folder, err)
	}
	for _, manifest := range manifests {
		r := &fileReader{collector: c, file: archive.File{Tree: manifest.File}, name: manifest.File, isBuilt: true}
		if manifest.Patched {
			r.patchedBy = folder
		}
		if err := stream.ReadJSON(manifest.JSON, manifest.Line, r); err != nil {
			return archive.Named(manifest.File, fmt.Errorf("%w (as %s builds it)", err, folder))
		}
	}
	return nil
}

// readFolder builds a folder that is a kustomization. Any other may hold one kustomization beside plain files.
func (c *collector) readFolder(folder string) error {
	if kustomize.FileIn(folder) != "" {
		return c.readKustomization(folder)
	}
	found, err := c.walker.List(folder)
	if err != nil {
		return err
	}
	kustomizations := lists.Filter(found, isKustomizationFile)
	if len(kustomizations) > 1 {
		return chooseKustomization(folder, kustomizations)
	}
	for _, kustomization := range kustomizations {
		if err := c.readKustomization(filepath.Dir(kustomization.Name())); err != nil {
			return err
		}
		inside := path.Dir(kustomization.Path) + "/"
		found = slices.DeleteFunc(found, func(file archive.File) bool { return strings.HasPrefix(file.Path, inside) })
	}
	return c.walker.Files(found)
}

// chooseKustomization asks the user to choose. Those that no other builds on come first: they are the ones to deploy.
func chooseKustomization(folder string, found []archive.File) error {
	isPart := map[string]bool{}
	for _, file := range found {
		var parsed types.Kustomization
		text, _ := os.ReadFile(file.Name()) // a broken one is reported when it is chosen
		_ = parsed.Unmarshal(text)
		parsed.FixKustomization()
		for _, part := range slices.Concat(parsed.Resources, parsed.Components) {
			isPart[filepath.Join(filepath.Dir(file.Name()), part)] = true
		}
	}
	all := lists.Map(found, func(file archive.File) string { return filepath.Dir(file.Name()) })
	tops := lists.Filter(all, func(folder string) bool { return !isPart[folder] })
	parts := lists.Filter(all, func(folder string) bool { return isPart[folder] })
	const listed = 12
	names := slices.Concat(tops, parts)
	if len(names) > listed {
		names = append(names[:listed], fmt.Sprintf("%d more", len(names)-listed))
	}
	return fmt.Errorf("%s holds %s: %s; choose one, as in -k %s",
		folder, prose.Count(len(all), "kustomization"), prose.List(names), names[0])
}
