package feed

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// beginAnew is for a file that has been truncated. What was not yet read of it is in its copy, if there is one.
// The stream goes on, since the writer does: with no second header, and perhaps in the middle of a line.
func (t *Tail) beginAnew(f *followed) {
	if !t.finishFromCopy(f) && f.stream != nil && !t.dropOldVersion(f) {
		t.note(f.path + " was truncated with no copy beside it, so its last items before that may not be counted")
	}
	f.canary.release()
	f.offset, f.ending, f.first, f.canary = 0, nil, nil, canary{}
}

func (t *Tail) finishFromCopy(f *followed) bool {
	entries, _ := os.ReadDir(filepath.Dir(f.path)) // then there is no copy
	var newest *listed
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(f.path), entry.Name())
		if !f.isCopiedIn(path) {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && t.isNew(info) && (newest == nil || info.ModTime().After(newest.info.ModTime())) {
			newest = &listed{path: path, info: info}
		}
	}
	if newest == nil {
		return false
	}
	copied, err := os.Open(newest.path)
	if err != nil {
		return false
	}
	defer copied.Close()
	t.know(*newest)
	original := f.file
	f.file = copied
	for rest := io.NewSectionReader(copied, f.offset, math.MaxInt64-f.offset); err == nil; {
		var n int
		n, err = rest.Read(t.buffer)
		t.take(f, t.buffer[:n])
	}
	f.file = original
	return true
}

// isNew is also true of a file that has the number of a deleted one.
func (t *Tail) isNew(info os.FileInfo) bool {
	f := t.known[idOf(info)]
	return f == nil || f.file == nil && f.stamp != stampOf(info)
}

// isCopiedIn reports whether a file is named after this one, and begins alike as far as both go.
func (f *followed) isCopiedIn(path string) bool {
	added, isNamedAfter := strings.CutPrefix(path, strings.TrimSuffix(f.path, filepath.Ext(f.path)))
	if !isNamedAfter || path == f.path || len(f.first) == 0 || strings.IndexAny(added, ".-_") != 0 {
		return false
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	return bytes.HasPrefix(f.first, readAt(file, 0, int64(len(f.first))))
}

func (f *followed) isDeleted() bool {
	info, err := f.file.Stat()
	if err != nil {
		return false
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && stat.Nlink == 0
}

// dropOldVersion is for a document that is written over, of which a slice counts the latest version as a run does.
func (t *Tail) dropOldVersion(f *followed) (isDocument bool) {
	isDocument = HasFeedExtension(f.path) && !slices.Contains(slices.Concat(jsonLinesExtensions, csvExtensions), extensionOf(f.path))
	if isDocument && f.stream != nil {
		t.drop(f.stream)
		f.stream = nil
	}
	return isDocument
}
