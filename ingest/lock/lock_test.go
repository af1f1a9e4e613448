package lock_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"crawlwatch/ingest/lock"
	"crawlwatch/internal/testkit"
)

func take(t *testing.T, path, holder string) *lock.File {
	t.Helper()
	file, heldBy, err := lock.Try(path, holder, lock.Exclusive)
	testkit.Check(t, err)
	testkit.Equal(t, []any{file != nil, heldBy}, []any{true, ""})
	return file
}

func holderOf(t *testing.T, path string) string {
	t.Helper()
	file, heldBy, err := lock.Try(path, "latecomer", lock.Exclusive)
	testkit.Check(t, err)
	testkit.Equal(t, file == nil, true)
	return heldBy
}

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locks", "shop")
	first := take(t, path, "first")
	testkit.Equal(t, holderOf(t, path), "first")
	first.Release()
	take(t, path, "second").Release()
}

func TestALockLastsAsLongAsItsScraper(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop")
	scraper := exec.Command("cat")
	input := testkit.Must(scraper.StdinPipe())
	testkit.Check(t, scraper.Start())
	first := take(t, path, "first")
	first.NoteScraper(scraper.Process.Pid)
	first.Release()
	testkit.Contains(t, holderOf(t, path), "first, which was killed", "lives on")
	testkit.Check(t, input.Close())
	testkit.Check(t, scraper.Wait())
	take(t, path, "second").Release()
}

func TestALeftoverFileHoldsNothing(t *testing.T) {
	for name, content := range map[string]string{
		"garbage":    "\x00garbage",
		"reused pid": `{"holder":"old","scraper":{"pid":1,"started":-5}}`,
	} {
		take(t, testkit.Write(t, t.TempDir(), name, content), "new").Release()
	}
}
