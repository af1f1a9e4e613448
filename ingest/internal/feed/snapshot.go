package feed

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"
)

// Snapshot is the files at a path as they were before a run.
type Snapshot struct {
	path   string
	before map[string]*fileBefore
	// stamps recognise a file that was only moved, as into a folder of old ones.
	stamps map[stamp]bool
	missed error
}

// stamp is the same for as long as a file is not written to, whatever its name.
type stamp struct {
	inode          uint64
	size, modified int64
}

func stampOf(info fs.FileInfo) stamp {
	s := stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	if stat, known := info.Sys().(*syscall.Stat_t); known {
		s.inode = stat.Ino
	}
	return s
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
	snapshot := &Snapshot{path: path, before: map[string]*fileBefore{}, stamps: map[stamp]bool{}}
	parts, _ := Files(path) // what is wrong with the path is reported after the run
	var appendable []string
	for _, part := range parts {
		info, err := os.Stat(part.Path)
		if err == nil {
			snapshot.before[part.Path] = &fileBefore{FileInfo: info}
			snapshot.stamps[stampOf(info)] = true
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
	const comparedBytes = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	ending := make([]byte, min(size, comparedBytes))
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
		before := s.before[part.Path]
		if s.stamps[stampOf(now)] && (before == nil || !before.canary.died()) {
			continue
		}
		part.Offset = before.appendedFrom(part.Path, now)
		if part.Offset > 0 && part.Offset == now.Size() {
			continue
		}
		written = append(written, part)
	}
	return written, err
}

// appendedFrom is where the file used to end, if it has only been added to since, and otherwise 0.
func (f *fileBefore) appendedFrom(path string, now fs.FileInfo) int64 {
	if f == nil || f.ending == nil || !os.SameFile(f.FileInfo, now) || now.Size() < f.Size() {
		return 0
	}
	if !f.canary.survived(now.Size() > f.Size()) || !bytes.Equal(f.ending, endingAt(path, f.Size())) {
		return 0
	}
	return f.Size()
}

// Close releases the snapshot's hold on the files.
func (s *Snapshot) Close() {
	for _, file := range s.before {
		file.canary.release()
	}
}
