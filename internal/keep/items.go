package keep

import (
	"cmp"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// leftOut stands where an item was printed.
const leftOut = "{…}"

var (
	// scrapyDump matches a record up to where Scrapy, or the reason of a DropItem, goes on to print an item.
	scrapyDump = text.Pattern(`Scraped from (<[^>]*>|None)|(scrapy.*|WARNING\W+)Dropped: ([^{(\\]|\([^'"=]*\))*|scrapy.*Error processing `)
	// record matches the first line of a logger's record or of a traceback, either of which ends a dump.
	record = text.Pattern(`^Traceback |^\{"|^([^\s{].*)?\b(DEBUG|INFO|WARNING|ERROR|CRITICAL)\b`)
	// key matches one in JSON, in JSON inside a text, in a Python dict, or in name=value.
	key = text.Pattern(`["']([^"'\\]{1,100})\\?["']\s*:|([\w.-]+)=|([\w.-]+): ["']`)
)

// itemFilter takes the items out of what a scraper printed.
type itemFilter struct {
	ignore crawl.FieldPatterns
	// fields are those of the run's items.
	fields map[string]int64
}

func newItemFilter(run *crawl.Run, ignore crawl.FieldPatterns) itemFilter {
	filter := itemFilter{ignore: ignore}
	if run.Profiled {
		filter.fields = run.Nulls
	}
	return filter
}

// wereReadWithIgnored reports whether the items were measured by a program that did not know what to ignore.
func (f itemFilter) wereReadWithIgnored() bool {
	if f.ignore == nil {
		return false
	}
	for field := range f.fields {
		if f.ignore.Match(field) {
			return true
		}
	}
	return false
}

// withoutDumps takes the end of a run's output.
func (f itemFilter) withoutDumps(output string) string {
	var kept strings.Builder
	// The end of a longer log of Scrapy's may begin inside an item.
	inDump := strings.Contains(output, "[scrapy.") && !strings.Contains(output, " started (bot: ")
	for line := range strings.Lines(output) {
		if inDump && !record().MatchString(line) {
			continue
		}
		content := strings.TrimSuffix(line, "\n")
		dump := dumpIn(content)
		inDump = dump != nil && content[0] != '{' // a record in JSON holds its item
		short := f.cut(content)
		if dump != nil && strings.TrimSpace(content[dump[1]:]) != "" {
			short = f.cut(content[:dump[1]]) + leftOut
		}
		kept.WriteString(short + line[len(content):])
	}
	return kept.String()
}

func dumpIn(line string) []int {
	for _, word := range []string{"Scraped from ", "Dropped: ", "Error processing "} {
		if strings.Contains(line, word) { // the pattern is slow
			return scrapyDump().FindStringIndex(line)
		}
	}
	return nil
}

// cut ends a line where it begins to print an item: it has a key that is ignored, or most of the items' keys.
func (f itemFilter) cut(line string) string {
	if f.ignore == nil && (f.fields == nil || !strings.Contains(line, "{")) {
		return line
	}
	start, keys, fields := -1, 0, 0
	for _, match := range key().FindAllStringSubmatchIndex(line, -1) {
		name := cmp.Or(group(line, match, 1), group(line, match, 2), group(line, match, 3))
		if f.ignores(name) {
			return cutAt(line, match[0])
		}
		_, isField := f.fields[name]
		if isField && start < 0 && strings.Contains(line[:match[0]], "{") {
			start = match[0]
		}
		if start >= 0 {
			keys++
		}
		if start >= 0 && isField {
			fields++
		}
	}
	const fewestFields = 2
	if fields >= fewestFields && (2*fields > keys || 2*fields > len(f.fields)) {
		return cutAt(line, start)
	}
	return line
}

// ignores also goes by the last key of a nested field, which is all that a printed item has in one place.
func (f itemFilter) ignores(key string) bool {
	for _, pattern := range f.ignore {
		pattern = strings.TrimSuffix(pattern, ".*")
		last := pattern[strings.LastIndexByte(pattern, '.')+1:]
		if (crawl.FieldPatterns{pattern, last}).Match(key) {
			return true
		}
	}
	return false
}

func group(line string, match []int, number int) string {
	if match[2*number] < 0 {
		return ""
	}
	return line[match[2*number]:match[2*number+1]]
}

// cutAt drops the rest of a line from a key on, or from the first brace before that.
func cutAt(line string, key int) string {
	before, _, _ := strings.Cut(line[:key], "{")
	return before + leftOut
}
