package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/doctor"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

func validateCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "validate", Short: "Check the config, and name the file and line of any mistake", Args: cobra.NoArgs,
		RunE: app.WithSetup(func(_ context.Context, setup *config.Setup, _ []string) error {
			// The secrets are often only in the service's environment, so their absence here is no mistake.
			if err := doctor.Unusable(setup.Config); err != nil {
				app.Log.Warn("a channel or the dead-man URL cannot be used in this environment",
					"error", errors.Join(err, app.EnvironmentErr))
			}
			if setup.Config.Path == "" {
				return say("No config file was found, so every source gets the defaults.", nil)
			}
			return say(fmt.Sprintf("%s is valid: %s, %s.", setup.Config.Path,
				text.Plural(len(setup.Config.Sources), "source"), text.Plural(len(setup.Config.Channels), "channel")), nil)
		}),
	}
}
