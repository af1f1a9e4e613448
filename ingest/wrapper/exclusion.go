package wrapper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"crawlwatch/ingest/lock"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	// A server that has said nothing by then is taken to be down, so that the scraper starts within a second.
	silenceLimit = 700 * time.Millisecond
	// A server that is answering gets this long.
	lockLimit      = 10 * time.Second
	retryLockEvery = 250 * time.Millisecond
	// adhocMark begins the name of a holder whose run counts for nothing.
	adhocMark = "adhoc "
)

// exclusion keeps a source, or one command of it, to one run at a time: on this host by files, and among hosts by PostgreSQL.
type exclusion struct {
	files   []*lock.File
	session *store.SessionLock
	// problems say which lock could not be tried. The run goes ahead without it.
	problems error
}

func (e *exclusion) release() {
	if e.session != nil {
		e.session.Close()
	}
	for _, file := range e.files {
		file.Release()
	}
}

func (e *exclusion) noteScraper(pid int) {
	for _, file := range e.files {
		file.NoteScraper(pid)
	}
}

// fileNameOf makes a source's name safe as a file's.
func fileNameOf(source string) string {
	name := url.QueryEscape(source)
	const longest, keptOfLonger = 200, 190 // a file system allows 255 bytes, suffix and all
	if len(name) > longest {
		name = fmt.Sprintf("%s-%08x", name[:keptOfLonger], crc32.ChecksumIEEE([]byte(source)))
	}
	return name
}

// exclude takes the run's locks and its slot, or says why the run is to be skipped.
func exclude(ctx context.Context, r *reporter.Reporter, p *plan, run *crawl.Run) (held *exclusion, skip string) {
	holder := fmt.Sprintf("run %s pid %d on %s", run.ID, os.Getpid(), run.Host)
	if p.Adhoc {
		holder = adhocMark + holder
	}
	held = &exclusion{}
	for waiting := false; p.Lock != config.LockOff; waiting = true {
		taken, heldBy := tryLocks(ctx, r, p, holder)
		if heldBy == "" {
			held = taken
			break
		}
		taken.release()
		// A backfill does not stand in for a run that counts, so that one waits its turn.
		behindBackfill := !p.Adhoc && strings.HasPrefix(heldBy, adhocMark)
		if p.Lock == config.LockSkip && !behindBackfill {
			return held, "the lock is held by " + heldBy
		}
		if !waiting {
			r.Log.Info("waiting for the lock", "source", p.Source, "holder", heldBy)
		}
		if !bounded.Wait(ctx, retryLockEvery) {
			return held, "it was stopped while it waited for " + heldBy
		}
	}
	if !p.Scheduled || p.source.Schedule == nil || held.session == nil {
		return held, ""
	}
	slot := p.source.Schedule.Latest(run.StartedAt)
	claimedBy, err := bounded.Get(ctx, lockLimit, func(ctx context.Context) (string, error) {
		db, err := r.Database(ctx)
		if err != nil {
			return "", err
		}
		return db.ClaimSlot(ctx, p.Source, slot, holder)
	})
	if err != nil {
		held.problems = errors.Join(held.problems, fmt.Errorf("the slot could not be claimed: %w", err))
	} else if claimedBy != holder {
		return held, "the slot of " + text.Moment(slot) + " was claimed by " + claimedBy
	}
	return held, ""
}

type localTry struct {
	files  []*lock.File
	heldBy string
}

func (t *localTry) take(path, holder string, kind lock.Kind) error {
	file, heldBy, err := lock.Try(path, holder, kind)
	if file != nil {
		t.files = append(t.files, file)
	}
	t.heldBy = heldBy
	return err
}

// tryFiles shares the source's lock if the run locks only its command, so that a lock of the whole source still covers it.
func tryFiles(stateDir string, p *plan, holder string) (tried localTry, err error) {
	name := filepath.Join(stateDir, "locks", fileNameOf(p.Source))
	if p.commandID == "" {
		err = tried.take(cmp.Or(p.lockFile, name+".lock"), holder, lock.Exclusive)
		return tried, err
	}
	err = tried.take(name+","+p.commandID+".lock", holder, lock.Transient)
	if err == nil && tried.heldBy == "" {
		err = tried.take(name+".lock", holder, lock.Shared)
	}
	return tried, err
}

// tryLocks returns what it has taken, even if another holds the rest.
func tryLocks(ctx context.Context, r *reporter.Reporter, p *plan, holder string) (held *exclusion, heldBy string) {
	local, err := onDisk(func() (localTry, error) { return tryFiles(r.Setup.StateDir, p, holder) })
	held = &exclusion{files: local.files}
	if local.heldBy != "" {
		return held, local.heldBy
	}
	if err != nil {
		held.problems = fmt.Errorf("it ran without the local lock: %w", err)
	}
	if r.Server != "" || !sqldb.IsPostgres(r.Setup.Database) {
		return held, ""
	}

	ctx, cancel := context.WithTimeout(ctx, lockLimit)
	defer cancel()
	silence := time.AfterFunc(silenceLimit, cancel)
	defer silence.Stop()
	taken := false
	held.session, err = store.ConnectLock(ctx, r.Setup.Database, "source "+p.Source, holder, func() { silence.Stop() })
	if err == nil && p.commandID == "" {
		taken, heldBy, err = held.session.Try(ctx)
	} else if err == nil {
		taken, heldBy, err = held.session.TryPart(ctx, "command "+p.commandID+" of "+p.Source)
	}
	if err != nil {
		problem := fmt.Errorf("the database lock could not be taken, so it ran under the local lock only: %w", err)
		held.problems = errors.Join(held.problems, problem)
	}
	if !taken && held.session != nil {
		held.session.Close()
		held.session = nil
	}
	return held, heldBy
}
