package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

// danglingLink makes a relative link, in a folder of its own, to a link to a database that is not there yet.
func danglingLink(t *testing.T) (link, database string) {
	root := t.TempDir()
	link, database = filepath.Join(root, "links", "current.db"), filepath.Join(root, "ops.db")
	testkit.Check(t, os.Mkdir(filepath.Dir(link), 0o700))
	testkit.Check(t, os.Symlink("../between.db", link))
	testkit.Check(t, os.Symlink(database, filepath.Join(root, "between.db")))
	return link, database
}

func TestADatabaseHasTheSameLocksByEveryPath(t *testing.T) {
	link, database := danglingLink(t)
	linked := openForImport(t, link)
	direct := openForImport(t, database)
	for _, name := range []string{checkerLock, turnLock, importLock, pruningLock} {
		release := testkit.Must(linked.lock(t.Context(), name, 0))
		_, err := direct.lock(t.Context(), name, 0)
		testkit.Equal(t, []any{name, errors.Is(err, errHeld)}, []any{name, true})
		release()
	}
}

// The link's folder may be read-only, or on a disk with no room for the import's temporary copy.
func TestAnImportWritesNothingBesideALink(t *testing.T) {
	link, _ := danglingLink(t)
	longAgo := time.Unix(1e9, 0)
	testkit.Check(t, os.Chtimes(filepath.Dir(link), longAgo, longAgo))
	testkit.Equal(t, testkit.Must(openForImport(t, link).Import(t.Context(), pages(oldRuns(3), nil))), 3)
	testkit.Equal(t, testkit.Must(os.Stat(filepath.Dir(link))).ModTime().Unix(), longAgo.Unix())
}

func TestAMovedDatabaseIsKnownByEveryPath(t *testing.T) {
	link, database := danglingLink(t)
	target := openForImport(t, filepath.Join(t.TempDir(), "new.db"))
	testkit.Must(openForImport(t, link).CopyTo(t.Context(), target))
	for name, moved := range map[string]bool{link: true, database: true, database + "2": false, "postgres://host/ops": false} {
		testkit.Equal(t, []any{name, testkit.Must(target.Succeeds(t.Context(), name))}, []any{name, moved})
	}
}
