// Package metrics writes a report as Prometheus gauges.
package metrics

import (
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"crawlwatch/checker/report"
	"crawlwatch/rules"
)

// gauge describes one metric.
type gauge struct {
	name, help string
	labels     []string
}

func ofSource(name, help string) gauge {
	return gauge{name: name, help: help, labels: []string{"source"}}
}

// Each rule may declare one more, for the value of its findings.
var (
	lastSuccess   = ofSource("source_last_success_timestamp_seconds", "When the latest ok run finished.")
	items         = ofSource("source_items", "Items in the latest ok run.")
	baselineItems = ofSource("source_baseline_items", "Median items of the latest good runs.")
	http429       = ofSource("source_http_429", "Responses with status 429 in the latest ok run.")
	runDuration   = ofSource("source_duration_seconds", "How long the latest ok run took.")
	findingState  = gauge{name: "finding_state", help: "0 ok, 1 unknown, 2 pending, 3 firing.",
		labels: []string{"source", "rule", "field"}}

	lastPass     = gauge{name: "checker_last_pass_timestamp_seconds", help: "When the latest pass ended."}
	lastComplete = gauge{name: "checker_last_complete_pass_timestamp_seconds",
		help: "When a pass last checked every source and delivered every message."}
	passDuration = gauge{name: "checker_pass_duration_seconds", help: "How long the latest pass took."}
	queuedRuns   = gauge{name: "checker_queued_runs",
		help: "Queue entries that wait for a pass, unfinished runs among them."}
	outbox = gauge{name: "checker_outbox_messages", help: "Messages that wait for a channel.",
		labels: []string{"channel"}}
	sourceCount = gauge{name: "checker_sources", help: "Sources that are watched."}
)

// Of has no series for a figure that is unknown.
func Of(ctx context.Context, f *report.Fleet, status *report.Report) (prometheus.Gatherer, error) {
	g := newGauges()
	for i := range status.Sources {
		g.addSource(&status.Sources[i])
		g.addFindings(&status.Sources[i])
	}
	for _, fault := range status.Faults {
		g.set(findingState, float64(fault.State.Weight()), "", fault.Rule, fault.Field)
	}
	g.set(sourceCount, float64(len(status.Sources)))
	if status.Pass != nil {
		g.set(lastPass, float64(status.Pass.At.Unix()))
		g.set(lastComplete, float64(max(status.Pass.CompleteAt.Unix(), 0)))
		g.set(passDuration, status.Pass.Took.Seconds())
	}
	depth, err := f.DB.QueueDepth(ctx)
	if err != nil {
		return nil, err
	}
	g.set(queuedRuns, float64(depth))
	for _, channel := range f.Channels() {
		g.set(outbox, 0, channel.Name)
	}
	backlogs, err := f.DB.Backlogs(ctx)
	for _, backlog := range backlogs {
		g.set(outbox, float64(backlog.Waiting), backlog.Channel)
	}
	return g, err
}

func (g gauges) addSource(source *report.SourceReport) {
	last := source.State.LastOK
	if last.ID != "" {
		g.set(lastSuccess, float64(last.At.Unix()), source.Name)
	}
	if last.Items != nil {
		g.set(items, float64(*last.Items), source.Name)
	}
	if last.HTTP429 != nil {
		g.set(http429, float64(*last.HTTP429), source.Name)
	}
	if last.Took > 0 {
		g.set(runDuration, last.Took.Seconds(), source.Name)
	}
	if source.State.Usual != nil {
		g.set(baselineItems, *source.State.Usual, source.Name)
	}
}

func (g gauges) addFindings(source *report.SourceReport) {
	findings := source.State.Gauged(source.Findings)
	slices.SortStableFunc(findings, report.WorstFirst) // so that the fields in trouble are among those kept
	fields := map[string]int{}                         // by rule
	for _, finding := range findings {
		declared := rules.GaugeOf(finding.Rule)
		metric, labels := ofSource(declared.Name, declared.Help), []string{source.Name}
		if finding.Field != "" {
			fields[finding.Rule]++
			if fields[finding.Rule] > rules.MaxFieldGauges {
				continue
			}
			metric.labels, labels = append(metric.labels, "field"), append(labels, finding.Field)
		}
		g.set(findingState, float64(finding.State.Weight()), source.Name, finding.Rule, finding.Field)
		if declared.Name != "" && finding.Value != nil {
			g.set(metric, *finding.Value, labels...)
		}
	}
}

// WriteTextfile writes the gauges where the config says, if it does.
func WriteTextfile(ctx context.Context, f *report.Fleet, status *report.Report) error {
	path, err := f.Setup.Config.Checker.Textfile.Path()
	if path == "" {
		return err
	}
	registry, err := Of(ctx, f, status)
	if err == nil {
		err = prometheus.WriteToTextfile(path, registry)
	}
	if err != nil {
		return fmt.Errorf("textfile: %w", err)
	}
	return nil
}
