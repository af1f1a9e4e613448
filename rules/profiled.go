package rules

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// This file has what the rules about a run's profile share.

// profileOf is nil unless the run is ok, has items, and has a profile that these rules can read.
func profileOf(run *crawl.Run) *crawl.Profile {
	p := run.Profile
	if run.Status != crawl.OK || p == nil || p.Version != crawl.ProfileVersion || p.Items == 0 {
		return nil
	}
	return p
}

// lacksProfile is the verdict, if any, of a rule whose setting finds no profile to judge.
func (v *runView) lacksProfile(limitKey string) []verdict {
	run := v.run
	isEmpty := run.Items != nil && *run.Items == 0
	if run.Status != crawl.OK || isEmpty || run.Profiled || !v.owns(limitKey) {
		return nil
	}
	return []verdict{v.unjudged("", "its values, which takes a feed or a table", limitKey)}
}

// gotProfile ends the failure that lacksProfile may have begun, for a rule whose other findings are about fields.
func (v *runView) gotProfile() []verdict {
	v.noteReported("")
	if !v.memory.Trackers.Has(v.rule.name, "") {
		return nil
	}
	return []verdict{{Outcome: pass, Text: say("The run has a profile")}}
}

// unmeasured lists the settings that a run with a feed or a table was not counted for.
func unmeasured(s *Settings, run *crawl.Run) (keys []string) {
	if !run.Profiled || run.Items == nil || *run.Items == 0 {
		return nil
	}
	p := cmp.Or(profileOf(run), &crawl.Profile{})
	otherKey := s.Profiling.Key != nil && !slices.Equal(p.Repeats.Key, s.Profiling.Key)
	inexact := s.Profiling.ExactRepeats && (p.Repeats.Estimated || p.Items == 0)
	if (otherKey || inexact) && !s.disabled(&duplicates) {
		keys = append(keys, "duplicates")
	}
	for _, name := range s.Profiling.Named() {
		f := cmp.Or(p.Field(name), &crawl.FieldProfile{})
		expectation, expected := s.Profiling.Expect[name]
		if expected && f.Expected != expectation.ID() && !s.disabled(&values) {
			keys = append(keys, "expect."+name)
		}
		if slices.Contains(s.Profiling.SegmentBy, name) && !f.AllCounted && !s.disabled(&segment) {
			keys = append(keys, "segment_by "+name)
		}
	}
	return keys
}

// shortfall is the run's share of the usual count of items, and at most 1.
func (v *runView) shortfall() float64 {
	if v.run.Accepts(crawl.Subject{Rule: volumeName}) {
		return 1
	}
	return v.shareOfUsual()
}

// shareOfUsual is shortfall as it would be if the run's count were not accepted.
func (v *runView) shareOfUsual() float64 {
	if len(v.memory.Volume.Good) == 0 || v.run.Items == nil {
		return 1
	}
	return min(1, float64(max(*v.run.Items, 1))/max(1, v.memory.Volume.Usual()))
}

// whyUnlike says why a field's values cannot be compared with the usual ones in this run, or is empty.
func (v *runView) whyUnlike(field string) string {
	const fewest = 0.3 // of the usual items
	switch {
	case v.fails(missingShare.name, field):
		return "too many of its values are missing"
	case v.shortfall() < fewest:
		return "the run has too few items"
	}
	return ""
}

// teachesValues is false for a run whose mix of items is known to be wrong.
func (v *runView) teachesValues() bool {
	return !v.fails(volumeName, "") && !v.memory.Trackers.Peek(frozenName, "").Firing()
}

// pointIn is pointOf for one of several baselines behind a finding. Only one that was out of line can hold that open.
func (v *runView) pointIn(history *baseline.Baseline, m measure) baseline.Point {
	point := v.pointOf(m)
	point.Firing = point.Firing && len(history.Off) > 0
	return point
}

// illustrate quotes the example of a trait if many items share it, and otherwise gives its shape.
func illustrate(p *crawl.Profile, f *crawl.FieldProfile, trait crawl.Trait) string {
	example, kept := f.Examples[trait]
	if !kept || trait == crawl.TraitUsualSize {
		return ""
	}
	count := f.Common[example.Value]
	if trait == crawl.TraitCommonest {
		count = f.Top() // its key in Common may be cut differently
	}
	copies := float64(max(p.Repeats.Most, 1)) // of one item, which share everything
	if finding.IsCommonValue(float64(count)/copies, float64(f.Values)/copies) {
		return "; " + text.Number(count) + " are " + quoted(example.Value)
	}
	return "; one has the shape " + quoted(text.Shape(example.Value))
}

// quoted escapes nothing, so that the value reads as it was scraped.
func quoted(value string) string { return `"` + value + `"` }

// gravest picks the verdict that a finding with several measures goes by. Of equals it takes the first.
func gravest(verdicts []verdict) verdict {
	weight := func(v verdict) int {
		if v.Outcome == pass && v.CloseAs == "" {
			return 0
		}
		return 1 + int(v.Outcome)
	}
	return slices.MaxFunc(verdicts, func(a, b verdict) int { return weight(a) - weight(b) })
}
