package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

func backtestCommand(app *cli.App) *cobra.Command {
	type episode struct {
		Source string `json:"source"`
		rules.Episode
	}
	var asJSON bool
	command := &cobra.Command{
		Use: "backtest [SOURCE]", Short: "Replay the stored runs through the rules",
		Long: "Replay the stored runs through the same rules as a pass, sending and changing nothing.\n" +
			"With --config it tries an edit first.",
	}
	source := sourceFlag(command)
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		episodes, sources := []episode{}, 0
		err := f.Backtest(ctx, source(args), func(replay report.Replay) error {
			for _, e := range replay.Episodes {
				episodes = append(episodes, episode{Source: replay.Source, Episode: e})
			}
			sources++
			if asJSON {
				return nil
			}
			return printReplay(&replay)
		})
		if err == nil && asJSON {
			return cli.PrintJSON(os.Stdout, map[string]any{"episodes": episodes})
		}
		return say(text.Plural(len(episodes), "finding")+" over "+text.Plural(sources, "source")+".", err)
	})
	return command
}

func printReplay(replay *report.Replay) error {
	runs := replay.Runs
	days := crawl.DaysBetween(runs[0].At(), runs[len(runs)-1].At())
	fmt.Printf("%s: %s, %s\n", text.Line(replay.Source), text.Plural(len(runs), replay.Noun()), days)
	printChart(replay)
	t := newTable()
	for _, e := range replay.Episodes {
		ending := "still open"
		if e.ClosedAt != nil {
			ending = strings.ReplaceAll(string(*e.ClosedBy), "_", " ") + " after " + text.Span(e.ClosedAt.Sub(e.FiredAt))
		}
		t.row("  "+text.Moment(e.FiredAt), e.Title, ending, text.Clip(e.Message, 120))
	}
	fmt.Fprintln(t)
	return t.Flush()
}

// printChart draws the items, each column the lowest of its runs, over a line that marks the alerts.
func printChart(replay *report.Replay) {
	const width = 72
	bars := []rune("_▁▂▃▄▅▆▇█")
	var highest int64
	for _, run := range replay.Runs {
		if run.Items != nil {
			highest = max(highest, *run.Items)
		}
	}
	var chart, marks []rune
	for runs := range slices.Chunk(replay.Runs, (len(replay.Runs)+width-1)/width) {
		level, mark := len(bars), ' '
		for _, run := range runs {
			if run.Items != nil {
				level = min(level, int((*run.Items*int64(len(bars)-1)+highest-1)/max(highest, 1)))
			}
			if replay.During(&run) {
				mark = '!'
			}
		}
		bar := '·' // no run has a count
		if level < len(bars) {
			bar = bars[max(level, 0)]
		}
		chart, marks = append(chart, bar), append(marks, mark)
	}
	fmt.Printf("  %s  0 to %s\n", string(chart), text.Plural(highest, "item"))
	if slices.Contains(marks, '!') {
		fmt.Println("  " + strings.TrimRight(string(marks), " "))
	}
}
