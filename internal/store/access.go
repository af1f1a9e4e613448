package store

import (
	"context"

	"crawlwatch/internal/sqldb"
)

// settleAccess keeps a SQLite database, its sidecars and its lock files to its owner and group.
// A file that another program made keeps its mode, since there is no telling who else has to read it.
func (s *Store) settleAccess(ctx context.Context) {
	sqldb.ShareSidecars(s.target)
	if sqldb.ReadableByOthers(s.target) && s.madeTheFile(ctx) {
		sqldb.CloseToOthers(s.target)
	}
	for _, name := range []string{checkerLock, turnLock, importLock, pruningLock} {
		file, err := sqldb.OpenLock(s.target, name, false)
		if err == nil { // whoever needs the lock reports a failure
			_ = file.Close()
		}
	}
}

// madeTheFile reports whether the database was empty when crawlwatch first opened it.
func (s *Store) madeTheFile(ctx context.Context) bool {
	oldest, err := first[string](ctx, s.session, `SELECT name FROM sqlite_master ORDER BY rowid LIMIT 1`)
	return err == nil && oldest == "crawl_schema"
}
