// Command crawl-ingest wraps scrapers and records their runs.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/cli"
)

func main() {
	measure.ReadFeedIfAsked()
	app := cli.New("crawl-ingest", "Wrap scrapers and record their runs")
	app.Group("Record runs", runCommand(app), recordCommand(app), beatCommand(app), serveCommand(app), flushCommand(app))
	app.Group("Start from what you have", profileCommand(app), collectCommand(app), importCommand(app))
	app.Group("Run scrapers on a schedule", unitsCommand(app), scheduleCommand(app), triggerCommand(app))
	os.Exit(app.Main())
}

// reporting adds --server to a command, and returns how to get its reporter.
func reporting(app *cli.App, command *cobra.Command) func() *reporter.Reporter {
	server := command.Flags().String("server", "", "report to crawl-ingest serve at this `URL` in place of a database (default $CRAWLWATCH_SERVER)")
	return func() *reporter.Reporter { return reporter.New(app.SetupInTime(), *server, app.Log) }
}
