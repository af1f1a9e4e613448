package main

import (
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/wrapper"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
)

func beatCommand(app *cli.App) *cobra.Command {
	var beat crawl.Heartbeat
	command := &cobra.Command{
		Use: "beat --phase NAME [flags]", Short: "Say that a scraper is making progress", Args: cobra.NoArgs,
		Long: "Say that a scraper is making progress. Inside crawl-ingest run it finds the run by itself.\n" +
			"A scraper that is not wrapped gives --source, and ends with --phase complete.",
	}
	command.Flags().StringVar(&beat.Source, "source", "", "the scraper's `name` (default $CRAWLWATCH_SOURCE)")
	command.Flags().StringVar(&beat.Phase, "phase", "", "the `name` of what it is doing")
	command.Flags().StringVar(&beat.Detail, "detail", "", "how far it has got (`text`)")
	reporter := reporting(app, command)

	command.RunE = func(command *cobra.Command, _ []string) error {
		wrapped := os.Getenv(measure.EnvSource)
		if beat.Source == "" || beat.Source == wrapped {
			beat.Source, beat.RunID = wrapped, os.Getenv(measure.EnvRunID)
		}
		if beat.Phase == "" {
			return cli.Usagef("--phase is required")
		}
		if err := beat.Prepare(crawl.Now()); err != nil {
			return cli.Usagef("%v; outside crawl-ingest run, pass --source", err)
		}
		r := reporter()
		defer r.Close()
		return wrapper.Beat(command.Context(), r, beat)
	}
	return command
}
