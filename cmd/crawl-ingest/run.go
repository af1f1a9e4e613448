package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/wrapper"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
)

const batchUsage = "an `id` that the parts of one crawl share, so that they are judged together"

func runCommand(app *cli.App) *cobra.Command {
	var job wrapper.Job
	var timeout time.Duration
	var ifDue bool
	command := &cobra.Command{
		Use:   "run --source NAME [flags] [-- COMMAND...]",
		Short: "Run a scraper and record what it did",
		Long: "Run a scraper and record what it did. Its input, output, signals and exit code pass through.\n" +
			"With no COMMAND, the source's command from the config is run.",
		Example: "  crawl-ingest run --source products -- scrapy crawl products -O products.jsonl",
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&job.Source, "source", "", "the scraper's `name`")
	flags.StringVar(&job.Batch, "batch", "", batchUsage)
	flags.StringVar(&job.Feed, "feed", "", "the file, folder or glob that it writes its items to (`path`); - is its standard output")
	flags.StringVar(&job.LogFile, "log-file", "", "a `file` that it logs to, read like its output")
	flags.StringVar(&job.HeartbeatFile, "heartbeat-file", "", "write epoch seconds to this `file` whenever it makes progress")
	flags.StringVar(&job.HeartbeatURL, "heartbeat-url", "", "request this `URL` after a successful run (default $HEARTBEAT_URL)")
	flags.StringVar((*string)(&job.Lock), "lock", "",
		"if any run of the source is going: skip, wait or off (`mode`; by default it is skipped only if the same command is)")
	flags.BoolVar(&job.Adhoc, "adhoc", false, "a test or backfill, which the rules ignore")
	flags.BoolVar(&job.Scheduled, "scheduled", false, "on PostgreSQL, run only if no other host has claimed the schedule's latest slot")
	flags.BoolVar(&ifDue, "if-due", false, "do nothing unless the source's schedule has a slot in this minute")
	cli.DurationFlag(command, &timeout, "timeout", "end the scraper and its descendants after this long, and exit 124")
	cli.DurationFlag(command, &job.Slice, "slice", "for a worker that never ends: store what it writes in each stretch of this length as a run")
	cli.CountFlag(command, &job.Retries, "retries", "run it again, up to this many times, while it fails")
	reporter := reporting(app, command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := cmp.Or(crawl.CheckName("--source", job.Source), crawl.CheckBatch("--batch", job.Batch)); err != nil {
			return cli.Usagef("%v", err)
		}
		if !slices.Contains([]config.LockMode{"", config.LockSkip, config.LockWait, config.LockOff}, job.Lock) {
			return cli.Usagef("--lock is skip, wait or off, not %q", job.Lock)
		}
		if flags.Changed("slice") && job.Slice < crawl.MinSlice {
			return cli.Usagef("--slice must be at least 1s")
		}
		job.Command = args
		if flags.Changed("timeout") {
			job.Timeout = &timeout
		}
		r := reporter()
		defer r.Close()
		setup := r.Setup
		source := setup.Config.Source(job.Source)
		if len(args) == 0 && len(source.Command) == 0 {
			return cmp.Or(setup.Err, cli.Usagef("give a command after --, or set command under [sources.%s]", job.Source))
		}
		if ifDue && !isDue(source, time.Now()) {
			return nil
		}
		return cli.ExitCode(wrapper.Run(r, job))
	}
	return command
}

// isDue reports whether the source's schedule has a slot in this minute.
func isDue(source *config.Source, now time.Time) bool {
	return source.Schedule != nil && !source.Schedule.Next(now.Add(-time.Minute)).After(now)
}
