package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

func checkCommand(app *cli.App) *cobra.Command {
	var options pass.Options
	var asJSON bool
	command := &cobra.Command{
		Use: "check", Short: "Make one pass: judge, alert, and ping the dead-man URL", Args: cobra.NoArgs,
		Long: "Make one pass: judge every source, deliver the alerts, and ping the dead-man URL.\n" +
			"It exits 0 even when alerts fire, and 1, with no ping, if it could not check or deliver.",
	}
	cli.TimeFlag(command, &options.Now, "now", "judge as if it were this time, for drills")
	cli.DurationFlag(command, &options.Interval, "every", "keep making passes, this far apart")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "print what would change; store and send nothing")
	cli.JSONFlag(command, &asJSON)
	command.MarkFlagsMutuallyExclusive("now", "every")

	show := func(status *report.Report, err error) error {
		if errors.Is(err, store.ErrStandby) {
			app.Log.Info("standing by", "reason", err)
			status, err = &report.Report{}, nil
		}
		if status != nil && asJSON {
			err = errors.Join(err, printFindings(status))
		} else if status != nil && options.DryRun {
			printDryRun(status)
		}
		return err
	}
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, stop := cli.UntilStopped(command.Context())
		defer stop()
		runner := pass.Runner{Fleet: fleetOf(app.Setup(), nil), Log: app.Log, Out: os.Stdout}
		if err := requireChannel(app, runner.Setup); err != nil && !options.DryRun {
			return err
		}
		options.AllFindings = asJSON
		if asJSON {
			runner.Out = os.Stderr
		}
		if options.Interval == 0 || runner.Setup.Err != nil {
			return show(runner.Run(ctx, options))
		}
		runner.Repeat(ctx, options, func(_ *report.Fleet, status *report.Report, err error) {
			err = show(status, err)
			if err != nil && ctx.Err() == nil {
				app.Log.Error("the pass failed", "error", err)
			}
		})
		return nil
	}
	return command
}

func printFindings(status *report.Report) error {
	type found struct {
		Source string `json:"source"`
		finding.Finding
	}
	findings := []found{}
	for _, source := range append(status.Sources, report.SourceReport{Findings: status.Faults}) {
		for _, f := range source.Findings {
			findings = append(findings, found{Source: source.Name, Finding: f})
		}
	}
	return cli.PrintJSON(os.Stdout, map[string]any{"findings": findings})
}

func printDryRun(status *report.Report) {
	changes := 0
	for _, source := range status.Sources {
		for _, change := range source.Changes {
			what := map[finding.ChangeKind]string{
				finding.Fired: "would fire", finding.Worsened: "would get worse",
				finding.Closed: "would close (" + string(change.ClosedBy) + ")",
			}
			fmt.Println(text.Line(fmt.Sprintf("%s: %s %s. %s", source.Name, change.Rule, what[change.Kind], change.Message)))
			changes++
		}
	}
	fmt.Printf("Dry run over %s: %s, %d firing. Nothing was stored or sent.\n",
		text.Plural(len(status.Sources), "source"), text.Plural(changes, "change"), status.Firing())
}
