package feed

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match lists what a path names: itself if it exists, and otherwise what it matches as a glob. ** spans folders.
func Match(path string) ([]string, error) {
	_, err := os.Stat(path)
	if err == nil {
		return []string{path}, nil
	}
	matches, _ := doublestar.FilepathGlob(path, doublestar.WithNoFollow()) // a bad pattern is a name that does not exist
	if len(matches) == 0 {
		return nil, err
	}
	slices.Sort(matches)
	return matches, nil
}

// Files lists the feed files at a path: the file itself, those in and below a folder, or those that a glob matches.
func Files(path string) ([]Part, error) {
	matches, err := Match(path)
	if err != nil {
		return nil, err
	}
	var parts []Part
	listed := map[string]bool{} // out/** matches a folder and its files too
	for _, match := range matches {
		files, err := filesAt(match)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !listed[file] {
				parts = append(parts, Part{Path: file})
			}
			listed[file] = true
		}
	}
	return parts, nil
}

func filesAt(path string) ([]string, error) {
	crawleeDataset := filepath.Join(path, "datasets", "default")
	if isDir(crawleeDataset) {
		path = crawleeDataset
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []string{path}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return filesBelow(path)
}

// filesBelow lists the files with a feed's extension. If there are none it lists the others,
// to be read by their content or refused: a folder of unknown files is not an empty one.
func filesBelow(folder string) ([]string, error) {
	var known, others []string
	// The separator makes it enter a folder that is a link.
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == filepath.Clean(folder) {
			return err
		}
		switch name := entry.Name(); {
		case entry.IsDir() && isBookkeeping(name):
			return fs.SkipDir
		case entry.Type()&^fs.ModeSymlink != 0, name[0] == '.', name == "__metadata__.json":
		case hasFeedExtension(name):
			known = append(known, path)
		case !isBookkeeping(name) && extensionOf(name) != ".log" && !isDir(path):
			others = append(others, path)
		}
		return nil
	})
	if len(known) == 0 {
		return others, err
	}
	return known, err
}

// isBookkeeping recognises names such as .git, _SUCCESS and _delta_log, and the folder of Crawlee's that holds no items.
func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "key_value_stores" || name == "request_queues"
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
