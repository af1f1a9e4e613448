package config

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/cron"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/check"
)

func (n node) str() (string, error) {
	text, isText := n.raw.(string)
	if !isText {
		return "", n.errorf("must be text in quotes")
	}
	return text, nil
}

func (n node) stringNode() (node, error) {
	_, err := n.str()
	return n, err
}

func (n node) text() (Value, error) {
	_, err := n.str()
	return n.value(), err
}

// localPath refuses a URL now, if no variable hides it, so that validate does not pass it.
func (n node) localPath() (Value, error) {
	value, err := n.text()
	if err == nil {
		err = value.checkPath(value.text)
	}
	return value, err
}

// database is like localPath, for a database.
func (n node) database() (Value, error) {
	value, err := n.text()
	if err == nil && !strings.HasPrefix(value.text, "${") {
		err = value.checkDatabase(value.text)
	}
	return value, err
}

func (n node) boolean() (bool, error) {
	flag, isBool := n.raw.(bool)
	if !isBool {
		return false, n.errorf("must be true or false, without quotes")
	}
	return flag, nil
}

func (n node) count() (int64, error) {
	count, err := text.ParseCount(fmt.Sprint(n.raw))
	if err != nil {
		return 0, n.errorf("must be a whole number, 0 or more")
	}
	return count, nil
}

func between(least, most int) func(node) (int, error) {
	return func(n node) (int, error) {
		count, err := n.count()
		if err != nil || count < int64(least) || count > int64(most) {
			return 0, n.errorf("must be a whole number from %d to %d", least, most)
		}
		return int(count), nil
	}
}

// wait is a duration that may be zero.
func (n node) wait() (time.Duration, error) {
	written, isText := n.raw.(string)
	if !isText {
		return 0, n.errorf("%v needs a unit (s, m, h, d or w) and quotes, such as \"%vh\"", n.raw, n.raw)
	}
	span, err := n.file.durations.get(written, text.ParseDuration)
	if err != nil {
		return 0, n.errorf("%v", err)
	}
	return span, nil
}

func (n node) duration() (time.Duration, error) {
	span, err := n.wait()
	if err == nil && span == 0 {
		return 0, n.errorf("must be longer than zero; leave the key out, or use disable, to turn it off")
	}
	return span, err
}

// allowance is a duration whose zero is a real value. Settings take 0 as unset, so it becomes 1ns.
func (n node) allowance() (time.Duration, error) {
	span, err := n.wait()
	return max(span, 1), err
}

// slice is the length of a run of a job that never ends. Zero undoes an inherited one.
func (n node) slice() (time.Duration, error) {
	span, err := n.wait()
	if err == nil && span > 0 && span < time.Second {
		return 0, n.errorf(`must be at least "1s", or "0s" for none`)
	}
	return span, err
}

// moment reads a time. One with no zone is UTC, so that the config means the same on every host.
func (n node) moment() (time.Time, error) {
	written, isText := n.raw.(string)
	at, isTime := n.raw.(time.Time)
	// The library gives such a time the host's offset, and tells it apart only by the name of its zone.
	switch zone := at.Location().String(); {
	case isText:
	case !isTime, zone == "time-local":
		return time.Time{}, n.errorf("must be a date, or a date and a time, such as 2026-01-05T06:00:00Z")
	case zone == "datetime-local", zone == "date-local":
		written = at.Format("2006-01-02T15:04:05.999999999")
	default:
		written = at.Format(time.RFC3339Nano)
	}
	at, err := text.ParseTime(written)
	if err != nil {
		return at, n.errorf("%v", err)
	}
	return at, nil
}

// moments reads one time or a list, in order. An empty list is unset, which undoes an inherited one.
func (n node) moments() ([]time.Time, error) {
	times, err := listOf(node.moment)(n)
	if len(times) == 0 {
		return nil, err
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal), nil
}

