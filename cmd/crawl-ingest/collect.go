package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/collect"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

func collectCommand(app *cli.App) *cobra.Command {
	var options collect.Options
	command := &cobra.Command{
		Use: "collect [flags]", Short: "Store past runs from old files, a file's git history or Scrapyd's folder", Args: unquotedGlob,
		Long: "Store a run for each old feed or log, each commit of a tracked file, or each job in Scrapyd's folder.\n" +
			"It is safe to repeat, and leaves a job that is still running for next time.",
		Example: "  crawl-ingest collect --source products --feed 'out/*.jsonl' --log-file 'logs/*.log'\n" +
			"  crawl-ingest collect --source products --git products.json\n" +
			"  crawl-ingest collect --scrapyd /var/lib/scrapyd",
	}
	flags := command.Flags()
	flags.StringVar(&options.Source, "source", "", "the scraper's `name`")
	flags.StringVar(&options.Feed, "feed", "", "each file or folder that this `glob` matches is one run's items")
	flags.StringVar(&options.LogFile, "log-file", "", "each file that this `glob` matches is one run's log")
	flags.StringVar(&options.Git, "git", "", "each commit of this tracked `file` is one run; FILE@COMMIT stops at that commit")
	flags.StringVar(&options.Scrapyd, "scrapyd", "", "the `folder` with Scrapyd's logs/ and items/; each spider is a source")
	feedKeyFlag(command, &options.FeedKey)
	command.MarkFlagsOneRequired("feed", "log-file", "git", "scrapyd")
	command.MarkFlagsMutuallyExclusive("feed", "git", "scrapyd")
	command.MarkFlagsMutuallyExclusive("log-file", "git", "scrapyd")
	command.MarkFlagsMutuallyExclusive("source", "scrapyd")
	reporter := reporting(app, command)

	command.RunE = func(command *cobra.Command, _ []string) error {
		if options.Feed+options.LogFile+options.Git+options.Scrapyd == "" {
			return cli.Usagef("the path to collect from is empty")
		}
		err := crawl.CheckName("--source", options.Source)
		if err != nil && options.Scrapyd == "" {
			return cli.Usagef("%v", err)
		}
		r := reporter()
		defer r.Close()
		if r.Setup.Err != nil {
			return r.Setup.Err
		}
		var finish func()
		options.Progress, finish = countingProgress(app.Log, "collecting")
		result, err := collect.Collect(command.Context(), r, options, time.Now())
		finish()
		for _, warning := range result.Warnings {
			app.Log.Warn(secret.Scrub(warning))
		}
		if err == nil && !app.Quiet() {
			_, err = fmt.Println(describeCollected(result))
		}
		return err
	}
	return command
}

func unquotedGlob(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%q belongs to no flag; put a glob in quotes, so that the shell leaves it alone", args[0])
	}
	return nil
}

func describeCollected(result collect.Result) string {
	parts := []string{"Collected " + text.Plural(result.Collected, "run")}
	if result.Collected > 0 {
		parts[0] += ", " + crawl.DaysBetween(result.From, result.To).String()
	}
	if result.AlreadyThere > 0 {
		parts = append(parts, text.Number(result.AlreadyThere)+" already there")
	}
	if result.StillRunning > 0 {
		parts = append(parts, text.Number(result.StillRunning)+" left for next time, as it may still be running")
	}
	return strings.TrimSpace(strings.Join(parts, "; ") + ".\n" + result.Advice)
}
