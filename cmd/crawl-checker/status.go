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

// Up to this many sources, the learned limits fit under the table.
const sourcesWithLimits = 5

func statusCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{Use: "status [SOURCE]", Short: "Show how every source stands, or every finding of one"}
	source := sourceFlag(command)
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		status, err := f.Look(ctx, true, only(source(args))...)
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
		wrong := problemLines(source)
		t.row(source.Name, state, status.Ago(source.State.Good().At), items, wrong[0])
		for _, line := range wrong[1:] {
			t.row("", "", "", "", line)
		}
	}
	fmt.Fprintln(t)
	addProgress(t, status)
	if everyFinding {
		addFindings(t, &status.Sources[0])
	} else {
		addLimits(t, status)
	}
	if err := t.Flush(); err != nil {
		return err
	}
	printRemedies(status)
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
}

// addLimits explains the learned limits of what is in trouble and, in a small fleet, of the rest.
func addLimits(t table, status *report.Report) {
	headed := false
	for _, source := range status.Sources {
		for _, f := range source.Findings {
			inTrouble := f.State.Weight() >= finding.Pending.Weight()
			hasRoom := len(status.Sources) <= sourcesWithLimits && f.Field == ""
			if f.Learned == "" || !inTrouble && !hasRoom {
				continue
			}
			if !headed {
				headed = true
				t.row("SOURCE", "RULE", "VERDICT", "ITS LIMIT")
			}
			t.row(source.Name, strings.TrimSpace(f.Rule+" "+f.Field), string(f.State), f.Message+" "+f.Learned)
		}
	}
}

// addProgress adds a paragraph with a line for each source that is running.
func addProgress(t table, status *report.Report) {
	running := false
	for _, source := range status.Sources {
		if source.Progress != nil {
			running = true
			t.row(source.Name + " " + describeProgress(source.Progress, status.Now))
		}
		if slices.ContainsFunc(source.AllProgress, func(p *report.Progress) bool { return p.SeemsEndless }) {
			t.row("If " + source.Name + " never ends, wrap it with --slice 15m to have its items checked as it goes.")
		}
	}
	if running {
		fmt.Fprintln(t)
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
	if awaited := source.Awaited(); awaited != "" {
		lines = append(lines, awaited)
	}
	if source.Unchecked != nil {
		lines = append(lines, source.Unchecked.Reason)
	}
	if source.Ack != nil {
		lines = append(lines, "("+source.Ack.Describe()+")")
	}
	if source.Holds != "" {
		lines = append(lines, "("+source.Holds+")")
	}
	switch {
	case len(lines) > 0:
		return lines
	case source.Condition() == finding.Unknown && len(source.Live) > 0 && source.Live[0].Slice == 0:
		return []string{"no finished run yet; a job that never ends needs run --slice"}
	case source.Condition() == finding.Unknown:
		return []string{"no finished run yet"}
	}
	return []string{""}
}
