package metric

import (
	"maps"
	"math"
	"slices"

	"crawlwatch/internal/crawl"
)

// The figures of a field beside the others of its run.
const (
	// Equal is the share of its values that another field of the same item has too.
	Equal Name = "equal"
	// Gap is the share of one category's items that lack it, and Taint the share that have wrong values.
	// A category that was like that in the last good run does not count.
	Gap   Name = "gap"
	Taint Name = "taint"
)

// measureEqual needs the other figures. Of two equal fields it blames the one that is further from its last good run.
func (b *Batch) measureEqual() {
	moved := map[string]float64{}
	for i := range b.Figures {
		if f := &b.Figures[i]; f.Step != nil {
			moved[f.Field] += f.Value
		}
	}
	found := map[string]Figure{}
	for i := range b.Profile.Fields {
		f := &b.Profile.Fields[i]
		for _, name := range slices.Sorted(maps.Keys(f.Equal)) {
			blamed, twin := b.Profile.Field(name), f
			if moved[f.Name] > moved[name] {
				blamed, twin = twin, blamed
			}
			if b.past.field(f.Name).Forms.hasTwin(name) || !b.isEstablished(f.Name) || !b.isEstablished(name) {
				continue
			}
			figure := b.shareOf(Equal, blamed, float64(f.Equal[name])/float64(max(blamed.Values, 1)), &Step{Twin: twin.Name})
			if figure.Value > found[blamed.Name].Value {
				found[blamed.Name] = figure
			}
		}
	}
	for i := range b.Profile.Fields {
		f := &b.Profile.Fields[i]
		if !b.isEstablished(f.Name) || f.Values == 0 {
			continue
		}
		figure, has := found[f.Name]
		if !has {
			figure = b.shareOf(Equal, f, 0, &Step{})
		}
		b.add(figure)
	}
}

func (b *Batch) isEstablished(field string) bool {
	forms := b.past.field(field).Forms
	return forms != nil && forms.Varied && !b.Ignore.Match(field)
}

func faultID(f *crawl.Fault) string { return crawl.ValueID(string(f.Trait) + " " + f.By + " " + f.ID) }

// traitsOf gives the share of the items that have each trait that may be a fault.
func traitsOf(f *crawl.FieldProfile, items int64) map[crawl.Trait]float64 {
	var usual int64
	for _, count := range f.Shapes {
		usual = max(usual, count)
	}
	traits := map[crawl.Trait]float64{}
	add := func(trait crawl.Trait, count int64) {
		if count > 0 {
			traits[trait] = math.Round(1000*float64(count)/float64(items)) / 1000
		}
	}
	add(crawl.TraitMissing, items-f.Values)
	add(crawl.TraitMarkup, f.Markup)
	add(crawl.TraitGarbled, f.Garbled)
	add(crawl.TraitOddShape, (f.AllEntries()-usual)*f.Values/max(f.AllEntries(), 1))
	return traits
}

func (b *Batch) measureFaults(f *crawl.FieldProfile, past *forms) {
	if past == nil || !b.Profile.HasForms() {
		return
	}
	gap, taint := b.shareOf(Gap, f, 0, &Step{}), b.shareOf(Taint, f, 0, &Step{})
	for i := range f.Faults {
		fault, figure := &f.Faults[i], &taint
		if fault.Trait == crawl.TraitMissing {
			figure = &gap
		}
		share := float64(fault.Items) / float64(fault.Of)
		if share > figure.Value && b.isWatched(fault) && past.lacked(fault, f, b.Profile.Items) {
			figure.Value, figure.Of, figure.Count, figure.Total = share, b.sampleOf(fault.Of), fault.Items, fault.Of
			figure.Step = &Step{Fault: fault}
		}
	}
	if !b.AllNamed && !slices.Contains(b.Named, f.Name) { // a limit on missing values applies as it is written
		b.add(gap)
	}
	b.add(taint)
}

// isWatched leaves out a category that is small, or that has only just come with ways of its own.
func (b *Batch) isWatched(fault *crawl.Fault) bool {
	category := b.past.field(fault.By).Categories[fault.ID]
	isSteady := fault.By == "" || category != nil && category.Runs >= steadyRuns
	return isSteady && b.sampleOf(fault.Of) >= fewestCompared
}

// lacked reports whether a fault is new. The field as a whole must have got worse, or the fault only stands out now.
func (past *forms) lacked(fault *crawl.Fault, f *crawl.FieldProfile, items int64) bool {
	const mostOfIt = 0.6
	if slices.Contains(past.Faults, faultID(fault)) || fault.Items <= past.Unlisted {
		return false
	}
	rise := traitsOf(f, items)[fault.Trait] - past.Traits[fault.Trait]
	return rise > mostOfIt*float64(fault.Items)/float64(items)
}
