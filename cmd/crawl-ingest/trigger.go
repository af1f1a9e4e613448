package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
)

func triggerCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "trigger SOURCE", Short: "Ask the scheduler to run a source now", Args: cobra.ExactArgs(1),
		RunE: app.WithStore(func(ctx context.Context, setup *config.Setup, db *store.Store, args []string) error {
			err := db.Trigger(ctx, args[0])
			if err != nil && setup.Config.Path != "" && len(setup.Config.Source(args[0]).Command) == 0 {
				return cli.Usagef("the source %q has no command in %s", args[0], setup.Config.Path)
			} else if err != nil {
				return err
			}
			_, err = fmt.Printf("Asked the scheduler to run %s.\n", args[0])
			return err
		}),
	}
}
