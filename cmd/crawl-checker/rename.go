package main

import (
	"context"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func renameCommand(app *cli.App) *cobra.Command {
	var merge bool
	command := &cobra.Command{
		Use: "rename OLD NEW", Args: cobra.ExactArgs(2),
		Short: "Move a source's history to another name",
		Long: "Move a source's runs, baselines, alerts and silences to another name. Change the name in the job and\n" +
			"the config first. If NEW is in use, merging the two takes --merge or, on a terminal, a yes.\n" +
			"It exits 1, and moves nothing, without that, while the config lists OLD, or while OLD is running.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			if !merge && canAsk() {
				plan, err := action.PlanRename(ctx, f, args[0], args[1])
				if err != nil {
					return err
				}
				merge = plan.Basis != "" && confirm(text.Line(plan.Effect)+"\nMerge them?")
			}
			return say(action.Rename(ctx, f, args[0], args[1], merge))
		}),
	}
	command.Flags().BoolVar(&merge, "merge", false, "if NEW is in use, make the two one source, which cannot be undone")
	return command
}
