package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
)

func acceptCommand(app *cli.App) *cobra.Command {
	var selected action.Acceptance
	var undo, yes bool
	agrees := func(plan *action.AcceptPlan) bool {
		return !plan.Collapse || yes || !canAsk() || confirm(plan.Effect+"\nA collapse is most often a broken scraper. Accept it?")
	}
	command := &cobra.Command{
		Use: "accept SOURCE", Short: "Make a run's level the new normal, which closes the alert",
		Args: cobra.MatchAll(notEmpty("run", "rule", "field"), cobra.ExactArgs(1)),
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			selected.Source = args[0]
			if undo {
				return sayLines(action.UndoAccept(ctx, f, selected))
			}
			return sayLines(action.AcceptIf(ctx, f, selected, agrees))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&selected.RunID, "run", "",
		"the run's `id` (default the latest ok run; with --undo, the latest accepted)")
	flags.StringVar(&selected.Rule, "rule", "", "only the findings of the rule of this `name`")
	flags.StringVar(&selected.Field, "field", "", "only the findings about the field of this `name`")
	flags.BoolVar(&undo, "undo", false, "take the accept back")
	flags.BoolVar(&yes, "yes", false, "accept a collapse without being asked")
	return command
}

// notEmpty refuses an empty selector, which an unset shell variable gives, and which would select too much.
func notEmpty(flags ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, _ []string) error {
		for _, name := range flags {
			flag := command.Flag(name)
			if flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
			}
		}
		return nil
	}
}

// sayLines is say for an outcome whose lines are already safe to print.
func sayLines(outcome string, err error) error {
	if err == nil {
		_, err = fmt.Println(outcome)
	}
	return err
}
