package plan

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

const trendShown = 7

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
func (s *sourcePlan) context(runs map[string]*crawl.Run) notice.Context {
	dashboard, _ := s.config.Checker.DashboardURL.Text() // an alert without its link is better than none
	about := notice.Context{DashboardURL: strings.TrimRight(dashboard, "/")}
	if s.source == "" {
		return about
	}
	source := s.config.Source(s.source)
	about.Owner, about.RunbookURL = source.Owner, source.RunbookURL
	about.LastGood = s.state.Good()
	about.Trend = s.state.Trend[max(0, len(s.state.Trend)-trendShown):]
	about.SourceURL = about.PageOf(s.source)
	for _, alert := range s.alerts {
		if alert.Open() && runs[alert.RunID] != nil {
			about.ErrorLines = errorLines(runs[alert.RunID])
			break
		}
	}
	return about
}

// quotesError reports whether an alert's evidence holds an error that its run printed.
func quotesError(alert *store.Alert, run *crawl.Run) bool {
	const opening = 40 // bytes: the evidence may have cut the line short
	if errorLine.MatchString(alert.Evidence) {
		return true
	}
	if run == nil || run.Error == nil || run.Error.Line == "" {
		return false
	}
	line := run.Error.Line
	return strings.Contains(alert.Evidence, line[:min(len(line), opening)])
}

// describeRun leaves out the notes that the alert's own words repeat.
func (s *sourcePlan) describeRun(run *crawl.Run, alert *store.Alert) string {
	const mostNotes, noteBytes = 4, 300
	if run == nil {
		return ""
	}
	message := runSentence(run, s.placeOf(run))
	for _, note := range run.Notes[:min(len(run.Notes), mostNotes)] {
		_, cause, _ := strings.Cut(note, ": ")
		if cause == "" || !strings.Contains(alert.Message, cause) {
			message += notice.NotePrefix + strings.TrimSuffix(text.Clip(note, noteBytes), ".") + "."
		}
	}
	return message
}

// placeOf says what a run is to its crawl. The state counts the parts of the latest crawls only.
func (s *sourcePlan) placeOf(run *crawl.Run) string {
	for _, brief := range []rules.RunBrief{s.state.Last, s.state.LastOK} {
		switch {
		case brief.ID != run.ID:
		case brief.Parts == 0:
			return ""
		case brief.Failed:
			return fmt.Sprintf(", one of the crawl's %d parts,", brief.Parts)
		default:
			return fmt.Sprintf(", the last of the crawl's %d parts,", brief.Parts)
		}
	}
	if run.Batch != "" && run.Slice == 0 {
		return ", a part of the crawl,"
	}
	return ""
}

func runSentence(run *crawl.Run, place string) string {
	name := run.ID + place
	switch {
	case run.Status == crawl.Running, run.Reason == crawl.ReasonUnfinished:
		return fmt.Sprintf("Run %s started at %s.", name, text.Moment(run.StartedAt))
	case run.Presumed:
		return fmt.Sprintf("Run %s was last seen at %s.", name, text.Moment(run.At()))
	case run.ExitCode != nil:
		return fmt.Sprintf("Run %s exited %d at %s.", name, *run.ExitCode, text.Moment(run.At()))
	}
	return fmt.Sprintf("Run %s finished at %s.", name, text.Moment(run.At()))
}

var (
	errorLine = regexp.MustCompile(`ERROR|CRITICAL|FATAL|[Ee]rror:|Exception:|level=error|"level": ?"error"|panic:`)
	statsLine = regexp.MustCompile(`^[{ ]'[^']*': `)
)

// errorLines picks the last lines that look like errors or, for a failed run with none, just the last lines.
func errorLines(run *crawl.Run) []string {
	const count, width = 3, 200
	lines := slices.DeleteFunc(strings.Split(run.Output, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || statsLine.MatchString(line)
	})
	errs := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !errorLine.MatchString(line) })
	if len(errs) > 0 || run.Status != crawl.Failed {
		lines = errs
	}
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		lines[i] = text.Clip(line, width)
	}
	return lines
}
