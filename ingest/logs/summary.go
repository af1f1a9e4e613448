package logs

import (
	"cmp"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

// Summary is all that a run's output revealed.
type Summary struct {
	// Readings are in rising order of authority. Stats outranks them.
	Readings []crawl.Reading
	Stats    crawl.Reading
	Sites    map[string]*Site
	// Spiders holds each spider's own figures by its label, if several ran and the log tells them apart.
	Spiders  map[string]*Site
	Coverage []crawl.Days
	// Skipped says that the scraper claimed to have done nothing, and logged no work.
	Skipped bool
	// Failure says that the scraper ended badly, whatever its exit code.
	Failure crawl.Reason
	// Unended names a framework that logged the start of a crawl and not its end.
	Unended string
	// Unread says which figure in the log could not be read.
	Unread string
	// Error is an example of those that its requests met. These four are as in crawl.Details.
	Error                     *crawl.Error
	FailingSite, FinishReason string
	NoLinkFollowed            bool

	Feeds   []AnnouncedFeed
	Crawlee bool
	Notes   []string
	Tail    string
	// soFar is the totals of the crawl that has not ended, if there is one.
	soFar crawl.Figures
}

// Summary is read after the streams are closed.
func (r *Reader) Summary() Summary {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	summary := r.summarise()
	summary.Tail = string(stripColours(nil, r.tail))
	return summary
}

// Totals returns what the output has revealed so far. It may be called while the streams are written.
func (r *Reader) Totals() crawl.Figures {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var summary Summary
	if r.options.Sliced {
		summary = r.summariseSlice(new(r.slicing), false)
	} else {
		summary = r.summarise()
	}
	summary.Readings = slices.Insert(summary.Readings, 0, crawl.Reading{Figures: summary.soFar})
	logged := summary.Logged()
	totals := crawl.Figures{Statuses: maps.Clone(logged.Statuses), NetworkErrors: maps.Clone(logged.NetworkErrors)}
	for _, name := range crawl.CountNames {
		count := *logged.Count(name)
		if count != nil {
			*totals.Count(name) = new(*count) // the reader goes on adding to its own
		}
	}
	return totals
}

// partial is what holds for a crawl that was cut off. Its other counts may lag by a minute, and stay unknown.
func partial(soFar crawl.Figures) crawl.Reading {
	figures := crawl.Figures{Statuses: soFar.Statuses, NetworkErrors: soFar.NetworkErrors}
	return crawl.Reading{Origin: "the log so far", Figures: figures}
}

// summariseOwn sums up the lines that the scraper wrote itself. An error counts whether or not its line has an event.
func (r *Reader) summariseOwn(summary *Summary, own events) {
	if r.countsLevels() {
		r.levels.summarise(summary)
		own.errors += r.levels.errors
	}
	own.summarise(summary, &r.options)
}

func (r *Reader) summarise() (summary Summary) {
	r.summariseOwn(&summary, r.events)
	r.scrapy.fuller().summarise(&summary)
	r.scrapy.fuller().traffic.blameProxy(&summary, r.options.Proxied)
	r.crawlee.summarise(&summary)
	r.patterns.summarise(&summary, &r.options)
	if r.scrapy.fuller().opened > 0 || r.crawlee.seen || ShowsWork(summary.Logged()) {
		summary.Skipped = false
	}
	return summary
}

// ShowsWork reports whether figures prove that a run did something.
func ShowsWork(figures crawl.Figures) bool {
	return figures.Items != nil && *figures.Items > 0 || figures.Requests != nil && *figures.Requests > 0
}

// fail notes a bad ending. Lost output is the one to report, if there are several.
func (s *Summary) fail(reason crawl.Reason, note string) {
	if s.Failure != crawl.ReasonOutputLost {
		s.Failure = reason
	}
	s.Notes = append(s.Notes, note)
}

// Logged returns the figures by the log's account alone.
func (s *Summary) Logged() crawl.Figures {
	var run crawl.Run
	s.applyFigures(&run, nil)
	return run.Figures
}

func (s *Summary) applyFigures(run *crawl.Run, others []crawl.Reading) {
	for _, reading := range slices.Concat(s.Readings, others, []crawl.Reading{s.Stats}) {
		run.Apply(reading)
	}
	run.BoundNulls()
}

// ApplyTo gives a run what the output revealed. The other readings outrank all of it but event=stats.
func (s *Summary) ApplyTo(run *crawl.Run, others ...crawl.Reading) {
	s.applyFigures(run, others)
	run.Output, run.Coverage, run.Notes = s.Tail, s.Coverage, slices.Concat(s.Notes, run.Notes)
	run.Error, run.FailingSite, run.FinishReason = cmp.Or(run.Error, s.Error), s.FailingSite, s.FinishReason
	run.NoLinkFollowed = s.NoLinkFollowed
	NoteCrash(run)
	if s.Unread != "" {
		run.NoteBlind(crawl.PlaceLog, s.Unread)
	}
}

// FailIfEndedBadly fails a run that looked like a success.
func (s *Summary) FailIfEndedBadly(run *crawl.Run) {
	switch {
	case run.Status != crawl.OK:
	case s.Failure != "":
		run.Status, run.Reason = crawl.Failed, s.Failure
	case s.Unended != "":
		run.Status, run.Reason = crawl.Failed, crawl.ReasonInterrupted
		run.Notes = append(run.Notes, s.Unended+" logged the start of a crawl and never its end")
	}
}
