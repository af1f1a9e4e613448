package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

func statusCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{Use: "status [SOURCE]", Short: "Show how every source stands, or every finding of one"}
	source := sourceFlag(command)
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		status, err := f.Look(ctx, asJSON || source(args) != "", only(source(args))...)
		if err != nil {
			return err
		}
		if asJSON {
			return cli.PrintJSON(os.Stdout, status)
		}
		if len(status.Sources) == 0 {
			fmt.Printf("No source is configured or recorded in %s. Wrap a scraper:\n", f.DB.Name())
			fmt.Println("  crawl-ingest run --source NAME -- COMMAND")
			return nil
		}
		return printStatus(status, source(args) != "")
	})
	return command
}

func printStatus(status *report.Report, everyFinding bool) error {
	t := newTable()
	t.row("SOURCE", "STATE", "LAST GOOD RUN", "ITEMS / USUAL", "WHAT IS WRONG")
	for i := range status.Sources {
		source := &status.Sources[i]
		state, items := string(source.Condition()), text.Known(source.State.LastOK.Items, "-")
		if source.Condition() == finding.Firing {
			state = "FIRING"
		}
		if len(source.Live) > 0 {
			state += ", running"
		}
		if usual := source.State.Usual; usual != nil {
			items += " / " + text.Number(*usual)
		}
		if note := source.ItemsNote(); note != "" {
			items += " (" + note + ")"
		}
		wrong := []string{problemLine(source, status)}
		if everyFinding {
			wrong = problemLines(source)
		}
		t.row(source.Name, state, status.Ago(source.State.Good().At), items, wrong[0])
		for _, line := range wrong[1:] {
			t.row("", "", "", "", line)
		}
	}
	fmt.Fprintln(t)
	if everyFinding {
		if progress := status.Sources[0].Progress; progress != nil {
			t.row(status.Sources[0].Name + " " + describeProgress(progress, status.Now))
			fmt.Fprintln(t)
		}
		addFindings(t, &status.Sources[0])
	}
	if err := t.Flush(); err != nil {
		return err
	}
	printRemedies(status)
	if !everyFinding && status.Sources[0].Condition() != finding.OK { // the worst comes first
		fmt.Println("crawl-checker status SOURCE has every finding, its limit and what to do.")
	}
	for _, fault := range status.Faults {
		fmt.Println(text.Line("crawlwatch: " + fault.Title + ". " + fault.Message))
	}
	if status.FaultsAck != nil {
		fmt.Println(text.Line("crawlwatch: " + status.FaultsAck.Describe()))
	}
	_, err := fmt.Println(text.Line(status.CheckerHealth()))
	return err
}

func addFindings(t table, source *report.SourceReport) {
	for _, f := range source.Findings {
		t.row(strings.TrimSpace(f.Rule+" "+f.Field), string(f.State)+causeOf(f), f.Message+" "+f.Learned)
	}
	problems := source.Problems()
	i := slices.IndexFunc(problems, func(f finding.Finding) bool { return f.RunID != "" })
	if i >= 0 {
		fmt.Fprintln(t)
		t.row("Examples and output: crawl-checker show " + problems[i].RunID)
	}
	if len(problems) > 0 && problems[0].Advice != "" {
		t.row("What to do: " + problems[0].Advice)
	}
}

// printRemedies says once what to do about each kind of unchecked data.
func printRemedies(status *report.Report) {
	said := map[string]bool{}
	for _, source := range status.Sources {
		if unchecked := source.Unchecked; unchecked != nil && !said[unchecked.Remedy] {
			said[unchecked.Remedy] = true
			fmt.Println(text.Line("To have the data of a source such as " + source.Name + " checked: " + unchecked.Remedy))
		}
	}
}

// problemLine is the worst problem, with a count of the others, and how the source stands otherwise.
func problemLine(source *report.SourceReport, status *report.Report) string {
	const messageBytes = 100
	var parts []string
	if problems := source.Problems(); len(problems) > 0 {
		worst := problems[0].Title + ": " + text.Clip(problems[0].Message, messageBytes)
		if len(problems) > 1 {
			worst += fmt.Sprintf(" (and %d more)", len(problems)-1)
		}
		parts = append(parts, worst)
	}
	parts = append(parts, remarks(source)...)
	if source.Progress != nil {
		parts = append(parts, describeProgress(source.Progress, status.Now))
	}
	return strings.Join(parts, " | ")
}

// problemLines always has at least one line.
func problemLines(source *report.SourceReport) (lines []string) {
	const most = 4
	problems := source.Problems()
	for _, problem := range problems[:min(len(problems), most)] {
		lines = append(lines, problem.Title+": "+text.Clip(problem.Message, 160))
	}
	lines = slices.Compact(lines) // findings with one cause may read alike
	if len(problems) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(problems)-most))
	}
	lines = append(lines, remarks(source)...)
	if len(lines) == 0 {
		return []string{""}
	}
	return lines
}

// remarks say what is not known of a source, and what people have done about it.
func remarks(source *report.SourceReport) (said []string) {
	if awaited := source.Awaited(); awaited != "" {
		said = append(said, awaited)
	}
	if source.Unchecked != nil {
		said = append(said, source.Unchecked.Reason)
	}
	switch {
	case slices.ContainsFunc(source.AllProgress, func(p *report.Progress) bool { return p.SeemsEndless }):
		said = append(said, "If "+source.Name+" never ends, wrap it with --slice 15m to have its items checked as it goes.")
	case len(said) > 0 || source.Condition() != finding.Unknown:
	case len(source.Live) > 0 && source.Live[0].Slice == 0:
		said = append(said, "no finished run yet; a job that never ends needs run --slice")
	default:
		said = append(said, "no finished run yet")
	}
	if source.Ack != nil {
		said = append(said, "("+source.Ack.Describe()+")")
	}
	if source.Holds != "" {
		said = append(said, "("+source.Holds+")")
	}
	return said
}
