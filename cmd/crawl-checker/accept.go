package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func acceptCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "accept SOURCE", Short: "Make a source's present level its new normal, which closes the alert", Args: cobra.ExactArgs(1),
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error { return say(c.Accept(ctx, args[0])) }),
	}
}
