package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

func showCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "show RUN_ID|SOURCE", Args: cobra.ExactArgs(1),
		Short: "Show one run's figures, limits, fields and output",
		Long:  "Show one run. For a source, that is the run which its worst problem is about, or else its latest.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			run, err := f.Run(ctx, args[0])
			if errors.Is(err, store.ErrNotFound) {
				run, err = runOfSource(ctx, f, args[0], err)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return cli.PrintJSON(os.Stdout, run)
			}
			phases, err := f.DB.Phases(ctx, run.ID)
			if err != nil {
				return err
			}
			assessment, good, err := f.Assess(ctx, &run)
			if err != nil {
				return err
			}
			progress, err := f.Progress(ctx, &run)
			if err != nil {
				return err
			}
			return printRun(&run, good, assessment, phases, progress)
		}),
	}
	cli.JSONFlag(command, &asJSON)
	return command
}

// runOfSource fails with notFound if there is no such source either.
func runOfSource(ctx context.Context, f *report.Fleet, name string, notFound error) (crawl.Run, error) {
	runs, err := f.DB.Runs(ctx, name, 1)
	if err != nil || len(runs) == 0 || name == "" {
		return crawl.Run{}, cmp.Or(err, notFound)
	}
	judged, err := f.JudgeOne(ctx, name, f.Clock())
	if err != nil {
		return crawl.Run{}, err
	}
	source := report.SourceReport{Findings: judged.Findings}
	for _, problem := range source.Problems() {
		if problem.RunID != "" {
			return f.Run(ctx, problem.RunID)
		}
	}
	return f.Run(ctx, runs[0].ID)
}

// printFailures says which rules the run broke, and how their limits were learned.
func printFailures(failed []finding.Finding) {
	const most = 12
	for _, found := range failed[:min(len(failed), most)] {
		printFinding(found, found.Message, found.Learned)
	}
	if len(failed) > most {
		fmt.Printf("\nAnd %s.\n", text.Plural(len(failed)-most, "more finding"))
	}
}

func printRun(run *crawl.Run, good *report.Crawl, assessment rules.Assessment, phases []crawl.Phase, progress *report.Progress) error {
	t, whole := newTable(), report.CrawlOf(run, assessment)
	from := func(figure string) string {
		if origin := run.Origins[figure]; origin != "" {
			return "  (from " + origin + ")"
		}
		return ""
	}
	t.row("run", run.ID)
	t.row("source", run.Source)
	t.place(run, whole)
	t.row("status", run.Outcome())
	if run.HeldBack != "" {
		t.row("gate", "held back as "+strings.ReplaceAll(string(run.HeldBack), "_", " "))
	}
	if run.FinishReason != "" {
		t.row("finish reason", run.FinishReason)
	}
	if run.Error != nil {
		t.row("error", describeError(run.Error))
	}
	t.row("started", text.Moment(run.StartedAt)+" "+run.Host)
	t.row("took", run.Took())
	if progress != nil {
		t.row("progress", describePace(progress, crawl.Now()))
		if progress.Beat.Detail != "" {
			t.row("working on", progress.Beat.Detail)
		}
	}
	if run.PeakMemory > 0 {
		t.row("peak memory", text.Number(run.PeakMemory>>20)+" MiB")
	}
	for _, figure := range crawl.CountNames {
		if figure == crawl.FigureDropped && run.Dropped == nil {
			continue // few scrapers have such a figure
		}
		t.row(figure, text.Known(*run.Count(figure), "unknown")+from(figure))
	}
	if report.MoreReported(run) != nil {
		t.row("reported items", text.Number(*run.Reported)+"  (by the scraper itself)")
	}
	if len(run.Statuses) > 0 {
		t.row("statuses", crawl.DescribeCounts(run.Statuses)+from(crawl.FigureStatuses))
	}
	if len(run.NetworkErrors) > 0 {
		t.row("network errors", crawl.DescribeCounts(run.NetworkErrors))
	}
	if run.ItemsFound != "" {
		t.row("found in", run.ItemsFound)
	}
	if len(run.Nulls) > 0 {
		t.row("fields", text.Number(len(run.Nulls))+from(crawl.FigureNulls))
	}
	if good != nil {
		t.row("last good "+good.Noun(), good.ID+" at "+text.Moment(good.At())+", with "+itemsOf(good))
	}
	for _, phase := range phases {
		t.row("phase", phase.Name+" from +"+text.Span(phase.Since.Sub(run.StartedAt)))
	}
	for i, attempt := range run.Attempts {
		took := text.Span(attempt.FinishedAt.Sub(attempt.StartedAt))
		t.row(fmt.Sprint("attempt ", i+1), fmt.Sprintf("exit %d after %s", attempt.ExitCode, took))
	}
	for _, days := range run.Coverage {
		t.row("covered", days.String())
	}
	for _, note := range run.Notes {
		t.row("note", note)
	}
	t.parts(whole)
	err := t.Flush()
	if err == nil {
		printFailures(assessment.Failed)
		err = printMeasures(whole, assessment)
	}
	if err == nil {
		err = printFields(whole, good)
	}
	if err == nil {
		err = printExamples(whole.Run, assessment)
	}
	if err != nil || run.Output == "" {
		return err
	}
	fmt.Println("\nEnd of its output:")
	for line := range strings.Lines(run.Output) {
		fmt.Println("  " + strings.TrimRight(text.Line(line), " "))
	}
	return nil
}

func printFields(whole, good *report.Crawl) error {
	if len(whole.Nulls) == 0 {
		return nil
	}
	fmt.Println()
	var before *crawl.Run
	if good != nil && whole.Waiting == nil { // some parts are no match for all
		before = good.WithRanges()
	}
	err := cli.PrintFields(os.Stdout, whole.WithRanges(), before)
	if whole.IsSum() && whole.Profile != nil {
		fmt.Println("A crawl's medians and distinct values are rough estimates from its parts'.")
	}
	return err
}

// describeError falls back on the error's kind, which is all that a source with private fields keeps.
func describeError(e *crawl.Error) string {
	switch {
	case e.Line != "":
		return e.Line
	case e.Status != 0:
		return fmt.Sprint(e.Kind, " ", e.Status)
	}
	return string(e.Kind)
}
