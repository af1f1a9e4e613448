package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/outbox"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
)

func testAlertCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "test-alert [CHANNEL...]", Short: "Send a test message to all or the named channels",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, names []string) error {
			if err := requireChannel(app, setup); err != nil {
				return err
			}
			// A channel that cannot be opened fails its test.
			channels, _ := channel.OpenAll(setup.Config, os.Stdout)
			if err := channels.Unusable(); err != nil {
				return err
			}
			return outbox.Test(ctx, channels, outbox.Pacing{Log: app.Log, Wait: bounded.Wait}, names, func(name string, err error) {
				if err != nil {
					fmt.Printf("%s: failed: %v\n", name, secret.Error(err))
					return
				}
				fmt.Printf("%s: sent\n", name)
			})
		}),
	}
}
