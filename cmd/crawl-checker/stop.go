package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
)

func stopCommand(app *cli.App) *cobra.Command {
	var runID string
	var yes bool
	command := &cobra.Command{
		Use: "stop SOURCE", Short: "Ask a running wrapper to stop its scraper",
		Args: cobra.MatchAll(sourceArgument, notEmpty("run")),
		Long: "Ask each running wrapper of a source, on any host, to stop its scraper. It does not wait for the end.\n" +
			"On a terminal, it lists the runs and asks first if there are several.\n" +
			"It exits 1 if no wrapped run of the source is in progress.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			if runID != "" || yes || !canAsk() {
				return say(action.Stop(ctx, f, args[0], runID))
			}
			return say(stopIfAgreed(ctx, f, args[0]))
		}),
	}
	command.Flags().StringVar(&runID, "run", "", "only the run of this `id`")
	command.Flags().BoolVar(&yes, "yes", false, "stop several runs without being asked")
	return command
}

func stopIfAgreed(ctx context.Context, f *report.Fleet, source string) (string, error) {
	runs, err := action.ListRunning(ctx, f, source)
	if err != nil {
		return "", err
	}
	if len(runs) == 0 {
		return action.Stop(ctx, f, source, "") // which says why there is none
	}
	if len(runs) > 1 {
		for _, run := range runs {
			fmt.Println(run.Description)
		}
		if !confirm(fmt.Sprintf("Stop all %d?", len(runs))) {
			return "", errors.New("nothing was stopped; to stop one run, add --run ID")
		}
	}
	return action.StopRuns(ctx, f, source, runs)
}
