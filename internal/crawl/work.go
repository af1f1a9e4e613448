package crawl

import (
	"regexp"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// Limits on a run's Work.
const (
	MaxWorkWords     = 24
	MaxWorkWordBytes = 60
)

const (
	smallNumber = `\d{1,3}([/:,-]\d{1,3})?`
	workKey     = `-{0,2}[A-Za-z][A-Za-z_.-]*`
	// dividers are the names of what a crawl is divided by, or its parts are called.
	dividers = `(shard|worker|part|partition|chunk|replica|node|task|index|page|offset|spider|queue|site|shop|store|` +
		`region|zone|country|state|city|market|lang|language|locale|category|section|letter|feed|log|folder)`
)

var (
	numberedWord = text.Pattern(`^(` + workKey + `=)?` + smallNumber + `$`)
	// namedWord matches the rest of what is plainly harmless. A password may look like any other word, such as hunter2.
	namedWord = text.Pattern(`(?i)^(` + strings.Join([]string{
		`\*|-[a-z]|--[a-z][a-z_-]*`,
		`(--)?[a-z][a-z_.-]{2,}=[a-z]{1,12}`,
		`(--)?([a-z]+[_-])*` + dividers + `([_-](id|name))?=[\w.*-]{1,40}`,
		`(` + workKey + `=)?` + dividers + `[_-]?` + smallNumber,
		`(` + workKey + `=)?[a-z*][a-z*_.-]*(\d{1,3}[a-z*_.-]*)?\.(jsonl?|jl|ndjson|csv|tsv|xml|parquet|xlsx|txt|log)(\.gz)?`,
	}, "|") + `)$`)
	dividingFlag = text.Pattern(`(?i)^--([a-z]+[_-])*` + dividers + `([_-](id|name))?$`)
	workTag      = text.Pattern(`^~[0-9a-f]{3}$`)

	// moment matches a date with any time after it, a time alone, a uuid, or the name of a temporary file.
	moment = text.Pattern(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\btmp[._-]?\w{6,}|\d{9,}(\.\d+)?|` +
		`(20\d\d[-_./]?[01]\d[-_./]?[0-3]\d|[0-3]?\d[-./][0-3]?\d[-./]20\d\d)` +
		`(T\d\d([-:]?\d\d){0,2}|[ _-]\d\d([-_:.]?\d\d){1,2})?(\.\d{3,})?(Z|\+\d\d[:-]?\d\d)?|20\d\d-[01]\d\b|\d?\d:\d\d:\d\d`)
	longToken = text.Pattern(`[0-9A-Za-z]{7,}`)
	// randomToken matches a hash, or letters and digits that take turns as no name's do.
	randomToken = text.Pattern(`^[0-9a-f]*(\d[a-f]|[a-f]\d)[0-9a-f]*$|(\d+[A-Za-z]+){2}\d`)
)

// WorkTag stands for a word of Work that may not be kept. A word and its tag have the same one,
// so runs that were stored under different privacy are compared by it. It is too short to test a guess with.
func WorkTag(word string) string {
	const digits = 3
	if workTag().MatchString(word) {
		return word
	}
	return "~" + ValueID(word)[:digits]
}

// IsPlainWork reports whether a word is harmless by its looks. Whether its key names a secret is the door's to say.
func IsPlainWork(word string) bool {
	return len(word) <= MaxWorkWordBytes && (numberedWord().MatchString(word) || namedWord().MatchString(word))
}

// IsWorkValue reports whether an argument is surely the value of the flag before it, and no password after a switch.
func IsWorkValue(flag, argument string) bool {
	return dividingFlag().MatchString(flag) || !strings.Contains(argument, "=") && numberedWord().MatchString(argument)
}

// Work gives the words that a run may keep: the same from one crawl to the next, few, and tags unless they are harmless.
func (p Privacy) Work(words []string, batch string) (kept []string) {
	for _, word := range words {
		if word == "" {
			continue
		}
		if !workTag().MatchString(word) {
			word = steady(word, batch)
		}
		if !IsPlainWork(word) || p.Strict() && !numberedWord().MatchString(word) {
			word = WorkTag(word)
		}
		kept = append(kept, word)
	}
	if len(kept) <= MaxWorkWords {
		return kept
	}
	// Numbers name a part best. The others still tell parts apart as one tag.
	unnumbered := func(word string) bool { return !numberedWord().MatchString(word) }
	kept = slices.Concat(
		slices.DeleteFunc(slices.Clone(kept), unnumbered), slices.DeleteFunc(kept, numberedWord().MatchString))
	return append(kept[:MaxWorkWords-1], WorkTag(strings.Join(kept[MaxWorkWords-1:], " ")))
}

// steady puts * for whatever in a word changes from one crawl to the next.
func steady(word, batch string) string {
	const shortestBatch = 3 // a shorter one is as likely to be the number of a shard
	for before := ""; word != before; {
		before = word
		word = moment().ReplaceAllString(word, "*")
		if len(batch) >= shortestBatch && strings.Contains(word, batch) {
			whole, err := regexp.Compile(`(^|[^0-9A-Za-z])` + regexp.QuoteMeta(batch) + `($|[^0-9A-Za-z])`)
			if err == nil {
				word = whole.ReplaceAllString(word, "${1}*${2}")
			}
		}
		word = longToken().ReplaceAllStringFunc(word, func(token string) string {
			if randomToken().MatchString(token) {
				return "*"
			}
			return token
		})
	}
	return word
}
