// Package testkit is what the tests share.
package testkit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"crawlwatch/internal/rig"
)

// Missing skips a test that needs a package, or fails it where every package has been installed.
func Missing(t testing.TB, pkg string) {
	t.Helper()
	if os.Getenv("CRAWLWATCH_TEST_NO_SKIPS") != "" {
		t.Fatalf("needs %s", pkg)
	}
	t.Skipf("needs %s", pkg)
}

// Need returns a program's path.
func Need(t testing.TB, program, pkg string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, pkg)
	}
	return path
}

var (
	sharedPostgres = sync.OnceValues(func() (*rig.Postgres, error) { return untilExit(rig.StartPostgres(false)) })
	sharedMariaDB  = sync.OnceValues(func() (*rig.MariaDB, error) { return untilExit(rig.StartMariaDB()) })
)

func untilExit[Server interface{ Remove() error }](server Server, err error) (Server, error) {
	if err == nil {
		AtExit(func() {
			if err := server.Remove(); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
		})
	}
	return server, err
}

// CheckPostgres ends a test whose server could not be started.
func CheckPostgres(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, rig.ErrNoPostgres) {
		Missing(t, "the package postgresql")
	}
	Check(t, err)
}

// SQLite returns the path of a database that is not there yet.
func SQLite(t testing.TB) string {
	t.Helper()
	dir := Must(os.MkdirTemp(rig.MemoryDir(), "crawlwatch-sqlite-"))
	t.Cleanup(func() { Check(t, os.RemoveAll(dir)) })
	return filepath.Join(dir, "ops.db")
}

// Postgres returns the URL of an empty database on the shared server.
func Postgres(t testing.TB) string {
	t.Helper()
	server, err := sharedPostgres()
	CheckPostgres(t, err)
	return Must(server.NewDatabase())
}

// MariaDB returns the URL of an empty database on the shared server.
func MariaDB(t testing.TB) string {
	t.Helper()
	server, err := sharedMariaDB()
	if errors.Is(err, rig.ErrNoMariaDB) {
		Missing(t, "the package mariadb-server")
	}
	Check(t, err)
	return Must(server.NewDatabase())
}

// OnScraperDatabases runs a test on an empty database of each kind that may hold a scraper's tables.
func OnScraperDatabases(t *testing.T, test func(t *testing.T, database string)) {
	OnBothDatabases(t, test)
	t.Run("mariadb", func(t *testing.T) {
		t.Parallel()
		test(t, MariaDB(t))
	})
}

// OnBothDatabases runs a test on an empty database of each kind.
func OnBothDatabases(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, SQLite(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, Postgres(t))
	})
}

// Racing reports whether the race detector is on.
func Racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Size picks the smaller size under -short, and under the much slower race detector.
func Size(full, small int) int {
	if testing.Short() || Racing() {
		return small
	}
	return full
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must is for a step of the set-up that has no reason to fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Write makes a file and its folders, and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
