package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/server"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
)

func serveCommand(app *cli.App) *cobra.Command {
	var options httpserve.Options
	command := &cobra.Command{
		Use: "serve", Short: "Take runs, heartbeats and Healthchecks pings over HTTP", Args: cobra.NoArgs,
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, _ []string) error {
			ctx, stop := cli.UntilStopped(ctx)
			defer stop()
			return server.Serve(ctx, setup, options, app.Log)
		}),
	}
	cli.ListenFlags(command, &options, "127.0.0.1:8470")
	return command
}
