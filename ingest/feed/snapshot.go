package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"crawlwatch/internal/textfile"
)

// Snapshot is the files at a path as they were before a run.
type Snapshot struct {
	// paths are the places that one setting may mean, the likeliest first.
	paths  []string
	names  atomic.Pointer[[]*nameWatch] // a folder that does not answer may set it late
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
	return &Snapshot{paths: []string{path}, missed: fmt.Errorf("%s, before the run: %w", path, cause)}
}

type fileBefore struct {
	fs.FileInfo
	ending []byte // nil for a file that is not watched for appends
	canary canary
}

// Take notes the files at some paths, which need not exist.
func Take(paths ...string) *Snapshot {
	const watchedForAppends = 64
	snapshot := &Snapshot{before: map[string]*fileBefore{}, stamps: map[stamp]bool{}}
	var parts []Part
	for _, path := range paths {
		absolute, _ := filepath.Abs(path) // it is empty if the folder is gone
		path = cmp.Or(absolute, path)
		if !slices.Contains(snapshot.paths, path) {
			found, _ := Files(path) // what is wrong with the path is reported after the run
			snapshot.paths, parts = append(snapshot.paths, path), append(parts, found...)
		}
	}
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

// Path is the likeliest of the paths.
func (s *Snapshot) Path() string { return s.paths[0] }

// Written returns what has been written since the snapshot, at the first path that has anything.
func (s *Snapshot) Written() (written []Part, err error) {
	if s.missed != nil {
		return nil, s.missed
	}
	written, err = s.writtenAt(s.paths[0])
	for _, path := range s.paths[1:] {
		if len(written) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
		elsewhere, otherErr := s.writtenAt(path)
		if !errors.Is(otherErr, fs.ErrNotExist) {
			written, err = elsewhere, otherErr
		}
	}
	return written, err
}

func (s *Snapshot) writtenAt(path string) ([]Part, error) {
	parts, err := Files(path)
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
		if s.repacks(part.Path, now) {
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

// repacks reports whether a file is only an older one that has been compressed since.
func (s *Snapshot) repacks(path string, now fs.FileInfo) bool {
	plainName := textfile.PlainName(filepath.Base(path))
	if plainName == filepath.Base(path) {
		return false
	}
	for oldPath, old := range s.before {
		if textfile.PlainName(oldPath) != oldPath || old.Size() == 0 {
			continue
		}
		// Most packers keep the time. The others are known by the name and the content.
		if old.ModTime().Equal(now.ModTime()) && now.ModTime().Nanosecond() != 0 {
			return true
		}
		if filepath.Base(oldPath) == plainName && !old.canary.died() && old.isPackedIn(path) {
			return true
		}
	}
	return false
}

func (f *fileBefore) isPackedIn(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	content, _, err := textfile.Unpack(file)
	if err == nil {
		_, err = io.CopyN(io.Discard, content, f.Size()-int64(len(f.ending)))
	}
	if err != nil {
		return false
	}
	ending, err := io.ReadAll(io.LimitReader(content, int64(len(f.ending))+1))
	return err == nil && bytes.Equal(ending, f.ending)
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
