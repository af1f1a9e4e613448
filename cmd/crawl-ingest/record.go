package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/measure"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

func recordCommand(app *cli.App) *cobra.Command {
	var run crawl.Run
	var status, feed, logFile string
	var nulls, statuses []string
	command := &cobra.Command{
		Use: "record --source NAME [flags]", Short: "Store a run that happened elsewhere, and print its id", Args: cobra.NoArgs,
		Example: "  crawl-ingest record --source products --items 1200 --errors 3 --null price=24\n" +
			"  crawl-ingest record --source products --feed products.jsonl --log-file products.log",
	}
	flags := command.Flags()
	flags.StringVar(&run.Source, "source", "", "the scraper's `name`")
	flags.StringVar(&run.ID, "run-id", "", "the run's `id`; the same id twice is one run")
	flags.StringVar(&run.Batch, "batch", "", batchUsage)
	flags.StringVar(&status, "status", "ok", "its `status`: ok, failed, running or skipped")
	flags.StringVar(&feed, "feed", "", "count the items in this file, folder or glob (`path`); - is standard input")
	flags.StringVar(&logFile, "log-file", "", "read the figures, the times and the outcome from this `file`")
	flags.StringArrayVar(&nulls, "null", nil, "how many items lack a field, as `FIELD=N`; repeatable")
	flags.StringArrayVar(&statuses, "status-count", nil, "how many responses had an HTTP status, as `STATUS=N`; repeatable")
	flags.BoolVar(&run.Excluded, "adhoc", false, "a test or backfill, which the rules ignore")
	cli.CountFlag(command, &run.Items, "items", "items scraped")
	cli.CountFlag(command, &run.Errors, "errors", "errors")
	cli.CountFlag(command, &run.HTTP429, "http-429", "responses with status 429")
	cli.CountFlag(command, &run.Requests, "requests", "requests made")
	cli.CountFlag(command, &run.Dropped, "dropped", "items found and then thrown away")
	cli.TimeFlag(command, &run.StartedAt, "started-at", "when it started")
	cli.TimeFlag(command, &run.FinishedAt, "finished-at", "when it finished (default now)")
	reporter := reporting(app, command)

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		run.Status, err = crawl.ParseStatus(status)
		if err != nil {
			return cli.Usagef("%v", err)
		}
		run.Nulls, err = parseCounts(nulls, "--null takes FIELD=N, such as price=24")
		if err != nil {
			return err
		}
		run.Statuses, err = parseCounts(statuses, "--status-count takes STATUS=N, such as 403=61")
		if err != nil {
			return err
		}
		run.Imply429()
		report := run
		if !flags.Changed("status") {
			report.Status = "" // for the log to say
		}
		if err := run.Prepare(crawl.Now()); err != nil {
			return cli.Usagef("%v", err)
		}
		r := reporter()
		defer r.Close()
		if feed == "" && logFile == "" {
			r.Measuring(command.Context(), run.Source) // a server's config may name private fields
			err = r.Record(command.Context(), run)
		} else {
			run, err = measure.Record(command.Context(), r, report, feed, logFile)
		}
		if err != nil {
			return err
		}
		for _, note := range run.Notes {
			app.Log.Warn(secret.Scrub(note))
		}
		_, err = fmt.Println(run.ID)
		return err
	}
	return command
}

func parseCounts(pairs []string, usage string) (counts map[string]int64, err error) {
	for _, pair := range pairs {
		split := strings.LastIndexByte(pair, '=')
		count, err := text.ParseCount(pair[split+1:])
		if split <= 0 || err != nil {
			return nil, cli.Usagef("%s, not %q", usage, pair)
		}
		if counts == nil {
			counts = map[string]int64{}
		}
		counts[pair[:split]] = count
	}
	return counts, nil
}
