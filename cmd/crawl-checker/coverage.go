package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func coverageCommand(app *cli.App) *cobra.Command {
	var window time.Duration
	var asJSON bool
	command := &cobra.Command{Use: "coverage [SOURCE]", Short: "Draw which days came back, and list the gaps to run again"}
	source := sourceFlag(command)
	cli.DurationFlag(command, &window, "window", "how far back to look (default the source's coverage_window, or 90d)")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		status, err := f.Look(ctx, false, only(source(args))...)
		if err != nil {
			return err
		}
		all := []*report.Coverage{}
		for i := range status.Sources {
			coverage, err := f.Coverage(ctx, &status.Sources[i], window)
			if err != nil {
				return err
			} else if coverage != nil {
				all = append(all, coverage)
			}
		}
		if asJSON {
			return cli.PrintJSON(os.Stdout, all)
		}
		for _, coverage := range all {
			printCalendar(coverage)
		}
		if len(all) == 0 {
			return say("No source reports date ranges; have the scraper print event=coverage, or set coverage_table.", nil)
		}
		return nil
	})
	return command
}

func printCalendar(coverage *report.Coverage) {
	fmt.Printf("%s: %s (# came back, . missing)\n", text.Line(coverage.Source), coverage.Window)
	fmt.Println("         1   5    10   15   20   25   30")
	markOf := map[report.DayState]string{report.DayCovered: "#", report.DayMissing: ".", report.DayOutside: " "}
	for _, month := range coverage.Months() {
		marks := ""
		for _, day := range month.Days {
			marks += markOf[day.State]
		}
		fmt.Printf("%s  %s\n", month.Name, marks)
	}
	for _, gap := range coverage.Gaps {
		fmt.Printf("gap: %s (%s)\n", gap, text.Plural(gap.Len(), "day"))
	}
	fmt.Println()
}
