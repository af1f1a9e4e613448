package checker

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// figures gathers one value from each of the latest ok runs that has it.
func (r *Replay) figures(outside string, value func(i int, run *crawl.Run) (float64, bool)) (values []float64) {
	const recent = 100
	for i := len(r.Runs) - 1; i >= 0 && len(values) < recent; i-- {
		if run := &r.Runs[i]; run.Status == crawl.OK && !r.During(run, outside) {
			if v, known := value(i, run); known {
				values = append(values, v)
			}
		}
	}
	slices.Sort(values)
	return values
}

func percentile(sorted []float64, share float64) float64 {
	return sorted[int(math.Round(share*float64(len(sorted)-1)))]
}

func ratio(part, whole *int64) (float64, bool) {
	if part == nil || whole == nil || *whole == 0 {
		return 0, false
	}
	return float64(*part) / float64(*whole), true
}

func wholePercent(share float64) float64 { return min(math.Ceil(share*100-1e-9)/100, 1) }

// suggestion is a config block and the settings that it stands for.
type suggestion struct {
	rules.Settings
	lines []string
}

func (s *suggestion) set(key, value, why string) {
	s.Own, s.lines = append(s.Own, key), append(s.lines, fmt.Sprintf("%-14s = %s  # %s", key, value, why))
}

// Suggest writes a [sources.NAME] block from the history, and says how often it would have alerted.
func (r *Replay) Suggest() string {
	const enough = 5
	header := "[" + toml.Key{"sources", r.Source}.String() + "]\n"
	if len(r.Runs) < enough {
		return fmt.Sprintf("%s# Only %s; limits can be suggested after %d.\n", header, text.Plural(len(r.Runs), "run"), enough)
	}
	s := &suggestion{Settings: rules.Settings{Listed: true}}
	r.suggestTimes(s)
	r.suggestVolume(s)
	r.suggestErrors(s)
	r.suggestNulls(s)
	first, last := r.Runs[0].At(), r.Runs[len(r.Runs)-1].At()
	episodes, _ := rules.Backtest(&s.Settings, r.Runs, last)
	current := slices.DeleteFunc(slices.Clone(r.Episodes), func(e rules.Episode) bool { return e.FiredAt.After(last) })
	return fmt.Sprintf("# Over %s in %s this would have alerted %s; the present rules, %s.\n%s%s\n", text.Plural(len(r.Runs), "run"),
		text.Span(last.Sub(first)), text.Plural(len(episodes), "time"), text.Plural(len(current), "time"), header, strings.Join(s.lines, "\n"))
}

func (r *Replay) suggestTimes(s *suggestion) {
	span := func(seconds float64) string { return text.Span(time.Duration(seconds * float64(time.Second))) }
	limit := func(seconds float64) (time.Duration, string) {
		message := span(math.Ceil(seconds/60) * 60)
		exact, _ := text.ParseDuration(message) // Span writes what it reads
		return exact, fmt.Sprintf("%q", message)
	}
	var message string
	if gaps := r.figures("failed", func(i int, run *crawl.Run) (float64, bool) {
		return run.At().Sub(r.Runs[max(i-1, 0)].At()).Seconds(), i > 0
	}); len(gaps) > 0 {
		usual, long := percentile(gaps, 0.5), percentile(gaps, 0.95)
		s.MaxAge, message = limit(long + usual/2 + 900)
		s.set("max_age", message, "it runs every "+span(usual)+", and at times after "+span(long))
	}
	if took := r.figures("duration", func(_ int, run *crawl.Run) (float64, bool) {
		took, known := run.Duration()
		return took.Seconds(), known
	}); len(took) > 0 {
		s.MaxDuration, message = limit(max(2*percentile(took, 0.95), percentile(took, 0.5)+300))
		s.set("max_duration", message, "it usually takes "+span(percentile(took, 0.5)))
	}
}

func (r *Replay) suggestVolume(s *suggestion) {
	var good []float64
	var shares []float64
	empty := 0
	for i := range r.Runs {
		run := &r.Runs[i]
		switch {
		case run.Status != crawl.OK || run.Items == nil || r.During(run, "volume"):
		case *run.Items == 0:
			empty++
		default:
			if len(good) >= 3 {
				shares = append(shares, float64(*run.Items)/percentile(slices.Sorted(slices.Values(good[max(0, len(good)-7):])), 0.5))
			}
			good = append(good, float64(*run.Items))
		}
	}
	if empty > 0 {
		s.MinItems = new(int64(0))
		s.set("min_items", "0", text.Plural(empty, "run")+" found nothing, with no sign of a fault")
	} else if len(shares) > 0 {
		slices.Sort(shares)
		low := min(percentile(shares, 0.03), 1)
		s.MinVolume = new(min(max(math.Floor((low-0.1)*20)/20, 0.1), 0.8))
		s.set("min_volume", fmt.Sprintf("%q", text.Percent(*s.MinVolume)), "of the median; its low runs reach "+text.Percent(low))
	}
}

func (r *Replay) suggestErrors(s *suggestion) {
	// These two look at every ok run: a source that always has a few is always inside an episode.
	if rates := r.figures("failed", func(_ int, run *crawl.Run) (float64, bool) { return ratio(run.Errors, run.Items) }); len(rates) > 0 {
		high := percentile(rates, 0.9)
		s.MaxErrorRate = new(wholePercent(max(2*high, 0.02)))
		s.set("max_error_rate", fmt.Sprintf("%q", text.Percent(*s.MaxErrorRate)), "9 runs in 10 have at most "+text.Percent(high))
	}
	if counts := r.figures("failed", func(_ int, run *crawl.Run) (float64, bool) { return ratio(run.HTTP429, new(int64(1))) }); len(counts) > 0 {
		high := percentile(counts, 0.9)
		s.Max429 = &rules.Limit429{Value: 2 * high}
		s.set("max_429", fmt.Sprintf("%.0f", s.Max429.Value), "9 runs in 10 have at most "+text.Number(high))
	}
}

func (r *Replay) suggestNulls(s *suggestion) {
	var latest map[string]int64
	for i := len(r.Runs) - 1; i >= 0 && len(latest) == 0; i-- {
		latest = r.Runs[i].Nulls
	}
	var entries []string
	s.MaxNullShare = map[string]float64{}
	for _, field := range slices.Sorted(maps.Keys(latest)) {
		shares := r.figures("null_share", func(_ int, run *crawl.Run) (float64, bool) {
			missing, listed := run.Nulls[field]
			share, known := ratio(&missing, run.Items)
			return share, known && listed
		})
		if len(shares) > 0 && percentile(shares, 0.95) < 0.7 && field != rules.Any {
			s.MaxNullShare[field] = wholePercent(percentile(shares, 0.95) + 0.1)
			entries = append(entries, fmt.Sprintf("%s = %q", toml.Key{field}, text.Percent(s.MaxNullShare[field])))
		}
	}
	if len(entries) > 0 {
		s.set("max_null_share", "{ "+strings.Join(entries, ", ")+" }", "10 points above each field's high runs")
	}
}
