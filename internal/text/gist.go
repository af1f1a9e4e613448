package text

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Gap stands where something was left out.
const Gap = "…"

// commonWords are those in which programs tell of trouble. None of them says anything about an item.
//
//go:embed gist_words.txt
var commonWords string

var vocabulary = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(commonWords) {
		known[word] = true
	}
	return known
})

const urlPattern = `\b[a-z][a-z0-9+]*://[^\s"<>]*[^\s"<>'),.:;]`

var (
	// A term is a URL, an address with its port, a count, or anything else up to a space or a separator.
	term     = Pattern(urlPattern + `|\b\d{1,3}(?:\.\d{1,3}){3}:\d{2,5}\b|\b\d{1,3}(?:,\d{3})+\b|[^\s"'()\[\]{}<>,:;=]+`)
	wholeURL = Pattern(urlPattern)
	site     = Pattern(`^([a-z0-9+]+://)(?:[^/?#]*@)?([\w.-]+(?::\d+)?)(?:$|([/?#;]))`)
	// An exception is known by its ending, or by its module.
	codeName = Pattern(`^(?:[a-z_][a-z\d_]*\.)*(?:[A-Z][A-Za-z\d]*(?:Error|Exception))$|^(?:[a-z_]+\.)+(?:errors?|exceptions)\.[A-Z][A-Za-z]+$`)
	plain    = Pattern(`^[A-Za-z_.*|+!?-]+$`)
	wordPart = Pattern(`[A-Z]?[a-z]+|[A-Z]+`)
	// A number is a figure, and no id, where the words around it say so.
	figure = Pattern(`(?i)^(?:\d+(?:\.\d+)?m?s|\d{1,3}(?:\.\d+)?%|[\d.]+:\d+)$`)
	count  = Pattern(`^\d[\d,.]*$`)
	status = Pattern(`^[1-5]\d\d (?:- )?(?:status|[A-Z][a-z]+)`)
	unit   = Pattern(`^ (?:(?:item|time|second|minute|attempt|request|response|error|row|line|damaged line)s?|retries|of \d+|` +
		`pages|files|records|products|listings|filings|articles|documents|jobs)\b`)
	coded  = Pattern(`(?i)\b(?:status|errno|error|code|http|base|signal|were)[ =:]+$`)
	placed = Pattern(`(?i)\b(?:line|page|port|length|range|holds|attempt|\d of)[ =\[]+$`)
	// What follows these is the name of a part of the program, or of its output.
	ofProgram = Pattern(`(?:No module named '|Cannot find (?:module|package) '|(?:^|the |: )feed )$`)
	fileName  = Pattern(`^[\w@./*-]+$`)
	record    = Pattern(`(.)\{.*(?:\}|$)`)
	colour    = Pattern(`\x1b\[[\d;]*m`)
	// A quoted value is kept whole or not at all.
	partValue = Pattern(`\B'[^']*` + Gap + `[^']*'\B`)
	gaps      = Pattern(Gap + `(?:(?:[ ,:;=.-]*|')` + Gap + `)+`)
)

// Gist is what may leave the machine of a line that a scraper wrote, which may hold any part of an item.
// It keeps only what is known to be no data: common words, the names of exceptions, figures and the hosts of URLs.
func Gist(line string) string {
	line = Line(colour().ReplaceAllString(line, ""))
	line = record().ReplaceAllString(line, "${1}{"+Gap+"}")
	var gist strings.Builder
	done := 0
	for _, match := range term().FindAllStringIndex(line, -1) {
		const nearby = 32 // bytes
		start := match[0]
		word := strings.TrimRight(line[start:match[1]], ".!?")
		end := start + len(word)
		before, after := line[max(0, start-nearby):start], line[end:min(len(line), end+nearby)]
		gist.WriteString(line[done:start] + gistOfTerm(before, word, after))
		done = end
	}
	kept := gaps().ReplaceAllString(gist.String()+line[done:], Gap)
	return partValue().ReplaceAllString(kept, "'"+Gap+"'")
}

func gistOfTerm(before, word, after string) string {
	switch {
	case strings.Contains(word, "://"):
		return siteOf(word)
	case word == "", isCommon(word), codeName().MatchString(word), isFigure(before, word, after):
		return word
	case ofProgram().MatchString(before) && fileName().MatchString(word):
		isFile := strings.ContainsAny(word, "./")
		if isFile || strings.HasSuffix(before, "'") {
			return word
		}
	}
	return Gap
}

// isCommon also knows what is put together from common words, such as DropItem and ERR_PROXY_CONNECTION_FAILED.
func isCommon(word string) bool {
	isRare := func(part string) bool { return !vocabulary()[strings.ToLower(part)] }
	return !isRare(word) || plain().MatchString(word) && !slices.ContainsFunc(wordPart().FindAllString(word, -1), isRare)
}

func isFigure(before, word, after string) bool {
	const longestCode, longestCount = len("999"), len("999,999")
	if !count().MatchString(word) {
		return figure().MatchString(word)
	}
	isCode := len(word) <= longestCode && (coded().MatchString(before) || status().MatchString(word+after))
	return isCode || len(word) <= longestCount && placed().MatchString(before) || unit().MatchString(after)
}

// siteOf leaves a URL its host, since its path may name an item.
func siteOf(address string) string {
	parts := site().FindStringSubmatch(address)
	switch {
	case parts == nil:
		return Gap
	case parts[3] == "":
		return parts[1] + parts[2]
	}
	return parts[1] + parts[2] + "/" + Gap
}

// SitesOnly shortens each URL in a text to its host.
func SitesOnly(text string) string { return wholeURL().ReplaceAllStringFunc(text, siteOf) }

// HasWords reports whether a gist has kept anything to read.
func HasWords(gist string) bool { return wordPart().MatchString(gist) }
