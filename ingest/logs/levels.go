package logs

import (
	"bytes"

	"crawlwatch/internal/crawl"
)

// The keys under which loggers write the parts of a record.
var (
	levelKeys   = []string{"level", "levelname", "severity"}
	messageKeys = []string{"msg", "message", "event"}
	timeKeys    = []string{"time", "timestamp", "ts", "asctime", "@timestamp", "created"}
)

var levelMarks = newMarks("level", "severity")

// levels counts the records of ordinary loggers.
type levels struct {
	seen                bool
	errors, rateLimited int64
}

// readLevel takes the line's fields if another reader has begun on them. An error that its event has counted is left to that.
func (s *Stream) readLevel(line []byte, fields *pairs, isCounted bool) {
	line = unwrapLoguru(line)
	head := readHeader(line)
	found, message := head.level, line[min(head.end, len(line)):]
	if head.hasFields && (fields != nil || levelMarks.in(line)) {
		if fields == nil {
			fields = s.fields.of(line)
		}
		found, message = levelInFields(fields), line
	}
	// A routine level tells only that the log has levels.
	if found == noLevel || found == levelRoutine && s.levels.seen || head.hasFields && !head.timed && !isRecord(fields) {
		return
	}
	// Python's own warnings come even from a scraper that logs nothing.
	if found == levelWarning && contains(line, "py.warnings") {
		return
	}
	s.levels.seen = true
	if found == levelError && !isCounted {
		s.levels.errors++
	}
	if found != levelRoutine && tellsOf429(message) {
		s.levels.rateLimited++
	}
}

// unwrapLoguru returns the text record inside one that loguru serialised, and any other line as it is.
func unwrapLoguru(line []byte) []byte {
	inside, isWrapped := bytes.CutPrefix(line, []byte(`{"text": "`))
	if !isWrapped {
		return line
	}
	record, _, isLoguru := bytes.Cut(inside, []byte(`", "record": {`))
	if !isLoguru {
		return line
	}
	return record
}

// isRecord tells a logger's fields from those of a scraped item, which may have a level or a severity too.
func isRecord(fields *pairs) bool {
	if fields.get("level", "levelname") == nil {
		severity := fields.get("severity")
		return levelNamed(severity) != noLevel && fields.get("msg", "message") != nil
	}
	if fields.get(messageKeys...) != nil {
		return true
	}
	// With no message, winston writes only the level, and others begin with it or with the time and it.
	all := fields.each()
	if all[0].isOneOf(timeKeys) {
		return all[1].isOneOf(levelKeys)
	}
	return all[0].isOneOf(levelKeys) && (len(all) == 1 || fields.get(timeKeys...) != nil)
}

func levelInFields(fields *pairs) level {
	written := fields.get(levelKeys...)
	numbered := levelNumbered(written)
	if numbered != noLevel && fields.get("msg", "pid") != nil {
		return numbered
	}
	return levelInAnyCase(written)
}

// levelNumbered knows the numbers of pino and bunyan.
func levelNumbered(number []byte) level {
	switch string(number) {
	case "10", "20", "30":
		return levelRoutine
	case "40":
		return levelWarning
	case "50", "60":
		return levelError
	}
	return noLevel
}

func (l *levels) summarise(summary *Summary) {
	if !l.seen {
		return
	}
	reading := crawl.Reading{Origin: crawl.OriginLevels, Figures: crawl.Figures{Errors: &l.errors}}
	// Many clients retry a 429 in silence, so none in the log does not mean none.
	if l.rateLimited > 0 {
		reading.HTTP429 = &l.rateLimited
	}
	summary.Readings = append(summary.Readings, reading)
}
