// Package lock keeps two runs of one source from overlapping on a host.
package lock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"crawlwatch/ingest/internal/process"
)

// File is a lock that holds while the wrapper or its scraper lives. The kernel's lock stands for the
// wrapper. The scraper is named in the file, since a descriptor would pass to helpers that outlive it.
type File struct {
	file   *os.File
	holder string
}

const maxNoteBytes = 4 << 10

type note struct {
	Holder  string           `json:"holder"`
	Scraper process.Identity `json:"scraper,omitzero"`
}

// Try takes the lock, or returns nil and names its holder.
func Try(path, holder string) (lock *File, heldBy string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o770); err != nil {
		return nil, "", err
	}
	// The file is never deleted: a process that had opened it would lock a file that no one else can see.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o664)
	if err != nil {
		// Another user's file can still be locked, though not written.
		var readErr error
		file, readErr = os.Open(path)
		if readErr != nil {
			return nil, "", err
		}
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	previous := note{Holder: "another process"}
	_ = json.NewDecoder(io.NewSectionReader(file, 0, maxNoteBytes)).Decode(&previous) // an empty or foreign file names no one
	living, alive := process.Identify(previous.Scraper.PID)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, previous.Holder, file.Close()
	}
	if err == nil && alive && living == previous.Scraper {
		heldBy = fmt.Sprintf("%s, which was killed, but whose scraper lives on as pid %d", previous.Holder, living.PID)
		return nil, heldBy, file.Close()
	}
	if err != nil {
		return nil, "", errors.Join(err, file.Close())
	}
	lock = &File{file: file, holder: holder}
	lock.write(note{Holder: holder})
	return lock, "", nil
}

// write is best effort: the lock itself does not depend on it.
func (f *File) write(n note) {
	text, _ := json.Marshal(n)
	if _, err := f.file.WriteAt(append(text, '\n'), 0); err == nil {
		_ = f.file.Truncate(int64(len(text) + 1))
	}
}

// NoteScraper records the process that the lock protects.
func (f *File) NoteScraper(pid int) {
	identity, alive := process.Identify(pid)
	if alive {
		f.write(note{Holder: f.holder, Scraper: identity})
	}
}

// Release ends the lock.
func (f *File) Release() {
	_ = f.file.Close() // nothing that was written matters any more
}
