package collect

import (
	"os"
	"path/filepath"
	"slices"

	"crawlwatch/ingest/feed"
)

// openFiles are the files that some process has open for writing, by their real paths.
// Only Linux tells, and only of the processes of the same user.
type openFiles map[string]bool

func (o *openFiles) hold(f *file) bool {
	if *o == nil {
		*o = listOpenFiles()
	}
	return slices.ContainsFunc(f.parts, func(part feed.Part) bool {
		path, _ := filepath.Abs(part.Path)
		path, _ = filepath.EvalSymlinks(path) // one that is gone is not open
		return (*o)[path]
	})
}

func listOpenFiles() openFiles {
	const writable = 0o200 // a descriptor's link has the mode in which the file was opened
	open := openFiles{}
	links, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, link := range links {
		info, err := os.Lstat(link)
		if err != nil || info.Mode()&writable == 0 {
			continue
		}
		path, err := os.Readlink(link)
		if err == nil {
			open[path] = true
		}
	}
	return open
}
