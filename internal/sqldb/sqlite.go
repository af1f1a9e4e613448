package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// The last two keep an import's statement journals and hot index pages (8 MB) off the disk.
	writerOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)" +
		"&_pragma=temp_store(memory)&_pragma=cache_size(-8000)"
	readerOptions = "mode=ro&_pragma=busy_timeout(5000)&_pragma=query_only(1)"
)

// In WAL mode SQLite makes these files beside the database, owned by whoever comes first.
var sidecars = []string{"-wal", "-shm"}

func address(path, options string) string {
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?" + options
}

func openSQLite(path string, readOnly bool) (*sql.DB, error) {
	info, err := os.Stat(path)
	if err != nil && readOnly {
		return nil, err
	}
	if err == nil && (readOnly && belongsToAnother(info) || !mayWrite(path)) && inWALMode(path) {
		db := sql.OpenDB(reader{path: path, guest: true})
		db.SetMaxIdleConns(0) // so that each query looks at the files anew
		return db, nil
	}
	if readOnly {
		return sql.OpenDB(reader{path: path}), nil
	}
	db, err := sql.Open("sqlite", address(path, writerOptions))
	if err == nil {
		db.SetMaxIdleConns(idleConnections)
	}
	return db, err
}

// mayWrite needs the folder too, unless another program has made the sidecars.
func mayWrite(path string) bool {
	path = Resolve(path)
	isWritable := func(name string) bool { return unix.Access(name, unix.W_OK) == nil }
	return isWritable(path) && (isWritable(filepath.Dir(path)) || isWritable(path+sidecars[0]))
}

// belongsToAnother is false for root, whose sidecars SQLite gives to the database's owner.
func belongsToAnother(info os.FileInfo) bool {
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && os.Geteuid() != 0 && int(stat.Uid) != os.Geteuid()
}

func inWALMode(path string) bool {
	const versionOffset, walVersion = 18, 2
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, versionOffset+1)
	_, err = io.ReadFull(file, header)
	return err == nil && header[versionOffset] == walVersion
}

// reader connects read-only.
type reader struct {
	path string
	// A guest reads a database that is not its to write, without making its sidecars. It could not remove
	// them again, and the owner cannot write to them, so they would break every later write.
	guest bool
}

func (reader) Driver() driver.Driver { return readerDriver() }

func (r reader) Connect(context.Context) (driver.Conn, error) {
	options := readerOptions
	_, err := os.Stat(Resolve(r.path) + sidecars[0])
	if r.guest && err != nil {
		options += "&immutable=1" // no one has it open, so the main file holds everything
	}
	return r.Driver().Open(address(r.path, options))
}
