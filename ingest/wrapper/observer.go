package wrapper

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/config"
)

// itemFiles is where a run's items go, as it was before the first attempt: a retry may add to what that wrote.
type itemFiles struct {
	startedAt time.Time
	feed      *feed.Snapshot // nil if no path is named
	printed   *printedFeed   // nil unless the scraper prints its items
	// Crawlee's default storage is watched when no feed is named.
	storage string
	dataset *feed.Snapshot
}

func watchItemFiles(p *plan) *itemFiles {
	files := &itemFiles{startedAt: time.Now(), storage: crawleeStorage()}
	switch {
	case p.feeds == nil:
		files.dataset = snapshot(filepath.Join(files.storage, "datasets", "default"))
	case slices.Equal(p.feeds, []string{config.PrintedFeed}):
		files.printed = &printedFeed{}
	default:
		files.feed = snapshot(p.feeds...)
		_ = doOnDisk(func() error { files.feed.WatchNames(); return nil }) // without it, a feed that is gone is an empty one
	}
	return files
}

// observer watches one attempt: what it prints, and which files it writes.
type observer struct {
	*itemFiles
	logs.Summary // set by end
	reader       *logs.Reader
	streams      []*logs.Stream
	logFile      *logFollower
	logFileErr   error

	statsFile    *feed.Snapshot // nil if none is named
	crawleeStats *feed.Snapshot
}

// phaseTaker is the pulse, or whatever knows the present one.
type phaseTaker interface{ notePhase(phase, detail string) }

func observe(p *plan, files *itemFiles, phases phaseTaker) *observer {
	o := &observer{itemFiles: files}
	options := measure.LogOptions(p.source)
	options.OnPhase, options.Proxied, options.Sliced = phases.notePhase, isProxied, p.slice > 0
	o.reader = logs.NewReader(options)
	if p.logFiles != nil {
		o.logFile = followLog(p.logFiles, o.stream())
	}
	if p.statsFiles != nil {
		o.statsFile = snapshot(p.statsFiles...)
	}
	store, _ := filepath.Abs(filepath.Join(o.storage, "key_value_stores", "default")) // with no folder, nothing is found
	// Each crawler has a file. Its name begins with SDK_ in Crawlee 3, CRAWLEE_ in 4, and __ in Python.
	o.crawleeStats = snapshot(feed.Escaped(store) + "/*_CRAWLER_STATISTICS_*")
	return o
}

func (o *observer) stream() io.Writer {
	stream := o.reader.Stream()
	o.streams = append(o.streams, stream)
	return stream
}

// items is the watcher of a standard output that holds items, or nil if that is a log like the other.
func (o *observer) items() io.Writer {
	if o.printed == nil {
		return nil
	}
	return io.MultiWriter(o.reader.Progress(), o.printed.nextAttempt())
}

const partlySeen = "whatever reads its output had left, so the rest of that was not seen"

func (o *observer) endStreams() {
	if o.logFile != nil {
		o.logFileErr = o.logFile.end()
	}
	for _, stream := range o.streams {
		stream.Close()
	}
}

// end sums up the attempt. partly says that some of what it printed may have gone unseen.
func (o *observer) end(partly bool) {
	o.endStreams()
	o.Summary = o.reader.Summary()
	if errors.Is(o.logFileErr, errNothingLogged) {
		o.Notes = append(o.Notes, "log file: "+o.logFileErr.Error())
		o.logFileErr = nil
	}
	if partly && o.printed != nil {
		o.printed.fail(errPartlySeen)
	} else if partly {
		o.Unread = cmp.Or(o.Unread, partlySeen)
	}
	if partly || o.logFileErr != nil {
		o.Unended = "" // the end may be in the part that was not seen
	}
}

// release gives up the snapshots that belong to this attempt alone.
func (o *observer) release() {
	o.crawleeStats.Close()
	if o.statsFile != nil {
		o.statsFile.Close()
	}
}
