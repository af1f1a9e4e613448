package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func acceptCommand(app *cli.App) *cobra.Command {
	var selected checker.Acceptance
	var undo, yes bool
	allowCollapse := func(effect string) bool {
		return yes || !canAsk() || confirm(effect+"\nA collapse is most often a broken scraper. Accept it?")
	}
	command := &cobra.Command{
		Use: "accept SOURCE", Short: "Make a run's level the new normal, which closes the alert", Args: acceptArguments,
		RunE: withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
			selected.Source = args[0]
			if undo {
				return sayLines(c.UndoAccept(ctx, selected))
			}
			return sayLines(c.AcceptFindings(ctx, selected, allowCollapse))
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

// acceptArguments refuses an empty selector, which an unset shell variable gives, and which would accept too much.
func acceptArguments(command *cobra.Command, args []string) error {
	for _, name := range []string{"run", "rule", "field"} {
		flag := command.Flag(name)
		if flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	return cobra.ExactArgs(1)(command, args)
}

// sayLines is say for an outcome whose lines are already safe to print.
func sayLines(outcome string, err error) error {
	if err == nil {
		_, err = fmt.Println(outcome)
	}
	return err
}
