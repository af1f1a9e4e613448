package sqldb

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// Who may open a SQLite database and the files beside it. Its group is how several users share one.

const (
	newFileMode fs.FileMode = 0o640
	others      fs.FileMode = 0o007
	othersWrite fs.FileMode = 0o002
)

// creating keeps this process from opening a database while Create still has a descriptor of it,
// whose closing would drop SQLite's locks.
var creating sync.Mutex

// Create makes a missing database, which SQLite would make readable by everyone. Its sidecars get the same mode.
func Create(path string) {
	creating.Lock()
	defer creating.Unlock()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, newFileMode)
	if err == nil { // otherwise SQLite fails too, and says so
		_ = file.Close()
	}
}

// ReadableByOthers reports whether every user may read a database, and only its owner or group may write it.
// One that every user may write has been opened up on purpose, as no umask gives that.
func ReadableByOthers(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&others != 0 && info.Mode()&othersWrite == 0
}

// CloseToOthers leaves a database and its sidecars to their owner and group. Only the owner and root can do that.
func CloseToOthers(path string) {
	for _, suffix := range append([]string{""}, sidecars...) {
		file := Resolve(path) + suffix
		info, err := os.Lstat(file)
		if err == nil && info.Mode().IsRegular() {
			_ = os.Chmod(file, info.Mode()&^others) // it fails for another user's file, who will do the same
		}
	}
}

// Resolve follows symbolic links to a database, which need not exist yet, as SQLite does before it names the sidecars.
// Whatever lies beside a database is named after this path, so that all programs find the same files.
func Resolve(path string) string {
	const maxLinks = 40 // the kernel's own limit
	for range maxLinks {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			break
		}
		target, err := os.Readlink(filepath.Join(dir, name))
		if err != nil {
			return filepath.Join(dir, name)
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + "/" + target // Join would drop a ".." that follows another link
		}
	}
	return path
}

// ShareSidecars gives an open database's sidecars its own group, which they lack unless the folder is setgid.
func ShareSidecars(path string) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	if known && int(stat.Gid) != os.Getegid() {
		for _, suffix := range sidecars {
			_ = os.Lchown(Resolve(path)+suffix, -1, int(stat.Gid)) // it fails if they are another's, who has done the same
		}
	}
}

// OpenLock opens the file of a database's named lock, and creates it if asked to.
// Whoever can open it can hold the lock, so it is kept to the database's own users, whatever the umask.
func OpenLock(path, name string, mayCreate bool) (*os.File, error) {
	database, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	mode := database.Mode().Perm()
	if mode&othersWrite == 0 {
		mode &^= others
	}
	flags := os.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK
	if mayCreate {
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(Resolve(path)+"-"+name+".lock", flags, mode)
	if err != nil {
		return nil, err
	}
	if !giveToOwnersOf(database, file) && belongsToAnother(database) {
		mode = database.Mode().Perm() // a reader from outside the group must not lock the owner out
	}
	_ = file.Chmod(mode) // it fails for another user's file, who has done the same
	return file, nil
}

// giveToOwnersOf gives a file the group of a database and, for root, its owner too.
func giveToOwnersOf(database fs.FileInfo, file *os.File) bool {
	stat, known := database.Sys().(*syscall.Stat_t)
	if !known {
		return false
	}
	owner := -1
	if os.Geteuid() == 0 {
		owner = int(stat.Uid)
	}
	return file.Chown(owner, int(stat.Gid)) == nil
}
