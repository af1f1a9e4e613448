package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func diffCommand(app *cli.App) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "diff SOURCE", Args: sourceArgument,
		Short: "Compare a run's fields and items with the last good run's",
	}
	runID := command.Flags().String("run", "", "the run with this `id`, and not the latest")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		d, err := f.Diff(ctx, args[0], *runID)
		if err != nil {
			return err
		}
		if asJSON {
			return cli.PrintJSON(os.Stdout, d)
		}
		return printDiff(d)
	})
	return command
}

func printDiff(d *report.Diff) error {
	t := newTable()
	describe := func(label string, run *report.DiffRun) {
		t.row(label, run.ID, text.Moment(run.At), itemsOf(run.Crawl))
	}
	describe(d.Run.Crawl.Noun(), &d.Run)
	if d.Good != nil {
		describe("last good", d.Good)
	}
	if len(d.Changes) > 0 {
		t.heading("Not as usual:")
	}
	for _, change := range d.Changes {
		t.row("", map[bool]string{true: "failed", false: "changed"}[change.Failed], change.Message)
	}
	t.list("New fields:", d.FieldsAdded)
	t.list("Fields that are gone:", d.FieldsRemoved)
	if len(d.LostCategories) > 0 {
		t.heading("Lost categories:")
	}
	for _, category := range d.LostCategories {
		t.row("", category.Field, category.String())
	}
	if d.Repeats != nil {
		t.heading(d.Repeats.String() + ".")
		for _, item := range d.Repeats.Items {
			t.row("", item.Often(), item.Name())
		}
	}
	if d.Items == nil {
		t.heading("The items are not compared: " + d.NotCompared + ".")
	} else {
		t.items(d.Items)
	}
	t.examples(d.Examples())
	return t.Flush()
}

// heading begins a new table.
func (t table) heading(words string) { fmt.Fprint(t, "\n"+text.Line(words)+"\n") }

func (t table) list(heading string, names []string) {
	if len(names) > 0 {
		t.heading(heading + " " + strings.Join(names, ", "))
	}
}

func (t table) items(d *report.ItemsDiff) {
	t.heading(d.String())
	for _, field := range d.Fields {
		t.row("", field.Field, "changed in "+field.String())
	}
}

func (t table) examples(items []report.ItemDiff) {
	quoted := func(value *string) string {
		if value == nil {
			return "-"
		}
		return `"` + *value + `"`
	}
	for _, item := range items {
		switch {
		case !item.Same:
			t.heading("One item of each run, not the same one:")
		case len(item.Shown()) == 0:
			t.heading(item.Item + " is unchanged.")
			continue
		default:
			t.heading(item.Item)
		}
		t.row("", "FIELD", "BEFORE", "AFTER")
		for _, v := range item.Shown() {
			t.row("", v.Field, quoted(v.Before), quoted(v.After))
		}
	}
}
