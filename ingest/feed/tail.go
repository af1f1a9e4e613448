package feed

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const (
	// mostHeld is how many files stay open, so that their ends can be read after they are moved or deleted.
	mostHeld = 64
	// A file that has left the feed's path is followed until it has been quiet for this long.
	forgetAfter = time.Minute
	// A file is known again by this much of its start, and of what was last read.
	firstBytes, endingBytes = 1 << 10, 64
)

// rotatedEnding is what rotation adds to a name: items.jl.1 or items.jl-20260105.
var rotatedEnding = text.Pattern(`(\.[a-z]+)[.-]\d[\d_.:T-]*$`)

// Tail copies what is added to a feed as it is written, since by the end of a slice the file may be gone.
type Tail struct {
	Recorder
	paths []string

	polling sync.Mutex
	known   map[fileID]*followed
	held    []*followed
	buffer  []byte
}

type fileID struct{ device, inode uint64 }

func idOf(info fs.FileInfo) (id fileID) {
	if stat, known := info.Sys().(*syscall.Stat_t); known {
		id = fileID{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // narrower on some systems
	}
	return id
}

// followed is one file, whatever its name has become.
type followed struct {
	path   string
	stamp  stamp
	seenAt time.Time
	offset int64
	ending []byte
	stream *stream // nil until something is added
	// repacked marks the compressed form of a file that has been read.
	repacked bool

	// These are set while it is held.
	file   *os.File
	first  []byte
	canary canary
}

type listed struct {
	path string
	info fs.FileInfo
}

// Follow begins at the present ends of the files at some paths, which need not exist.
func Follow(paths ...string) *Tail {
	t := &Tail{known: map[fileID]*followed{}, buffer: make([]byte, 256<<10)}
	for _, path := range paths {
		absolute, _ := filepath.Abs(path) // it is empty if the folder is gone
		t.paths = append(t.paths, cmp.Or(absolute, path))
	}
	files, _ := t.list() // each slice reports what is wrong with the path
	slices.SortFunc(files, func(a, b listed) int { return a.info.ModTime().Compare(b.info.ModTime()) })
	for i, found := range files {
		if t.known[idOf(found.info)] != nil {
			continue
		}
		f := t.know(found)
		if i >= len(files)-mostHeld && t.hold(f, found) == nil {
			f.offset, f.ending = found.info.Size(), readAt(f.file, found.info.Size()-endingBytes, found.info.Size())
			f.first = readAt(f.file, 0, firstBytes)
			if f.offset > 0 {
				f.canary = canaryIn(f.file)
			}
		}
	}
	return t
}

// readAt returns as much of a range as there is.
func readAt(file io.ReaderAt, from, to int64) []byte {
	from = max(from, 0)
	content := make([]byte, to-from)
	n, _ := file.ReadAt(content, from)
	return content[:n]
}

// list also has the rotated files beside the feed's, since one may come and go between two polls.
func (t *Tail) list() (files []listed, err error) {
	for _, path := range t.paths {
		parts, pathErr := Files(path)
		if !errors.Is(pathErr, fs.ErrNotExist) {
			err = cmp.Or(err, pathErr)
		}
		names, _ := Match(path + "[.-][0-9]*") // most feeds have none
		for _, part := range parts {
			names = append(names, part.Path)
		}
		for _, name := range names {
			info, err := os.Stat(name)
			if err == nil && info.Mode().IsRegular() {
				files = append(files, listed{path: name, info: info})
			}
		}
	}
	return files, err
}

func (t *Tail) know(found listed) *followed {
	f := &followed{path: found.path, stamp: stampOf(found.info), seenAt: time.Now()}
	t.known[idOf(found.info)] = f
	return f
}

// Poll copies what has been added since the last call, and returns why some of it could not be.
func (t *Tail) Poll() error {
	t.polling.Lock()
	defer t.polling.Unlock()
	began := time.Now()
	files, err := t.list()
	for _, f := range t.held {
		err = cmp.Or(err, t.catchUp(f))
	}
	// A file comes before its copies, whose names are longer.
	slices.SortStableFunc(files, func(a, b listed) int { return len(a.path) - len(b.path) })
	for _, found := range files {
		problem := t.visit(found)
		if !errors.Is(problem, fs.ErrNotExist) { // the next poll finds it under its new name
			err = cmp.Or(err, problem)
		}
	}
	if err == nil {
		t.forget(began.Add(-forgetAfter))
	}
	return err
}

func (t *Tail) forget(lastSeenBefore time.Time) {
	for id, f := range t.known {
		if f.seenAt.Before(lastSeenBefore) {
			f.release()
			delete(t.known, id)
		}
	}
	t.held = slices.DeleteFunc(t.held, func(f *followed) bool { return f.file == nil })
}

func (t *Tail) visit(found listed) error {
	f := t.known[idOf(found.info)]
	if f != nil && (f.file != nil || f.repacked && f.path == found.path || f.stamp == stampOf(found.info)) {
		f.path, f.seenAt = found.path, time.Now()
		return nil
	}
	if f == nil || f.path != found.path { // the number of a deleted file is soon used again
		if slices.ContainsFunc(t.held, func(original *followed) bool { return original.isCopiedIn(found.path) }) {
			return nil // the end of it is read if the original is truncated
		}
		f = &followed{path: found.path, repacked: t.isRepacked(found.path)}
	}
	f.seenAt = time.Now()
	if f.repacked {
		t.known[idOf(found.info)] = f
		return nil
	}
	if err := t.hold(f, found); err != nil {
		return err
	}
	t.known[idOf(found.info)] = f
	for _, other := range t.held {
		if other != f && other.path == f.path && other.isDeleted() {
			t.dropOldVersion(other)
		}
	}
	return t.catchUp(f)
}

func (t *Tail) isRepacked(path string) bool {
	plain := textfile.PlainName(path)
	if plain == path {
		return false
	}
	for _, f := range t.known {
		if f.path == plain {
			return true
		}
	}
	return rotatedEnding().MatchString(plain)
}

func (t *Tail) hold(f *followed, found listed) error {
	file, err := os.Open(found.path)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil || !os.SameFile(info, found.info) {
		return errors.Join(fs.ErrNotExist, file.Close())
	}
	if len(t.held) == mostHeld {
		quietest := slices.MinFunc(t.held, func(a, b *followed) int { return cmp.Compare(a.stamp.modified, b.stamp.modified) })
		quietest.release()
		t.held = slices.DeleteFunc(t.held, func(other *followed) bool { return other == quietest })
	}
	f.file, t.held = file, append(t.held, f)
	return nil
}

func (f *followed) release() {
	if f.file != nil {
		_ = f.file.Close() // it was only read
	}
	f.canary.release()
	f.file, f.first, f.canary = nil, nil, canary{}
}

func (t *Tail) catchUp(f *followed) error {
	info, err := f.file.Stat()
	if err != nil || f.stamp == stampOf(info) && f.offset == info.Size() && !f.canary.died() {
		return err
	}
	f.stamp, f.seenAt = stampOf(info), time.Now()
	for {
		// One read has both what was last seen and what follows, so a truncation cannot come between them.
		n, err := f.file.ReadAt(t.buffer, f.offset-int64(len(f.ending)))
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		added, goesOn := bytes.CutPrefix(t.buffer[:n], f.ending)
		if !goesOn || f.canary.died() {
			t.beginAnew(f)
			continue
		}
		t.take(f, added)
		if len(added) == 0 || f.offset >= info.Size() {
			return nil
		}
	}
}

func (t *Tail) take(f *followed, added []byte) {
	if len(added) == 0 {
		return
	}
	if f.stream == nil {
		f.stream = &stream{name: rotatedEnding().ReplaceAllString(f.path, "$1")}
		top := readAt(f.file, 0, min(f.offset, topBytes))
		f.stream.top = top[:bytes.LastIndexByte(top, '\n')+1]
	}
	f.offset += int64(len(added))
	if len(f.ending) == 0 { // a writer that does not append leaves a hole where the file was truncated
		added = bytes.TrimLeft(added, "\x00")
	}
	if len(f.first) < firstBytes {
		f.first = readAt(f.file, 0, min(f.offset, firstBytes))
	}
	if f.canary.page == nil {
		f.canary = canaryIn(f.file)
	}
	f.ending = append(f.ending, added[max(0, len(added)-endingBytes):]...)
	f.ending = slices.Clone(f.ending[max(0, len(f.ending)-endingBytes):])
	t.record(f.stream, added)
}
