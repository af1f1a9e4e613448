package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// heldBack lets a script tell a run that is not good from a gate that could not look, which exits 1 or 2.
const heldBack = cli.ExitCode(3)

func gateCommand(app *cli.App) *cobra.Command {
	var within time.Duration
	var asJSON bool
	command := &cobra.Command{
		Use: "gate SOURCE", Short: "Judge the latest run now, and exit 0 only if it is good", Args: sourceArgument,
		Long: "Judge the latest run now, with no wait for a second failure. It sends and changes nothing.\n" +
			"It exits 0 if the run is good, 3 if it is bad, unfinished or cannot be judged,\n" +
			"and 1 if the database or the spool cannot be read.",
		Example: "  crawl-ingest run --source products --feed new.jsonl -- ./scrape &&\n" +
			"    crawl-checker gate products && mv new.jsonl products.jsonl",
	}
	cli.DurationFlag(command, &within, "within", "also hold back a run that ended longer ago than this")
	cli.JSONFlag(command, &asJSON)
	command.RunE = app.WithSetup(func(ctx context.Context, setup *config.Setup, args []string) error {
		if within == 0 && command.Flags().Changed("within") {
			return cli.Usagef("--within must be longer than 0")
		}
		db, err := openExisting(ctx, setup.Database)
		if err != nil {
			return err
		}
		defer db.Close()
		result, err := fleetOf(setup, db).Gate(ctx, args[0], within)
		if err != nil {
			return err
		}
		if asJSON {
			err = cli.PrintJSON(os.Stdout, result)
		} else {
			printGate(result)
		}
		if err == nil && !result.Good {
			return heldBack
		}
		return err
	})
	return command
}

// openExisting does not make a SQLite file where a mistyped path leads.
func openExisting(ctx context.Context, database string) (*store.Store, error) {
	if !sqldb.IsPostgres(database) {
		if _, err := os.Stat(database); err != nil {
			return nil, fmt.Errorf("database: %w; is that the one that crawl-ingest writes to?", err)
		}
	}
	return store.Open(ctx, database)
}

func printGate(result *report.GateResult) {
	answer := "held back"
	if result.Good {
		answer = "good"
	}
	fmt.Println(text.Line(fmt.Sprintf("%s: %s. %s", result.Source, answer, result.Message)))
	for _, note := range result.Notes {
		fmt.Println("Note: " + text.Line(note))
	}
	for _, found := range result.Findings {
		printGateFinding(found, found.Message, found.Learned, found.Advice)
	}
	for _, found := range result.Unjudged {
		printGateFinding(found, "Not judged on this run. On run "+found.RunID+": "+found.Message, found.Advice)
	}
}

func printGateFinding(found finding.Finding, lines ...string) {
	fmt.Println("\n" + text.Line(titleOf(found)))
	for _, line := range lines {
		if line != "" {
			fmt.Println("  " + text.Line(line))
		}
	}
}
