package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func excludeCommand(app *cli.App) *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use: "exclude RUN_ID", Short: "Make a test or backfill count for nothing", Args: cobra.ExactArgs(1),
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			outcome := " now counts for nothing."
			if undo {
				outcome = " counts again."
			}
			return say("Run "+args[0]+outcome, c.DB.Exclude(ctx, args[0], !undo))
		}),
	}
	command.Flags().BoolVar(&undo, "undo", false, "make it count again")
	return command
}
