package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
)

func serveCommand(app *cli.App) *cobra.Command {
	var listen httpserve.Options
	interval := report.DefaultInterval
	command := &cobra.Command{
		Use: "serve", Args: cobra.NoArgs,
		Short: "Make passes, and serve the dashboard, API and metrics",
		Long: "Make passes on an interval, and serve the dashboard, the JSON API and /metrics.\n" +
			"Without CRAWLWATCH_TOKEN it makes a token, keeps it in the state folder and prints a link that logs you in.",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, _ []string) error {
			if interval < 100*time.Millisecond {
				return cli.Usagef("--every is too short")
			}
			ctx, stop := cli.UntilStopped(ctx)
			defer stop()
			return web.Serve(ctx, pass.Runner{Fleet: fleetOf(setup, nil), Log: app.Log, Out: os.Stdout}, listen, interval)
		}),
	}
	cli.ListenFlags(command, &listen, "127.0.0.1:8471")
	cli.DurationFlag(command, &interval, "every", "the time between passes")
	return command
}
