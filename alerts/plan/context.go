package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// runsBehind returns, by id, the runs that the alerts name. One that only ends needs none.
func (s *sourcePlan) runsBehind(ctx context.Context, batch *store.Batch) (map[string]*crawl.Run, error) {
	runs := map[string]*crawl.Run{}
	for _, alert := range s.alerts {
		onlyEnds := !alert.Open() && !slices.Contains(s.fresh, alert)
		if onlyEnds || alert.RunID == "" || runs[alert.RunID] != nil {
			continue
		}
		run, err := s.db.Run(ctx, alert.RunID)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable) {
			continue
		}
		if err != nil {
			return nil, err
		}
		presumed, found := batch.Presumed(run.ID)
		if found {
			run = presumed
		}
		runs[run.ID] = &run
	}
	return runs, nil
}

// context gathers what helps a person act.
func (s *sourcePlan) context() notice.Context {
	dashboard, _ := s.config.Checker.DashboardURL.Text() // an alert without its link is better than none
	about := notice.Context{DashboardURL: strings.TrimRight(dashboard, "/")}
	if s.source != "" {
		source := s.config.Source(s.source)
		about.Owner, about.RunbookURL, about.SourceURL = source.Owner, source.RunbookURL, about.PageOf(s.source)
	}
	return about
}

var (
	errorLine = text.Pattern(`ERROR|CRITICAL|FATAL|[Ee]rror:|Exception:|level=error|"level": ?"error"|panic:`)
	statsLine = text.Pattern(`^[{ ]'[^']*': |^event=stats `)
)

// clue is the most telling thing that a run has said, beyond the alert's evidence.
func clue(alert *store.Alert, run *crawl.Run) notice.Clue {
	failed, isEmpty := run.Status == crawl.Failed, run.Items != nil && *run.Items == 0
	note := newNote(alert, run)
	notesTell := failed && run.Reason != crawl.ReasonExit || !failed && isEmpty || alert.Rule == "dropped"
	switch {
	case notesTell && note != "":
		return notice.Clue{Note: note}
	case alert.Evidence != "":
		return notice.Clue{}
	}
	var last, lastError string
	for line := range strings.Lines(run.Output) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" && !statsLine().MatchString(line) {
			last = line
			if errorLine().MatchString(line) {
				lastError = line
			}
		}
	}
	if failed {
		return notice.Clue{Output: cmp.Or(lastError, last)}
	}
	return notice.Clue{Output: lastError}
}

// newNote is the first that the alert's own words do not repeat.
func newNote(alert *store.Alert, run *crawl.Run) string {
	for _, note := range run.Notes {
		_, cause, _ := strings.Cut(note, ": ")
		if cause == "" || !strings.Contains(alert.Message, cause) {
			return note
		}
	}
	return ""
}
