package outline

import (
	"slices"
	"strings"
	"unicode"

	"crawlwatch/internal/crawl"
)

// role is what a collection's name says about it. Shape alone cannot tell {"jobs":[]} from {"tags":[]}.
type role int

// The roles, from the likeliest place for the items to the least likely.
const (
	usual    role = iota // where envelopes keep their items
	ordinary             // any other name
	part                 // what one record has several of
	metadata
	failure // never the items, even if there is nothing else
)

var (
	usualNames = setOf("items results records rows data products entries hits edges nodes docs")
	// usualElements are XML's names for one item.
	usualElements = setOf("item result record row product entry doc")
	partNames     = setOf(`tags keywords categories labels topics breadcrumbs images photos pictures media thumbnails
		attachments links references related authors creators body paragraphs sections blocks attributes properties
		specs specifications options sizes colors colours variants offers prices reviews ratings comments sources
		languages genres category author link tag keyword image value coordinates`)
	metadataNames = setOf(`meta metadata info pagination paging facets filters aggregations stats statistics summary
		counts totals params parameters args config settings request headers header columns cols fields schema index
		names crs bbox included extensions context warnings notes logs debug status version skipped`)
	failureNames = setOf("error errors failed failures exceptions")
	// requestWords tell failed_urls, which is about the run, from failed_banks, which may be what was scraped.
	requestWords = setOf("urls links pages requests ids items records rows messages details list log")
	// runWords mark the plain values that say when, how and with what success the data was fetched.
	runWords = setOf(`count total num page pages offset limit start cursor next previous prev more draw took elapsed
		status success ok code message msg detail error reason version type kind schema source query request generator
		at time timestamp date generated updated modified scraped fetched crawled exported xmlns`)
	statusWords = setOf("status code")
	// errorWords are what else the reply of a server that refuses may have.
	errorWords = setOf("title name description instance path trace correlation ray documentation help retry")
	countWords = setOf("count total num found")
	// notItemWords mark a count of something else.
	notItemWords = setOf("page pages new added removed changed")
	// columnNames hold the names of the cells of rows, beside the rows.
	columnNames = setOf("columns cols fields headers header")
)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

// wordsOf splits total_pages, totalPages and "Total pages" alike.
func wordsOf(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range key {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

func hasWord(key string, set map[string]bool) bool {
	return slices.ContainsFunc(wordsOf(key), func(word string) bool { return set[word] })
}

func roleOf(key string) role {
	words := wordsOf(key)
	if len(words) == 0 || isID(key) && len(words) > 1 {
		return ordinary
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case usualNames[strings.ToLower(key)]:
		return usual
	case failureNames[last], failureNames[first] && requestWords[last]:
		return failure
	case metadataNames[last], first == "skipped", failureNames[first], key == "_links":
		return metadata
	case partNames[last]:
		return part
	}
	return ordinary
}

func describesRun(key string) bool { return !isAddress(key) && hasWord(key, runWords) }

// isPlural is false for address, bonus and basis.
func isPlural(key string) bool {
	stem, endsInS := strings.CutSuffix(strings.ToLower(key), "s")
	return endsInS && stem == strings.TrimRight(stem, "sui")
}

// isIdentity recognises the keys by which a record names itself, such as url, title and productId.
func isIdentity(key string) bool {
	words := wordsOf(key)
	return len(words) > 0 && (slices.Contains(crawl.IdentityKeys, words[len(words)-1]) || words[0] == "headline")
}

func isAddress(key string) bool { return strings.Contains(key, "/") }

// isID recognises a key that is itself data, such as 4711, 2026-01-05, AAPL or a URL.
func isID(key string) bool {
	const longestSymbol = 6
	isSymbol := len(key) > 1 && len(key) <= longestSymbol && key == strings.ToUpper(key) && key != strings.ToLower(key)
	return isSymbol && !isIdentity(key) || isAddress(key) || strings.ContainsFunc(key, unicode.IsDigit)
}

// IsListElement reports whether an XML element is an entry of a list even when it occurs once, as <job> is in <jobs>.
func IsListElement(name, parent string) bool {
	name, parent = strings.ToLower(name), strings.ToLower(parent)
	stem := strings.TrimSuffix(name, "y")
	return usualElements[name] || slices.Contains([]string{name + "s", name + "es", stem + "ies", name + "list", name + "set"}, parent)
}
