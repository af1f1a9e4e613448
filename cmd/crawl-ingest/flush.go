package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func flushCommand(app *cli.App) *cobra.Command {
	command := &cobra.Command{Use: "flush", Short: "Store the runs that wait in this host's spool", Args: cobra.NoArgs}
	reporter := reporting(app, command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		r := reporter()
		defer r.Close()
		result := r.Flush(command.Context())
		fmt.Printf("Stored %s; %d still waiting.\n", text.Plural(result.Stored, "run"), result.Left)
		return result.Err()
	}
	return command
}
