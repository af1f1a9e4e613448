package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func pruneCommand(app *cli.App) *cobra.Command {
	var adopted bool
	command := &cobra.Command{
		Use: "prune", Short: "Delete what is past the retention, as passes do daily", Args: cobra.NoArgs,
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, _ []string) error {
			pruned, err := pass.Prune(ctx, f, adopted)
			outcome := fmt.Sprintf("Deleted %s and %s.",
				text.Plural(pruned.Runs, "run"), text.Plural(pruned.Alerts, "closed alert"))
			if pruned.KeptAdopted {
				outcome += " Another program made crawl_runs, so its rows were kept; pass --adopted to prune them too."
			}
			return say(outcome, err)
		}),
	}
	command.Flags().BoolVar(&adopted, "adopted", false, "also prune a crawl_runs table that another program made")
	return command
}
