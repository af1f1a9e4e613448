// Command crawl-ingest wraps scrapers and records their runs.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/ingest"
	"crawlwatch/internal/cli"
)

func main() {
	app := cli.New("crawl-ingest", "Wrap scrapers and record their runs")
	os.Exit(app.Main(commands(app)...))
}

func commands(app *cli.App) []*cobra.Command {
	return []*cobra.Command{
		runCommand(app), recordCommand(app), beatCommand(app), flushCommand(app), importCommand(app), collectCommand(app),
		profileCommand(app), scheduleCommand(app), triggerCommand(app), unitsCommand(app), serveCommand(app),
	}
}

// reporting adds --server to a command, and returns how to get its reporter.
func reporting(app *cli.App, command *cobra.Command) func() *ingest.Reporter {
	server := command.Flags().String("server", "", "report to crawl-ingest serve at this `URL` in place of a database (default $CRAWLWATCH_SERVER)")
	return func() *ingest.Reporter { return ingest.NewReporter(app.SetupInTime(), *server, app.Log) }
}
