package crawl

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// MayHaveCrashed is said of a log whose last lines may be either the rest of an error or the scraper's own.
const MayHaveCrashed = "it is not clear whether the job ended with its last error"

// StoppedEarly is said of work that a TERM or an INT has ended.
const StoppedEarly = "a signal stopped crawl-ingest before it had finished"

// ownPhrases matches what a note or a cause may keep under private fields: our words and the system's, with figures.
// The rest of such a text may quote the scraper.
var ownPhrases = text.Pattern(`(line \d+: )?(` + strings.Join([]string{
	`it is cut off at line \d+`,
	`[\d,]+ damaged lines?`,
	`not valid (JSON|XML)`,
	`it is an HTML web page`,
	`it is not clear where its items are`,
	`it has nothing at the feed_key`,
	`the file is gone`,
	MayHaveCrashed, StoppedEarly,
	`(more memory|longer|larger|deeper|more) than the limit of [\d,.]+ ?(m|[GM]iB|distinct fields)?`,
	`it was last written at [\d :-]+UTC`,
	`[\d,]+ items? (was|were) reported`,
	`(feed|table) holds [\d,]*\d`,
	`this run wrote nothing`,
	`the wrapper was killed before it had measured the run`,
	`(Scrapy|Crawlee) (could not store|logged the start of a crawl and never its end)`,
	`a pipeline dropped [\d,]+ items?`,
	`the lock is held`,
	`set table_timezone|holds dates only|dated in the future`,
	`permission denied|no such (file|table|column)|connection refused|no space left on device`,
}, "|") + `)`)

// finishReasons matches those that Scrapy itself gives.
var finishReasons = text.Pattern(`\b(finished|shutdown|cancelled|start_error|memusage_exceeded|` +
	`closespider_(errorcount|itemcount|pagecount|timeout)(_no_item)?)\b`)

// origins are the places that figures come from, without their paths.
var origins = []string{
	OriginStats, OriginTable, OriginScrapy, OriginEvents, OriginLevels,
	"feed_command", "feed", "stats file", "pattern", "Crawlee statistics", "Crawlee dataset",
}

// OwnCause is a cause without anything that it may quote of the scraper.
func OwnCause(cause string) string {
	return cmp.Or(ownWordsIn(cause), "the cause is withheld, since it may quote a private field")
}

func ownWordsIn(said string) string { return strings.Join(ownPhrases().FindAllString(said, -1), "; ") }

// keepOwnWords gives a bare run what is ours in the texts of a whole one.
func keepOwnWords(whole, bare *Run) {
	if whole.FinishReason != "" {
		bare.FinishReason = strings.Join(finishReasons().FindAllString(whole.FinishReason, -1), ", ")
	}
	for _, note := range whole.Notes {
		isCause := slices.ContainsFunc(Places, func(place string) bool { return strings.HasPrefix(note, blindNote(place)) })
		own := ownWordsIn(note)
		if own != "" && !isCause {
			bare.Notes = append(bare.Notes, own)
		}
	}
	for _, place := range Places {
		if whole.Blind[place] != "" {
			bare.NoteBlind(place, OwnCause(whole.Blind[place]))
		}
	}
	for _, figure := range slices.Concat(CountNames, []string{FigureNulls, FigureStatuses}) {
		origin := whole.Origins[figure]
		i := slices.IndexFunc(origins, func(listed string) bool { return strings.HasPrefix(origin, listed) })
		if i >= 0 {
			bare.Credit(figure, origins[i])
		} else if origin != "" {
			bare.Credit(figure, "its report")
		}
	}
}
