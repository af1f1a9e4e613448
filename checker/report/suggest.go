package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

const fixedNote = "# These limits are rounded, and will not tighten with the source as learned ones do.\n"

// Suggest writes a [sources.NAME] block from the history, and says how often it would have alerted.
func (r *Replay) Suggest() string {
	const enough = 5
	header := "[" + toml.Key{"sources", r.Source}.String() + "]\n"
	if len(r.Runs) < enough {
		return fmt.Sprintf("%s# Only %s; limits can be suggested after %d.\n", header, text.Plural(len(r.Runs), r.Noun()), enough)
	}
	first, last := r.Runs[0].At(), r.Runs[len(r.Runs)-1].At()
	suggestions, settings := rules.Suggest(slices.DeleteFunc(slices.Clone(r.replayed), isSkipped))
	suggested, _ := rules.BacktestFrom(settings, nil, r.replayed, rules.Scope{Until: last})

	block := fmt.Sprintf("# Over %s in %s this would have alerted %s; the present rules, %s.\n%s%s",
		text.Plural(len(r.Runs), r.Noun()), text.Span(last.Sub(first)),
		timesUntil(suggested, last), timesUntil(r.Episodes, last), fixedNote, header)
	for _, s := range suggestions {
		block += configLine(s)
	}
	return block
}

// timesUntil counts what fires at one moment once, since that is one alert.
func timesUntil(episodes []rules.Episode, last time.Time) string {
	moments := map[int64]bool{}
	for _, e := range episodes {
		if !e.FiredAt.After(last) {
			moments[e.FiredAt.UnixNano()] = true
		}
	}
	return text.Plural(len(moments), "time")
}

func configLine(s rules.Suggestion) string {
	if s.Fields != nil {
		var entries []string
		for _, field := range slices.Sorted(maps.Keys(s.Fields)) {
			entries = append(entries, toml.Key{field}.String()+" = "+s.Fields[field])
		}
		s.Value = "{ " + strings.Join(entries, ", ") + " }"
	}
	if s.Value == "" {
		return fmt.Sprintf("# %s is best left learned: %s.\n", s.Key, s.Why)
	}
	line := fmt.Sprintf("%-14s = %s  # %s\n", s.Key, s.Value, s.Why)
	if s.Misses != "" {
		line += fmt.Sprintf("# This %s sees less than leaving it unset: it misses %s.\n", s.Key, s.Misses)
	}
	return line
}
