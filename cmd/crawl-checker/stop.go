package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func stopCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "stop SOURCE", Short: "Ask a running wrapper to stop its scraper", Args: sourceArgument,
		Long: "Ask each running wrapper of a source, on any host, to stop its scraper. It does not wait for the end.\n" +
			"It exits 1 if no wrapped run of the source is in progress.",
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			return say(c.Stop(ctx, args[0]))
		}),
	}
}
