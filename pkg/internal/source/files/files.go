// Package files reads a snapshot from files, folders and archives. The format of a file is
// recognized by its content. Files are streamed, so only the objects that are kept take memory.
//
// Package archive finds the files, stream cuts each into documents, and kustomize
// renders a kustomization. This package makes objects of the documents, on all cores
// and through the queue of package inorder. Package snapfile writes a snapshot file, and reads what one says of itself.
package files

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"kubectl-es-services/pkg/internal/model/kinds"
	"kubectl-es-services/pkg/internal/model/snapshot"
	"kubectl-es-services/pkg/internal/source/files/archive"
	"kubectl-es-services/pkg/internal/source/files/inorder"
	"kubectl-es-services/pkg/internal/source/ingest"
	"kubectl-es-services/pkg/internal/source/overlay"
	"kubectl-es-services/pkg/internal/text/lists"
	"kubectl-es-services/pkg/internal/text/prose"
)

// Options say how to read.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Namespace is given to objects that have none.
	Namespace string
	// Release overrides what the input says, unless it is zero.
	Release snapshot.Release
	// Kustomization is a folder to build, before the paths are read.
	Kustomization string
	// AsManifests takes every object for one that is yet to be applied, even if it was saved from a server.
	AsManifests bool
	// SkipLogs leaves the logs of containers unread.
	SkipLogs bool
	// SkipReadyLogs does that only for the Pods that are ready.
	SkipReadyLogs bool
	// KeepOriginals fills Input.Originals.
	KeepOriginals bool
}

// Input is what was read.
type Input struct {
	// Written holds the objects as they stand in the files, for a snapshot file.
	Written snapshot.Contents
	// Completed also has what undeployed manifests would lead to.
	Completed snapshot.Contents
	// Originals are the manifests in full, and the objects that manifests may replace.
	Originals ingest.Originals
}

// collector gathers the objects of all inputs.
type collector struct {
	options Options
	walker  archive.Walker
	// queue decodes documents on all cores. Only its steps, and the code that adds to it, use the collector.
	queue   inorder.Queue
	objects []snapshot.Object
	index   positions
	// originals is nil unless they are to be kept.
	originals ingest.Originals
	// undeployed maps the objects that never were on a server to their file, and lines to their line in it.
	undeployed map[snapshot.Key]string
	lines      map[snapshot.Key]int
	patched    map[snapshot.Key]string
	// noNamespace has the objects that were put into the default namespace because they name none.
	noNamespace map[snapshot.Key]bool
	// dumps are the files that hold deployed objects. replaced has the deployed objects that a manifest changes.
	dumps    map[string]bool
	replaced map[snapshot.Key]snapshot.Object
	// listed is what the input itself says was read, or was not.
	listed map[snapshot.Scope]snapshot.Access
	// failed are the lists that a support bundle could not get.
	failed map[snapshot.Scope]snapshot.Access
	// recorded are the files that a snapshot wrote, which say exactly what was read and kept.
	recorded map[string]map[kinds.Kind]snapshot.Held
	// wasLive is true if all of those were taken from a server.
	wasLive bool
	// takenOf is the namespace of the last of them, if it is of one alone.
	takenOf string
	// hasPlainFiles is true once an object comes from any other file. What such files leave out must be guessed.
	hasPlainFiles bool
	inFlux        map[snapshot.Key]bool
	release       snapshot.Release
	time          time.Time
	notes         notes
	logs          logs
	// diagnostics are the folders that have proved to be the top of what eck-diagnostics wrote.
	diagnostics []string
	skipped     []skippedManifest
	// gaps are those that snapshot files record.
	gaps     []snapshot.Gap
	siblings siblings

	// seen counts every document and item; recognized, those that are Kubernetes objects or lists.
	seen, recognized int
}

