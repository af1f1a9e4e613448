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
	var incident string
	var undo, yes bool
	agrees := func(plan *action.AcceptPlan) bool {
		return !plan.Collapse || yes || !canAsk() || confirm(plan.Effect+"\nA collapse is most often a broken scraper. Accept it?")
	}
	command := &cobra.Command{
		Use: "accept SOURCE|PATTERN", Short: "Make a run's level the new normal, which closes the alert",
		Args: cobra.MatchAll(notEmpty("run", "rule", "field"), sourceOrIncident(cobra.ExactArgs(1))),
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			group, err := groupOf(ctx, f, args, incident)
			switch {
			case err != nil:
				return err
			case group != nil && selected.RunID != "":
				return cli.Usagef("--run names a run of one source, so it does not go with a pattern or --incident")
			case group != nil && undo:
				return sayOutcome(group.UndoAccept(ctx, f, selected))
			case group != nil:
				return acceptMany(ctx, f, group, selected, yes)
			}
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
	flags.StringVar(&incident, "incident", "", "the findings of the incident with this `id`, in place of a source")
	return command
}

// acceptMany takes no collapse unasked, in a script either: nobody has named that source.
func acceptMany(ctx context.Context, f *report.Fleet, group *action.Group, selected action.Acceptance, yes bool) error {
	plan, err := group.PlanAccept(ctx, f, selected, "")
	if err != nil {
		return err
	}
	if plan.Collapses != "" && !yes && canAsk() {
		yes = confirm(plan.Collapses + "\nA collapse is most often a broken scraper. Accept these too?")
	}
	outcome, err := plan.Accept(ctx, f, yes)
	err = sayOutcome(outcome, err)
	if err != nil && plan.Collapses != "" && !yes {
		return fmt.Errorf("%w; --yes accepts a collapse", err)
	}
	return err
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
