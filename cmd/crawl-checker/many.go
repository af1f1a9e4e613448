package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/text"
)

// sourceOrIncident lets --incident stand in place of a source.
func sourceOrIncident(source cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case !command.Flag("incident").Changed:
			return source(command, args)
		case len(args) > 0:
			return errors.New("name a source or --incident, not both")
		}
		return notEmpty("incident")(command, args)
	}
}

// groupOf is nil if a command names one source.
func groupOf(ctx context.Context, f *report.Fleet, args []string, incident string) (*action.Group, error) {
	if incident != "" {
		return action.LookAtMany(ctx, f, action.Many{Incident: text.Clean(incident)})
	}
	isPattern, err := action.IsPattern(ctx, f, args[0])
	if !isPattern {
		return nil, err
	}
	return action.LookAtMany(ctx, f, action.Many{Pattern: args[0]})
}

// sayOutcome fails if any source has refused, so that a script notices.
func sayOutcome(outcome action.Outcome, err error) error {
	if err := sayLines(outcome.Text, err); err != nil || outcome.Refused == 0 {
		return err
	}
	return fmt.Errorf("left out %s", text.Plural(outcome.Refused, "source"))
}