// Read reads every path. An error names the file and the cause.
func Read(paths []string, options Options) (*Input, error) {
	c := &collector{
		options:     options,
		index:       positions{},
		undeployed:  map[snapshot.Key]string{},
		lines:       map[snapshot.Key]int{},
		patched:     map[snapshot.Key]string{},
		noNamespace: map[snapshot.Key]bool{},
		failed:      map[snapshot.Scope]snapshot.Access{},
		dumps:       map[string]bool{},
		replaced:    map[snapshot.Key]snapshot.Object{},
		listed:      map[snapshot.Scope]snapshot.Access{},
		recorded:    map[string]map[kinds.Kind]snapshot.Held{},
		inFlux:      map[snapshot.Key]bool{},
		logs:        logs{answers: map[snapshot.Question]snapshot.Answer{}, unnamed: map[snapshot.Question][]string{}},
	}
	if options.KeepOriginals {
		c.originals = ingest.Originals{}
	}
	c.walker = archive.Walker{TurnOf: c.turnOf, Read: c.readFile}
	err := c.readAll(paths)
	// What is still in the queue came earlier in the input, so its error comes first.
	if err := cmp.Or(c.queue.Wait(), err); err != nil {
		return nil, err
	}
	if c.recognized == 0 && len(c.skipped) == 0 {
		names := lists.Map(paths, displayName)
		if options.Kustomization != "" {
			names = slices.Insert(names, 0, options.Kustomization)
		}
		return nil, fmt.Errorf("%s: no Kubernetes objects found; "+
			"give the output of kubectl get -o yaml, a manifest, or a folder or archive of them",
			strings.Join(names, ", "))
	}
	return c.finish()
}

func (c *collector) readAll(paths []string) error {
	if c.options.Kustomization != "" {
		if err := c.readNamedKustomization(c.options.Kustomization); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := c.readPath(path); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) finish() (*Input, error) {
	if !c.options.AsManifests {
		c.keepSanitizedDump()
	}
	written := snapshot.Contents{
		Objects: c.objects, Undeployed: c.undeployed, Lines: c.lines, PatchedBy: c.patched, InFlux: c.inFlux,
		NoNamespace: c.noNamespace,
		Time:        c.newestTime(), Release: c.chooseRelease(),
		Held: c.held(), WasLive: c.wasLive && !c.hasPlainFiles,
	}
	if len(c.recorded) == 1 && !c.hasPlainFiles {
		written.TakenOf = c.takenOf
	}
	completed, err := c.complete(written)
	if err != nil {
		return nil, err
	}
	completed.SortOnce()
	snap := snapshot.New(completed)
	if err := c.checkSkipped(snap); err != nil {
		return nil, err
	}
	completed.Coverage = c.coverage(snap)
	maps.Copy(completed.Coverage, c.failed)
	completed.Gaps = c.gaps
	c.addSkipped(&completed)
	completed.OnlyManifests = len(c.undeployed) > 0 && len(c.undeployed) == len(c.objects) && len(c.replaced) == 0
	completed.Answers = c.answers()
	if links := c.walker.SkippedLinks; len(links) > 0 {
		c.notes.add("links", "Skipped links to folders; name them to have them read: %s.", prose.Few(links))
	}
	completed.Notes = c.notes.all(c.isInDiagnostics)
	written.Coverage = completed.Coverage
	written.Gaps = completed.Gaps
	return &Input{Written: written, Completed: completed, Originals: c.originals}, nil
}

// complete adds what the manifests would lead to. Those that come beside a dump are applied to it.
func (c *collector) complete(written snapshot.Contents) (snapshot.Contents, error) {
	base, change := written, written
	base.Objects = slices.Grow(slices.Collect(maps.Values(c.replaced)), len(written.Objects))
	base.Undeployed = maps.Clone(written.Undeployed)
	change.Objects = nil
	for _, object := range written.Objects {
		if c.isChangeToDump(object) {
			change.Objects = append(change.Objects, object)
			delete(base.Undeployed, snapshot.KeyOf(object))
		} else {
			base.Objects = append(base.Objects, object)
		}
	}
	if err := overlay.Complete(&base); err != nil || len(change.Objects) == 0 {
		return base, err
	}
	outcome, err := overlay.Apply(base, change)
	for _, note := range outcome.Notes() {
		c.notes.add("prediction", "%s", note)
	}
	return outcome.End, err
}

// isChangeToDump is true of a manifest, and false of an object of a dump that only lost its UID and status.
func (c *collector) isChangeToDump(object snapshot.Object) bool {
	if len(c.undeployed) == 0 || len(c.dumps) == 0 {
		return false
	}
	key := snapshot.KeyOf(object)
	file, undeployed := c.undeployed[key]
	return undeployed && (!c.dumps[file] || c.replaced[key] != nil)
}
