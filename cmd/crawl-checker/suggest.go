package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
)

func suggestCommand(app *cli.App) *cobra.Command {
	command := &cobra.Command{Use: "suggest [SOURCE]", Short: "Print a [sources.NAME] block with limits drawn from the history"}
	source := sourceFlag(command)
	command.RunE = withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
		return c.Backtest(ctx, source(args), func(replay checker.Replay) error {
			_, err := fmt.Println(replay.Suggest())
			return err
		})
	})
	return command
}
