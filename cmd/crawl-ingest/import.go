package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"crawlwatch/ingest"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

func importCommand(app *cli.App) *cobra.Command {
	var options ingest.ImportOptions
	command := &cobra.Command{
		Use: "import FILE", Short: "Store past runs from JSON Lines, CSV or another database", Args: cobra.ExactArgs(1),
		Long: "Store past runs from JSON Lines, a JSON array, CSV, a SQLite file or a postgres:// URL; - is standard input.\n" +
			"It is safe to repeat. If any row is bad, nothing is imported.",
		RunE: app.WithStore(func(ctx context.Context, _ *config.Setup, db *store.Store, args []string) error {
			if !slices.Contains([]string{"", "dmy", "mdy"}, options.DateOrder) {
				return cli.Usagef("--date-order is dmy or mdy")
			}
			ctx, stop := cli.UntilStopped(ctx) // so that it undoes what it has begun
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal leaves that to the next pass

			var finish func()
			options.Progress, finish = progressBar(args[0])
			read, stored, err := ingest.Import(ctx, db, args[0], options)
			finish()
			if err != nil {
				return err
			}
			_, err = fmt.Printf("Imported %s; %s already there.\n", text.Plural(stored, "run"), text.Number(read-stored))
			return err
		}),
	}
	command.Flags().StringVar(&options.Source, "source", "", "the source `name` for rows that have none")
	command.Flags().StringVar(&options.DateOrder, "date-order", "", "how to read 03/04/2026 in CSV: dmy or mdy (`order`)")
	return command
}

// progressBar is nil unless there is a terminal to draw on, and a file whose size is known.
func progressBar(path string) (progress io.Writer, finish func()) {
	const redrawEvery = 100 * time.Millisecond
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions64(info.Size(),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("importing"),
		progressbar.OptionShowBytes(true), progressbar.OptionThrottle(redrawEvery),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	return bar, func() { _ = bar.Finish() } // a bar that cannot be drawn is no failure
}
