package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/coreos/go-systemd/v22/journal"

	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/secret"
)

// The token of a server that was given none.

const (
	tokenFile = "dashboard-token"
	// shortestToken is the length of those that are made.
	shortestToken = 26
)

// makeToken falls back on a token for this process alone, since the passes must go on whatever the state folder does.
func (s *service) makeToken(gate *dashboard.Gate) {
	path := filepath.Join(s.runner.Setup.StateDir, tokenFile)
	token, err := keepToken(path)
	if err != nil {
		s.runner.Log.Warn("the dashboard's token cannot be kept, so a restart will end every login", "error", err)
		token, path = rand.Text(), ""
	}
	secret.Register(token)
	gate.Token, gate.TokenFile, gate.Made = token, path, true
}

var errSpoiled = errors.New("it holds no token that only its owner can have read")

// keepToken returns the token in a file, after making one if that is missing or spoiled.
func keepToken(path string) (string, error) {
	token, err := readToken(path)
	if errors.Is(err, errSpoiled) {
		err = os.Remove(path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := writeToken(path); err != nil && !errors.Is(err, fs.ErrExist) { // another server may have been first
		return "", err
	}
	return readToken(path)
}

func readToken(path string) (string, error) {
	const groupAndOthers = 0o077
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	if known && int(stat.Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s belongs to another user", path)
	}
	if !info.Mode().IsRegular() || info.Mode()&groupAndOthers != 0 {
		return "", errSpoiled
	}
	content, err := os.ReadFile(path)
	token := strings.TrimSpace(string(content))
	if err == nil && len(token) < shortestToken {
		return "", errSpoiled
	}
	return token, err
}

// writeToken has the file appear whole, and replaces none.
func writeToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), tokenFile+"-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = fmt.Fprintln(draft, rand.Text())
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}

// printLogin writes to standard output and not to the log, which is often collected and read by others.
func (s *service) printLogin(gate dashboard.Gate, scheme string) {
	out := s.runner.Out
	switch {
	case keptFromOthers(out):
		fmt.Fprintln(out, "Open the dashboard:", gate.LoginLink(scheme))
	case gate.TokenFile != "":
		fmt.Fprintln(out, "Log in to the dashboard with the token in", gate.TokenFile)
	default:
		fmt.Fprintln(out, "No one can log in to the dashboard; set CRAWLWATCH_TOKEN, or give this user a state folder.")
	}
}

// keptFromOthers is false for systemd's journal. It closes a file to other users, if it can.
func keptFromOthers(out io.Writer) bool {
	const others = 0o007
	file, isFile := out.(*os.File)
	if !isFile {
		return true
	}
	if isJournal, _ := journal.StdoutIsJournalStream(); isJournal && file == os.Stdout {
		return false
	}
	info, err := file.Stat()
	if err != nil {
		return false
	}
	return !info.Mode().IsRegular() || info.Mode()&others == 0 || file.Chmod(info.Mode()&^others) == nil
}
