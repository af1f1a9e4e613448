// Package incident says which findings explain which, what their cause is, and which of them are one alert.
package incident

import (
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// inhibition is what one fault of a run does to the other figures.
type inhibition struct {
	// by are the figures whose failure is the fault. With falls, only a failure for being too low is.
	by    []metric.Name
	falls bool
	// evenIfDue says that one that passes only by the calendar is too.
	evenIfDue bool
	// sameField says that it reaches only the figures of its own field.
	sameField bool
	of        []metric.Name
	// only, if not nil, says which results of those figures it reaches.
	only   func(*check.Result) bool
	makes  check.Spoilt
	excuse string
}

// damaged stands for a feed of which only a part could be read.
const damaged metric.Name = "damaged"

var (
	ofValues = []metric.Name{metric.Markup, metric.Garbled, metric.NoNumber, metric.NoAmount, metric.Commonest, metric.Scale}
	// ofMix compare a run with the last good one, and go with which items it has.
	ofMix = []metric.Name{
		metric.Equal, metric.Shape, metric.Dates, metric.Lists, metric.Lengths, metric.Begins, metric.Ends,
		metric.Spreading, metric.Zero, metric.Taint,
	}
	ofSameItems = []metric.Name{metric.Rescaled, metric.Changed}
	ofField     = slices.Concat(ofValues, ofMix, ofSameItems, []metric.Name{metric.Rounded})
	ofTurnover  = []metric.Name{metric.New, metric.Gone}
	ofCosts     = []metric.Name{metric.Requests, metric.Duration, metric.Memory}
	// ofWork are those that go with how much of its work a run has done.
	ofWork = slices.Concat(ofField, ofTurnover, ofCosts, []metric.Name{metric.Gap, metric.Capped, metric.Category, metric.Unchanged})
	// ofItems are wrong in such a run too, but too few items or missing values are never for that reason.
	ofItems = []metric.Name{metric.Items, metric.Added, metric.Quiet, metric.Missing, metric.Broken}
)

// inhibitions is applied once, from the top. A failure that has been explained explains no other.
var inhibitions = []inhibition{
	{by: []metric.Name{damaged}, of: append([]metric.Name{metric.Missing}, ofWork...), makes: check.Explained, excuse: "the run's feed is damaged"},
	{by: []metric.Name{damaged}, of: ofItems, makes: check.Unsound, excuse: "the run's feed is damaged"},
	{by: []metric.Name{metric.Repeats}, of: ofWork, makes: check.Explained, excuse: "the run's items repeat"},
	{by: []metric.Name{metric.Repeats}, of: ofItems, makes: check.Unsound, excuse: "the run's items repeat"},
	{by: []metric.Name{metric.Repeats}, of: []metric.Name{metric.Items}, only: isCeiling, makes: check.Explained, excuse: "the run's items repeat"},
	{by: []metric.Name{metric.Items}, falls: true, of: slices.Concat(ofValues, ofCosts, []metric.Name{metric.Category, metric.Missing}), makes: check.Skewed},
	{
		by: []metric.Name{metric.Items}, falls: true, of: []metric.Name{metric.Commonest}, only: isLeftOver,
		makes: check.Explained, excuse: "the items that are left may be of one kind",
	},
	{
		by: []metric.Name{metric.Items}, evenIfDue: true, of: slices.Concat(ofMix, ofTurnover, []metric.Name{metric.Gap, metric.Capped}),
		makes: check.Explained, excuse: "the run has other items than usual",
	},
	{
		by: []metric.Name{metric.Missing}, sameField: true, of: append([]metric.Name{metric.Category, metric.Gap}, ofField...),
		makes: check.Explained, excuse: "too many of its values are missing",
	},
	{
		by: append([]metric.Name{metric.Broken, metric.Missing}, ofValues...), sameField: true, evenIfDue: true, of: slices.Concat(ofMix, ofSameItems),
		makes: check.Explained, excuse: "its values are wrong",
	},
	{by: append([]metric.Name{metric.Rounded}, ofMix...), sameField: true, of: ofSameItems, makes: check.Explained, excuse: "its values are wrong"},
	{
		by: append([]metric.Name{metric.Broken}, ofField...), sameField: true, of: []metric.Name{metric.Category},
		makes: check.Explained, excuse: "its values are wrong",
	},
	{
		by: append([]metric.Name{metric.Missing}, ofField...), of: []metric.Name{metric.Unchanged},
		makes: check.Explained, excuse: "the field that changes may be the one that is broken",
	},
	{by: []metric.Name{metric.Added}, of: append([]metric.Name{metric.Unchanged}, ofTurnover...), makes: check.Explained, excuse: "next to nothing is added"},
	{by: []metric.Name{metric.Category}, of: []metric.Name{metric.Gone}, makes: check.Explained, excuse: "a category is gone"},
}

func isCeiling(r *check.Result) bool { return !r.Falls }

// isLeftOver reports whether a share has risen only because other items were lost.
func isLeftOver(r *check.Result) bool {
	return r.Fails() && r.Value*float64(*r.Batch.Run.Items) < r.Clear*r.Batch.UsualItems
}

// Inhibit marks the results that another fault of their run has spoilt.
func Inhibit(run *crawl.Run, results []*check.Result) {
	if !IsDamaged(run) && !slices.ContainsFunc(results, (*check.Result).Fails) {
		return
	}
	for _, in := range inhibitions {
		faulty, moved := in.fieldsOf(run, results)
		for _, r := range results {
			if in.reaches(r, faulty) && in.makes > r.Spoilt {
				r.Spoilt, r.Excuse = in.makes, in.excuse
			}
			if in.reaches(r, moved) {
				r.Follow()
			}
		}
	}
}

func (in *inhibition) reaches(r *check.Result, fields map[string]bool) bool {
	isNear := len(fields) > 0 && (!in.sameField || fields[r.Figure.Field])
	return isNear && slices.Contains(in.of, r.Figure.Name) && (in.only == nil || in.only(r))
}

// fieldsOf gives those that have the fault, and those in which it has just become the new level.
func (in *inhibition) fieldsOf(run *crawl.Run, results []*check.Result) (faulty, moved map[string]bool) {
	faulty, moved = map[string]bool{}, map[string]bool{}
	if in.by[0] == damaged && IsDamaged(run) {
		faulty[""] = true
	}
	for _, r := range results {
		isFault := (r.Fails() || in.evenIfDue && r.ByCalendar) && r.Spoilt != check.Explained && r.Figure.Doubt == "" && (r.Falls || !in.falls)
		if isFault && slices.Contains(in.by, r.Figure.Name) {
			faulty[r.Figure.Field] = true
		}
		if r.Moves() && slices.Contains(in.by, r.Figure.Name) {
			moved[r.Figure.Field] = true
		}
	}
	return faulty, moved
}

// IsDamaged reports whether some of a run's feed was counted, and some could not be read.
func IsDamaged(run *crawl.Run) bool {
	hasItems := run.Profiled && run.Items != nil && *run.Items > 0 && !run.TableRead
	return hasItems && (run.Blind[crawl.PlaceFeed] != "" || run.FeedCutOff && len(run.Blind) == 0)
}

// Moment is what is known of a source beyond its findings.
type Moment struct {
	// Heard says that people have heard of the earlier alert.
	Heard bool
	// Unfinished says that the latest run is only a start with no end, and TableUnread that the latest ok one's table was not read.
	Unfinished, TableUnread bool
}

// Explains reports whether an open alert of one rule makes an alert of another no news.
func Explains(cause, effect string, m Moment) bool {
	switch effect {
	case "stale":
		return cause == "failed" || cause == "hung" || cause == "process_down"
	case "failed":
		return m.Heard && m.Unfinished && (cause == "stale" || cause == "hung")
	case "gate":
		return cause == "stale"
	case "blind":
		return m.Heard && m.TableUnread && cause == "probe"
	}
	return false
}
