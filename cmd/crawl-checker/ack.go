package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func ackCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "ack SOURCE", Short: "Stop the reminders and escalation of a source's open alerts", Args: cobra.ExactArgs(1),
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			return say(c.Acknowledge(ctx, args[0]))
		}),
	}
}
