package crawl

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// readProfile keeps the run, and leaves a note, if its profile is of a version that this program does not know.
func (r *Run) readProfile(raw json.RawMessage) error {
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	var p Profile
	err := decode(raw, &p)
	switch {
	case p.Version > ProfileVersion:
		const note = "its profile is of version %d and was left out; upgrade the program that stored it"
		r.Notes = append(r.Notes, fmt.Sprintf(note, p.Version))
		return nil
	case err == nil:
		err = p.check()
	}
	if err != nil {
		return fmt.Errorf("profile: %w", err)
	}
	r.Profile = &p
	return nil
}

// check refuses a profile that cannot be true, and sorts its fields.
func (p *Profile) check() error {
	switch {
	case p.Version < 1:
		return fmt.Errorf("its version must be 1 to %d, as crawl-ingest profile --json prints it", ProfileVersion)
	case len(p.Fields) > MaxFields:
		return fmt.Errorf("it has more than %d fields", MaxFields)
	case !within(p.Items, p.Sampled, p.Repeats.Of, p.Repeats.Most) || !within(p.Repeats.Of, p.Repeats.Distinct):
		return errors.New("a count is negative, or larger than that of the items")
	case len(p.Samples) > MaxSamples || slices.ContainsFunc(p.Samples, func(s Sample) bool { return !s.addsUp() }):
		return errors.New("a sample is too large, or its columns do not fit its hashes")
	}
	for _, name := range p.Repeats.Key {
		err := CheckName("a field of the key", name)
		if err != nil {
			return err
		}
	}
	slices.SortFunc(p.Fields, func(a, b FieldProfile) int { return strings.Compare(a.Name, b.Name) })
	for i := range p.Fields {
		f := &p.Fields[i]
		err := CheckName("a field's name", f.Name)
		if err != nil {
			return err
		}
		if i > 0 && f.Name == p.Fields[i-1].Name {
			return fmt.Errorf("the field %q is there twice", f.Name)
		}
		if !within(p.Items, f.Values) || !f.addsUp() || !f.formsAddUp() {
			return fmt.Errorf("the figures of the field %q cannot be true", f.Name)
		}
	}
	for _, name := range p.fieldsReferredTo() {
		if p.Field(name) == nil {
			return fmt.Errorf("it refers to a field %q, which it does not describe", text.Excerpt(name))
		}
	}
	return nil
}

func (p *Profile) fieldsReferredTo() (names []string) {
	for _, s := range p.Samples {
		names = slices.AppendSeq(append(names, s.Key...), maps.Keys(s.Columns))
	}
	for i := range p.Fields {
		names = slices.AppendSeq(names, maps.Keys(p.Fields[i].Equal))
		for _, fault := range p.Fields[i].Faults {
			names = append(names, fault.By)
		}
	}
	return names
}

func (f *FieldProfile) formsAddUp() bool {
	for _, tally := range []Tally{f.Shapes, f.Begins, f.Ends} {
		if len(tally) > MaxParts || !within(f.AllEntries(), slices.AppendSeq([]int64{f.Zeros, f.AmbiguousDates}, maps.Values(tally))...) {
			return false
		}
	}
	for _, fault := range f.Faults {
		if fault.Of <= 0 || !within(fault.Of, fault.Items) {
			return false
		}
	}
	return f.Sizes.addsUp() && f.Lengths.addsUp() && f.Dates.addsUp() && f.Lists.addsUp() && len(f.Faults) <= MaxFaults
}

func (f *FieldProfile) addsUp() bool {
	const largestScale = 324 // of any float64
	counts := []int64{f.Distinct, f.Numbers, f.Formatted, f.Numbers + f.Formatted, f.Markup, f.Garbled, f.Broken}
	counts = slices.AppendSeq(counts, maps.Values(f.Common))
	counts = slices.AppendSeq(counts, maps.Values(f.Equal))
	fits := func(scale float64) bool { return math.Abs(scale) <= largestScale }
	bounds := cmp.Or(f.ScaleBounds, &[2]float64{})
	scaleFits := (f.Scale == nil || fits(*f.Scale)) && fits(bounds[0]) && fits(bounds[1])
	return within(f.Values, counts...) && len(f.Common) <= MaxSegments && scaleFits
}

func within(most int64, counts ...int64) bool {
	return slices.Min(counts) >= 0 && slices.Max(counts) <= most
}
