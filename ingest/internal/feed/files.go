package feed

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var feedExtensions = []string{".jl", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xml"}

// Files lists the feed files at a path: the file itself, those in a folder, or those that a glob matches.
func Files(path string) ([]Part, error) {
	matches := []string{path}
	if _, err := os.Stat(path); err != nil {
		if matches, _ = filepath.Glob(path); len(matches) == 0 {
			return nil, err
		}
	}
	var parts []Part
	for _, match := range matches {
		if dataset := filepath.Join(match, "datasets", "default"); isDir(dataset) { // Crawlee's storage folder
			match = dataset
		}
		if info, err := os.Stat(match); err == nil && info.Mode().IsRegular() {
			parts = append(parts, Part{Path: match})
			continue
		} else if err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is not a regular file", match)
		}
		entries, err := os.ReadDir(match)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz")
			if entry.Type()&^fs.ModeSymlink == 0 && slices.Contains(feedExtensions, filepath.Ext(name)) && name[0] != '.' && name != "__metadata__.json" {
				parts = append(parts, Part{Path: filepath.Join(match, entry.Name())})
			}
		}
	}
	return parts, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Snapshot is the files at a path as they were before a run.
type Snapshot struct {
	path   string
	before map[string]*fileBefore
	missed error
}

// Missed stands in for a snapshot that could not be taken.
func Missed(path string, cause error) *Snapshot {
	return &Snapshot{missed: fmt.Errorf("%s, before the run: %w", path, cause)}
}

type fileBefore struct {
	fs.FileInfo
	ending []byte // nil for a file that is not watched for appends
	canary canary
}

// Take notes the files at a path, which need not exist.
func Take(path string) *Snapshot {
	const watchedForAppends = 64
	snapshot := &Snapshot{path: path, before: map[string]*fileBefore{}}
	parts, _ := Files(path) // what is wrong with the path is reported after the run
	var appendable []string
	for _, part := range parts {
		if info, err := os.Stat(part.Path); err == nil {
			snapshot.before[part.Path] = &fileBefore{FileInfo: info}
			if info.Size() > 0 && !isDatasetFile(part.Path) {
				appendable = append(appendable, part.Path)
			}
		}
	}
	modified := func(path string) time.Time { return snapshot.before[path].ModTime() }
	slices.SortFunc(appendable, func(a, b string) int { return modified(b).Compare(modified(a)) })
	for _, path := range appendable[:min(len(appendable), watchedForAppends)] {
		file := snapshot.before[path]
		file.ending, file.canary = endingAt(path, file.Size()), newCanary(path)
	}
	return snapshot
}

func endingAt(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	ending := make([]byte, min(size, 4096))
	if _, err := file.ReadAt(ending, size-int64(len(ending))); err != nil {
		return nil
	}
	return ending
}

// Written returns what has been written at the path since the snapshot.
func (s *Snapshot) Written() ([]Part, error) {
	if s.missed != nil {
		return nil, s.missed
	}
	parts, err := Files(s.path)
	var written []Part
	for _, part := range parts {
		now, err := os.Stat(part.Path)
		if err != nil {
			return nil, err
		}
		if before := s.before[part.Path]; before != nil && os.SameFile(before.FileInfo, now) && now.Size() >= before.Size() {
			if before.ending != nil && before.canary.survived(now.Size() > before.Size()) && bytes.Equal(before.ending, endingAt(part.Path, before.Size())) {
				part.Offset = before.Size()
			}
			untouched := now.Size() == before.Size() && now.ModTime().Equal(before.ModTime()) && !before.canary.died()
			if untouched || part.Offset > 0 && part.Offset == now.Size() {
				continue
			}
		}
		written = append(written, part)
	}
	return written, err
}

// Close releases the snapshot's hold on the files.
func (s *Snapshot) Close() {
	for _, file := range s.before {
		file.canary.release()
	}
}
