// Package measure turns what a job left behind into its run, whether the job was wrapped or has long ended.
package measure

import (
	"fmt"

	"crawlwatch/ingest/internal/logs"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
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
	// Err says why it could not be read.
	Err error
}

// Evidence is all that a job left. The places are in rising order of authority.
type Evidence struct {
	Log    logs.Summary
	LogErr error

	StatsFile, Feed, Table Place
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
	e.apply(&run)
	secret.ScrubRun(&run)
	return append([]crawl.Run{run}, partRuns(&run, &e.Log)...)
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

// apply lays the readings over a run in rising order of authority.
func (e *Evidence) apply(run *crawl.Run) {
	logged := e.Log.Logged().Items
	if e.Feed.Unwritten && logged != nil && *logged > 0 {
		e.Feed.Reading = e.Feed.Fallback
		run.NoteBlind(crawl.PlaceFeed, fmt.Sprintf("the log tells of %s, but %s", text.Plural(*logged, "item"), e.Feed.Notes[0]))
	}
	run.FeedCutOff = e.Feed.CutOff
	var readings []crawl.Reading
	for _, place := range []Place{e.StatsFile, e.Feed, e.Table} {
		if run.Status == crawl.OK {
			run.Apply(place.Fallback)
		}
		readings = append(readings, place.Reading)
		run.Notes = append(run.Notes, place.Notes...)
	}
	written := e.Table.Reading
	if written.Items == nil {
		written = e.Feed.Reading
	}
	retried := len(run.Attempts) > 1
	emptyFeed := written.Items != nil && *written.Items == 0 && written.Origin != crawl.OriginTable
	if emptyFeed || retried && written.Items != nil {
		e.Log.Stats.Items = nil // it knows of the last attempt only, or of items that went nowhere
	}
	e.Log.ApplyTo(run, readings...)

	switch {
	case logged == nil:
	case written.Items == nil && retried:
		run.Notes = append(run.Notes, "the items are those of the last attempt; name the output with --feed to count them all")
	case written.Items != nil && *written.Items != *logged && !retried:
		run.Notes = append(run.Notes, fmt.Sprintf("the log tells of %s, but the %s holds %s; the count is from the %s",
			text.Plural(*logged, "item"), written.Origin, text.Number(*written.Items), run.Origins[crawl.FigureItems]))
	}
}
