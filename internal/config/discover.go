package config

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"sync/atomic"
	"time"

	"crawlwatch/internal/bounded"
)

// The environment variables that locate an installation.
const (
	EnvConfig   = "CRAWLWATCH_CONFIG"
	EnvDatabase = "CRAWLWATCH_DB"
	EnvStateDir = "CRAWLWATCH_STATE_DIR"
	EnvServer   = "CRAWLWATCH_SERVER"
	EnvToken    = "CRAWLWATCH_TOKEN"
)

const fileName = "crawlwatch.toml"

// Setup is an installation: its config, its database and its state folder.
type Setup struct {
	Config *Config
	// Err is what is wrong with the config, which then holds only what could be read.
	Err error
	// Database is a path or a URL. It is empty if only the broken config could have named it.
	Database string
	// DatabaseGiven says that a flag or the environment named the database.
	DatabaseGiven bool
	StateDir      string
}

// Discover finds the installation from the two flags, the environment and the usual places.
func Discover(configFlag, databaseFlag string) *Setup {
	return At(Path(configFlag), cmp.Or(databaseFlag, os.Getenv(EnvDatabase)))
}

// DiskLimit is how long one file may keep a scraper waiting.
const DiskLimit = 5 * time.Second

// DiscoverInTime is Discover for a program that a scraper waits for. A config that does not answer counts as broken.
func DiscoverInTime(configFlag, databaseFlag string) *Setup {
	database := cmp.Or(databaseFlag, os.Getenv(EnvDatabase))
	var path atomic.Pointer[string]
	path.Store(new(cmp.Or(configFlag, os.Getenv(EnvConfig))))
	setup, err := bounded.Get(context.Background(), DiskLimit, func(context.Context) (*Setup, error) {
		path.Store(new(Path(configFlag)))
		return At(*path.Load(), database), nil
	})
	if err == nil {
		return setup
	}
	setup = &Setup{Config: Empty(), StateDir: StateDir(), Err: Errorf("cannot read the config %s: %v", *path.Load(), err)}
	if *path.Load() != "" {
		setup.Config.Path, _ = filepath.Abs(*path.Load()) // it only tells a later flush where to look
	}
	if database != "" {
		setup.Database, err = Literal(database).Database()
		setup.DatabaseGiven, setup.Err = true, errors.Join(setup.Err, err)
	}
	return setup
}

// Path is that of the config, or empty if there is none.
func Path(flag string) string {
	given := cmp.Or(flag, os.Getenv(EnvConfig))
	if given != "" {
		return given
	}
	return findConfig()
}

// At reads the installation that has this config file and database; either may be empty.
func At(path, database string) *Setup {
	setup := &Setup{Config: Empty(), StateDir: StateDir(), DatabaseGiven: database != ""}
	if path != "" {
		setup.Config, setup.Err = Load(path)
	}
	if setup.Err != nil && database == "" {
		return setup
	}
	var err error
	setup.Database, err = Literal(database).Or(setup.Config.Database).Or(Literal(filepath.Join(setup.StateDir, "ops.db"))).Database()
	setup.Err = errors.Join(setup.Err, err)
	if filepath.Dir(setup.Database) == setup.StateDir {
		_ = os.MkdirAll(setup.StateDir, 0o750) // opening the database reports a failure
	}
	return setup
}

// Reload reads the same config file again.
func (s *Setup) Reload() *Setup {
	if s.DatabaseGiven {
		return At(s.Config.Path, s.Database)
	}
	return At(s.Config.Path, "")
}

func findConfig() string {
	userDir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config"))
	for _, dir := range []string{".", filepath.Join(userDir, "crawlwatch"), "/etc/crawlwatch"} {
		// A file that is there but cannot be read is a broken config, not a reason to look further.
		path := filepath.Join(dir, fileName)
		_, err := os.Lstat(path)
		if err == nil {
			return path
		}
		_, dirErr := os.Stat(dir)
		if dirErr == nil && dir != "." && errors.Is(err, fs.ErrPermission) {
			return path
		}
	}
	return ""
}

// StateDir is the state folder, which no config can move.
func StateDir() string {
	dir := os.Getenv(EnvStateDir)
	if dir == "" {
		dir = filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home(), ".local", "state")), "crawlwatch")
	}
	absolute, _ := filepath.Abs(dir)
	return cmp.Or(absolute, dir)
}

// home also works under a service manager that sets no HOME.
func home() string {
	dir := os.Getenv("HOME")
	if dir != "" {
		return dir
	}
	account, err := user.Current()
	if err == nil {
		return account.HomeDir
	}
	return "/"
}
