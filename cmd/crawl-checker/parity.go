package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"crawlwatch/checker"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/text"
)

func parityCommand(app *cli.App) *cobra.Command {
	var verify, asJSON bool
	command := &cobra.Command{Use: "parity [SOURCE]", Short: "Compare the sinks that a source writes to"}
	source := sourceFlag(command)
	command.Flags().BoolVar(&verify, "verify", false, "compare every id and hash, and exit 1 on any difference")
	cli.JSONFlag(command, &asJSON)
	command.RunE = withChecker(app, func(ctx context.Context, c *checker.Checker, args []string) error {
		names := only(source(args))
		if names == nil {
			cfg := c.Setup.Config
			names = slices.DeleteFunc(cfg.SourceNames(), func(name string) bool { return len(cfg.Sources[name].Sinks) == 0 })
		}
		if len(names) == 0 {
			return cli.Usagef("no source in the config has sinks")
		}
		var all []*checker.Parity
		var differing int64
		for _, name := range names {
			parity, err := c.Parity(ctx, name, verify)
			if err != nil {
				return err
			}
			all = append(all, parity)
			if verify {
				differing += *parity.Differing
			}
			if !asJSON {
				printParity(parity)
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

func printParity(parity *checker.Parity) {
	var counts []string
	for _, sink := range slices.Sorted(maps.Keys(parity.Rows)) {
		counts = append(counts, sink+" "+text.Plural(parity.Rows[sink], "row"))
	}
	fmt.Printf("%s: %s; spread %s\n", parity.Source, strings.Join(counts, ", "), text.Number(parity.Spread))
	for _, difference := range parity.Differences {
		what := "its hashes differ"
		if len(difference.MissingFrom) > 0 {
			what = "missing from " + strings.Join(difference.MissingFrom, ", ")
		}
		fmt.Printf("  %s: %s\n", text.Line(difference.ID), what)
	}
	if parity.Differing != nil {
		fmt.Printf("  verified: %s, %d listed\n", text.Plural(*parity.Differing, "difference"), len(parity.Differences))
	}
}
