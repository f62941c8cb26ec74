// Package files reads a snapshot from files, folders and archives, and writes one
// to a file. Input is told by its content and is streamed: memory follows the
// objects that are kept, and nothing is unpacked to disk.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/overlay"
	"kubectl-es-services/pkg/internal/snapshot"
)

// Options say how to read.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Namespace is given to objects that have none.
	Namespace string
	// Release overrides what the input says, unless it is zero.
	Release snapshot.Release
}

// Input is what was read.
type Input struct {
	// Written holds the objects as they stand in the files, for a snapshot file.
	Written snapshot.Contents
	// Completed also has what undeployed manifests would lead to.
	Completed snapshot.Contents
}

// collector gathers the objects of all inputs.
type collector struct {
	options Options
	objects []snapshot.Object
	index   map[snapshot.Key]int
	// undeployed maps the objects that never were on a server to their file.
	undeployed map[snapshot.Key]string
	// listed is what the input says outright was read, or was not.
	listed map[snapshot.Scope]snapshot.Access
	// recorded are the files that a snapshot wrote, which say exactly what was read.
	recorded map[string]bool
	// inferable is true once an object comes from any other file.
	inferable bool
	inFlux    map[snapshot.Key]bool
	release   snapshot.Release
	time      time.Time
	remarks   remarks

	// seen counts every document and item; recognized, those that are Kubernetes objects or lists.
	seen, recognized int
	entries          int
	unpacked         int64
	// diagnostics is true once an input proves to be from eck-diagnostics.
	diagnostics bool
}

// Read reads every path. An error names the file and the cause.
func Read(paths []string, options Options) (*Input, error) {
	c := &collector{
		options: options, index: map[snapshot.Key]int{}, undeployed: map[snapshot.Key]string{},
		listed: map[snapshot.Scope]snapshot.Access{}, recorded: map[string]bool{}, inFlux: map[snapshot.Key]bool{},
	}
	var names []string
	for _, path := range paths {
		if err := c.readPath(path); err != nil {
			return nil, err
		}
		names = append(names, displayName(path))
	}
	if c.recognized == 0 {
		return nil, fmt.Errorf("%s: no Kubernetes objects found; give the output of kubectl get -o yaml, a manifest, or a folder or archive of them", strings.Join(names, ", "))
	}
	return c.finish()
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func (c *collector) readPath(path string) error {
	if path == "-" {
		return c.readContent(source{name: displayName(path)}, c.options.Stdin, 0)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "://"):
		return fmt.Errorf("%s: -f reads no URLs; download it and pipe it to -f -", path)
	case err != nil:
		return fileError(path, err)
	case info.IsDir():
		return c.readFolder(path)
	}
	return c.readFile(source{name: path}, path)
}

// fileError names a file once, however the error came about.
func fileError(name string, err error) error {
	if _, named := errors.AsType[namedError](err); named || err == nil {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the input is cut short: %w", err)
	}
	return namedError{fmt.Errorf("%s: %w", name, err)}
}

type namedError struct{ error }

func (e namedError) Unwrap() error { return e.error }

func (c *collector) finish() (*Input, error) {
	c.keepSanitizedDump()
	written := snapshot.Contents{Objects: c.objects, Undeployed: c.undeployed, InFlux: c.inFlux, Time: c.newestTime()}
	written.Release = c.chooseRelease()
	completed := written
	completed.Objects = append([]snapshot.Object{}, c.objects...)
	if err := overlay.Complete(&completed); err != nil {
		return nil, err
	}
	completed.Coverage = c.coverage(completed)
	completed.Notes = c.remarks.all()
	if len(c.undeployed) > 0 {
		completed.Notes = append(completed.Notes, "This is a prediction: some objects were never deployed, so Pod templates stand in for ready Pods.")
	}
	written.Coverage = completed.Coverage
	return &Input{Written: written, Completed: completed}, nil
}
