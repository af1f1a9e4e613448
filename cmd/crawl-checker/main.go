// Command crawl-checker judges the recorded runs and sends the alerts.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/internal/unitenv"
)

func main() {
	// This is never touched, so it takes no memory. It has the collector wait for that much more garbage:
	// judging makes a lot beside a small live heap, which would otherwise be marked hundreds of times a second.
	ballast := make([]byte, 48<<20)

	app := cli.New("crawl-checker", "Judge scraper runs and send alerts")
	app.Environment = unitenv.Shipped.Adopt
	app.Group("Set up", initCommand(app), validateCommand(app), testAlertCommand(app), doctorCommand(app))
	app.Group("Watch and alert", checkCommand(app), serveCommand(app), gateCommand(app))
	app.Group("See how things stand",
		statusCommand(app), reportCommand(app), runsCommand(app), showCommand(app), diffCommand(app),
		coverageCommand(app), parityCommand(app))
	app.Group("Respond to an alert",
		ackCommand(app), silenceCommand(app), acceptCommand(app), excludeCommand(app), stopCommand(app))
	app.Group("Tune the limits", backtestCommand(app), suggestCommand(app))
	app.Group("Look after the data", renameCommand(app), forgetCommand(app), pruneCommand(app), moveCommand(app))
	code := app.Main()
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// withFleet makes a command that needs a sound config and an open database.
func withFleet(
	app *cli.App, run func(ctx context.Context, f *report.Fleet, args []string) error,
) func(*cobra.Command, []string) error {
	return app.WithStore(func(ctx context.Context, setup *config.Setup, db *store.Store, args []string) error {
		return run(ctx, fleetOf(setup, db), args)
	})
}

// fleetOf takes nil for a database that is to be opened when it is needed.
func fleetOf(setup *config.Setup, db *store.Store) *report.Fleet {
	return &report.Fleet{Setup: setup, DB: db, Clock: crawl.Now}
}

// say prints the outcome of an action that worked.
func say(outcome string, err error) error {
	if err == nil {
		_, err = fmt.Println(text.Line(outcome))
	}
	return err
}

// table lines up rows whose cells may hold scraped text.
type table struct{ *tabwriter.Writer }

func newTable() table { return table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = text.Line(cell)
	}
	fmt.Fprintln(t, strings.TrimRight(strings.Join(cells, "\t"), " "))
}

// sourceFlag lets a command that works on all sources take one, as an argument or as --source.
func sourceFlag(command *cobra.Command) func(args []string) string {
	name := command.Flags().String("source", "", "only the source of this `name`")
	command.Args = cobra.MaximumNArgs(1)
	return func(args []string) string { return append(args, *name)[0] }
}

// sourceArgument takes one source. It refuses an empty name, which an unset shell variable gives.
func sourceArgument(command *cobra.Command, args []string) error {
	if err := cobra.ExactArgs(1)(command, args); err != nil {
		return err
	}
	return crawl.CheckName("the source", args[0])
}

func only(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}
