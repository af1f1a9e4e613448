package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

func moveCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "move TARGET", Args: cobra.ExactArgs(1),
		Short: "Copy everything into an empty database: a path or postgres:// URL",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			address, err := config.Literal(args[0]).Database()
			if err != nil {
				return err
			}
			target, err := store.Open(ctx, address)
			if err != nil {
				return err
			}
			defer target.Close()
			lead, err := f.DB.TakeLead(ctx, time.Minute) // so that no pass sends what the copy still has queued
			if err != nil {
				return err
			}
			defer lead.Release()
			flushed := spool.FlushInto(ctx, f.Setup, f.DB)
			if flushed.Err() != nil {
				app.Log.Warn("the spool was not emptied; its runs will follow the move", "error", flushed.Err())
			}
			runs, err := f.DB.CopyTo(ctx, target)
			return say(fmt.Sprintf("Copied %s to %s. Point the config at it; the old database is kept.",
				text.Plural(runs, "run"), target.Name()), err)
		}),
	}
}
