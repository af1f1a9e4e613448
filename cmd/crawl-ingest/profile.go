package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/measure"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

func profileCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	var name, key string
	var columns []string
	command := &cobra.Command{
		Use: "profile [PATH]", Short: "Count a feed's items and describe its fields, storing nothing", Args: cobra.MaximumNArgs(1),
		Long: "Count the items in a file, folder or glob, and describe each field, storing nothing; - is standard input.\n" +
			"What --json prints, with a source and a finished_at added, is a run that import takes.\n" +
			"With no PATH it reads the feed of --source, or runs its feed_command.",
	}
	command.Flags().StringVar(&name, "source", "", "read the feed with the settings of this source (`name`)")
	command.Flags().StringSliceVar(&columns, "feed-columns", nil, "the `names` of the columns of a table that has no header")
	feedKeyFlag(command, &key)
	cli.JSONFlag(command, &asJSON)

	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, path := command.Context(), strings.Join(args, "")
		if path == "" && name == "" {
			return cli.Usagef("give the path of a feed, or --source")
		}
		var source config.Source
		if name != "" {
			setup := app.Setup()
			if setup.Err != nil {
				return setup.Err
			}
			source = *setup.Config.Source(name)
		}
		if key != "" {
			source.FeedKey = key
		}
		if columns != nil {
			source.FeedColumns = columns
		}
		if path == "" && len(source.FeedCommand) > 0 {
			var stop func()
			ctx, stop = cli.UntilStopped(ctx) // Ctrl-C does not reach the command by itself
			defer stop()
		}
		reading, notes, err := measure.Profile(ctx, path, &source)
		if err != nil {
			return err
		}
		for _, note := range notes {
			app.Log.Warn(secret.Scrub(note))
		}
		var run crawl.Run
		run.Apply(reading)
		run = keep.Run(run, source.Rules.Privacy())
		run.ItemsFound = secret.Scrub(reading.ItemsFound) // it is shown, not stored
		if asJSON {
			return cli.PrintJSON(os.Stdout, measured{
				Items: run.Items, Nulls: run.Nulls, ItemsFound: run.ItemsFound, ItemsAt: run.ItemsAt,
				Profiled: run.Profiled, Examples: run.Examples, Profile: run.Profile,
			})
		}
		return printProfile(&run)
	}
	return command
}

func feedKeyFlag(command *cobra.Command, key *string) {
	command.Flags().StringVar(key, "feed-key", "",
		"where the items are, if that is not clear: a dotted `path` in JSON or XML, or a sheet")
}

// measured is the part of a run's JSON that a feed gives.
type measured struct {
	Items      *int64              `json:"items"`
	Nulls      map[string]int64    `json:"nulls"`
	ItemsFound string              `json:"items_found"`
	ItemsAt    *crawl.ItemsPlace   `json:"items_at,omitempty"`
	Profiled   bool                `json:"profiled"`
	Examples   map[string][]string `json:"examples,omitempty"`
	Profile    *crawl.Profile      `json:"profile,omitempty"`
}

func printProfile(run *crawl.Run) error {
	heading := text.Plural(*run.Items, "item")
	if run.ItemsFound != "" {
		heading += ", found in " + run.ItemsFound
	}
	fmt.Println(heading)
	return cli.PrintFields(os.Stdout, run, nil)
}
