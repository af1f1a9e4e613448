package logs

import (
	"bytes"
	"sync"
)

// Most lines of a long log have a routine level or none, and at most count a fetch or an item.
// One search of the whole chunk finds the others, and only those are taken apart.

// escapes may hide any word.
const escapes = "\\ \x1b"

var (
	// levelSieve finds every line that may have a level.
	levelSieve = sync.OnceValue(func() *sieve {
		return newSieve([lanes]string{
			escapes, "~#10~ ~#20~ ~#30~ ~#40~ ~#50~ ~#60~", "#err #inf", "#ftl #pnc #trc #dbg #wrn",
			"#crit #trac #dpan", "#fata #verb", "#pani #debu", "#warn #noti",
		})
	})
	// troubleSieve finds every line that may be an error or tell of a 429. No other adds to a log that is known to have levels.
	troubleSieve = sync.OnceValue(func() *sieve {
		return newSieve([lanes]string{escapes, "~#50~ ~#60~", "#err", "#ftl #pnc", "#crit #dpan", "#fata #pani", "~429~", "#Many"})
	})
)

// skim reads the lines up to the first that needs a closer look, and returns their length. They hold no hint of a framework.
func (s *Stream) skim(lines []byte) int {
	if s.hasPatterns() || s.underFramework() || s.scrapy.inItem {
		return 0
	}
	words := levelSieve
	if s.levels.seen {
		words = troubleSieve
	}
	routine := words().pass(lines)
	s.readRoutine(lines[:routine])
	return routine
}

// readRoutine reads lines in which only an event can matter.
func (s *Stream) readRoutine(lines []byte) {
	for {
		at := indexOfEvent(lines)
		if at < 0 {
			return
		}
		end := bytes.IndexByte(lines, '\n')
		for end < at {
			lines, at = lines[end+1:], at-end-1
			end = bytes.IndexByte(lines, '\n')
		}
		line := lines[:min(end, maxLineBytes)]
		lines = lines[end+1:]
		if end > maxLineBytes || !s.countPlainEvent(line, at) {
			s.line(line, false)
		}
	}
}

// countPlainEvent counts an item, or a fetch that went well, if it is plain to see. The word "event" first stands at this place.
func (s *Stream) countPlainEvent(line []byte, at int) bool {
	switch string(plainEvent(line, at)) {
	case "item":
		s.events.items++
	case "fetch":
		status := statusOfFetch(line)
		if status >= firstErrorStatus || status == 0 && contains(line, "err") {
			return false
		}
		s.events.requests++
		s.events.statuses[status]++
	default:
		return false
	}
	s.events.seen = true
	s.progress.moved = true
	return true
}
