package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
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
		Long:  "Hold back the alerts of a source, or of a pattern such as 'shop-*'. What is still wrong at the end is announced then.",
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			switch {
			case list:
				return listSilences(ctx, c.DB, asJSON)
			case remove != "":
				return removeSilences(ctx, c, remove)
			case len(args) == 0 || length == 0:
				return cli.Usagef("give a source and --for, as in: silence products --for 2h")
			}
			return say(c.Silence(ctx, args[0], length, reason))
		}),
	}
	cli.DurationFlag(command, &length, "for", "how long")
	command.Flags().StringVar(&reason, "reason", "", "why, for whoever lists the silences (`text`)")
	command.Flags().BoolVar(&list, "list", false, "list the silences in force")
	command.Flags().StringVar(&remove, "remove", "", "end the silences with this `id` or source (also --end)")
	command.Flags().SetNormalizeFunc(endMeansRemove)
	cli.JSONFlag(command, &asJSON)
	command.MarkFlagsMutuallyExclusive("for", "list", "remove")
	return command
}

func endMeansRemove(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "end" {
		return "remove"
	}
	return pflag.NormalizedName(name)
}

// removeSilences also says what still holds back the alerts of the sources that they covered.
func removeSilences(ctx context.Context, c *checker.Checker, idOrPattern string) error {
	holds, err := readHolds(ctx, c, crawl.Now())
	if err != nil {
		return err
	}
	sources, err := c.SourceNames(ctx)
	if err != nil {
		return err
	}
	removed, err := c.DB.RemoveSilences(ctx, idOrPattern)
	if err != nil {
		return err
	}
	meant := config.Patterns{idOrPattern}
	var left []store.Silence
	for _, silence := range holds.silences {
		if silence.ID == idOrPattern || silence.Pattern == idOrPattern {
			meant = append(meant, silence.Pattern)
		} else {
			left = append(left, silence)
		}
	}
	holds.silences = left
	sources = slices.DeleteFunc(sources, func(name string) bool { return !meant.Match(name) })

	if removed > 0 {
		fmt.Println("Removed " + text.Plural(removed, "silence") + ".")
	}
	for _, sentence := range holds.stillOn(sources) {
		fmt.Println(text.Line(sentence))
	}
	if removed == 0 {
		return fmt.Errorf("no silence has the id or source %q", idOrPattern)
	}
	return nil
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
