package rules

import (
	"fmt"
	"math"

	"crawlwatch/internal/text"
)

const (
	// Until spreadRuns runs are known, the limit is fallbackShare of the median.
	spreadRuns    = 10
	fallbackShare = 0.5
	// The learned share lies spreadMargin under the source's own low point, within these bounds.
	spreadMargin  = 0.15
	loosestShare  = 0.35
	tightestShare = 0.8
	// A source with a looser share than this is noisy, and needs two clear runs to recover.
	noisyShare = 0.7
	// A drop must also exceed counting noise: this many standard deviations of a Poisson count.
	countingSigmas = 2.5
	// A steady decline fails under this share of the level before it began.
	bleedShare = 0.7
)

// volumeLimit is what a run's item count is held against.
type volumeLimit struct {
	median    float64 // of the latest good runs
	expected  float64 // the median, or less at a time that is usually quiet
	share     float64
	least     float64 // fewer items fail
	clear     float64 // this many end an alert
	cleanRuns int
	bleeding  bool
	basis     func() string
	learned   func() string
}

func volumeLimitFor(v runView) volumeLimit {
	history := &v.memory.Volume
	var limit volumeLimit
	if len(history.Good) > 0 {
		limit.median = history.usual(v.Settings)
		limit.expected = limit.median
	}
	switch {
	case len(history.Good) < minBaseline:
		if !incremental(v) {
			limit.clear = fallbackShare * limit.median
		}
	case v.MinVolume != nil:
		limit.setShare(*v.MinVolume)
	default:
		limit.learn(v)
	}
	if v.MinItems != nil && float64(*v.MinItems) > limit.least {
		limit.least, limit.basis, limit.learned = float64(*v.MinItems), say("min_items"), nil
		limit.clear, limit.cleanRuns = limit.least, 1
	}
	return limit
}

// incremental reports whether an empty run is normal for the source, by its settings or else by its history.
func incremental(v runView) bool {
	if v.MinItems != nil {
		return *v.MinItems == 0
	}
	return v.MaxQuiet > 0 || v.memory.Volume.emptyIsUsual()
}

func (l *volumeLimit) setShare(share float64) {
	l.share, l.least = share, math.Round(share*l.expected*1e6)/1e6 // 0.7 × 1000 must be 700
	of, expected := "the median", l.expected
	if l.expected < l.median {
		of = "this time's usual"
	}
	l.basis = func() string { return text.Percent(share) + " of " + of + " " + text.Number(expected) }
}

func (l *volumeLimit) learn(v runView) {
	history, at := &v.memory.Volume, v.run.At()
	factor, cycle := history.season(at)
	l.expected *= factor
	low, runs := history.lowPoint()
	share := fallbackShare
	l.learned = say("Until %d good runs are known, the limit is half the median", spreadRuns)
	if runs >= spreadRuns {
		share = min(max(math.Round((low-spreadMargin)*100)/100, loosestShare), tightestShare)
		l.learned = func() string {
			message := fmt.Sprintf("Learned: over its last %d runs its ordinary lows reach about %s of the usual count",
				runs, text.Percent(math.Round(min(low, 1)*100)/100))
			if cycle != "" {
				message += ", and it is lower at this time of " + cycle
			}
			return message
		}
	}
	if incremental(v) && (runs < spreadRuns || share < noisyShare) && history.hadEmptyLately() {
		l.expected, l.learned = 0, say("Learned: it is often empty, so any count is normal")
		return
	}
	l.setShare(share)

	// A count that never moves has no counting noise, unless it is tiny.
	const tiny = 20
	if noise := l.expected - countingSigmas*math.Sqrt(l.expected); noise < l.least && (share < tightestShare && runs >= spreadRuns || l.expected < tiny) {
		expected := l.expected
		l.least, l.basis = max(noise, 0), func() string { return "the usual " + text.Number(expected) + " less counting noise" }
	}
	l.clear, l.cleanRuns = (l.least+l.expected)/2, 1
	if share < noisyShare && runs >= spreadRuns {
		l.cleanRuns = 2
	}
	if before, days := history.decline(); share >= noisyShare && before >= tiny && bleedShare*before*factor > l.least {
		l.least, l.bleeding = bleedShare*before*factor, true
		l.clear = (l.least + before*factor) / 2
		l.basis = say("%s of the %s it had %d days before its last good run", text.Percent(bleedShare), text.Number(before*factor), days)
		l.learned = say("Learned: it has fallen week after week, so it is held against its level before the decline")
	}
}

func (l volumeLimit) describe(items float64) func() string {
	return func() string {
		message := text.Plural(int64(items), "item")
		if l.least == 0 {
			return message
		}
		message += "; expected at least " + text.Number(math.Ceil(l.least))
		if l.basis != nil {
			message += " (" + l.basis() + ")"
		}
		return message
	}
}
