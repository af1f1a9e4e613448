package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

// linkPython puts the system's Python first on the PATH. One behind a shim such as pyenv's takes ten times as long to start.
func linkPython() {
	const system = "/usr/bin/python3"
	if _, err := os.Stat(system); err == nil {
		testkit.Must(0, os.Symlink(system, filepath.Join(bin, "python3")))
		testkit.Must(0, os.Setenv("PATH", bin+":"+os.Getenv("PATH")))
	}
}

// scrapyLifeline is the input of Scrapy's server, which ends when the tests' process does.
var scrapyLifeline io.WriteCloser

var startScrapy = sync.OnceValues(func() (dir string, err error) {
	dir = filepath.Join(bin, "forking")
	testkit.Must(0, os.Mkdir(dir, 0o755))
	var log buffer
	server := exec.Command("scrapy")
	server.Dir, server.Stderr = dir, &log
	server.Env = append(rig.Environment(bin, dir), "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+testdata("forking"), "SCRAPY_SETTINGS_MODULE=server")
	scrapyLifeline = testkit.Must(server.StdinPipe())
	output := bufio.NewReader(testkit.Must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		return "", err
	}
	if line, _ := output.ReadString('\n'); line != "ready\n" {
		_ = scrapyLifeline.Close()
		return "", fmt.Errorf("the server of Scrapy ended: %w\n%s%s", server.Wait(), line, &log)
	}
	return dir, nil
})

// forkedScrapy is a command that has the real Scrapy crawl, in a fork of a process that has imported it.
// That fork is no child of the command and gets no signal, so a test of signals needs freshScrapy.
func forkedScrapy(t *testing.T) string {
	t.Helper()
	freshScrapy(t)
	dir, err := startScrapy()
	check(t, err)
	return filepath.Join(dir, "scrapy")
}

func freshScrapy(t *testing.T) string {
	t.Helper()
	return testkit.Need(t, "scrapy", "the package python3-scrapy")
}

// pathWith is a PATH that begins with these folders.
func pathWith(dirs ...string) string {
	return "PATH=" + strings.Join(append(dirs, os.Getenv("PATH")), ":")
}
