// Package lock keeps two runs from overlapping on a host.
package lock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"crawlwatch/ingest/process"
)

// File is a lock that holds while the wrapper or its scraper lives. The kernel's lock stands for the
// wrapper. The scraper is named in the file, since a descriptor would pass to helpers that outlive it.
type File struct {
	file   *os.File
	holder string
	kind   Kind
}

// Kind is how a lock is held.
type Kind int

// The kinds.
const (
	// Exclusive keeps out all others.
	Exclusive Kind = iota
	// Shared keeps out only those who want it exclusively.
	Shared
	// Transient is Exclusive, on a file that goes with the lock: its name may never be used again.
	Transient
)

const maxNoteBytes = 4 << 10

type note struct {
	Holder  string           `json:"holder"`
	Scraper process.Identity `json:"scraper,omitzero"`
	Shared  bool             `json:"shared,omitempty"`
}

// Try takes the lock, or returns nil and names its holder.
func Try(path, holder string, kind Kind) (lock *File, heldBy string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o770); err != nil {
		return nil, "", err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o664)
	if err != nil {
		// Another user's file can still be locked, though not written.
		var readErr error
		file, readErr = os.Open(path)
		if readErr != nil {
			return nil, "", err
		}
	}
	how := syscall.LOCK_EX
	if kind == Shared {
		how = syscall.LOCK_SH
	}
	err = syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB)
	if err == nil && wasDeleted(file, path) {
		_ = file.Close() // no one else can see it any more
		return Try(path, holder, kind)
	}
	previous := note{Holder: "another process"}
	_ = json.NewDecoder(io.NewSectionReader(file, 0, maxNoteBytes)).Decode(&previous) // an empty or foreign file names no one
	living, alive := process.Identify(previous.Scraper.PID)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, previous.Holder, file.Close()
	}
	sideBySide := kind == Shared && previous.Shared
	if err == nil && alive && living == previous.Scraper && !sideBySide {
		heldBy = fmt.Sprintf("%s, which was killed, but whose scraper lives on as pid %d", previous.Holder, living.PID)
		return nil, heldBy, file.Close()
	}
	if err != nil {
		return nil, "", errors.Join(err, file.Close())
	}
	lock = &File{file: file, holder: holder, kind: kind}
	lock.write(process.Identity{})
	return lock, "", nil
}

func wasDeleted(file *os.File, path string) bool {
	opened, openedErr := file.Stat()
	named, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && openedErr == nil && !os.SameFile(opened, named)
}

// write is best effort: the lock itself does not depend on it.
func (f *File) write(scraper process.Identity) {
	text, _ := json.Marshal(note{Holder: f.holder, Scraper: scraper, Shared: f.kind == Shared})
	if _, err := f.file.WriteAt(append(text, '\n'), 0); err == nil {
		_ = f.file.Truncate(int64(len(text) + 1))
	}
}

// NoteScraper records the process that the lock protects.
func (f *File) NoteScraper(pid int) {
	identity, alive := process.Identify(pid)
	if alive {
		f.write(identity)
	}
}

// Release ends the lock.
func (f *File) Release() {
	if f.kind == Transient {
		_ = os.Remove(f.file.Name()) // one that stays is used again
	}
	_ = f.file.Close() // nothing that was written matters any more
}
