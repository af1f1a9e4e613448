package logs

import (
	"bytes"
	"hash/crc32"
	"io"
	"slices"

	"crawlwatch/internal/text"
)

// progress tells new output from a status line that is only being repeated.
type progress struct {
	moved  bool
	recent [64]uint32
	next   int
}

// clockwork matches the parts of a line that change merely because time passes.
var clockwork = text.Pattern(`(\d{4}[-/]\d\d[-/]\d\d[T ])?\d?\d:\d\d:\d\d([.,]\d+)?|^\W?\d{10}[\d.]*` +
	`|\b(time|ts|timestamp|elapsed\w*|uptime|\w+Millis|\w+PerMinute)"?[=:] ?"?[\d.:hms]+|\(at [\d.]+ \w+/min\)|\[\d\d:\d\d[^\]]*\]` +
	// Crawlee's clock, rates and load, and the padding of a table whose columns grow with them.
	`|(crawler_runtime|_per_minute) +│.*|"(crawler_runtime|\w+_per_minute)": [\d.e+-]+|desired concurrency \d+|─+| +│`)

// Progress returns a writer for an output that is the scraper's feed and not its log.
// What is written counts as progress, and is neither read for figures nor kept in the tail.
func (r *Reader) Progress() io.Writer { return feedWatcher{reader: r} }

type feedWatcher struct{ reader *Reader }

func (w feedWatcher) Write(chunk []byte) (int, error) {
	w.reader.mutex.Lock()
	defer w.reader.mutex.Unlock()
	if len(chunk) > 0 {
		w.reader.progress.moved = true
	}
	return len(chunk), nil
}

func (p *progress) watch(chunk []byte) {
	const flood = 4 << 10
	if p.moved && len(chunk) > flood {
		return
	}
	if string(chunk) == "." {
		p.moved = true // a row of dots grows
		return
	}
	const lastLines = 16
	for examined := 0; len(chunk) > 0 && examined < lastLines; examined++ {
		start := bytes.LastIndexAny(chunk, "\r\n") + 1
		p.note(chunk[start:min(len(chunk), start+flood)])
		chunk = chunk[:max(0, start-1)]
	}
}

func (p *progress) note(line []byte) {
	// Crawlee reports its load every minute, whether or not it is getting anywhere.
	if len(line) == 0 || contains(line, "AutoscaledPool") || contains(line, "current_concurrency = ") {
		return
	}
	sum := crc32.ChecksumIEEE(clockwork().ReplaceAll(line, nil))
	if !slices.Contains(p.recent[:], sum) {
		p.moved, p.recent[p.next] = true, sum
		p.next = (p.next + 1) % len(p.recent)
	}
}
