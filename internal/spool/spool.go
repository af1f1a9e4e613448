// Package spool keeps runs on the local disk until they are stored.
//
// A wrapper opens an entry before its scraper starts and holds a lock on it. So an entry that
// is unlocked and still says "running" proves that the wrapper died, even if the database was down.
package spool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

const (
	formatVersion = 1
	extension     = ".jsonl"
	// damagedExtension marks a file that could not be read, and is kept for a person to look at.
	damagedExtension = ".damaged"
	maxEntryBytes    = 64 << 20
)

// Destination is where a run was meant to go. It holds no password.
type Destination struct {
	Database string `json:"database,omitempty"`
	Server   string `json:"server,omitempty"`
	// Config is the file that names the database or its password.
	Config string `json:"config,omitempty"`
}

// record is one line of an entry. The last whole line counts, so a torn write loses only itself.
type record struct {
	Version int `json:"version"`
	Destination
	Runs []crawl.Run `json:"runs"`
}

// Dir is the spool of a state folder.
func Dir(stateDir string) string { return filepath.Join(stateDir, "spool") }

// Entry is a spool file that this process holds.
type Entry struct {
	file        *os.File
	path        string
	size        int64
	destination Destination
}

// Create makes an entry that holds these runs. If there is room for nothing but its name,
// it returns the entry beside the error: that name alone keeps the run from passing unseen.
func Create(stateDir string, destination Destination, runs ...crawl.Run) (*Entry, error) {
	dir := Dir(stateDir)
	if err := os.MkdirAll(dir, 0o770); err != nil {
		return nil, err
	}
	// It gets its real name only once it is locked and written, so no one else sees it half made.
	name := filepath.Join(dir, nameOf(&runs[0], time.Now()))
	file, err := os.OpenFile(name+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o660)
	if err != nil {
		return nil, err
	}
	entry := &Entry{file: file, path: name + ".tmp", destination: destination}
	err = lock(file)
	unwritten := entry.Update(runs...)
	if runs[0].Excluded || runs[0].Status == crawl.Skipped { // no one would miss it
		err = cmp.Or(err, unwritten)
	}
	if err == nil {
		err = os.Rename(entry.path, name+extension)
	}
	if err != nil {
		entry.Remove()
		return nil, err
	}
	entry.path = name + extension
	return entry, unwritten
}

func lock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Update replaces the entry's runs. If it cannot, the entry is as it was.
func (e *Entry) Update(runs ...crawl.Run) error {
	line, err := json.Marshal(record{Version: formatVersion, Destination: e.destination, Runs: runs})
	if err != nil {
		return err
	}
	written, err := e.file.Write(append(line, '\n'))
	if err != nil {
		return errors.Join(err, e.file.Truncate(e.size))
	}
	e.size += int64(written)
	return nil
}

// Touch records that the holder is still alive.
func (e *Entry) Touch(now time.Time) {
	_ = os.Chtimes(e.path, now, now) // it only refines the time of a death
}

// Sync lets the entry outlast a power cut.
func (e *Entry) Sync() error {
	err := e.file.Sync()
	dir, openErr := os.Open(filepath.Dir(e.path))
	if openErr == nil {
		err = errors.Join(err, dir.Sync(), dir.Close())
	}
	return err
}

// Leave puts the entry on disk for a later flush.
func (e *Entry) Leave() error { return errors.Join(e.Sync(), e.file.Close()) }

// Remove deletes an entry whose runs are stored.
func (e *Entry) Remove() {
	// An entry that stays is stored again later, which changes nothing.
	_ = os.Remove(e.path)
	_ = e.file.Close()
}

var errNewerFormat = errors.New("it was written by a newer crawlwatch")

func read(path string, file io.Reader) (record, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxEntryBytes))
	if err != nil {
		return record{}, err
	}
	run, named := runNamed(path)
	if named && len(content) == 0 {
		return record{Runs: []crawl.Run{run}}, nil
	}
	var last record
	err = errors.New("it is empty")
	for line := range bytes.Lines(content) {
		var header struct{ Version int }
		if json.Unmarshal(line, &header) == nil && header.Version > formatVersion {
			return record{}, errNewerFormat
		}
		var next record
		lineErr := json.Unmarshal(line, &next)
		if lineErr == nil && len(next.Runs) > 0 {
			last = next
		} else {
			err = fmt.Errorf("it holds no run: %w", errors.Join(lineErr, io.ErrUnexpectedEOF))
		}
	}
	if len(last.Runs) > 0 {
		return last, nil
	}
	return last, err
}
