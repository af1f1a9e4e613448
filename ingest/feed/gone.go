package feed

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// nameWatch learns which names a folder gets. Nothing else shows that a file has come and gone.
type nameWatch struct {
	folder string
	// pattern is the next part of the feed's path. It is empty if the folder is the feed.
	pattern string
	written func() []string
}

// WatchNames lets Gone know of the files that are written from now on.
func (s *Snapshot) WatchNames() {
	var watches []*nameWatch
	for _, path := range s.paths {
		w := &nameWatch{folder: path}
		for !isDir(w.folder) && w.folder != filepath.Dir(w.folder) {
			w.folder, w.pattern = filepath.Dir(w.folder), filepath.Base(w.folder)
		}
		w.written = watchFolder(w.folder)
		watches = append(watches, w)
	}
	s.names.Store(&watches)
}

// Gone returns a path that was written since the snapshot and is not there any more, or is empty. It ends the watch.
func (s *Snapshot) Gone() string {
	watches := s.names.Load()
	if watches == nil {
		return ""
	}
	for _, w := range *watches {
		for _, name := range w.written() {
			if !w.matches(name) {
				continue
			}
			path := filepath.Join(w.folder, name)
			_, err := os.Lstat(path)
			if errors.Is(err, fs.ErrNotExist) {
				return path
			}
		}
	}
	return ""
}

// matches goes by the extension where the path would take any name, since temporary files come and go too.
func (w *nameWatch) matches(name string) bool {
	if strings.Trim(w.pattern, "*") == "" {
		return HasFeedExtension(name) && !isBookkeeping(name)
	}
	matched, _ := doublestar.Match(w.pattern, name) // a bad pattern is a plain name
	return matched || name == w.pattern
}
