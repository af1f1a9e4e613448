package logs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

var (
	// spiderObject is how Python prints a spider: <ShopSpider 'shop' at 0x7f3a>.
	spiderObject = text.Pattern(`<\w+ '([^']+)' at 0x`)
	spiderPair   = text.Pattern(`\bspider(?:_name)?=([\w.-]+)`)
	// With a digit, a word in brackets may as well be a job, a process or a thread.
	bracketedName = text.Pattern(`\[([A-Za-z][A-Za-z_.-]*)\]`)
)

// spiderInField returns the name in a record's spider field, or "".
func spiderInField(field string) string {
	name := field
	if strings.HasPrefix(field, "<") {
		name = firstGroup(spiderObject(), field)
	}
	if name == "None" || name == "-" || crawl.CheckName("spider", name) != nil {
		return ""
	}
	return name
}

// spiderInHeader returns the name that a LOG_FORMAT puts before the message, or "".
func spiderInHeader(header string) string {
	for _, form := range []*regexp.Regexp{spiderObject(), spiderPair()} {
		name := firstGroup(form, header)
		if name != "" {
			return spiderInField(name)
		}
	}
	var names []string
	for _, match := range bracketedName().FindAllStringSubmatch(header, -1) {
		name := match[1]
		isOtherPart := strings.HasPrefix(name, "scrapy.") || name == "MainThread" || name == "MainProcess"
		if !isOtherPart && levelInAnyCase([]byte(name)) == noLevel {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return spiderInField(names[0])
}

var (
	uriHost      = text.Pattern(`^(\w+://[^/]*|stdout:)`)
	uuid         = text.Pattern(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`)
	wordOfPath   = text.Pattern(`[-_.+: ]*[^-_.+: ]+`)
	nameLikeWord = text.Pattern(`^\pL+(\d{1,3}|\d\pL+)?$`)
	changingWord = text.Pattern(`(?i)^((batch|part|chunk|run|job|t)\d+|tmp\w+|` +
		`jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|` +
		`nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)
	// Files and folders with these names say nothing of whose they are.
	commonNames = []string{
		"", "batch", "chunk", "data", "export", "exports", "feed", "feeds", "item", "items", "latest",
		"out", "output", "part", "result", "results", "tmp",
	}
)

const wordSeparators = "-_.+: "

// spiderInFeed names a spider after its feed: the last part of the path that is a name, or "".
// It looks at no other feed, so a label stays the same whichever spiders ran beside it.
// The series is the same for the batches of one feed.
func spiderInFeed(feed AnnouncedFeed) (label, series string) {
	address, _, _ := strings.Cut(feed.URI, "?")
	host := uriHost().FindString(address)
	file := textfile.PlainName(strings.TrimPrefix(address, host))
	file = strings.TrimSuffix(file, path.Ext(file))
	series = feed.Format + " " + host
	for part := range strings.SplitSeq(file, "/") {
		name := lastingWords(part)
		series += "/" + name
		if !slices.Contains(commonNames, strings.ToLower(name)) {
			label = name
		}
	}
	return spiderInField(label), series
}

// lastingWords drops the times, ids and batch numbers from a file's name.
func lastingWords(name string) string {
	kept := wordOfPath().ReplaceAllStringFunc(uuid().ReplaceAllString(name, ""), func(separated string) string {
		word := strings.TrimLeft(separated, wordSeparators)
		if nameLikeWord().MatchString(word) && !changingWord().MatchString(word) {
			return separated
		}
		return ""
	})
	return strings.Trim(kept, wordSeparators)
}
