package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// outcome is a gate's answer in one word, for scripts.
type outcome string

const (
	outcomeGood       outcome = "good"
	outcomeBad        outcome = "bad"
	outcomeFailed     outcome = "failed"
	outcomeRunning    outcome = "running"
	outcomeIncomplete outcome = "incomplete"
	outcomeSkipped    outcome = "skipped"
	outcomeExcluded   outcome = "excluded"
	outcomeUnchecked  outcome = "unchecked"
	outcomeSpooled    outcome = "spooled"
	outcomeTooOld     outcome = "too_old"
	outcomeNoRun      outcome = "no_run"
)

const (
	// tiedRuns is how many of the latest runs are read, since the database does not order those of one moment.
	tiedRuns = 20
	// clockSlack is how far ahead of this host's clock a run may be stamped.
	clockSlack = time.Minute
)

// GateResult says whether a source's latest run may be used.
type GateResult struct {
	Source  string  `json:"source"`
	Good    bool    `json:"good"`
	Outcome outcome `json:"outcome"`
	Message string  `json:"message"`
	// RunID, RunAt and Notes are those of the latest stored run or crawl, if that is what the answer is about.
	RunID *string   `json:"run_id"`
	RunAt time.Time `json:"run_at,omitzero"`
	Notes []string  `json:"notes"`
	// Findings failed on that run. Unjudged ones were firing before it, and could not be judged on it.
	Findings []finding.Finding `json:"findings"`
	Unjudged []finding.Finding `json:"unjudged"`

	// noted is what the run says of an earlier answer.
	noted crawl.Hold
}

// Hold is what the run should now say of the gate. isNew is false if it says so already, or the answer is no news about it.
func (r *GateResult) Hold() (why crawl.Hold, isNew bool) {
	switch {
	case r.RunID == nil:
	case r.Outcome == outcomeFailed, len(r.Findings) > 0:
		return crawl.HeldBad, r.noted == ""
	case r.Outcome == outcomeBad, r.Outcome == outcomeUnchecked && len(r.Unjudged) == 0: // those have their alert
		return crawl.HeldUnchecked, r.noted != crawl.HeldUnchecked
	case r.Outcome == outcomeTooOld:
		return crawl.HeldTooOld, r.noted == ""
	case r.Good: // too old for one caller stays true, whatever another is told
		return "", r.noted == crawl.HeldUnchecked
	}
	return "", false
}

// gate is all that is known of one source's latest run.
type gate struct {
	now    time.Time
	within time.Duration
	spool  spool.Glimpse
	// run is zero if none is stored. For a batch it is the lead, with the items of all. latest is the time of the last run.
	run    crawl.Run
	latest time.Time
	judged *survey.Judgement
}

// Gate judges a source's latest run as a pass would, but one failure is enough. It stores nothing.
// The run must have ended no longer ago than within or, if that is 0, than makes the source stale.
func (f *Fleet) Gate(ctx context.Context, name string, within time.Duration) (*GateResult, error) {
	g, err := f.readGate(ctx, name, within)
	if err != nil {
		return nil, err
	}
	result := &GateResult{Source: name, Notes: []string{}, Findings: []finding.Finding{}, Unjudged: []finding.Finding{}}
	result.Outcome, result.Message = g.newerElsewhere()
	if result.Outcome == "" && !g.judged.Watched {
		result.Outcome, result.Message = outcomeNoRun, "There is nothing to judge: "+f.NoSuchSource(ctx, name).Error()
	}
	if result.Outcome == "" {
		g.judgeStored(result)
	}
	result.Good = result.Outcome == outcomeGood
	result.Message = secret.Scrub(result.Message)
	return result, nil
}

// readGate reads in the order in which a run travels, so that one that moves on meanwhile is not missed.
func (f *Fleet) readGate(ctx context.Context, name string, within time.Duration) (g *gate, err error) {
	g = &gate{within: within}
	g.spool, err = spool.Peek(f.Setup.StateDir, name)
	if err != nil {
		return nil, unreadableSpool(err)
	}
	runs, err := f.DB.Runs(ctx, name, tiedRuns)
	if err != nil {
		return nil, err
	}
	if len(runs) > 0 {
		g.run = runs[0]
	}

	g.now = f.Clock()
	g.judged, err = f.JudgeOne(ctx, name, g.now)
	if err != nil {
		return nil, err
	}
	g.latest = g.run.At()
	if last := g.judged.State.Last; g.run.Counts() && last.ID != "" && (last.Parts > 0 || g.run.Batch != "") {
		g.run, err = f.DB.Run(ctx, last.ID)
		g.run.Items, g.run.Placed = last.Items, last.At
	}
	return g, err
}

