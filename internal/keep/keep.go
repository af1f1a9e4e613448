// Package keep is the one door through which runs and heartbeats reach a spool, a server or a database.
package keep

import (
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

const maxEntries = 20

// Run builds the run to store: the bare one, and each text that is listed here, masked and bounded.
// It changes nothing in the run that it is given, and a second time it changes nothing at all.
func Run(given crawl.Run, privacy crawl.Privacy) crawl.Run {
	given.Batch, given.Work = maskedBatch(given.Batch), maskedWork(given.Work)
	run := privacy.Withhold(given)
	items := newItemFilter(&given, privacy.Ignore)
	if items.wereReadWithIgnored() {
		run.Samples, run.Examples, run.Profile = nil, nil, run.Profile.Without(privacy.Ignore.Match)
	}
	said := func(content string) string { return masked(items.cut(content)) }

	kept := run.Bare()
	kept.Nulls, kept.Sinks = run.Nulls, run.Sinks
	kept.Batch, kept.Work = run.Batch, privacy.Work(run.Work, run.Batch)
	kept.Host = text.Clip(masked(run.Host), crawl.MaxNameBytes)
	kept.ItemsFound, kept.FinishReason, kept.FailingSite = masked(run.ItemsFound), masked(run.FinishReason), masked(run.FailingSite)
	kept.Notes, kept.Samples = eachOf(run.Notes, said), eachOf(run.Samples, masked)
	kept.Origins = valuesOf(run.Origins, masked)
	kept.Examples = valuesOf(run.Examples, func(examples []string) []string { return eachOf(examples, masked) })
	kept.Profile = profile(run.Profile)
	if run.Output != "" {
		// Twice what is stored is masked, so that a secret on the cut is whole.
		output := items.withoutDumps(text.Tail(run.Output, 2*crawl.MaxOutputBytes))
		kept.Output = text.Tail(secret.Scrub(output), crawl.MaxOutputBytes)
	}
	if run.ItemsAt != nil {
		kept.ItemsAt = new(*run.ItemsAt)
		kept.ItemsAt.Key = text.Clip(masked(run.ItemsAt.Key), crawl.MaxNameBytes)
	}
	if run.Error != nil {
		kept.Error.Line = said(run.Error.Line)
	}
	for _, place := range crawl.Places {
		if run.Blind[place] != "" {
			kept.SetBlind(place, said(run.Blind[place]))
		}
	}
	return kept
}

// Beat builds the heartbeat to store.
func Beat(given crawl.Heartbeat, privacy crawl.Privacy) crawl.Heartbeat {
	beat := privacy.WithholdBeat(given)
	return crawl.Heartbeat{
		Source: beat.Source, RunID: beat.RunID, UpdatedAt: beat.UpdatedAt, Pulse: beat.Pulse, Totals: beat.Totals,
		Phase:  text.Clip(text.Line(masked(beat.Phase)), crawl.MaxNameBytes),
		Detail: masked(itemFilter{ignore: privacy.Ignore}.withoutDumps(beat.Detail)),
	}
}

func masked(content string) string {
	if content == "" {
		return ""
	}
	return text.Clip(secret.Scrub(text.Clip(content, secret.MaxUnscrubbedBytes)), crawl.MaxDetailBytes)
}

func eachOf(texts []string, keep func(string) string) (kept []string) {
	for _, content := range texts[:min(len(texts), maxEntries)] {
		kept = append(kept, keep(content))
	}
	return kept
}

func valuesOf[K comparable, V any](byKey map[K]V, keep func(V) V) map[K]V {
	if byKey == nil {
		return nil
	}
	kept := make(map[K]V, len(byKey))
	for key, value := range byKey {
		kept[key] = keep(value)
	}
	return kept
}
