package sqldb_test

import (
	"os"
	"path/filepath"
	"testing"

	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func TestEveryPathResolvesAlikeBeforeAndAfterTheDatabaseIsMade(t *testing.T) {
	root := testkit.Must(filepath.EvalSymlinks(t.TempDir()))
	database := filepath.Join(root, "data", "ops.db")
	testkit.Check(t, os.MkdirAll(filepath.Join(root, "data", "deep"), 0o700))
	for link, target := range map[string]string{
		"absolute": database, "relative": "data/ops.db", "chain": "relative", "loop": "loop",
		"folder": "data", "inner": "data/deep", "back": "inner/../ops.db",
	} {
		testkit.Check(t, os.Symlink(target, filepath.Join(root, link)))
	}
	for range 2 {
		for _, name := range []string{"data/ops.db", "absolute", "relative", "chain", "folder/ops.db", "back"} {
			testkit.Equal(t, []string{name, sqldb.Resolve(filepath.Join(root, name))}, []string{name, database})
		}
		sqldb.Create(database)
	}
	for _, name := range []string{"loop", "missing/ops.db"} {
		testkit.Equal(t, sqldb.Resolve(filepath.Join(root, name)), filepath.Join(root, name))
	}
}