// newerElsewhere gives no outcome unless a run that cannot be judged is newer than the stored one, or may be.
func (g *gate) newerElsewhere() (outcome, string) {
	if held, why := newerInSpool(g.spool, g.latest); held != "" {
		return held, why
	}
	for _, row := range g.judged.UnreadableRows() {
		// With no end, the time that could not be read may be that one.
		if row.FinishedAt.IsZero() || !row.At().Before(g.latest) {
			return outcomeUnchecked, fmt.Sprintf("Run %q may be the latest, and its row cannot be read: %v. "+
				"Correct the row, or set it aside with crawl-checker exclude.", row.ID, row.Unreadable)
		}
	}
	return "", ""
}

func newerInSpool(glimpse spool.Glimpse, latest time.Time) (outcome, string) {
	for _, run := range slices.Backward(glimpse.Runs) {
		switch {
		case !run.At().After(latest):
		case run.Status == crawl.Running:
			return outcomeRunning, stillRunning(&run)
		default:
			return outcomeSpooled, fmt.Sprintf("Run %s is still in the spool. Try crawl-ingest flush.", run.ID)
		}
	}
	for _, file := range glimpse.Unreadable {
		if file.ChangedAt.After(latest) {
			return outcomeSpooled, fmt.Sprintf("The spool file %s may hold a newer run, and cannot be read: %v.",
				file.Path, file.Cause)
		}
	}
	return "", ""
}

func stillRunning(run *crawl.Run) string {
	return fmt.Sprintf("Run %s started at %s and has not reported its end.", run.ID, text.Moment(run.StartedAt))
}

// judgeStored answers for the latest stored run.
func (g *gate) judgeStored(result *GateResult) {
	if waiting := g.judged.State.Waiting; waiting != nil {
		result.Outcome, result.Message = outcomeIncomplete, waiting.Tell("The latest crawl")
		return
	}
	if g.run.ID == "" {
		result.Outcome, result.Message = outcomeNoRun, "It has no run."
		return
	}
	result.RunID, result.RunAt, result.Notes = &g.run.ID, g.latest, append(result.Notes, g.run.Notes...)
	result.noted = g.run.HeldBack
	result.Outcome, result.Message = g.unfit()
	if result.Outcome == "" {
		g.addFindings(result)
		result.Outcome, result.Message = g.verdict(result)
	}
}

// unfit gives no outcome unless the latest run is held back whatever the rules say.
func (g *gate) unfit() (outcome, string) {
	run := &g.run
	age := g.now.Sub(run.At())
	switch {
	case run.Status == crawl.Running:
		return outcomeRunning, stillRunning(run)
	case run.Status == crawl.Skipped:
		return outcomeSkipped, fmt.Sprintf("Run %s was skipped.", run.ID)
	case run.Excluded:
		return outcomeExcluded, fmt.Sprintf("Run %s is ad hoc or excluded, so no rule judges it.", run.ID)
	case run.FinishedAt.Sub(g.now) > clockSlack && run.SeenAt.IsZero():
		return outcomeUnchecked, fmt.Sprintf("Run %s is stamped %s, in the future, so it may hide a later one.",
			run.ID, text.Moment(run.FinishedAt))
	case g.within > 0 && age > g.within:
		return outcomeTooOld, fmt.Sprintf("The latest run, %s, ended %s ago; the limit is %s.",
			run.ID, text.Span(age), text.Span(g.within))
	case g.within == 0 && run.Status == crawl.OK && slices.ContainsFunc(g.judged.Findings, isStale):
		return outcomeTooOld, fmt.Sprintf("The latest run, %s, ended %s ago, and the source is stale.", run.ID, text.Span(age))
	}
	return "", ""
}

func isStale(f finding.Finding) bool {
	return f.Rule == "stale" && (f.State == finding.Pending || f.State == finding.Firing && f.LastFailure == "")
}

