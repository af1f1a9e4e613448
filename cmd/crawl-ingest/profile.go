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
	command := &cobra.Command{
		Use: "profile PATH", Short: "Count a feed's items and missing fields, storing nothing", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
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
			reading, notes, err := ingest.Profile(command.Context(), args[0], &source)
			if err != nil {
				return err
			}
			for _, note := range notes {
				app.Log.Warn(note)
			}
			if asJSON {
				return cli.PrintJSON(os.Stdout, map[string]any{"items": reading.Items, "nulls": reading.Nulls})
			}
			return printProfile(reading)
		},
	}
	command.Flags().StringVar(&name, "source", "", "use the feed_key and null_values of this source (`name`)")
	command.Flags().StringVar(&key, "feed-key", "", "the dotted `path` of the list of items inside a JSON object")
	cli.JSONFlag(command, &asJSON)
	return command
}

func printProfile(reading crawl.Reading) error {
	fmt.Println(text.Plural(*reading.Items, "item"))
	if *reading.Items == 0 {
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FIELD\tMISSING\tSHARE\tSUCH AS")
	for _, field := range slices.Sorted(maps.Keys(reading.Nulls)) {
		missing := reading.Nulls[field]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", field, text.Number(missing), text.Percent(float64(missing)/float64(*reading.Items)),
			text.Line(secret.Scrub(strings.Join(reading.Examples[field], " "))))
	}
	return table.Flush()
}
