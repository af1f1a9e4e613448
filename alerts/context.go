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
	"crawlwatch/rules"
)

const trendShown = 7

// describe gathers what helps a person act, and returns a sentence about each run that an alert names.
func (c *caseFile) describe(ctx context.Context, about *notice.Context, state *rules.State) (runs map[string]string, err error) {
	dashboard, _ := c.config.Checker.DashboardURL.Text() // an alert without its link is better than none
	about.DashboardURL = strings.TrimRight(dashboard, "/")
	if c.source == "" {
		return nil, nil
	}
	source := c.config.Source(c.source)
	about.Owner, about.RunbookURL, about.LastGood = source.Owner, source.RunbookURL, state.Good()
	if about.DashboardURL != "" {
		about.SourceURL = about.DashboardURL + "/source?name=" + url.QueryEscape(c.source)
	}
	about.Trend = state.Trend[max(0, len(state.Trend)-trendShown):]

	runs = map[string]string{}
	for _, alert := range c.alerts {
		if !alert.Open() || alert.RunID == "" || runs[alert.RunID] != "" {
			continue
		}
		run, err := c.db.Run(ctx, alert.RunID)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable) {
			continue
		} else if err != nil {
			return nil, err
		}
		if len(runs) == 0 {
			about.Notes, about.ErrorLines = run.Notes[:min(len(run.Notes), 2)], errorLines(&run)
		}
		runs[run.ID] = runSentence(&run)
	}
	return runs, nil
}

func runSentence(run *crawl.Run) string {
	switch {
	case run.Status == crawl.Running:
		return fmt.Sprintf("Run %s started at %s.", run.ID, crawl.Moment(run.StartedAt))
	case run.Presumed:
		return fmt.Sprintf("Run %s was last seen at %s.", run.ID, crawl.Moment(run.At()))
	case run.ExitCode != nil:
		return fmt.Sprintf("Run %s exited %d at %s.", run.ID, *run.ExitCode, crawl.Moment(run.At()))
	}
	return fmt.Sprintf("Run %s finished at %s.", run.ID, crawl.Moment(run.At()))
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
		lines[i] = crawl.Clip(line, width)
	}
	return lines
}
