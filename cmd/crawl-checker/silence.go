package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

func silenceCommand(app *cli.App) *cobra.Command {
	var length time.Duration
	var reason, remove string
	var list, asJSON bool
	command := &cobra.Command{
		Use: "silence SOURCE --for DURATION | --list | --remove ID", Args: cobra.MaximumNArgs(1),
		Short: "Hold back a source's alerts for a while",
		Long: "Hold back the alerts of a source, or of a pattern such as 'shop-*'.\n" +
			"What is still wrong at the end is announced then.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			switch {
			case list:
				return listSilences(ctx, f.DB, asJSON)
			case remove != "":
				outcome, err := action.RemoveSilences(ctx, f, remove)
				if outcome != "" {
					fmt.Println(outcome)
				}
				return err
			case len(args) == 0 || length == 0:
				return cli.Usagef("give a source and --for, as in: silence products --for 2h")
			}
			return say(action.Silence(ctx, f, args[0], length, reason))
		}),
	}
	cli.DurationFlag(command, &length, "for", "how long")
	command.Flags().StringVar(&reason, "reason", "", "why, for whoever lists the silences (`text`)")
	command.Flags().BoolVar(&list, "list", false, "list the silences in force")
	command.Flags().StringVar(&remove, "remove", "", "end the silences with this `id` or source")
	cli.JSONFlag(command, &asJSON)
	command.MarkFlagsMutuallyExclusive("for", "list", "remove")
	return command
}

func listSilences(ctx context.Context, db *store.Store, asJSON bool) error {
	silences, err := db.Silences(ctx, crawl.Now())
	if err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(os.Stdout, append([]store.Silence{}, silences...))
	}
	t := newTable()
	t.row("ID", "SOURCE", "UNTIL", "REASON")
	for _, silence := range silences {
		t.row(silence.ID, silence.Pattern, text.Moment(silence.EndsAt), silence.Reason)
	}
	return t.Flush()
}
