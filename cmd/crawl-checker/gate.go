package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/checker/web"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// heldBack lets a script tell a run that is not good from a gate that could not look, which exits 1 or 2.
const heldBack = cli.ExitCode(3)

func gateCommand(app *cli.App) *cobra.Command {
	var within time.Duration
	var asJSON bool
	var server string
	command := &cobra.Command{
		Use: "gate SOURCE", Short: "Judge the latest run now, and exit 0 only if it is good", Args: sourceArgument,
		Long: "Judge the latest run now, with no wait for a second failure. It sends and changes nothing.\n" +
			"It exits 0 if the run is good, 3 if it is bad, unfinished or cannot be judged,\n" +
			"and 1 if the database, the spool or the server cannot be read.\n" +
			"With a pattern, such as 'shop-*', some source must match, and all that do must be good.",
		Example: "  crawl-ingest run --source products --feed new.jsonl -- ./scrape &&\n" +
			"    crawl-checker gate products && mv new.jsonl products.jsonl",
	}
	cli.DurationFlag(command, &within, "within", "also hold back a run that ended longer ago than this")
	command.Flags().StringVar(&server, "server", "",
		"ask the crawl-checker serve at this `URL`, with $CRAWLWATCH_TOKEN, and read no database or config")
	cli.JSONFlag(command, &asJSON)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if within == 0 && command.Flags().Changed("within") {
			return cli.Usagef("--within must be longer than 0")
		}
		var answer report.GateAnswer
		if command.Flags().Changed("server") { // an unset shell variable must not lead to a local database
			answer, err = gateThere(command.Context(), server, args[0], within)
		} else {
			answer, err = gateHere(command.Context(), app.Setup(), args[0], within)
		}
		if err != nil {
			return err
		}
		if asJSON {
			err = cli.PrintJSON(os.Stdout, answer)
		} else {
			printAnswer(&answer)
		}
		if err == nil && !answer.Good {
			return heldBack
		}
		return err
	}
	return command
}

func gateHere(ctx context.Context, setup *config.Setup, name string, within time.Duration) (report.GateAnswer, error) {
	if setup.Err != nil {
		return report.GateAnswer{}, setup.Err
	}
	db, err := openExisting(ctx, setup.Database)
	if err != nil {
		return report.GateAnswer{}, err
	}
	defer db.Close()
	return fleetOf(setup, db).GateAll(ctx, name, within)
}

func gateThere(ctx context.Context, server, name string, within time.Duration) (report.GateAnswer, error) {
	if err := outbound.CheckURL(server); err != nil {
		return report.GateAnswer{}, cli.Usagef("--server: %v", err)
	}
	client := web.GateClient{StateDir: config.StateDir(), Clock: crawl.Now, Sleep: time.Sleep}
	client.Server, _ = url.Parse(server) // it has parsed once already
	client.Token, _ = config.FromEnvironment(config.EnvToken).Secret()
	return client.Gate(ctx, name, within)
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

// printAnswer ends with a pattern's count, which is the line that a log's reader sees first.
func printAnswer(answer *report.GateAnswer) {
	for _, source := range answer.Sources {
		if !source.Good {
			printGate(&source.GateResult)
			fmt.Println()
		}
	}
	printGate(&answer.GateResult)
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
