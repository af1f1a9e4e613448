// Package rig sets up the real parts that tests, benchmarks and the drill run against.
package rig

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Build compiles both programs into a folder, as a release does.
func Build(dir string, flags ...string) error {
	args := slices.Concat([]string{"build", "-o", dir + string(filepath.Separator), "-ldflags=-w"}, flags, []string{"crawlwatch/cmd/..."})
	build := exec.Command("go", args...)
	build.Env = os.Environ()
	if !strings.Contains(strings.Join(flags, " "), "-race") {
		build.Env = append(build.Env, "CGO_ENABLED=0")
	}
	output, err := build.CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Environment is a clean one for the built programs, so that the user's own settings and webhooks are never used.
func Environment(bin, dir string) []string {
	return []string{
		"PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + dir, "TMPDIR=" + os.TempDir(),
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"CRAWLWATCH_STATE_DIR=" + filepath.Join(dir, "state"),
		"CRAWLWATCH_CONFIG=" + filepath.Join(dir, "crawlwatch.toml"),
	}
}

// MemoryDir is for databases that need not outlive a power cut. It is in memory if there is ample room.
func MemoryDir() string {
	const shared, ample = "/dev/shm", 4 << 30
	var disk unix.Statfs_t
	if unix.Access(shared, unix.W_OK) != nil || unix.Statfs(shared, &disk) != nil || disk.Bavail*uint64(disk.Bsize) < ample {
		return os.TempDir()
	}
	return shared
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Await polls another process's state until it is as wanted.
func Await(what string, done func() bool) error {
	const limit, shortestPause, longestPause = time.Minute, 5 * time.Millisecond, 400 * time.Millisecond
	for began := time.Now(); !done(); {
		waited := time.Since(began)
		if waited > limit {
			return fmt.Errorf("gave up waiting for %s", what)
		}
		<-time.After(min(shortestPause+waited/4, longestPause)) // a look may take a process of its own
	}
	return nil
}

// AwaitListener waits until a server accepts connections.
func AwaitListener(address string) error {
	return Await("a server at "+address, func() bool {
		conn, err := new(net.Dialer).Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}
