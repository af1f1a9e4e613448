package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
)

func excludeCommand(app *cli.App) *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use: "exclude RUN_ID", Short: "Make a test or backfill count for nothing", Args: cobra.ExactArgs(1),
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			outcome := " now counts for nothing."
			if undo {
				outcome = " counts again."
			}
			return say("Run "+args[0]+outcome, f.DB.Exclude(ctx, args[0], !undo))
		}),
	}
	command.Flags().BoolVar(&undo, "undo", false, "make it count again")
	return command
}
