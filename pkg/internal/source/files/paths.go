package files

import (
	"bufio"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/files/kustomize"
	"kubectl-es-services/pkg/internal/source/files/stream"
	"kubectl-es-services/pkg/internal/text/mask"
	"kubectl-es-services/pkg/report"
)

// This file decides which files are read, and as what.

func displayName(path string) string {
	if path == "-" {
		return report.StandardInput
	}
	return path
}

func (c *collector) readPath(path string) error {
	if path == "-" {
		if c.options.Stdin == nil {
			return nil
		}
		return c.walker.Stream(displayName(path), c.options.Stdin)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "://"):
		return fmt.Errorf("%s: URLs are not read; download it and pipe it in, with - for the path", mask.Text(path))
	case err != nil:
		return archive.Named(path, err)
	case info.IsDir():
		return c.readFolder(path)
	case kustomize.IsFile(path):
		return c.readKustomization(filepath.Dir(path))
	}
	return c.walker.File(path)
}

// turnOf puts first what says how the rest is laid out, and logs last, when it is known which Pods fail.
func (c *collector) turnOf(file archive.File) archive.Turn {
	if question, _, isLog := logOfFile(file); isLog {
		if c.wantsLog(question) {
			return archive.Last
		}
		return archive.Never
	}
	if _, isAnswer := answerOfFile(file); isAnswer {
		return archive.Last
	}
	switch {
	case c.isProductFile(file), !hasManifestName(file) && c.isInDiagnostics(file.Name()):
		return archive.Never
	case !hasManifestName(file):
		return archive.Unlikely
	case describesLayout(file):
		return archive.First
	}
	return archive.Middle
}

// hasManifestName is true of a file that the user named, and of those that are read whatever they hold.
func hasManifestName(file archive.File) bool {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(file.Path), ".gz"))
	isHidden := strings.HasPrefix(path.Base(file.Path), ".")
	return file.Path == "" || !isHidden && slices.Contains([]string{".yaml", ".yml", ".json", ".manifest"}, extension)
}

func describesLayout(file archive.File) bool {
	base := path.Base(file.Path)
	return base == "version.json" || base == "manifest.json"
}

func (c *collector) readFile(file archive.File, content *bufio.Reader) error {
	r := &fileReader{collector: c, file: file, name: file.Name()}
	if kustomize.IsFile(file.Path) {
		return errUnbuilt
	}
	if question, marked, isLog := logOfFile(file); isLog {
		return r.readLogFile(question, marked, content)
	}
	if question, isAnswer := answerOfFile(file); isAnswer {
		return c.afterQueue(func() error { return c.readAnswer(question, content) })
	}
	if failedLists.MatchString(fullPath(file)) {
		return c.readFailedLists(file, content)
	}
	r.hasOtherName = !hasManifestName(file)
	if r.hasOtherName && !startsAsManifest(content) {
		return nil
	}
	if head, _ := content.Peek(1); len(head) == 0 { // the walker has met any other error
		return c.afterQueue(func() error {
			c.noteEmptyFile(file)
			return nil
		})
	}
	if err := stream.Read(content, r, &c.queue); err != nil || !describesLayout(file) {
		return err
	}
	return c.queue.Wait() // turnOf goes by what this file says
}

// afterQueue runs a step that must come after all that was read before.
func (c *collector) afterQueue(step inorder.Step) error {
	if err := c.queue.Wait(); err != nil {
		return err
	}
	return step()
}
