package spool

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json" // it skips what it is not asked for several times as fast

	"crawlwatch/internal/crawl"
)

// Glimpse is what the spool holds of one source, and what it may be hiding.
type Glimpse struct {
	// Runs are the source's, wherever they are meant to go. Those of living wrappers are among them.
	Runs       []crawl.Run
	Unreadable []UnreadableFile
}

// UnreadableFile may hold a run of any source.
type UnreadableFile struct {
	Path      string
	ChangedAt time.Time
	Cause     error
}

// Peek reads the entries and the files that were set aside. It takes no lock, so it is in no flush's way.
func Peek(stateDir, source string) (glimpse Glimpse, err error) {
	entries, damaged, err := Files(stateDir)
	if err != nil {
		return glimpse, err
	}
	for _, path := range slices.Concat(entries, damaged) {
		if err := glimpse.add(path, source); err != nil {
			return glimpse, err
		}
	}
	return glimpse, nil
}

func (g *Glimpse) add(path, source string) error {
	runs, cause := runsIn(path, source)
	if cause == nil {
		g.Runs = append(g.Runs, runs...)
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err == nil:
		g.Unreadable = append(g.Unreadable, UnreadableFile{Path: path, ChangedAt: info.ModTime(), Cause: cause})
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case !strings.HasSuffix(path, damagedExtension):
		return g.add(path+damagedExtension, source) // a flush has just stored it, or set it aside
	}
	return nil
}

func runsIn(path, source string) ([]crawl.Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the path is given beside it
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxEntryBytes))
	if err != nil || holdsOnlyOthers(content, source) {
		return nil, err
	}
	entry, err := read(path, bytes.NewReader(content))
	return slices.DeleteFunc(entry.Runs, func(run crawl.Run) bool { return run.Source != source }), err
}

// holdsOnlyOthers spares reading the runs of other sources in full, of which an outage leaves thousands.
func holdsOnlyOthers(content []byte, source string) bool {
	type named struct {
		Source string `json:"source"`
	}
	var last struct {
		Version int     `json:"version"`
		Runs    []named `json:"runs"`
	}
	content = bytes.TrimSpace(content)
	lastLine := content[bytes.LastIndexByte(content, '\n')+1:]
	whole := json.Unmarshal(lastLine, &last) == nil && last.Version == formatVersion && len(last.Runs) > 0
	return whole && !slices.Contains(last.Runs, named{Source: source})
}
