package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/checker/doctor"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

func doctorCommand(app *cli.App) *cobra.Command {
	var scraperUser string
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Args: cobra.NoArgs,
		Short: "Find set-up mistakes that blind the monitor; exit 1 on any",
		RunE: app.WithSetup(func(ctx context.Context, setup *config.Setup, _ []string) error {
			mistakes := doctor.Examine(ctx, fleetOf(setup, nil), scraperUser, app.EnvironmentErr)
			var err error
			if asJSON {
				err = cli.PrintJSON(os.Stdout, map[string]any{"problems": mistakes})
			} else {
				printMistakes(mistakes)
			}
			if len(mistakes) > 0 {
				err = fmt.Errorf("%s found", text.Plural(len(mistakes), "problem"))
			}
			return err
		}),
	}
	command.Flags().StringVar(&scraperUser, "user", "", "the `name` of the user that the scrapers run as (default you)")
	cli.JSONFlag(command, &asJSON)
	return command
}

func printMistakes(mistakes []doctor.Mistake) {
	if len(mistakes) == 0 {
		fmt.Println("No problems found.")
	}
	for _, mistake := range mistakes {
		fmt.Printf("%s\n  Remedy: %s\n", text.Line(mistake.Problem), text.Line(mistake.Remedy))
	}
}
