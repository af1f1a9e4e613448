package collect

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"crawlwatch/ingest/feed"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// file is a log or a feed. A feed may be a folder.
type file struct {
	path     string
	parts    []feed.Part
	modified time.Time
	dated    date
	// name stays the same when the file is compressed or rotated.
	name string
	// id is that of its run, unless the lines of a log tell when that was.
	id string
}

// at is when the file was written, as far as that shows without reading it.
func (f *file) at() time.Time { return f.dated.refinedBy(f.modified) }

// rotation matches what logrotate adds to the name of a log.
var rotation = text.Pattern(`\.log[-.\d]+$`)

func stemOf(path string) string {
	name := rotation().ReplaceAllString(textfile.PlainName(filepath.Base(path)), ".log")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func describe(path string) (*file, error) {
	parts, err := feed.Files(path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, parts: parts, name: stemOf(path)}
	if len(parts) == 0 {
		parts = []feed.Part{{Path: path}}
	}
	for _, part := range parts {
		info, err := os.Stat(part.Path)
		if err != nil {
			return nil, err
		}
		f.modified = crawl.Latest(f.modified, info.ModTime())
	}
	return f, nil
}

// expand takes a folder that is named by itself, or with ** at the end, for the files in it.
func expand(pattern string) (paths []string, base string, err error) {
	base, _ = doublestar.SplitPattern(pattern)
	whole := strings.TrimSuffix(pattern, "**")
	info, err := os.Stat(whole)
	if err != nil || !info.IsDir() {
		paths, err = feed.Match(pattern)
		return paths, base, err
	}
	parts, err := feed.Files(whole)
	for _, part := range parts {
		paths = append(paths, part.Path)
	}
	if slices.ContainsFunc(paths, feed.HasFeedExtension) { // a page beside them is no run
		paths = slices.DeleteFunc(paths, func(path string) bool { return !feed.HasFeedExtension(path) })
	}
	return paths, whole, err
}

// list returns what a glob matches, oldest first.
func (c *collector) list(way, pattern string) (files []*file, err error) {
	if pattern == "" {
		return nil, nil
	}
	paths, base, err := expand(pattern)
	if len(paths) == 0 && (err == nil || os.IsNotExist(err)) {
		err = fmt.Errorf("no file matches %s", pattern)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		f, err := describe(path)
		if os.IsNotExist(err) {
			continue // it was rotated away just now
		}
		if err != nil {
			return nil, err
		}
		f.dated = dateIn(path, base, c.now)
		f.id = c.fileID(way, f, f.dated.orElse(f.modified))
		files = append(files, f)
	}
	slices.SortStableFunc(files, func(a, b *file) int { return a.at().Compare(b.at()) })
	return files, nil
}

// fileID leaves out the folder, so that old files may be moved. Namesakes of one time in several folders are numbered.
func (c *collector) fileID(way string, f *file, at time.Time) string {
	key, folder := fmt.Sprint(way, " ", f.name, " ", at.Unix()), filepath.Dir(f.path)
	if !slices.Contains(c.folders[key], folder) {
		c.folders[key] = append(c.folders[key], folder)
	}
	return idOf(way, c.options.Source, key, slices.Index(c.folders[key], folder))
}

func (c *collector) files() (jobs []job, err error) {
	feeds, err := c.list(fromFeed, c.options.Feed)
	if err != nil {
		return nil, err
	}
	logFiles, err := c.list(fromLog, c.options.LogFile)
	if err != nil {
		return nil, err
	}
	pairs := pairUp(feeds, logFiles)
	if len(feeds) > 0 && len(logFiles) > 0 && len(pairs) == len(feeds)+len(logFiles) {
		return nil, errors.New("no feed has the name, the date or the folder of just one log; collect either by itself")
	}
	for i, p := range pairs {
		p.source, p.newest = c.options.Source, i == len(pairs)-1
		jobs = append(jobs, c.jobOf(p))
	}
	return jobs, nil
}

// pairUp joins each feed with the log that alone has its name, its date or its folder. The pairs are oldest first.
func pairUp(feeds, logFiles []*file) (pairs []pair) {
	for _, keyOf := range []func(*file) string{
		func(f *file) string { return f.name + f.dated.String() },
		func(f *file) string { return f.dated.String() },
		func(f *file) string { return filepath.Dir(f.path) },
	} {
		feedsByKey, logsByKey := groupBy(feeds, keyOf), groupBy(logFiles, keyOf)
		isPaired := func(f *file) bool {
			key := keyOf(f)
			return key != "" && len(feedsByKey[key]) == 1 && len(logsByKey[key]) == 1
		}
		for _, f := range feeds {
			if isPaired(f) {
				pairs = append(pairs, pair{feed: f, log: logsByKey[keyOf(f)][0]})
			}
		}
		feeds, logFiles = slices.DeleteFunc(feeds, isPaired), slices.DeleteFunc(logFiles, isPaired)
	}
	for _, f := range feeds {
		pairs = append(pairs, pair{feed: f})
	}
	for _, f := range logFiles {
		pairs = append(pairs, pair{log: f})
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return a.main().at().Compare(b.main().at()) })
	return pairs
}

func groupBy(files []*file, keyOf func(*file) string) map[string][]*file {
	groups := map[string][]*file{}
	for _, f := range files {
		groups[keyOf(f)] = append(groups[keyOf(f)], f)
	}
	return groups
}
