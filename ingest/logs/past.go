package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"crawlwatch/internal/crawl"
)

// Past is a run that has already ended, as its log tells it.
type Past struct {
	Summary
	// Began and Ended are its first and last timestamps, or zero if it has none.
	Began, Ended time.Time
	// Finished says that Scrapy or Crawlee logged its end.
	Finished bool
}

// FailIfEndedBadly also takes a traceback at the end for a failure, since there is no exit code to go by.
func (p *Past) FailIfEndedBadly(run *crawl.Run) {
	p.Summary.FailIfEndedBadly(run)
	crashed, sure := endsInCrash(p.Tail)
	switch {
	case run.Status != crawl.OK:
	case crashed:
		run.Status, run.Reason = crawl.Failed, crawl.ReasonExit
	case !sure:
		run.NoteBlind(crawl.PlaceLog, crawl.MayHaveCrashed+"; wrap the job, or give record its --status")
	}
}

// ReadPast reads a whole log. It returns one Past for each Scrapy process in it, and one for any other log.
func ReadPast(ctx context.Context, text io.Reader, options Options) ([]Past, error) {
	var all []Past
	process := newPastProcess(options, time.Local)
	lines := bufio.NewReaderSize(text, maxLineBytes)
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		piece, err := lines.ReadSlice('\n')
		process.stream.hold(bytes.TrimSuffix(piece, []byte("\n")))
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return nil, fmt.Errorf("read the log: %w", err)
		}
		line := process.stream.partial
		if startsProcess(line) && !process.repeatsStart(line) {
			if process.started || process.scrapy().opened > 0 {
				all = append(all, process.end())
				process = newPastProcess(options, process.zone)
				process.stream.hold(line)
			}
			process.start(line)
		}
		if len(line) > 0 || !atEnd {
			process.readHeldLine()
		}
		if atEnd {
			return append(all, process.end()), nil
		}
	}
}

func startsProcess(line []byte) bool {
	if !contains(line, " started (bot: ") {
		return false
	}
	inItem := line[0] == ' ' || bytes.HasPrefix(line, []byte("{'"))
	return !inItem && processStart().Match(line)
}

// pastProcess reads the lines of one process.
type pastProcess struct {
	stream        *Stream
	started       bool // Scrapy logged its start
	startedInJSON bool
	// zone is that of the stamps that have none. A process that shows no offset takes the one before it.
	zone        *time.Location
	first, last stamp
	// These two were logged at the moments that the dumps give in UTC.
	firstOpening, lastDump stamp
}

func newPastProcess(options Options, zone *time.Location) *pastProcess {
	return &pastProcess{stream: NewReader(options).Stream(), zone: zone}
}

func (p *pastProcess) scrapy() *scrapy { return p.stream.Reader.scrapy.fuller() }

func (p *pastProcess) start(line []byte) {
	p.started = true
	p.startedInJSON = contains(line, `{"`)
	p.first = stamp{} // what came before is a script's
}

// repeatsStart reports whether a second handler is logging the same start in the other form.
func (p *pastProcess) repeatsStart(line []byte) bool {
	return p.started && p.scrapy().opened == 0 && p.startedInJSON != contains(line, `{"`)
}

func (p *pastProcess) readHeldLine() {
	p.noteTime(p.stream.partial)
	openedBefore, dumpsBefore := p.scrapy().opened, len(p.scrapy().eachDump)
	p.stream.endPartial()
	if openedBefore == 0 && p.scrapy().opened > 0 {
		p.firstOpening = p.last
	}
	if len(p.scrapy().eachDump) > dumpsBefore {
		p.lastDump = p.last
	}
}

func (p *pastProcess) noteTime(line []byte) {
	// What follows a process's last record may be from the script that starts the next one, a day later.
	isItsOwn := !p.started || p.stream.loggersUnnamed || scrapyMarks.in(line)
	if !isItsOwn {
		return
	}
	found := p.stream.findStamp(line)
	if found.isZero() {
		return
	}
	p.last = found
	if p.first.isZero() {
		p.first = found
	}
}

func (p *pastProcess) end() Past {
	reader := p.stream.Reader
	past := Past{Summary: reader.Summary()}
	spiderEnded := p.scrapy().closed > 0 || p.scrapy().dumps > 0
	if p.started && !spiderEnded {
		past.Unended = "Scrapy"
	}
	past.Finished = past.Unended == "" && (spiderEnded || reader.crawlee.ended > 0)

	start, finish := spanOfDumps(p.scrapy().eachDump)
	if p.first.isZero() {
		past.Began, past.Ended = start, finish
		return past
	}
	// The two ends are in different zones if the clocks changed during the run.
	p.zone = p.lastDump.zoneShownBy(finish, p.zone)
	past.Began = p.first.in(p.firstOpening.zoneShownBy(start, p.zone))
	past.Ended = p.last.in(p.zone)
	return past
}

// spanOfDumps returns when the first spider started and the last one finished.
func spanOfDumps(dumps []*scrapyDump) (start, finish time.Time) {
	for _, dump := range dumps {
		start = crawl.Earliest(start, parsePythonTime(dump.startTime))
		finish = parsePythonTime(dump.finishTime)
	}
	return start, finish
}
