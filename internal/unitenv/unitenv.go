// Package unitenv gives a checker that is run by hand the environment that its systemd unit has.
// crawl-ingest must not use it, since a scraper inherits the wrapper's environment.
package unitenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
)

// Unit is where a unit keeps what a shell lacks.
type Unit struct {
	ConfigDir, StateDir string
	// Timer exists while the unit's timer is enabled.
	Timer string
}

// Shipped is crawl-checker.service.
var Shipped = Unit{
	ConfigDir: "/etc/crawlwatch", StateDir: "/var/lib/crawlwatch",
	Timer: "/etc/systemd/system/timers.target.wants/crawl-checker.timer",
}

// Adopt sets the variables in the file env beside a config, and the unit's state folder, unless they are set already.
// The error is for a file that is there and cannot be read.
func (u Unit) Adopt(configPath string) error {
	dir := u.ConfigDir
	if configPath != "" {
		dir, _ = filepath.Abs(filepath.Dir(configPath)) // with no working folder, the config cannot be read either
	}
	pairs, err := read(filepath.Join(dir, "env"))
	// systemd has read the file with rights that the unit's user may lack. Without a config, it may be another's.
	if os.Getenv("INVOCATION_ID") != "" || configPath == "" {
		err = nil
	}
	if configPath != "" && dir == u.ConfigDir && u.keepsState() {
		pairs = append([]string{config.EnvStateDir + "=" + u.StateDir}, pairs...)
	}
	secret.RegisterEnvironment(pairs)

	missing := map[string]string{} // the last line for a name wins
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if _, set := os.LookupEnv(name); !set {
			missing[name] = value
		}
	}
	for name, value := range missing {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// keepsState is false where cron makes the passes, with the state folder that the wrappers have.
func (u Unit) keepsState() bool {
	_, err := os.Lstat(u.Timer)
	return err == nil && unix.Access(u.StateDir, unix.W_OK) == nil
}

func read(path string) ([]string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() { // such as a Python virtualenv
		return nil, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the checker's environment file cannot be read: %w", err)
	}
	return parse(string(content)), nil
}
