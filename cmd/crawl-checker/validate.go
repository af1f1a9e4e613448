package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"crawlwatch/checker/doctor"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

func validateCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "validate", Short: "Check the config, naming each mistake's file and line", Args: cobra.NoArgs,
		RunE: app.WithSetup(func(_ context.Context, setup *config.Setup, _ []string) error {
			// The secrets are often only in the service's environment, so their absence here is no mistake.
			if err := doctor.Unusable(setup.Config); err != nil {
				app.Log.Warn("a channel or the dead-man URL cannot be used in this environment",
					"error", errors.Join(err, app.EnvironmentErr))
			}
			if setup.Config.Path == "" {
				return say("No config file was found, so every source gets the defaults.", nil)
			}
			cfg := setup.Config
			for _, pattern := range cfg.SourcePatterns {
				if startsNothing(cfg, pattern) {
					app.Log.Warn("this pattern has a command and a schedule, but crawlwatch starts only the sources that are listed; "+
						"add a [sources.NAME] table for each, which may be empty", "pattern", pattern)
				}
			}
			counts := text.Plural(len(cfg.Sources), "source") + ", " + text.Plural(len(cfg.Channels), "channel")
			if len(cfg.SourcePatterns) > 0 {
				counts += ", " + text.Plural(len(cfg.SourcePatterns), "pattern")
			}
			return say(fmt.Sprintf("%s is valid: %s.", cfg.Path, counts), nil)
		}),
	}
}

// startsNothing is no mistake, since cron may start the sources, and the schedule then says when they are due.
func startsNothing(cfg *config.Config, pattern string) bool {
	return cfg.Source(pattern).Scheduled() && !slices.ContainsFunc(cfg.SourceNames(), config.Patterns{pattern}.Match)
}
