package ingest

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"time"

	"crawlwatch/ingest/internal/feed"
	"crawlwatch/ingest/internal/logs"
)

// observer watches one attempt: what it prints, and which files it writes.
type observer struct {
	logs.Summary // set by end
	reader       *logs.Reader
	streams      []*logs.Stream
	logFile      *logFollower
	startedAt    time.Time

	feed, statsFile *feed.Snapshot // nil if not configured
	// Crawlee's default storage is watched when no feed is named.
	storage               string
	dataset, crawleeStats *feed.Snapshot
}

func observe(p *plan, pulse *pulse) *observer {
	o := &observer{startedAt: time.Now()}
	o.reader = logs.NewReader(logs.Options{Patterns: p.source.Patterns, SkipPattern: p.source.SkipPattern, OnPhase: pulse.notePhase})
	pulse.reader.Store(o.reader)
	if p.LogFile != "" {
		o.logFile = followLog(p.LogFile, o.stream())
	}
	if p.statsFile != "" {
		o.statsFile = feed.Take(p.statsFile)
	}
	o.storage = cmp.Or(os.Getenv("CRAWLEE_STORAGE_DIR"), "storage")
	o.crawleeStats = feed.Take(filepath.Join(o.storage, "key_value_stores", "default", "SDK_CRAWLER_STATISTICS_0.json"))
	if p.Feed != "" {
		o.feed = feed.Take(p.Feed)
	} else {
		o.dataset = feed.Take(filepath.Join(o.storage, "datasets", "default"))
	}
	return o
}

func (o *observer) stream() io.Writer {
	stream := o.reader.Stream()
	o.streams = append(o.streams, stream)
	return stream
}

func (o *observer) end() {
	var unread error
	if o.logFile != nil {
		unread = o.logFile.end()
	}
	for _, stream := range o.streams {
		stream.Close()
	}
	if o.Summary = o.reader.Summary(); unread != nil {
		o.Notes = append(o.Notes, "log file: "+unread.Error())
	}
}

func (o *observer) release() {
	for _, snapshot := range []*feed.Snapshot{o.feed, o.statsFile, o.dataset, o.crawleeStats} {
		if snapshot != nil {
			snapshot.Close()
		}
	}
}
