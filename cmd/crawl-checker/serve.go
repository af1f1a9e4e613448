package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
)

func serveCommand(app *cli.App) *cobra.Command {
	options := checker.ServeOptions{Interval: checker.DefaultInterval}
	command := &cobra.Command{
		Use: "serve", Args: cobra.NoArgs,
		Short: "Make passes on an interval, and serve the dashboard, the JSON API and /metrics",
		Long: "Make passes on an interval, and serve the dashboard, the JSON API and /metrics.\n" +
			"Without CRAWLWATCH_TOKEN it makes a token, keeps it in the state folder and prints a link that logs you in.",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, _ []string) error {
			if options.Interval < 100*time.Millisecond {
				return cli.Usagef("--every is too short")
			}
			ctx, stop := cli.UntilStopped(ctx)
			defer stop()
			return (&checker.Checker{Setup: setup, Log: app.Log, Out: os.Stdout}).Serve(ctx, options)
		}),
	}
	cli.ListenFlags(command, &options.Options, "127.0.0.1:8471")
	cli.DurationFlag(command, &options.Interval, "every", "the time between passes")
	return command
}
