package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// heldBack lets a script tell a run that is not good from a gate that could not look, which exits 1 or 2.
const heldBack = cli.ExitCode(3)

// gating is one call of the gate.
type gating struct {
	name   string
	within time.Duration
	dryRun bool
}

func gateCommand(app *cli.App) *cobra.Command {
	var g gating
	var asJSON bool
	var server string
	command := &cobra.Command{
		Use: "gate SOURCE", Short: "Exit 0 only if the latest run is good", Args: sourceArgument,
		Long: "Judge the latest run now, with no wait for a second failure. The next pass tells of a run that it holds back.\n" +
			"It exits 0 if the run is good, 3 if it is bad, unfinished or cannot be judged,\n" +
			"and 1 if the database, the spool or the server cannot be read.\n" +
			"With a pattern, such as 'shop-*', some source must match, and all that do must be good.",
		Example: "  crawl-ingest run --source products --feed new.jsonl -- ./scrape &&\n" +
			"    crawl-checker gate products && mv new.jsonl products.jsonl",
	}
	cli.DurationFlag(command, &g.within, "within", "also hold back a run that ended longer ago than this")
	command.Flags().StringVar(&server, "server", "",
		"ask the crawl-checker serve at this `URL`, with $CRAWLWATCH_TOKEN, and read no database or config")
	command.Flags().BoolVar(&g.dryRun, "dry-run", false, "only answer: store nothing, so that no alert follows from it")
	cli.JSONFlag(command, &asJSON)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if g.within == 0 && command.Flags().Changed("within") {
			return cli.Usagef("--within must be longer than 0")
		}
		g.name = args[0]
		var answer report.GateAnswer
		if command.Flags().Changed("server") { // an unset shell variable must not lead to a local database
			answer, err = g.there(command.Context(), server)
		} else {
			answer, err = g.here(command.Context(), app.Setup())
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

func (g gating) here(ctx context.Context, setup *config.Setup) (report.GateAnswer, error) {
	if setup.Err != nil {
		return report.GateAnswer{}, setup.Err
	}
	db, err := openExisting(ctx, setup.Database)
	if err != nil {
		return report.GateAnswer{}, err
	}
	defer db.Close()
	f := fleetOf(setup, db)
	answer, err := f.GateAll(ctx, g.name, g.within)
	if err == nil && !g.dryRun {
		warnIfUnnoted(&answer, action.NoteGate(ctx, f, &answer))
	}
	return answer, err
}

func (g gating) there(ctx context.Context, server string) (report.GateAnswer, error) {
	if err := outbound.CheckURL(server); err != nil {
		return report.GateAnswer{}, cli.Usagef("--server: %v", err)
	}
	client := web.GateClient{StateDir: config.StateDir(), Clock: crawl.Now, Sleep: time.Sleep}
	client.Server, _ = url.Parse(server) // it has parsed once already
	client.Token, _ = config.FromEnvironment(config.EnvToken).Secret()
	answer, err := client.Gate(ctx, g.name, g.within)
	if err == nil && !g.dryRun && !answer.Good {
		warnIfUnnoted(&answer, client.Note(ctx, g.name, g.within))
	}
	return answer, err
}

// warnIfUnnoted leaves the answer as it is, since a user who may only read has to be able to gate.
func warnIfUnnoted(answer *report.GateAnswer, err error) {
	if err != nil && !answer.Good {
		fmt.Fprintln(os.Stderr, text.Line("crawl-checker: that the run is held back could not be stored, so it raises no alert by itself: "+
			secret.Scrub(err.Error())+". Add --dry-run if that is as you want it."))
	}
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
		printFinding(found, found.Message, found.Learned, found.Advice)
	}
	for _, found := range result.Unjudged {
		printFinding(found, "Not judged on this run. On run "+found.RunID+": "+found.Message, found.Advice)
	}
}
