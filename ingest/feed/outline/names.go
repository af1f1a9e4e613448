package outline

import (
	"slices"
	"strings"
	"unicode"

	"crawlwatch/internal/crawl"
)

// No name makes a collection the items. A name can only show that a small one is about the run, and so no rival.
// So a document in another language loses only these exceptions, and its user is asked more often.
var (
	// envelopeNames describe the items beside them, and may well be the larger.
	envelopeNames    = setOf("meta metadata pagination paging facets filters aggregations columns cols fields schema index included")
	bookkeepingNames = setOf(`info stats statistics summary counts totals params parameters args config settings request
		headers header names crs bbox extensions context warnings notes logs debug status version skipped links`)
	failureNames = setOf("error errors failed failures exceptions")
	// runWords mark the plain values that say when, how and with what success the data was fetched.
	runWords = setOf(`count total num page pages offset limit start cursor next previous prev more draw took elapsed
		status success ok code message msg detail error reason version type kind schema source query request generator
		at time timestamp date generated updated modified scraped fetched crawled exported xmlns`)
	statusWords = setOf("status code")
	// errorWords are what else the reply of a server that refuses may have.
	errorWords = setOf("title name description instance path trace correlation ray documentation help retry")
	countWords = setOf("count total num found results items records")
	// columnNames hold the names of the cells of rows, beside the rows.
	columnNames = setOf("columns cols fields headers header")
	// itemElements are XML's names for an entry of any list.
	itemElements = setOf("item result record row product entry doc")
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

// IsFailure recognises a name such as errors or failed_urls.
func IsFailure(key string) bool { return !isID(key) && hasWord(key, failureNames) }

// IsBookkeeping recognises a name for what a run says of itself, such as errors or stats.
func IsBookkeeping(key string) bool {
	words := wordsOf(key)
	if len(words) == 0 || isID(key) {
		return false
	}
	last := words[len(words)-1]
	return IsFailure(key) || envelopeNames[last] || bookkeepingNames[last] || words[0] == "skipped"
}

func describesItems(step Step) bool {
	return envelopeNames[strings.ToLower(strings.TrimLeft(step.Key, "_"))]
}

// isCompound is true for failed_banks, which may be what was scraped, although it is named like bookkeeping.
func isCompound(step Step) bool { return IsBookkeeping(step.Key) && len(wordsOf(step.Key)) > 1 }

// isCount is false for total_pages and store_count, which may be of anything.
func isCount(key string) bool {
	words := wordsOf(key)
	return len(words) > 0 && all(words, func(word string) bool { return countWords[word] })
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
	return itemElements[name] || slices.Contains([]string{name + "s", name + "es", stem + "ies", name + "list", name + "set"}, parent)
}
