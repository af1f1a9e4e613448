// Package logs reads counts and signs of progress out of whatever a scraper prints.
package logs

import (
	"bytes"
	"net/url"
	"regexp"
	"sync"

	"crawlwatch/internal/crawl"
)

// maxLineBytes is how much of one line is read; the rest only passes through.
const maxLineBytes = 64 << 10

// Options adapt a Reader to one source.
type Options struct {
	Patterns    map[string]*regexp.Regexp
	SkipPattern *regexp.Regexp
	// TotalsOnly is for a log that may be only a tail, whose lines must not be counted.
	TotalsOnly bool
	// Sliced is for a worker that never ends, whose output is summed up by Cut.
	Sliced bool
	// OnPhase is called for each phase line, and must not block.
	OnPhase func(phase, detail string)
	// Proxied reports whether the scraper's environment sends an address through a proxy.
	Proxied func(*url.URL) bool
}

// Reader gathers what a run's output streams reveal.
type Reader struct {
	options Options

	mutex    sync.Mutex
	events   events
	scrapy   scrapyLogs
	crawlee  crawlee
	patterns patterns
	levels   levels
	progress progress
	slicing  slicing
	tail     []byte
}

// NewReader returns a reader with no streams.
func NewReader(options Options) *Reader {
	return &Reader{options: options}
}

// Stream is one of a run's outputs. Writes never fail and use bounded memory.
type Stream struct {
	*Reader
	partial []byte
	scrapy  scrapyStream
	// loggersUnnamed marks a JSON log of Scrapy's whose records do not say which logger wrote them.
	loggersUnnamed bool
	crawlee        crawleeTable
	crawleeReason  string // of a failure whose record has not ended
	plain          []byte
	fields         pairs
	messageFields  pairs // of an event inside a message
}

// Stream adds an output. Each may be written from its own goroutine.
func (r *Reader) Stream() *Stream { return &Stream{Reader: r} }

func (s *Stream) Write(chunk []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.progress.watch(chunk)
	// Only whole lines reach the tail, so that the other stream cannot split a secret in two.
	whole := bytes.LastIndexByte(chunk, '\n') + 1
	rest := chunk[:whole]
	if whole > 0 && len(s.partial) > 0 {
		end := bytes.IndexByte(rest, '\n')
		s.hold(rest[:end])
		s.endPartial()
		rest = rest[end+1:]
	}
	s.keep(rest)
	hinted := hintsAtFramework(rest[hintSieve().pass(rest):])
	for inARow := 0; len(rest) > 0; inARow++ {
		// Where every line needs a closer look, as with colours, skimming is tried ever more seldom.
		if !hinted && inARow&(inARow-1) == 0 {
			if skimmed := s.skim(rest); skimmed > 0 {
				rest, inARow = rest[skimmed:], 0
			}
		}
		end := bytes.IndexByte(rest, '\n')
		s.line(rest[:min(end, maxLineBytes)], hinted)
		rest = rest[end+1:]
	}
	s.hold(chunk[whole:])
	return len(chunk), nil
}

// Close reads a last line that has no line end.
func (s *Stream) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.partial) > 0 {
		s.endPartial()
	}
	s.endCrawleeFailure("")
}

func (s *Stream) hold(piece []byte) {
	// A progress bar redraws one line without end, and only its latest drawings matter.
	if len(s.partial)+len(piece) > maxLineBytes {
		redraw := bytes.LastIndexByte(piece[:max(0, len(piece)-1)], '\r')
		if redraw >= 0 {
			s.partial, piece = s.partial[:0], piece[redraw+1:]
		}
	}
	s.partial = append(s.partial, piece[:min(len(piece), maxLineBytes-len(s.partial))]...)
}

func (s *Stream) endPartial() {
	s.line(s.partial, hintsAtFramework(s.partial))
	s.keep(append(s.partial, '\n'))
	s.partial = s.partial[:0]
}

// keep holds twice the stored tail, so that a secret on the cut is whole when it is scrubbed.
func (r *Reader) keep(lines []byte) {
	const size = 2 * crawl.MaxOutputBytes
	if len(r.tail)+len(lines) > 2*size {
		r.tail = append(r.tail[:0], r.tail[min(len(r.tail), max(0, len(r.tail)+len(lines)-size)):]...)
	}
	r.tail = append(r.tail, lines[max(0, len(lines)-size):]...)
}

// line reads one line. hinted is what hintsAtFramework says of a text that holds it.
func (s *Stream) line(line []byte, hinted bool) {
	if len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	custom := s.hasPatterns()
	if !custom && s.skipsScrapy(line) {
		return
	}
	if bytes.IndexByte(line, escape) >= 0 {
		s.plain = stripColours(s.plain[:0], line)
		line = s.plain
		hinted = hintsAtFramework(line) // a colour may have split a word
	}
	if custom {
		s.patterns.read(&s.options, line)
		if s.skipsScrapy(line) {
			return
		}
	}
	mayBeTheirs := hinted || s.underFramework()
	if mayBeTheirs && (s.readScrapyJSON(line) || s.readScrapy(line) || s.readCrawlee(line)) {
		if s.options.Sliced {
			s.settleScrapy()
		}
		return
	}
	s.readOwn(line)
}

func (r *Reader) hasPatterns() bool { return r.options.Patterns != nil || r.options.SkipPattern != nil }

// hintsAtFramework is false if no line of a text can be the first of Scrapy's or Crawlee's. It is cheapest on a whole chunk.
func hintsAtFramework(lines []byte) bool {
	return scrapyMarks.in(lines) || crawleeMarks.in(lines) && crawleeWords.in(lines)
}

// hintSieve has a piece of each of scrapyMarks and crawleeMarks.
var hintSieve = sync.OnceValue(func() *sieve {
	return newSieve([lanes]string{"crapy", "twist", "ares:", "rawle", "tics:", "CTRL+", "tQueu", "pRequ"})
})

// readOwn reads a line that the scraper wrote, and not its framework.
func (s *Stream) readOwn(line []byte) {
	var fields *pairs
	before := s.events.errors
	if indexOfEvent(line) >= 0 {
		fields = s.fields.of(line)
		s.readEvent(line, fields)
	}
	if s.countsLevels() {
		s.readLevel(line, fields, s.events.errors > before)
	}
}

// underFramework reports whether the log is Scrapy's or Crawlee's.
func (r *Reader) underFramework() bool {
	return r.scrapy.text.seen || r.scrapy.json.seen || r.crawlee.ran()
}

// countsLevels is false under a framework, whose levels mislead: Scrapy logs a 403 at INFO, and a lost page twice.
func (r *Reader) countsLevels() bool { return !r.options.TotalsOnly && !r.underFramework() }

const escape = 0x1b

func stripColours(plain, line []byte) []byte {
	for {
		before, code, found := bytes.Cut(line, []byte{escape, '['})
		plain = append(plain, before...)
		if !found {
			return plain
		}
		line = bytes.TrimLeft(code, "0123456789;")
		if len(line) > 0 && line[0] >= '@' && line[0] <= '~' {
			line = line[1:]
		}
	}
}

// Progressed reports whether the scraper has done anything new since the last call.
func (r *Reader) Progressed() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	moved := r.progress.moved
	r.progress.moved = false
	return moved
}
