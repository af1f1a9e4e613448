package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/alerts"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
)

func testAlertCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "test-alert [CHANNEL...]", Short: "Send a test message to every channel, or to the named ones",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, names []string) error {
			if err := requireChannel(app, setup); err != nil {
				return err
			}
			// A channel that cannot be opened fails its test.
			dispatcher, _ := alerts.NewDispatcher(setup.Config, os.Stdout, app.Log)
			if err := dispatcher.Unusable(); err != nil {
				return err
			}
			return dispatcher.Test(ctx, names, func(channel string, err error) {
				if err != nil {
					fmt.Printf("%s: failed: %v\n", channel, secret.Error(err))
					return
				}
				fmt.Printf("%s: sent\n", channel)
			})
		}),
	}
}
