package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"crawlwatch/ingest/history"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

func importCommand(app *cli.App) *cobra.Command {
	var options history.Options
	command := &cobra.Command{
		Use: "import FILE", Short: "Store past runs from JSON Lines, CSV or another database", Args: cobra.ExactArgs(1),
		Long: "Store past runs from JSON Lines, a JSON array, CSV, a SQLite file or a postgres:// URL; - is standard input.\n" +
			"It is safe to repeat. If any row is bad, nothing is imported.",
		RunE: app.WithStore(func(ctx context.Context, setup *config.Setup, db *store.Store, args []string) error {
			if !slices.Contains([]string{"", "dmy", "mdy"}, options.DateOrder) {
				return cli.Usagef("--date-order is dmy or mdy")
			}
			ctx, stop := cli.UntilStopped(ctx) // so that it undoes what it has begun
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal leaves that to the next pass

			options.Config = setup.Config
			var finish func()
			options.Progress, finish = readingProgress(args[0], "importing")
			read, stored, err := history.Import(ctx, db, args[0], options)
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
