package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	// A source that is never stored counts as gone after this long without a refusal, which outlasts a weekly job's gap.
	refusedPatience = 8 * crawl.Day
	// namelessPatience is for reports that name no source, so that no stored run can show them mended.
	namelessPatience = 26 * time.Hour
	// retryPatience is how long a client has to send again what a busy server did not take.
	retryPatience = time.Hour
	// A doubtful request that comes again after this long is a job's, and no passer-by's.
	recurrence = 30 * time.Second
)

// refusalWords has, for each reason, the end of the title, and the advice.
var refusalWords = []struct {
	reason        store.RefusalReason
	title, advice string
}{
	{store.RefusedToken, "for a wrong or missing token",
		"Correct the scraper's CRAWLWATCH_TOKEN or ping URL, and run crawl-ingest flush there."},
	{store.RefusedScope, "for a token that may not report them",
		"Add the source to the token's sources, or give the scraper another token; then run crawl-ingest flush there."},
	{store.RefusedMaxSources, "because server.max_sources is reached",
		"Raise it or forget some sources, and restart crawl-ingest serve."},
	{store.RefusedContent, "as invalid or too large",
		"The server's answer, in the scraper's log, says what is wrong with them."},
	{store.RefusedBusy, "by a busy server, and not sent again",
		"Run crawl-ingest flush on the scraper's host, and have other clients retry after a 408, 429 or 503."},
}

// refused is a refusal, and what has become of its source.
type refused struct {
	store.Refusal
	// stored says that the source has stored the refused run or a later one.
	stored  bool
	lapsed  bool
	ignored bool // so far
}

// over waits for a pass to have told of it, since a later run does not bring back the refused one.
func (r *refused) over() bool {
	needsNoTelling := r.Told || r.ignored || r.Reason == store.RefusedBusy && r.stored
	return needsNoTelling && (r.stored || r.lapsed)
}

func (r *refused) firing() bool { return !r.over() && !r.ignored }

// addRefusals makes one fault of each reason for which an ingest server has refused reports.
func (f *Fleet) addRefusals(ctx context.Context, h *Health, now time.Time) (err error) {
	h.refused, err = f.refusals(ctx, now)
	for _, words := range refusalWords {
		var firing, over []refused
		for _, r := range h.refused {
			if r.Reason == words.reason && r.firing() {
				firing = append(firing, r)
			} else if r.Reason == words.reason && !r.ignored {
				over = append(over, r)
			}
		}
		fault := finding.Finding{Rule: "refused", Field: string(words.reason), Severity: finding.Warning}
		if len(firing) > 0 {
			fault.State, fault.Message = finding.Firing, describeRefused(firing)
			fault.Title, fault.Advice = "reports are refused "+words.title, words.advice
			h.Faults = append(h.Faults, fault)
		} else if len(over) > 0 {
			fault.State, fault.Message = finding.OK, describeEnd(over)
			h.Ended = append(h.Ended, fault)
		}
	}
	return err
}

func (f *Fleet) refusals(ctx context.Context, now time.Time) ([]refused, error) {
	refusals, err := f.DB.Refusals(ctx)
	if err != nil || len(refusals) == 0 {
		return nil, err
	}
	names, err := f.SourceNames(ctx)
	if err != nil {
		return nil, err
	}
	beats, err := f.DB.UnwrappedBeats(ctx)
	if err != nil {
		return nil, err
	}
	known := map[string]string{}
	for _, name := range names {
		known[store.NameDigest(name)] = name
	}
	for name := range beats {
		known[store.NameDigest(name)] = name
	}

	all := make([]refused, len(refusals))
	for i, refusal := range refusals {
		r := refused{Refusal: refusal}
		r.Source = cmp.Or(known[r.Digest], r.Source)
		if known[r.Digest] != "" {
			r.stored, err = f.hasStored(ctx, &r.Refusal, beats[r.Source])
		}
		if err != nil {
			return nil, err
		}
		patience := refusedPatience
		if r.Digest == "" {
			patience = namelessPatience
		}
		r.lapsed = now.Sub(r.Last) >= patience
		stray := r.Doubtful && known[r.Digest] == "" && r.Last.Sub(r.First) < recurrence
		mayRetry := r.Reason == store.RefusedBusy && (r.Digest == "" || now.Sub(r.First) < retryPatience)
		r.ignored = stray || mayRetry
		all[i] = r
	}
	return all, nil
}

// hasStored takes the start of a run as proof that the source is let in, but not that its end will be.
func (f *Fleet) hasStored(ctx context.Context, r *store.Refusal, beat *crawl.Heartbeat) (bool, error) {
	const latestRuns = 10
	aboutAccess := r.Reason != store.RefusedContent && r.Reason != store.RefusedBusy
	runs, err := f.DB.Runs(ctx, r.Source, latestRuns)
	if beat != nil && !beat.UpdatedAt.Before(r.RunAt) && (aboutAccess || len(runs) == 0) {
		return true, err
	}
	return slices.ContainsFunc(runs, func(run crawl.Run) bool {
		return !run.At().Before(r.RunAt) && !run.Presumed && (aboutAccess || run.Status != crawl.Running)
	}), err
}

func describeRefused(all []refused) string {
	var count int64
	first, last := all[0].First, all[0].Last
	for _, r := range all {
		count, last = count+r.Count, crawl.Latest(last, r.Last)
		if r.First.Before(first) {
			first = r.First
		}
	}
	reports := text.Plural(count, "report")
	if len(all) >= store.RefusalsKept {
		reports = "at least " + reports
	}
	return fmt.Sprintf("The ingest server has refused %s since %s, the latest at %s. From: %s.",
		reports, text.Moment(first), text.Moment(last), listSenders(all))
}

func describeEnd(all []refused) string {
	missing := slices.DeleteFunc(slices.Clone(all), func(r refused) bool { return r.stored })
	if len(missing) == 0 {
		return "Reports are stored again from: " + listSenders(all) + "."
	}
	return "No more reports have been refused, but none has been stored either from: " + listSenders(missing) + "."
}

func listSenders(all []refused) string {
	const named = 10
	var names []string
	unknown, nameless := 0, false
	for _, r := range all {
		switch {
		case r.Source != "":
			names = append(names, r.Source)
		case r.Digest != "":
			unknown++
		default:
			nameless = true
		}
	}
	slices.Sort(names)
	if len(names) > named {
		names = append(names[:named], text.Number(len(names)-named)+" more")
	}
	if unknown > 0 {
		names = append(names, text.Plural(unknown, "source")+" that crawlwatch has never seen")
	}
	if nameless {
		names = append(names, "a client whose source could not be read")
	}
	return strings.Join(names, ", ")
}

// RefusalsUnsettled reports whether SettleRefusals has anything to do.
func (h *Health) RefusalsUnsettled() bool {
	return slices.ContainsFunc(h.refused, func(r refused) bool { return r.over() || r.firing() && !r.Told })
}

// SettleRefusals returns the stored refusals as they are once a pass has told of them, without those that are over.
// One that has been counted again since is left to the next pass.
func (h *Health) SettleRefusals(all store.Refusals) store.Refusals {
	for _, r := range h.refused {
		i := all.Index(r.Refusal)
		switch {
		case i < 0 || all[i].Count != r.Count:
		case r.over():
			all = slices.Delete(all, i, i+1)
		case r.firing():
			all[i].Told, all[i].Doubtful = true, false
		}
	}
	return all
}
