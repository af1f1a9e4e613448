package spool

import (
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

const (
	nameTime = "20060102T150405.000000"
	// maxNameBytes leaves room for the extensions.
	maxNameBytes = 240
)

// nameOf is TIME,RANDOM,RUN_ID,SOURCE. A full disk or a limit on file sizes mostly still allows a name.
func nameOf(run *crawl.Run, now time.Time) string {
	name := now.UTC().Format(nameTime) + "," + crawl.NewID()
	whole := name + "," + url.QueryEscape(run.ID) + "," + url.QueryEscape(run.Source)
	if len(whole) > maxNameBytes {
		return name
	}
	return whole
}

// runNamed is the run of an entry that is empty. If its figures turn up after all, they replace it.
func runNamed(path string) (run crawl.Run, named bool) {
	const timePart, idPart, sourcePart = 0, 2, 3
	parts := strings.Split(strings.TrimSuffix(filepath.Base(path), extension), ",")
	if len(parts) != sourcePart+1 || !strings.HasSuffix(path, extension) {
		return run, false
	}
	at, timeErr := time.Parse(nameTime, parts[timePart])
	id, idErr := url.QueryUnescape(parts[idPart])
	source, sourceErr := url.QueryUnescape(parts[sourcePart])
	run = crawl.Run{ID: id, Source: source, StartedAt: at, FinishedAt: at, Status: crawl.Failed}
	run.Reason, run.Presumed = crawl.ReasonNotKept, true
	return run, timeErr == nil && idErr == nil && sourceErr == nil
}