// addFindings goes by the findings about runs. Those about the present moment, such as stale, are not among them.
func (g *gate) addFindings(result *GateResult) {
	for _, trouble := range g.judged.State.Trouble {
		found := g.presented(trouble)
		ofThisRun := found.RunID == g.run.ID
		switch {
		case found.Rule == rules.GateRule: // it only repeats an earlier answer
		case ofThisRun && found.LastFailure == "":
			result.Findings = append(result.Findings, found)
		case !ofThisRun && found.State == finding.Firing && g.run.Status == crawl.OK:
			result.Unjudged = append(result.Unjudged, found)
		}
	}
	likeliestFirst := func(a, b finding.Finding) int { return rules.Rank(a.Rule) - rules.Rank(b.Rule) }
	slices.SortStableFunc(result.Findings, likeliestFirst)
	slices.SortStableFunc(result.Unjudged, likeliestFirst)
}

// presented gives a finding as status does, with the severity that the user has set.
// It is left as it is if its rule also judges the moment, and status shows that finding in its place.
func (g *gate) presented(trouble finding.Finding) finding.Finding {
	for _, shown := range g.judged.Findings {
		sameSubject := shown.Rule == trouble.Rule && shown.Field == trouble.Field
		if sameSubject && shown.RunID == trouble.RunID && shown.LastFailure == trouble.LastFailure {
			return shown
		}
	}
	return trouble
}

// verdict is on a run that has ended and counts.
func (g *gate) verdict(found *GateResult) (outcome, string) {
	const countAdvice = "Name its output with --feed or its log with --log-file, or have it print event=stats items=N."
	run, state, settings := &g.run, &g.judged.State, &g.judged.Source.Config.Rules
	subject := fmt.Sprintf("Run %s of %s", run.ID, text.Moment(run.At()))
	if state.Last.Parts > 0 {
		subject = fmt.Sprintf("The crawl of %s, in %d parts,", text.Moment(run.At()), state.Last.Parts)
	}
	unchecked := state.Unchecked(settings)
	switch {
	case run.Status == crawl.Failed && state.Last.Parts > 0:
		return outcomeFailed, fmt.Sprintf("%s has one, run %s, that %s.", subject, run.ID, run.Outcome())
	case run.Status == crawl.Failed:
		return outcomeFailed, fmt.Sprintf("%s %s.", subject, run.Outcome())
	case len(found.Findings) > 0:
		return outcomeBad, fmt.Sprintf("%s failed %s.", subject, text.Plural(len(found.Findings), "check"))
	case run.FeedCutOff, run.Items != nil && run.Blind[crawl.PlaceFeed] != "": // even if blind is disabled
		return outcomeBad, subject + " left a feed that is damaged."
	case run.Items == nil && settings.FromTable:
		return outcomeUnchecked, subject + " has no item count. The next pass reads its table, or says why it cannot."
	case run.Items == nil:
		return outcomeUnchecked, subject + " has no item count. " + countAdvice
	case unchecked != nil:
		return outcomeUnchecked, fmt.Sprintf("%s is not fully checked (%s). %s", subject, unchecked.Reason, unchecked.Remedy)
	case len(found.Unjudged) > 0:
		firing := text.Plural(len(found.Unjudged), "finding")
		return outcomeUnchecked, fmt.Sprintf("%s gives no evidence on %s still firing.", subject, firing)
	case len(state.Doubts) > 0:
		return outcomeUnchecked, fmt.Sprintf("%s has items that may be wrong: %s. If they are right, run crawl-checker accept.",
			subject, strings.Join(state.Doubts, ". "))
	case state.Good().ID != run.ID, state.Last.ID != run.ID:
		// Another run has arrived meanwhile, or the findings are still those from before an upgrade.
		return outcomeUnchecked, subject + " is not the source's last good run."
	}
	items := text.Plural(*run.Items, "item")
	if added := state.Last.Added; added != nil {
		items += ", " + text.Number(*added) + " of them new,"
	}
	message := fmt.Sprintf("%s has %s and broke no rule.", subject, items)
	if settings.MinItems == nil && slices.ContainsFunc(g.judged.Findings, lacksFloor) {
		message += " No lower limit for its items is known yet, so a drop would pass too: set min_items."
	}
	return outcomeGood, message
}

// lacksFloor is true for a source's first run. That must pass, or a job that keeps only good runs would never learn.
func lacksFloor(f finding.Finding) bool {
	return f.Rule == "volume" && f.Threshold != nil && *f.Threshold <= 1
}
