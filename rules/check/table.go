package check

import (
	"fmt"
	"math"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

const (
	// A larger loss than this stays open until it is mended or accepted.
	mildLoss = 0.25
	// A size needs this many good runs, since a job's first ones are often trials.
	trialRuns = 10
	// A wait needs this many that have ended.
	fewWaits = 6
	// Only large changes of a field's values count, so that many fields raise no more false alerts than few.
	valuesRise = 0.25

	// runAccept is no use against a limit that is set, so the key takes its place in the advice.
	runAccept = "run crawl-checker accept"
	acceptIt  = " If it is real, " + runAccept + "."
	// With no evidence of a cause, the advice is where to look.
	compareItems = "See the change with crawl-checker diff." + acceptIt
	// ReadRun is one sentence for all rules, so that an alert says it once.
	ReadRun = "Read the run with crawl-checker show."
)

var anyChange = math.Inf(1)

// badShare is the model of a share that is better the smaller it is.
func badShare(least, mild float64) series.Model {
	return series.Model{Kind: series.Share, Least: least, Mild: mild, WarmUp: series.Few}
}

// steady is the model of a share that compares a run with the last good one.
func steady(least, mild float64) series.Model {
	return series.Model{Kind: series.Share, Least: least, Mild: mild, WarmUp: trialRuns, Steady: true}
}

// cost is the model of what a run takes. Slack keeps small jobs from alerting.
func cost(slack float64) series.Model {
	const times, mild = 3, 6
	return series.Model{Kind: series.Size, Times: times, Least: slack, Mild: mild, WarmUp: trialRuns}
}

// These have uses beyond the table.
var (
	Floor = &Check{
		Rule: "volume", Figure: metric.Items, Unit: Count, Also: "min_volume", Expected: true,
		Model: series.Model{Kind: series.Count, Falls: true, Times: 1 / 0.78, Mild: 1 / (1 - mildLoss)},
		Grave: collapsed, Title: "volume dropped", Label: "Items", Lacks: "its items", Says: saysFew, Amend: amendFew,
		Usually: "it usually has %s items, and had at least %s",
		Advice:  compareItems,
	}
	Blocked = &Check{
		Rule: "blocked", Figure: metric.Refused, Key: Key{Name: "max_blocked"},
		// A scraper that rotates proxies lives with many refusals.
		Model: series.Model{Kind: series.Share, Least: 0.05, Mild: mildLoss, WarmUp: series.Few, Provisional: 0.9},
		Grave: mostlyLost, Label: "Refused", Lacks: "its HTTP statuses", Says: saysRefused,
		Usually: "usually %s of its responses are refusals or server errors, and at most %s",
		Gauge:   Gauge{"source_blocked_ratio", "Share of the responses that were refusals or server errors."},
	}
	RateLimited = &Check{
		Rule: "http_429", Figure: metric.RateLimited, Key: Key{Name: "max_429", Unit: Count}, Expected: true,
		Model: series.Model{Kind: series.Share, Mild: 0.01, Wary: true},
		Label: "429s", Lacks: "its 429s", Says: saysRateLimited,
		Usually: "usually %s of its requests get status 429, and at most %s",
	}
	Errors = &Check{
		Rule: "error_rate", Figure: metric.Errors, Key: Key{Name: "max_error_rate"}, Default: new(0.05), Expected: true,
		Model: series.Model{Kind: series.Size, Times: 2, Least: 0.01},
		Title: "too many errors", Label: "Errors", Lacks: "its errors together with items or requests", Says: saysErrors,
		Usually: "its errors are usually %s of its items, and at most %s",
		Advice:  ReadRun,
		Gauge:   Gauge{"source_error_ratio", "Errors divided by items in the latest ok run."},
	}
	Repeats = &Check{
		Rule: "duplicates", Figure: metric.Repeats, Key: Key{Name: "max_duplicates"}, Also: "key", Model: badShare(0.2, mildLoss),
		Title: "items repeat", Label: "Repeated", Lacks: "its values, which takes a feed or a table", Says: saysRepeats,
		Usually: "usually %s of its items repeat, and at most %s",
		Advice:  compareItems,
		Gauge:   Gauge{"source_duplicate_ratio", "Share of items that repeat another in the latest ok run."},
	}
	Missing = &Check{
		Rule: "null_share", Figure: metric.Missing, Key: Key{Name: "max_null_share", PerField: true},
		Model: badShare(0.15, mildLoss),
		Title: "%s is missing", Label: "Missing", Says: saysMissing,
		Usually: "it is usually missing in %s of items, and in at most %s",
		Advice:  compareItems,
		Gauge:   Gauge{"source_null_ratio", "Share of items that lack a field."},
	}
	Duration = &Check{
		Rule: "duration", Figure: metric.Duration, Unit: Seconds, Key: Key{Name: "max_duration", Unit: Seconds},
		Model: cost((5 * time.Minute).Seconds()),
		Title: "runs are too slow", Label: "Duration", Lacks: "both its start and its end", Says: saying("The run took %s"),
		Usually: "it usually takes %s, and at most %s",
		Advice:  ReadRun + acceptIt,
	}
)

// Table lists the checks: the likeliest cause of the others first, and in a rule the more telling first.
var Table = identified([]*Check{
	RateLimited,
	Blocked,
	Repeats,
	Floor,
	{
		Rule: "volume", Figure: metric.Items, Unit: Count, Key: Key{Name: "min_items", Unit: Count}, OnlySet: true,
		Model: series.Model{Kind: series.Count, Falls: true}, AtOnce: true,
		Grave: collapsed, Title: "volume dropped", Label: "Items", Lacks: "its items", Says: saysFew, Amend: amendFew,
		Advice: compareItems,
	},
	{
		Rule: "volume", Figure: metric.Items, Unit: Count, Key: Key{Name: "max_items", Unit: Count},
		// It leaves room for a live list that swells fivefold. A small source may be a trial that is about to be let loose.
		Model: series.Model{Kind: series.Count, Times: 7, Mild: anyChange, WarmUp: trialRuns, Smallest: 20},
		Title: "far more items than usual", Label: "Items", Lacks: "its items", Says: saysMany, Amend: amendMany,
		Usually: "it usually has %s items, and had at most %s", Advice: compareItems,
	},
	{
		// What is new varies far more than the whole does.
		Rule: "volume", Figure: metric.Added, Unit: Count,
		Model: series.Model{Kind: series.Count, Falls: true, Times: 4, WarmUp: 5},
		Title: "next to nothing is added", Label: "Items added", Says: saysAdded,
		Usually: "it usually adds %s items, and added at least %s",
		Advice:  ReadRun + acceptIt,
	},
	{
		Rule: "volume", Figure: metric.Capped, Model: steady(0.5, anyChange),
		Title: "the list seems cut off", Says: saysCapped, Amend: amendCapped,
		Advice: "Check whether the site now ends its list there, and split the search if it does." + acceptIt,
	},
	{
		Rule: "volume", Figure: metric.Quiet, Unit: Seconds, Key: Key{Name: "max_quiet", Unit: Seconds},
		Model: series.Model{
			Kind: series.Size, Wait: 3, Times: 10, Least: crawl.Day.Seconds(),
			WarmUp: fewWaits, Provisional: 30 * crawl.Day.Seconds(),
		},
		Title: "nothing new for too long", Lacks: "its items", Says: saying("0 items, and none for %s"), Amend: amendQuiet,
		Usually: "it usually finds something every %s, and waited at most %s",
		Advice:  "Check whether the site has really published nothing.",
	},
	Errors,
	{
		// A dropped item is lost whole, so a smaller rise matters than for one missing field.
		Rule: "dropped", Figure: metric.Dropped, Key: Key{Name: "max_dropped"}, Model: badShare(0.05, mildLoss),
		Title: "items are being dropped", Label: "Dropped", Lacks: "its dropped items", Says: saysDropped,
		Usually: "it usually drops %s of its items, and at most %s",
		Advice:  "See why the pipeline rejects them with crawl-checker show." + acceptIt,
	},
	Missing,
	{
		Rule: "null_share", Figure: metric.Gap, Model: steady(0.85, 0),
		Title: "%s is missing in one category", Label: "Missing in one category", Says: saysFault, Amend: amendGap,
		Usually: "it is usually %s, and was at most %s",
		Advice:  compareItems,
	},
	{
		Rule: "fields", Figure: metric.Fields, Unit: Count,
		Model: series.Model{Kind: series.Size, Times: 1.5, Least: 4, Mild: anyChange, WarmUp: series.Few},
		Title: "far more fields than usual", Label: "Fields", Lacks: "its fields", Says: saysFields,
		Usually: "its items usually have %s fields, and had at most %s",
		Advice:  compareItems,
	},
	{
		Rule: "values", Figure: metric.Broken, Key: Key{Name: "expect", PerField: true}, OnlySet: true,
		Title: "%s is not as expected", Label: "Not as expected", Says: saysBroken, Trait: crawl.TraitBroken,
		Advice: "See the examples with crawl-checker show. If such values are right, change expect.",
	},
	ofValues(metric.Markup, badShare(valuesRise, mildLoss), crawl.TraitMarkup, "%s holds markup", "With markup", "hold markup"),
	// Few words have an accent, and a healthy feed has next to no garbled ones.
	ofValues(metric.Garbled, badShare(0.05, 0), crawl.TraitGarbled, "%s is garbled", "Garbled", "have garbled characters"),
	ofValues(metric.NoNumber, badShare(valuesRise, mildLoss), crawl.TraitNoNumber,
		"%s is no longer a number", "Not a number", "are not numbers"),
	ofValues(metric.NoAmount, badShare(valuesRise, mildLoss), crawl.TraitNoNumber,
		"%s is no longer an amount", "Not an amount", "are not amounts"),
	ofValues(metric.Commonest, badShare(valuesRise, mildLoss), crawl.TraitCommonest,
		"one value has taken over %s", "Share of the commonest value", "are the same"),
	ofScale(false),
	ofScale(true),
	ofValues(metric.Rounded, series.Model{Kind: series.Share, Least: valuesRise, WarmUp: 1}, "",
		"%s has lost digits", "Rounded", "are long whole numbers written as floats, as in 9.9e+9"),
	ofSteps(metric.Equal, 0.6, "%s holds another field's values", "Same as another field", saysEqual),
	ofSteps(metric.Lengths, 0.6, "%s has changed its length", "Of another length", saysLengths),
	ofSteps(metric.Shape, 0.5, "%s has changed its shape", "In another shape", saysShape),
	ofSteps(metric.Dates, 0.3, "%s has other dates than usual", "Dates out of range", saysDates),
	ofSteps(metric.Lists, 0.6, "%s has another number of entries", "Lists of another length", saysLists),
	ofSteps(metric.Begins, 0.5, "%s begins differently", "With another beginning", saysAffix("begin")),
	ofSteps(metric.Ends, 0.5, "%s ends differently", "With another ending", saysAffix("end")),
	ofSpreading(),
	ofSteps(metric.Zero, 0.12, "%s is 0 too often", "Zero", saysZero),
	ofSteps(metric.Taint, 0.85, "%s is wrong in one category", "Wrong in one category", saysFault),
	ofSteps(metric.Rescaled, 0.6, "%s has changed by one factor", "Changed by one factor", saysRescaled),
	ofSteps(metric.Changed, 0.45, "%s has changed in too many items", "Changed in the same items", saysChanged),
	{
		Rule: "segment", Figure: metric.Category, Also: "segment_by",
		Model: series.Model{Kind: series.Share, Falls: true, Times: 5, Mild: mildLoss, WarmUp: 1},
		Title: "a value of %s is gone or has collapsed", Label: "Category", Says: saysLost, Amend: amendLost,
		Usually: "it usually has %s of the items, and had at least %s",
		Advice:  compareItems,
		Gauge:   Gauge{"source_segment_lost_ratio", "Share of the usual items that a field's lost categories held."},
	},
	ofTurnover(metric.New, false, "far more items are new than usual", "New items"),
	ofTurnover(metric.Gone, false, "far more items are gone than usual", "Gone items"),
	ofTurnover(metric.New, true, "far fewer items are new than usual", "New items"),
	ofTurnover(metric.Gone, true, "far fewer items are gone than usual", "Gone items"),
	{
		Rule: "frozen", Figure: metric.Unchanged, Unit: Seconds, Key: Key{Name: "max_unchanged", Unit: Seconds},
		Model: series.Model{Kind: series.Size, Wait: 2.5, WarmUp: fewWaits}, AtOnce: true,
		Title: "content is frozen", Lacks: "its values, which takes a feed or a table", Says: saysFrozen,
		Usually: "its content usually stands still for %s, and did for at most %s",
		Advice:  "Compare its items with the site. If that really stands still, " + runAccept + ".",
		Gauge:   Gauge{"source_unchanged_seconds", "How long the content had stood still at the latest ok run."},
	},
	{
		Rule: "requests", Figure: metric.Requests, Unit: Amount, Key: Key{Name: "max_requests", Unit: Count},
		Model: series.Model{Kind: series.Size, Times: 3, Least: 100, Mild: 6, WarmUp: series.Few},
		Title: "far more requests than usual", Label: "Requests", Lacks: "its requests", Says: saying("The run made %s requests"),
		Usually: "it usually makes %s requests for each item, and made at most %s",
		Advice:  ReadRun + acceptIt,
		Gauge:   Gauge{"source_requests", "Requests of the latest ok run that reported them."},
	},
	Duration,
	{
		Rule: "overlap", Figure: metric.Skips, Unit: Count, Default: new(2.0), Model: series.Model{Kind: series.Size},
		AtOnce: true, CleanRuns: 3, Title: "runs keep being skipped", Says: saysSkipped,
		Advice: "An earlier run still holds the lock: see whether it hangs, or give the job more time between starts. " +
			`If it is meant to run back to back, set disable = ["overlap"].`,
	},
	{
		Rule: "memory", Figure: metric.Memory, Unit: Bytes, Key: Key{Name: "max_memory", Unit: Bytes}, Model: cost(100 << 20),
		Title: "memory use is too high", Label: "Peak memory", Lacks: "its peak memory", Says: saysMemory, Amend: amendBound,
		Usually: "it usually peaks at %s or less, and at most at %s",
		Advice:  ReadRun + acceptIt,
		Gauge:   Gauge{"source_peak_memory_bytes", "Peak memory of the latest ok run that reported it."},
	},
})

func ofValues(figure metric.Name, model series.Model, trait crawl.Trait, title, label, says string) *Check {
	return &Check{
		Rule: "values", Figure: figure, Model: model, Trait: trait, Title: title, Label: label,
		Says: saysShare(says), Amend: amendValues, Usually: "it is usually %s, and was at most %s", Advice: compareItems,
	}
}

func ofSteps(figure metric.Name, least float64, title, label string, says func(*Result) string) *Check {
	c := ofValues(figure, steady(least, mildLoss), "", title, label, "")
	c.Says = says
	return c
}

// ofSpreading sees one broken template among many, which is too little for Commonest.
func ofSpreading() *Check {
	model := steady(0.06, mildLoss)
	model.Times = 3
	return ofValues(metric.Spreading, model, crawl.TraitCommonest, "one value is spreading in %s", "Share of one among varied values", "are the same")
}

func ofTurnover(figure metric.Name, falls bool, title, label string) *Check {
	model := steady(0.45, 0)
	model.Falls = falls
	return &Check{
		Rule: "turnover", Figure: figure, Model: model, Title: title, Label: label, Says: saysTurnover,
		Lacks: "enough items with a key", Usually: "it is usually %s, and went as far as %s",
		Advice: compareItems,
		Gauge:  Gauge{"source_turnover_ratio", "Share of the items that were new in the latest ok run, or that were gone if only that failed."},
	}
}

func ofScale(falls bool) *Check {
	model := series.Model{Kind: series.Size, Falls: falls, Times: 8, WarmUp: series.Few}
	c := ofValues(metric.Scale, model, crawl.TraitUsualSize, "%s has changed scale", "Median size", "")
	c.Unit, c.Says, c.Usually = Amount, saysScale, ""
	return c
}

// figureNumbers numbers the figures that have checks from 1, and checksOfFigure counts those checks.
var (
	figureNumbers  = map[metric.Name]int{}
	checksOfFigure = []int{0}
)

// identified names each check's series, and numbers its figure.
func identified(checks []*Check) []*Check {
	seen := map[string]int{}
	for _, c := range checks {
		c.id = c.Rule + "." + string(c.Figure)
		seen[c.id]++
		if seen[c.id] > 1 {
			c.id = fmt.Sprint(c.id, seen[c.id])
		}
		if figureNumbers[c.Figure] == 0 {
			figureNumbers[c.Figure], checksOfFigure = len(checksOfFigure), append(checksOfFigure, 0)
		}
		c.figure = figureNumbers[c.Figure]
		checksOfFigure[c.figure]++
	}
	return checks
}
