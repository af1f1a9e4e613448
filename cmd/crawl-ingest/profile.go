package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"crawlwatch/ingest"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

func profileCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	var name, key string
	var columns []string
	command := &cobra.Command{
		Use: "profile [PATH]", Short: "Count a feed's items and missing fields, storing nothing", Args: cobra.MaximumNArgs(1),
		Long: "Count the items in a file, folder or glob, and those that lack each field, storing nothing; - is standard input.\n" +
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
		reading, notes, err := ingest.Profile(ctx, path, &source)
		if err != nil {
			return err
		}
		for _, note := range notes {
			app.Log.Warn(secret.Scrub(note))
		}
		if asJSON {
			return cli.PrintJSON(os.Stdout, map[string]any{"items": reading.Items, "nulls": reading.Nulls, "items_found": reading.ItemsFound})
		}
		return printProfile(reading)
	}
	return command
}

func feedKeyFlag(command *cobra.Command, key *string) {
	command.Flags().StringVar(key, "feed-key", "", "where the items are, if that is not clear: a dotted `path` in JSON or XML, or a sheet")
}

func printProfile(reading crawl.Reading) error {
	heading := text.Plural(*reading.Items, "item")
	if reading.ItemsFound != "" {
		heading += ", found in " + secret.Scrub(reading.ItemsFound)
	}
	fmt.Println(heading)
	if *reading.Items == 0 {
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FIELD\tKIND\tMISSING\tSHARE\tSUCH AS")
	for _, field := range slices.Sorted(maps.Keys(reading.Nulls)) {
		missing := reading.Nulls[field]
		share := text.Percent(float64(missing) / float64(*reading.Items))
		examples := text.Line(secret.Scrub(strings.Join(reading.Examples[field], " ")))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", field, strings.Join(reading.Kinds[field], ", "), text.Number(missing), share, examples)
	}
	return table.Flush()
}
