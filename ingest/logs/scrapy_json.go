package logs

import (
	"bytes"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// scrapyLogs keeps the two forms apart, since a process with a handler for each logs everything twice.
type scrapyLogs struct{ text, json scrapy }

// fuller returns the one that tells more of the run.
func (l *scrapyLogs) fuller() *scrapy {
	inText, inJSON := l.text.milestones(), l.json.milestones()
	if inJSON > inText || inText == 0 && l.json.seen {
		return &l.json
	}
	return &l.text
}

func (s *scrapy) milestones() int { return s.opened + s.dumps + s.closed }

// scrapyMarks are words without which a line is not a record of Scrapy's, unless its loggers go unnamed.
var scrapyMarks = newMarks("crapy", "twisted", "middlewares:")

var (
	loggerKeys    = []string{"logger", "logger_name", "name"}
	spiderKeys    = []string{"spider", "spider_name"}
	tracebackKeys = []string{"exc_info", "exception", "exc_text", "traceback", "stack_trace"}
)

// processStart is the first record of every Scrapy process.
var processStart = text.Pattern(`\bScrapy \d\S* started \(bot: `)

// readScrapyJSON reports whether the line was a record of Scrapy's, written as JSON.
func (s *Stream) readScrapyJSON(line []byte) bool {
	start := bytes.IndexByte(line, '{')
	if start < 0 || !bytes.HasPrefix(line[start:], []byte(`{"`)) || contains(line[:start], "[scrapy") {
		return false
	}
	if !s.loggersUnnamed && !scrapyMarks.in(line) {
		return false
	}
	fields := s.fields.of(line)
	logger := string(fields.get(loggerKeys...))
	message, rest, _ := strings.Cut(string(fields.get(messageKeys...)), "\n")
	record := scrapyRecord{
		level:   strings.ToUpper(string(fields.get(levelKeys...))),
		message: message,
		spider:  spiderInField(string(fields.get(spiderKeys...))),
	}
	switch {
	case message == "":
		return false
	case logger == "scrapy", strings.HasPrefix(logger, "scrapy."):
	case logger == "twisted" && strings.HasPrefix(message, unhandledRecord):
	case logger == "" && (s.loggersUnnamed || onlyScrapyLogs(message)):
		s.loggersUnnamed = true
	case message == dumpRecord:
		if record.spider == "" {
			record.spider = spiderInField(logger)
		}
	default:
		return false
	}
	if record.level == "" && isErrorRecord(message) {
		record.level = "ERROR"
	}
	all := &s.Reader.scrapy.json
	var lines scrapyStream // those of this record alone
	lines.beginRecord(all, record)
	if lines.dump != nil || lines.causeFollows {
		for following := range strings.SplitSeq(rest+"\n"+string(fields.get(tracebackKeys...)), "\n") {
			lines.continueDump(all, []byte(following))
			lines.continueTraceback(all, []byte(following))
		}
	}
	holdsItem := lines.inItem || strings.HasPrefix(message, "Scraped from <")
	// With no logger's name, this may as well be an event of the spider's own.
	return logger != "" || holdsItem || rest != ""
}

func onlyScrapyLogs(message string) bool {
	return message == dumpRecord || message == "Enabled downloader middlewares:" || processStart().MatchString(message)
}

func isErrorRecord(message string) bool {
	return beginsWithAny(message, slices.Concat(lostOutputRecords, cutShortRecords, uncountedRecords)) ||
		strings.HasPrefix(message, downloadRecord)
}
