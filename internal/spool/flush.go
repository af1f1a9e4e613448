package spool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
)

// Saver stores runs at their destination. They must be on disk there when it returns nil.
type Saver func(ctx context.Context, to Destination, runs []crawl.Run) error

// ErrRefused says that a Saver's destination will never take these runs.
var ErrRefused = errors.New("refused")

// ErrNoRoom says that a Saver's destination takes no new source until its limit is raised.
var ErrNoRoom = errors.New("not yet taken")

// Result is what a flush did.
type Result struct {
	Stored int
	// Waiting maps each destination that could not be reached to the cause.
	Waiting map[Destination]error
	Left    int
	// Damaged describes the files that were set aside in this flush, could not be opened, or found no room.
	Damaged []error
}

// Err sums up what went wrong.
func (r *Result) Err() error {
	errs := r.Damaged
	for _, err := range r.Waiting {
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Files lists the spool's entries, oldest first, and the files that have been set aside.
func Files(stateDir string) (entries, damaged []string, err error) {
	files, err := os.ReadDir(Dir(stateDir))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	}
	for _, file := range files {
		switch path := filepath.Join(Dir(stateDir), file.Name()); {
		case strings.HasSuffix(path, ".tmp"), file.IsDir():
		case strings.HasSuffix(path, damagedExtension):
			damaged = append(damaged, path)
		default:
			entries = append(entries, path)
		}
	}
	return entries, damaged, err
}

// Flush stores every entry that no living process holds. A crash between storing an
// entry and deleting it does no harm, because the same run_id twice is one run.
func Flush(ctx context.Context, setup *config.Setup, save Saver) Result {
	result := Result{Waiting: map[Destination]error{}}
	paths, _, err := Files(setup.StateDir)
	if err != nil {
		result.Damaged = append(result.Damaged, err)
	}
	for _, path := range paths {
		if err := result.flushFile(ctx, path, setup.Config, save); err != nil {
			result.Damaged = append(result.Damaged, fmt.Errorf("spool file %s: %w", path, err))
		}
	}
	return result
}

// claim opens and locks an entry, or returns nil if it is held or gone.
func claim(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if lock(file) == nil {
		info, err := os.Stat(path)
		if err == nil { // its holder may have removed it just now
			return file, info, nil
		}
	}
	return nil, nil, file.Close()
}

// Abandoned reports whether an entry waits with no process looking after it.
func Abandoned(path string) bool {
	file, _, err := claim(path)
	return err != nil || file != nil && file.Close() == nil
}

func (r *Result) flushFile(ctx context.Context, path string, cfg *config.Config, save Saver) error {
	file, info, err := claim(path)
	if file == nil {
		return err
	}
	defer file.Close()
	setAside := func(cause error) error {
		aside := path + damagedExtension
		return errors.Join(fmt.Errorf("%w; it is kept as %s", cause, filepath.Base(aside)), os.Rename(path, aside))
	}
	entry, err := read(path, file)
	if errors.Is(err, errNewerFormat) {
		return err
	}
	for i := 0; i < len(entry.Runs) && err == nil; i++ {
		run := &entry.Runs[i]
		if run.Status == crawl.Running && run.Host != "" { // only a wrapper names its host
			run.PresumeDead(info.ModTime().Truncate(time.Microsecond))
		}
		err = run.Prepare(crawl.Now())
		*run = keep.Run(*run, cfg.Privacy(run.Source)) // it may have been spooled under other settings
	}
	if err != nil {
		return setAside(err)
	}
	err = r.Waiting[entry.Destination]
	if err == nil {
		err = save(ctx, entry.Destination, entry.Runs)
	}
	switch {
	case errors.Is(err, ErrRefused):
		return setAside(err)
	case errors.Is(err, ErrNoRoom): // the runs of other sources need not wait
		r.Left += len(entry.Runs)
		return err
	case err != nil:
		r.Waiting[entry.Destination] = err
		r.Left += len(entry.Runs)
		return nil
	}
	r.Stored += len(entry.Runs)
	return os.Remove(path)
}
