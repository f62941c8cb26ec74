package archive

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File walks a file or an archive on disk.
func (w *Walker) File(path string) error {
	return w.openEntry(onDisk(File{Tree: path}), Middle, 0)
}

// Files walks files that List returned.
func (w *Walker) Files(files []File) error {
	entries := make([]entry, len(files))
	for i, file := range files {
		entries[i] = onDisk(file)
	}
	return w.walkInTurns(entries, 0)
}

func onDisk(file File) entry {
	return entry{file, func() (io.ReadCloser, error) { return os.Open(file.Name()) }}
}

// List returns the files in and below a folder, except those in hidden folders.
func (w *Walker) List(folder string) ([]File, error) {
	tree := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator)
	var files []File
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		file := File{Tree: tree, Path: path}
		switch {
		case err != nil:
			return Named(filepath.Join(folder, path), err)
		case isHidden(path) && entry.IsDir():
			return fs.SkipDir
		case isRegular(file, entry):
			files = append(files, file)
		case !isHidden(path) && entry.Type()&fs.ModeSymlink != 0:
			w.SkippedLinks = append(w.SkippedLinks, file.Name())
		}
		return w.countEntries(1)
	})
	return files, Named(folder, err)
}

// isRegular follows a link to a file. A link to a folder could loop, and a broken one is reported when it is opened.
func isRegular(file File, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	target, err := os.Stat(file.Name())
	return err != nil || target.Mode().IsRegular()
}
