package alerts

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"crawlwatch/alerts/internal/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const trendShown = 7

// runStory is what a message says about the run behind an alert.
type runStory struct {
	sentence string
	notes    []string
}

// tell leaves out the notes that the alert's own words repeat.
func (r runStory) tell(alert *store.Alert) string {
	const mostNotes, noteBytes = 4, 300
	message := r.sentence
	for _, note := range r.notes[:min(len(r.notes), mostNotes)] {
		if _, cause, _ := strings.Cut(note, ": "); cause == "" || !strings.Contains(alert.Message, cause) {
			message += " Note: " + strings.TrimSuffix(text.Clip(note, noteBytes), ".") + "."
		}
	}
	return message
}

// describe gathers what helps a person act, and returns the story of each run that an alert names.
func (c *caseFile) describe(ctx context.Context, about *notice.Context) (runs map[string]runStory, err error) {
	dashboard, _ := c.config.Checker.DashboardURL.Text() // an alert without its link is better than none
	about.DashboardURL = strings.TrimRight(dashboard, "/")
	if c.source == "" {
		return nil, nil
	}
	source := c.config.Source(c.source)
	about.Owner, about.RunbookURL, about.LastGood = source.Owner, source.RunbookURL, c.state.Good()
	if about.DashboardURL != "" {
		about.SourceURL = about.DashboardURL + "/source?name=" + url.QueryEscape(c.source)
	}
	about.Trend = c.state.Trend[max(0, len(c.state.Trend)-trendShown):]

	runs = map[string]runStory{}
	for _, alert := range c.alerts {
		onlyEnds := !alert.Open() && !slices.Contains(c.fresh, alert)
		if _, told := runs[alert.RunID]; onlyEnds || told || alert.RunID == "" {
			continue
		}
		run, err := c.db.Run(ctx, alert.RunID)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable) {
			continue
		} else if err != nil {
			return nil, err
		}
		if alert.Open() && about.ErrorLines == nil {
			about.ErrorLines = errorLines(&run)
		}
		runs[run.ID] = runStory{sentence: runSentence(&run), notes: run.Notes}
	}
	return runs, nil
}

func runSentence(run *crawl.Run) string {
	switch {
	case run.Status == crawl.Running, run.Reason == crawl.ReasonUnfinished:
		return fmt.Sprintf("Run %s started at %s.", run.ID, text.Moment(run.StartedAt))
	case run.Presumed:
		return fmt.Sprintf("Run %s was last seen at %s.", run.ID, text.Moment(run.At()))
	case run.ExitCode != nil:
		return fmt.Sprintf("Run %s exited %d at %s.", run.ID, *run.ExitCode, text.Moment(run.At()))
	}
	return fmt.Sprintf("Run %s finished at %s.", run.ID, text.Moment(run.At()))
}

var (
	errorLine = regexp.MustCompile(`ERROR|CRITICAL|FATAL|[Ee]rror:|Exception:|level=error|"level": ?"error"|panic:`)
	statsLine = regexp.MustCompile(`^[{ ]'[^']*': `)
)

// errorLines picks the last lines that look like errors or, for a failed run with none, just the last lines.
func errorLines(run *crawl.Run) []string {
	const count, width = 3, 200
	lines := slices.DeleteFunc(strings.Split(run.Output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" || statsLine.MatchString(line) })
	if errs := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !errorLine.MatchString(line) }); len(errs) > 0 || run.Status != crawl.Failed {
		lines = errs
	}
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		lines[i] = text.Clip(line, width)
	}
	return lines
}
