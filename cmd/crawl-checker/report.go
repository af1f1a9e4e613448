package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/outbox"
	"crawlwatch/checker/recap"
	"crawlwatch/checker/report"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

func reportCommand(app *cli.App) *cobra.Command {
	var asJSON, send bool
	since := recap.UsualLength
	command := &cobra.Command{
		Use: "report", Short: "Tell what broke, what changed without an alert, and what is unchecked", Args: cobra.NoArgs,
	}
	cli.DurationFlag(command, &since, "since", "how far back to look")
	command.Flags().BoolVar(&send, "send", false, "send it to the chat channels, and do not print it")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, _ []string) error {
		if since == 0 {
			return cli.Usagef("--since must be more than 0")
		}
		facts, err := recap.Gather(ctx, f, recap.Last(since, f.Clock()))
		switch {
		case err != nil:
			return err
		case send && asJSON:
			return errors.Join(cli.PrintJSON(os.Stdout, facts.Whole()), sendReport(ctx, app, f, facts, os.Stderr))
		case send:
			return sendReport(ctx, app, f, facts, os.Stdout)
		case asJSON:
			return cli.PrintJSON(os.Stdout, facts.Whole())
		}
		printReport(facts.Whole())
		return nil
	})
	return command
}

func printReport(r *recap.Recap) {
	inList := false
	for _, line := range r.Lines(recap.Listed) {
		isHeading, isEntry := line.Text == "", strings.HasPrefix(line.Text, recap.Bullet)
		if isHeading || inList && !isEntry {
			fmt.Println()
		}
		inList = isEntry
		fmt.Println(text.Line(strings.TrimSpace(line.Bold + " " + line.Text)))
	}
}

func sendReport(ctx context.Context, app *cli.App, f *report.Fleet, facts *recap.Facts, out *os.File) error {
	if err := requireChannel(app, f.Setup); err != nil {
		return err
	}
	channels, _ := channel.OpenAll(f.Setup.Config, out) // one that cannot be opened fails in its turn
	readers := recap.Readers(channels)
	if len(readers) == 0 {
		return recap.ErrNoReader
	}
	failed := 0
	for _, reader := range readers {
		outcome := "sent"
		if err := facts.Send(ctx, &f.Setup.Config.Checker, reader, outbox.Pacing{Log: app.Log, Wait: bounded.Wait}); err != nil {
			outcome = "failed: " + secret.Error(err).Error()
			failed++
		}
		fmt.Fprintln(out, text.Line(reader.Name+": "+outcome))
	}
	if failed > 0 {
		return fmt.Errorf("%s failed", text.Plural(failed, "channel"))
	}
	return nil
}
