package checker

import (
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"crawlwatch/alerts"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// maxFieldSeries bounds the fields of one source that get series, since a feed chooses their names.
const maxFieldSeries = 50

// gauges collects values into a registry of their own.
type gauges struct {
	*prometheus.Registry
	byName map[string]*prometheus.GaugeVec
}

var metricHelp = map[string][]string{ // help text, then labels
	"source_last_success_timestamp_seconds":        {"When the latest ok run finished.", "source"},
	"source_items":                                 {"Items in the latest ok run.", "source"},
	"source_baseline_items":                        {"Median items of the latest good runs.", "source"},
	"source_error_ratio":                           {"Errors divided by items in the latest ok run.", "source"},
	"source_http_429":                              {"Responses with status 429 in the latest ok run.", "source"},
	"source_duration_seconds":                      {"How long the latest ok run took.", "source"},
	"source_null_ratio":                            {"Share of items that lack a field.", "source", "field"},
	"finding_state":                                {"0 ok, 1 unknown, 2 pending, 3 firing.", "source", "rule", "field"},
	"checker_last_pass_timestamp_seconds":          {"When the latest pass ended."},
	"checker_last_complete_pass_timestamp_seconds": {"When a pass last checked every source and delivered every message."},
	"checker_pass_duration_seconds":                {"How long the latest pass took."},
	"checker_queued_runs":                          {"Queue entries that wait for a pass, unfinished runs among them."},
	"checker_outbox_messages":                      {"Messages that wait for a channel.", "channel"},
	"checker_sources":                              {"Sources that are watched."},
}

func (g gauges) set(name string, value float64, labels ...string) {
	if g.byName[name] == nil {
		g.byName[name] = prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "crawlwatch", Name: name, Help: metricHelp[name][0]}, metricHelp[name][1:])
		g.MustRegister(g.byName[name])
	}
	for i, label := range labels {
		labels[i] = text.Clean(label)
	}
	g.byName[name].WithLabelValues(labels...).Set(value)
}

// metrics has no series for a figure that is unknown.
func (c *Checker) metrics(ctx context.Context, report *Report) (*prometheus.Registry, error) {
	g := gauges{prometheus.NewRegistry(), map[string]*prometheus.GaugeVec{}}
	for i := range report.Sources {
		g.addSource(&report.Sources[i])
	}
	for _, fault := range report.Faults {
		g.set("finding_state", float64(fault.State.Weight()), "", fault.Rule, fault.Field)
	}
	g.set("checker_sources", float64(len(report.Sources)))
	if pass := report.Pass; pass != nil {
		g.set("checker_last_pass_timestamp_seconds", float64(pass.At.Unix()))
		g.set("checker_last_complete_pass_timestamp_seconds", float64(max(pass.CompleteAt.Unix(), 0)))
		g.set("checker_pass_duration_seconds", pass.Took.Seconds())
	}
	depth, err := c.DB.QueueDepth(ctx)
	if err != nil {
		return nil, err
	}
	g.set("checker_queued_runs", float64(depth))
	for _, channel := range alerts.Channels(c.Setup.Config) {
		g.set("checker_outbox_messages", 0, channel.Name)
	}
	backlogs, err := c.DB.Backlogs(ctx)
	for _, backlog := range backlogs {
		g.set("checker_outbox_messages", float64(backlog.Waiting), backlog.Channel)
	}
	return g.Registry, err
}

func (g gauges) addSource(source *SourceReport) {
	last := source.State.LastOK
	known := func(name string, value *float64) {
		if value != nil {
			g.set(name, *value, source.Name)
		}
	}
	for name, count := range map[string]*int64{"source_items": last.Items, "source_http_429": last.HTTP429} {
		if count != nil {
			known(name, new(float64(*count)))
		}
	}
	if last.ID != "" {
		known("source_last_success_timestamp_seconds", new(float64(last.At.Unix())))
	}
	if last.Took > 0 {
		known("source_duration_seconds", new(last.Took.Seconds()))
	}
	known("source_baseline_items", source.State.Usual)

	findings, fields := slices.Clone(source.Findings), 0
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return b.State.Weight() - a.State.Weight() }) // those in trouble are kept
	for _, finding := range findings {
		if finding.Field != "" {
			if fields++; fields > maxFieldSeries {
				continue
			}
		}
		g.set("finding_state", float64(finding.State.Weight()), source.Name, finding.Rule, finding.Field)
		if finding.Rule == "error_rate" {
			known("source_error_ratio", finding.Value)
		} else if finding.Rule == "null_share" && finding.Value != nil {
			g.set("source_null_ratio", *finding.Value, source.Name, finding.Field)
		}
	}
}

func (c *Checker) writeTextfile(ctx context.Context, report *Report) error {
	path, err := c.Setup.Config.Checker.Textfile.Path()
	if path == "" {
		return err
	}
	registry, err := c.metrics(ctx, report)
	if err == nil {
		err = prometheus.WriteToTextfile(path, registry)
	}
	if err != nil {
		return fmt.Errorf("textfile: %w", err)
	}
	return nil
}
