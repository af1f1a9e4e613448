package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
)

func suggestCommand(app *cli.App) *cobra.Command {
	command := &cobra.Command{Use: "suggest [SOURCE]", Short: "Print limits drawn from the history, as config"}
	source := sourceFlag(command)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		return f.Backtest(ctx, source(args), func(replay report.Replay) error {
			_, err := fmt.Println(replay.Suggest())
			return err
		})
	})
	return command
}
