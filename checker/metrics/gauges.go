package metrics

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"

	"crawlwatch/internal/text"
)

// gauges is a prometheus.Gatherer of values that are set once. A registry would take a kilobyte for each series.
type gauges struct {
	families map[string]*dto.MetricFamily
	// pairs are shared between the series that have them.
	pairs map[label]*dto.LabelPair
}

type label struct{ name, value string }

func newGauges() gauges {
	return gauges{families: map[string]*dto.MetricFamily{}, pairs: map[label]*dto.LabelPair{}}
}

func (g gauges) set(metric gauge, value float64, labels ...string) {
	family := g.families[metric.name]
	if family == nil {
		family = &dto.MetricFamily{Name: new("crawlwatch_" + metric.name), Help: new(metric.help), Type: dto.MetricType_GAUGE.Enum()}
		g.families[metric.name] = family
	}
	pairs := make([]*dto.LabelPair, len(labels))
	for i, name := range metric.labels {
		pairs[i] = g.pair(label{name: name, value: labels[i]})
	}
	slices.SortFunc(pairs, func(a, b *dto.LabelPair) int { return strings.Compare(a.GetName(), b.GetName()) })
	family.Metric = append(family.Metric, &dto.Metric{Label: pairs, Gauge: &dto.Gauge{Value: &value}})
}

func (g gauges) pair(l label) *dto.LabelPair {
	pair := g.pairs[l]
	if pair == nil {
		pair = &dto.LabelPair{Name: new(l.name), Value: new(text.Clean(l.value))}
		g.pairs[l] = pair
	}
	return pair
}

// Gather keeps the highest of the series whose labels read alike, since Prometheus refuses a repeated one.
func (g gauges) Gather() (families []*dto.MetricFamily, err error) {
	for _, name := range slices.Sorted(maps.Keys(g.families)) {
		family := g.families[name]
		slices.SortFunc(family.Metric, func(a, b *dto.Metric) int {
			return cmp.Or(compareLabels(a, b), cmp.Compare(b.GetGauge().GetValue(), a.GetGauge().GetValue()))
		})
		family.Metric = slices.CompactFunc(family.Metric, func(a, b *dto.Metric) bool { return compareLabels(a, b) == 0 })
		families = append(families, family)
	}
	return families, nil
}

func compareLabels(a, b *dto.Metric) int {
	return slices.CompareFunc(a.GetLabel(), b.GetLabel(), func(x, y *dto.LabelPair) int {
		return strings.Compare(x.GetValue(), y.GetValue())
	})
}
