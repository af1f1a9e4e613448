package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func renameCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "rename OLD NEW", Args: cobra.ExactArgs(2),
		Short: "Move a source's runs, baselines and alerts to another name",
		Long: "Move a source's runs, baselines, alerts and silences to another name. If NEW has runs already,\n" +
			"the two are merged, which cannot be undone. Change the name in the job and the config first.\n" +
			"It exits 1, and moves nothing, while the config lists OLD or a run of OLD is in progress.",
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			return say(c.Rename(ctx, args[0], args[1]))
		}),
	}
}
