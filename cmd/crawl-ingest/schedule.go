package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/scheduler"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
)

func scheduleCommand(app *cli.App) *cobra.Command {
	var health httpserve.Options
	command := &cobra.Command{
		Use: "schedule [SOURCE...]", Short: "Run the config's jobs on their schedules, in one process",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, sources []string) error {
			ctx, stop := cli.UntilStopped(ctx)
			defer stop()
			return scheduler.Serve(ctx, setup, sources, health, app.Log)
		}),
	}
	cli.ListenFlags(command, &health, "")
	return command
}
