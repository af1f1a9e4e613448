package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker/parity"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func parityCommand(app *cli.App) *cobra.Command {
	var verify, asJSON bool
	command := &cobra.Command{Use: "parity [SOURCE]", Short: "Compare the sinks that a source writes to"}
	source := sourceFlag(command)
	command.Flags().BoolVar(&verify, "verify", false, "compare every id and hash, and exit 1 on any difference")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
		names := only(source(args))
		if names == nil {
			known, err := f.SourceNames(ctx)
			if err != nil {
				return err
			}
			cfg := f.Setup.Config
			names = slices.DeleteFunc(known, func(name string) bool {
				return cfg.Source(name) == cfg.Defaults || len(cfg.Source(name).Sinks) == 0
			})
		}
		if len(names) == 0 {
			return cli.Usagef("no source in the config has sinks")
		}
		var all []*parity.Parity
		var differing int64
		for _, name := range names {
			found, err := parity.Of(ctx, f.Setup, name, verify)
			if err != nil {
				return err
			}
			all = append(all, found)
			if verify {
				differing += *found.Differing
			}
			if !asJSON {
				printParity(found)
			}
		}
		var err error
		if asJSON {
			err = cli.PrintJSON(os.Stdout, all)
		}
		if differing > 0 {
			err = fmt.Errorf("the sinks differ on %s", text.Plural(differing, "id"))
		}
		return err
	})
	return command
}

func printParity(found *parity.Parity) {
	var counts []string
	for _, sink := range slices.Sorted(maps.Keys(found.Rows)) {
		counts = append(counts, sink+" "+text.Plural(found.Rows[sink], "row"))
	}
	fmt.Printf("%s: %s; spread %s\n", found.Source, strings.Join(counts, ", "), text.Number(found.Spread))
	for _, difference := range found.Differences {
		what := "its hashes differ"
		if len(difference.MissingFrom) > 0 {
			what = "missing from " + strings.Join(difference.MissingFrom, ", ")
		}
		fmt.Printf("  %s: %s\n", text.Line(difference.ID), what)
	}
	if found.Differing != nil {
		fmt.Printf("  verified: %s, %d listed\n", text.Plural(*found.Differing, "difference"), len(found.Differences))
	}
}