func (n node) share() (float64, error) {
	text := strings.TrimSpace(fmt.Sprint(n.raw))
	digits, percent := strings.CutSuffix(text, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if percent {
		share = math.Round(share*1e10) / 1e12 // so that "7%" equals 7 of 100 exactly
	}
	switch {
	case err == nil && !percent && share > 1 && share <= 100:
		return 0, n.errorf("%s is not a share; write \"%s%%\" or %g", text, text, share/100)
	case err != nil || !(share >= 0 && share <= 1):
		return 0, n.errorf(`%s is not a share; write a percentage up to "100%%", such as "2.5%%", or a fraction such as 0.025`, text)
	}
	return share, nil
}

func (n node) limitIn(unit check.Unit) (float64, error) {
	switch unit {
	case check.Seconds:
		span, err := n.duration()
		return span.Seconds(), err
	case check.Count:
		count, err := n.count()
		return float64(count), err
	case check.Bytes:
		count, err := text.ParseBytes(fmt.Sprint(n.raw))
		if err != nil {
			return 0, n.errorf("%v", err)
		}
		return float64(count), nil
	default:
		return n.share()
	}
}

func (n node) limit429() (rules.Limit429, error) {
	count, err := n.count()
	if err == nil {
		return rules.Limit429{Value: float64(count)}, nil
	}
	share, err := n.share()
	if err != nil {
		return rules.Limit429{}, n.errorf("must be a count such as 10, or a share of requests such as \"1%%\"")
	}
	return rules.Limit429{Value: share, IsShare: true}, nil
}

func (n node) pattern() (*regexp.Regexp, error) {
	text, err := n.str()
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, n.errorf("%v", err)
	}
	return pattern, nil
}

func (n node) zone() (*time.Location, error) {
	name, err := n.str()
	if err != nil {
		return nil, err
	}
	zone, err := n.file.zones.get(name, time.LoadLocation)
	if err != nil || name == "Local" || name == "" {
		return nil, n.errorf("%q is not a time zone; write one such as \"Europe/Berlin\"", name)
	}
	return zone, nil
}

// schedule reads one cron expression, or a list of them.
func (n node) schedule() (*cron.Schedule, error) {
	texts, err := listOf(node.str)(n)
	if err != nil {
		return nil, err
	}
	parse := func(string) (*cron.Schedule, error) { return cron.Parse(texts, time.UTC) }
	var schedule *cron.Schedule
	if len(texts) == 1 {
		schedule, err = n.file.schedules.get(texts[0], parse)
	} else {
		schedule, err = cron.Parse(texts, time.UTC)
	}
	if err != nil {
		return nil, n.errorf("%v", err)
	}
	return schedule, nil
}

func oneOf[T ~string](choices ...string) func(node) (T, error) {
	return func(n node) (T, error) {
		text, err := n.str()
		if err == nil && !slices.Contains(choices, text) {
			err = n.errorf("%q is not one of %s; did you mean %q?", text, strings.Join(choices, ", "), Nearest(text, choices))
		}
		return T(text), err
	}
}

var (
	severity = oneOf[finding.Severity](string(finding.Warning), string(finding.Critical))
	ruleName = oneOf[string](rules.Names()...)
)

func optional[V any](read func(node) (V, error)) func(node) (*V, error) {
	return func(n node) (*V, error) {
		value, err := read(n)
		return &value, err
	}
}

// listOf reads a list, or one value as a list of one.
func listOf[V any](read func(node) (V, error)) func(node) ([]V, error) {
	return func(n node) ([]V, error) {
		items, isList := n.raw.([]any)
		if !isList {
			items = []any{n.raw}
		}
		values := make([]V, len(items))
		for i, item := range items {
			if err := set(&values[i], node{raw: item, path: n.path, file: n.file}, read); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
}

// merge reads a table of values over the inherited ones. Nested tables give dotted
// names, and a single value stands for every name. A name must be among known, if any are given.
func merge[V any](target *map[string]V, n node, read func(node) (V, error), known ...string) error {
	merged := maps.Clone(*target)
	if merged == nil {
		merged = map[string]V{}
	}
	*target = merged
	var visit func(entry node) error
	visit = func(entry node) (err error) {
		if entry.isTable() {
			return entry.each(visit)
		}
		name := strings.Join(entry.path[len(n.path):], ".")
		if len(entry.path) == len(n.path) {
			name = rules.Any
		}
		if len(known) > 0 && !slices.Contains(known, name) {
			return entry.errorf("unknown key; did you mean %q?", Nearest(name, known))
		}
		value, err := read(entry)
		if err == nil {
			merged[name] = value
		}
		return err
	}
	return visit(n)
}
