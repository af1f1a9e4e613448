package feed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"crawlwatch/internal/text"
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

var globMarks = text.Pattern(`[][*?{}]`)

// Escaped is a glob that matches only the path itself.
func Escaped(path string) string { return globMarks().ReplaceAllString(path, `\$0`) }

// inArchive matches a path that goes on among the files of an archive.
var inArchive = text.Pattern(`(?i)^(.*?\.(?:zip|tgz|tar(?:\.\w+)?))/(.+)$`)

// Files lists the feed files at a path: the file itself, those in and below a folder, or those that a glob matches.
func Files(path string) ([]Part, error) {
	members := ""
	if split := inArchive().FindStringSubmatch(path); split != nil && !isDir(split[1]) {
		path, members = split[1], split[2]
	}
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
				parts = append(parts, Part{Path: file, Members: members})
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

func filesBelow(folder string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".":
			return err
		case entry.IsDir() && isBookkeeping(entry.Name()):
			names = append(names, name+"/")
			return fs.SkipDir
		case entry.Type().IsRegular(), entry.Type() == fs.ModeSymlink && !isDir(filepath.Join(folder, name)):
			names = append(names, name)
		}
		return nil
	})
	if err == nil {
		names, err = feedsAmong(names)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names, nil
}

// tableLog matches the logs of Delta Lake, Hudi and Iceberg, which alone know which files still count.
var tableLog = text.Pattern(`(^|/)(_delta_log/|\.hoodie/|metadata/[^/]+\.metadata\.json$)`)

// feedsAmong picks from the files of a folder or an archive. Those with a feed's extension are read,
// and pages or texts if they outnumber those. If there are neither, a folder of unknown files is still not an empty one.
func feedsAmong(names []string) ([]string, error) {
	var known, documents, others []string
	for _, name := range names {
		folders, base := path.Split(name)
		switch {
		case tableLog().MatchString(name):
			return nil, errors.New("it is a Delta, Hudi or Iceberg table, which keeps the files of removed rows too; print its rows with feed_command")
		case slices.ContainsFunc(strings.Split(folders, "/"), isBookkeeping), strings.HasPrefix(base, "."), base == "__metadata__.json":
		case HasFeedExtension(base):
			known = append(known, name)
		case isBookkeeping(base), extensionOf(base) == ".log":
		case slices.Contains(documentExtensions, extensionOf(base)) && !strings.HasPrefix(strings.ToLower(base), "readme."):
			documents = append(documents, name)
		default:
			others = append(others, name)
		}
	}
	if len(documents) > len(known) {
		known = append(known, documents...)
	}
	if len(known) == 0 {
		return others, nil
	}
	return known, nil
}

// isBookkeeping recognises names such as .git, _SUCCESS and _delta_log, and the folder of Crawlee's that holds no items.
func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "key_value_stores" || name == "request_queues"
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
