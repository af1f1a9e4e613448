// Package measure turns what a job left behind into its run, whether the job was wrapped or has long ended.
package measure

import (
	"cmp"
	"fmt"
	"slices"

	"crawlwatch/ingest/logs"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// Place is what a feed, a stats file or a table revealed about a run.
type Place struct {
	// Reading outranks the log. Fallback holds only if no other place knows better.
	Reading, Fallback crawl.Reading
	Notes             []string
	// Unwritten says that the run wrote nothing to a feed that was named.
	Unwritten bool
	// CutOff says that a feed ends inside an item.
	CutOff bool
	// Damage is what a standard parser would refuse in a feed whose whole items were counted.
	Damage error
	// Err says why it could not be read.
	Err error
}

// Evidence is all that a job left. The places are in rising order of authority.
type Evidence struct {
	Log    logs.Summary
	LogErr error

	StatsFile Place
	// Stated is what the one who reports the run says of it.
	Stated      crawl.Reading
	Feed, Table Place
	// TableNamesRun says that the table's rows are known to be this run's, and not those of one beside it.
	TableNamesRun bool
}

// LogOptions adapt the reading of a log to a source.
func LogOptions(source *config.Source) logs.Options {
	return logs.Options{Patterns: source.Patterns, SkipPattern: source.SkipPattern}
}

// Runs fills in a finished run's figures, each from the best place that has it, and decides whether it was skipped.
// It returns the run, followed by one for each site or spider that it told apart.
func (e *Evidence) Runs(run crawl.Run) []crawl.Run {
	if run.Status == crawl.OK && e.Log.Skipped && !e.wroteItems() {
		run.Status = crawl.Skipped
		run.Notes = append(run.Notes, "the scraper said that it did no work")
		*e = Evidence{Log: e.Log}
	}
	unread := e.Unread()
	for _, place := range crawl.Places {
		if unread[place] != nil {
			run.NoteBlind(place, unread[place].Error())
		}
	}
	if e.Feed.Damage != nil {
		run.NoteBlind(crawl.PlaceFeed, e.Feed.Damage.Error())
	}
	e.apply(&run)
	parts := partRuns(&run, &e.Log)
	e.compare(&run)
	return append([]crawl.Run{run}, parts...)
}

// Unread says, by place, why any could not be read.
func (e *Evidence) Unread() map[string]error {
	return map[string]error{
		crawl.PlaceLog: e.LogErr, crawl.PlaceStatsFile: e.StatsFile.Err, crawl.PlaceFeed: e.Feed.Err, crawl.PlaceTable: e.Table.Err,
	}
}

func (e *Evidence) wroteItems() bool {
	return logs.ShowsWork(e.Feed.Reading.Figures) || logs.ShowsWork(e.StatsFile.Reading.Figures) ||
		e.TableNamesRun && logs.ShowsWork(e.Table.Reading.Figures)
}

// apply lays the readings over a run in rising order of authority: what was counted outranks what was claimed.
func (e *Evidence) apply(run *crawl.Run) {
	claimed := e.claimedItems()
	if e.Feed.Unwritten && claimed != nil && *claimed > 0 {
		e.Feed.Reading = e.Feed.Fallback
		run.NoteBlind(crawl.PlaceFeed, fmt.Sprintf("%s, but %s", reported(*claimed), e.Feed.Notes[0]))
	}
	run.FeedCutOff = e.Feed.CutOff
	for _, place := range []Place{e.StatsFile, e.Feed, e.Table} {
		if run.Status == crawl.OK {
			run.Apply(place.Fallback)
		}
		run.Notes = append(run.Notes, place.Notes...)
	}
	e.Log.ApplyTo(run, e.StatsFile.Reading)
	for _, reading := range []crawl.Reading{e.Stated, e.Feed.Reading, e.Table.Reading} {
		run.Apply(reading)
	}
	run.BoundNulls()
}

func (e *Evidence) claimedItems() *int64 {
	return cmp.Or(e.Stated.Items, e.Log.Stats.Items, e.StatsFile.Reading.Items, e.Log.Logged().Items)
}

// compare fails a run whose feed lacks most of the items that it reported, and notes any other difference.
func (e *Evidence) compare(run *crawl.Run) {
	claimed, retried := e.claimedItems(), len(run.Attempts) > 1
	counted, place := e.Feed.Reading.Items, crawl.PlaceFeed
	if e.Table.Reading.Items != nil {
		counted, place = e.Table.Reading.Items, crawl.PlaceTable
		run.Reported = claimed
	}
	switch {
	case run.Slice > 0: // the log and the items are not cut at the same item
		return
	case claimed == nil, run.Blind[crawl.PlaceFeed] != "":
		return
	case counted == nil && retried:
		run.Notes = append(run.Notes, "the items are those of the last attempt; name the output with --feed to count them all")
		return
	case counted == nil, *counted == *claimed, retried && *counted > *claimed:
		return
	}
	run.Notes = append(run.Notes, fmt.Sprintf("%s, but the %s holds %s", reported(*claimed), place, text.Number(*counted)))
	// A table may rightly take only the rows that have changed, and one of Scrapy's feeds only some kinds of item.
	asStored := slices.ContainsFunc(e.Log.Feeds, func(feed logs.AnnouncedFeed) bool { return feed.Items == *counted })
	if run.Status == crawl.OK && place == crawl.PlaceFeed && 2**counted < *claimed && !asStored {
		run.Status, run.Reason = crawl.Failed, crawl.ReasonOutputLost
	}
}

func reported(items int64) string {
	if items == 1 {
		return "1 item was reported"
	}
	return text.Plural(items, "item") + " were reported"
}
