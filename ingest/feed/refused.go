package feed

import (
	"bytes"
	"errors"
)

// refusedFormat is a file that is known by its first bytes, and has to be read in another way.
var refusedFormat = format{
	recognises: func(d *document) bool { return refusalOf(d) != "" },
	read:       func(d *document) error { return errors.New(refusalOf(d)) },
}

var refusals = []struct {
	at           int
	magic, cause string
}{
	{0, "version https://git-lfs.github.com/spec/", "it is a Git LFS pointer, and not the file itself; fetch that with 'git lfs pull'"},
	{0, "SQLite format 3\x00", "it is a SQLite database; in place of feed, set database to its path and table to its table"},
	{8, "DUCK", "it is a DuckDB database; in place of feed, set feed_command to print its rows"},
	{0, "\xd0\xcf\x11\xe0", "it is an old .xls workbook, or one with a password; have it written as plain xlsx or CSV"},
}

func refusalOf(d *document) string {
	for _, r := range refusals {
		if bytes.HasPrefix(d.head[min(r.at, len(d.head)):], []byte(r.magic)) && (r.at == 0 || !d.isText()) {
			return r.cause
		}
	}
	return ""
}
