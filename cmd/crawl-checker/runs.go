package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

func runsCommand(app *cli.App) *cobra.Command {
	var asJSON, withProfiles bool
	var since time.Duration
	command := &cobra.Command{Use: "runs [SOURCE]", Short: "List runs, newest first"}
	source := sourceFlag(command)
	limit := command.Flags().Uint("limit", 0, "the `count` to list; 0 is all (default 50, or all with --json or --since)")
	cli.DurationFlag(command, &since, "since", "only the runs that ended this recently, or have not ended")
	command.Flags().BoolVar(&withProfiles, "profile", false, "with --json, include each run's profile")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		var after time.Time
		if command.Flags().Changed("since") {
			after = f.Clock().Add(-since)
		}
		if !asJSON && after.IsZero() && !command.Flags().Changed("limit") {
			*limit = 50
		}
		runs, err := f.RunsAfter(ctx, source(args), after, int(min(*limit, 1<<30)), withProfiles)
		if err != nil {
			return err
		}
		if asJSON {
			return cli.PrintJSON(os.Stdout, runs)
		}
		places, err := f.Places(ctx, runs)
		if err != nil {
			return err
		}
		return printRuns(runs, places)
	})
	return command
}

func printRuns(runs []crawl.Run, places map[string]report.Place) error {
	t := newTable()
	row := func(place report.Place, cells ...string) {
		if len(places) > 0 {
			cells = append(cells, cmp.Or(place.Crawl, "-"), cmp.Or(place.Part, "-"))
		}
		t.row(cells...)
	}
	row(report.Place{Crawl: "CRAWL", Part: "PART"}, "RUN", "SOURCE", "STARTED", "TOOK", "STATUS", "ITEMS", "ERRORS", "429s")
	for _, run := range runs {
		row(places[run.ID], run.ID, run.Source, text.Moment(run.StartedAt), run.Took(), run.Outcome(),
			text.Known(run.Items, "-"), text.Known(run.Errors, "-"), text.Known(run.HTTP429, "-"))
	}
	return t.Flush()
}
