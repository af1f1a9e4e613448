package logs

import (
	"bytes"
	"slices"
	"sync"

	"crawlwatch/internal/text"
)

// routine is the fast path past the lines that make up nearly all of a large log. A line that opens as a
// recent one did, but for its digits, means the same, unless the rest holds a word that some reader looks for.
type routine struct {
	openings [8]opening
	next     int // the place of the next one learned
	misses   int
}

// opening is the start of a line, as far as its level and its event, with each digit as 0.
type opening struct {
	shape []byte
	// number is a level written as a number, whose digits do matter. It ends the opening.
	number []byte
	event  routineEvent
}

type routineEvent uint8

const (
	noEvent routineEvent = iota
	fetchEvent
	itemEvent
)

// missesPerLesson keeps learning cheap in a log whose lines have no common opening.
// It is prime, so that a log that repeats a few kinds of line gets a lesson in each.
const missesPerLesson = 251

var (
	frameworkMarks = slices.Concat(scrapyMarks, crawleeWords)
	frameworkWords = sync.OnceValue(func() *sieve { return newSieve(frameworkMarks) })
	tellingWords   = sync.OnceValue(func() *sieve {
		return newSieve(slices.Concat(frameworkMarks, []string{"event", "level", "severity"}))
	})
	// decidingField matches a level or an event, up to the byte that closes its value.
	decidingField = text.Pattern(`(?:event|level|levelname|severity)(?:=\w+ |(?:=|": ?)"\w+"|": ?(\d+,))`)
)

var shapeOf = func() (shapes [256]byte) {
	for c := range shapes {
		shapes[c] = byte(c)
	}
	copy(shapes['0':], "0000000000")
	return shapes
}()

func (o *opening) opens(line []byte) bool {
	shape := o.shape
	if len(shape) == 0 || len(line) < len(shape) || shapeOf[line[len(shape)-1]] != shape[len(shape)-1] {
		return false
	}
	line = line[:len(shape)]
	for i, c := range line {
		if shapeOf[c] != shape[i] {
			return false
		}
	}
	return len(o.number) == 0 || bytes.HasSuffix(line, o.number)
}

// readRoutine reports whether the line had a known opening, and is counted.
func (s *Stream) readRoutine(line []byte) bool {
	for i := range s.routine.openings {
		known := &s.routine.openings[i]
		if known.opens(line) && s.countRoutine(known, line) {
			return true
		}
	}
	if s.routine.misses%missesPerLesson == 0 {
		s.learnOpening(line)
	}
	s.routine.misses++
	return false
}

func (s *Stream) countRoutine(known *opening, line []byte) bool {
	if tellingWords().finds(line, len(known.shape)) {
		return false
	}
	switch known.event {
	case noEvent:
		return true
	case itemEvent:
		s.events.items++
	case fetchEvent:
		status := statusOfFetch(line[len(known.shape)-1:])
		if status >= firstErrorStatus || status == 0 && contains(line, "err") {
			return false
		}
		s.events.requests++
		s.events.statuses[status]++
	}
	s.events.seen = true
	s.progress.moved = true
	return true
}

// learnOpening remembers the line's opening, if that settles all that the line means.
func (s *Stream) learnOpening(line []byte) {
	const maxOpeningBytes = 256
	line = line[:min(len(line), maxOpeningBytes)]
	head := readHeader(line)
	end := head.examined
	var number []byte
	for _, match := range decidingField().FindAllSubmatchIndex(line, -1) {
		if number != nil {
			return
		}
		end = max(end, match[1])
		if match[2] >= 0 {
			number = bytes.Clone(line[match[2]:match[3]])
		}
	}
	// A word that the opening cut in two would go unseen in the rest.
	for end <= len(line) && isWordByte(line[end-1]) {
		end++
	}
	if end > len(line) || head.examined > maxHeaderBytes || !bytes.HasSuffix(line[:end], number) {
		return
	}
	event, isRoutine := s.meaningOf(line[:end], head, number)
	if !isRoutine {
		return
	}
	shape := make([]byte, end)
	for i := range shape {
		shape[i] = shapeOf[line[i]]
	}
	s.routine.remember(opening{shape: shape, number: number, event: event})
}

func (r *routine) remember(learned opening) {
	for _, known := range r.openings {
		if bytes.Equal(known.shape, learned.shape) && bytes.Equal(known.number, learned.number) {
			return
		}
	}
	r.openings[r.next] = learned
	r.next = (r.next + 1) % len(r.openings)
}

// meaningOf reports whether every line with this start means no more than one event, or nothing.
func (s *Stream) meaningOf(start []byte, head header, number []byte) (event routineEvent, isRoutine bool) {
	mixesFormats := contains(start, "{") && contains(start, "event=")
	if mixesFormats || contains(start, "status") || contains(start, `\`) || containsAny(start, frameworkMarks) {
		return noEvent, false
	}
	fields := s.parse(start)
	written := fields.get(levelKeys...)
	if bytes.ContainsAny(written, "0123456789") && !bytes.HasPrefix(number, written) {
		return noEvent, false // the shape would take any other number for it
	}
	worst := max(head.level, levelInAnyCase(written), levelNumbered(written))
	// A routine level tells only that the log has levels, and that must be known already.
	if worst > levelRoutine || worst == levelRoutine && !s.levels.seen {
		return noEvent, false
	}
	switch string(fields.get("event")) {
	case "fetch":
		return fetchEvent, true
	case "item":
		return itemEvent, true
	}
	return noEvent, worst == levelRoutine && !contains(start, "event")
}
