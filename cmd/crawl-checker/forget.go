package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func forgetCommand(app *cli.App) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use: "forget SOURCE", Short: "Delete a source and its history", Args: sourceArgument,
		Long: "Delete a source with its runs, baselines, alerts and silences. It counts them, and asks first.\n" +
			"The next pass closes its open alerts in the channels that have heard of them.\n" +
			"It exits 1, and deletes nothing, without a yes, while the config lists the source, or while it is running.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			if yes {
				return say(action.Forget(ctx, f, args[0], nil))
			}
			plan, err := action.PlanForget(ctx, f, args[0])
			if err != nil {
				return err
			}
			fmt.Println(text.Line(plan.Effect))
			if !confirm("Forget " + args[0] + "?") {
				return errors.New("nothing was deleted; to go ahead, answer y or add --yes")
			}
			return say(action.Forget(ctx, f, args[0], plan))
		}),
	}
	command.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return command
}
