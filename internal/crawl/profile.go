package crawl

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// ProfileVersion names the shape and the meaning of a Profile. Version 1 has digests by another hash,
// only the first entry of a list, and no samples, forms, equal fields or faults.
const ProfileVersion = 2

// Limits on what a profile may hold.
const (
	MaxProfiledFields = 300
	MaxSegments       = 1000
	MaxValueBytes     = 60
	MaxItemNameBytes  = 120
	MaxRepeatedItems  = 5
	MaxFaults         = 8
)

// Profile describes the values in a run's items. It does not depend on their order.
// Two profiles add up with Plus, and subtract with Less.
type Profile struct {
	Version int   `json:"version"`
	Items   int64 `json:"items"`
	// Sampled is how many items the fields' figures were estimated from, or 0 if they were counted.
	Sampled int64 `json:"sampled,omitempty"`
	// Digest is the same in two runs that have the same items, apart from their times.
	Digest  string  `json:"digest"`
	Repeats Repeats `json:"repeats"`
	// Item names the item that an example is from, unless the example names its own.
	Item string `json:"item,omitempty"`
	// Private is the setting that the run's examples and sample items already respect.
	Private FieldPatterns `json:"private_fields,omitempty"`
	// Fields is sorted by name. Unprofiled counts those with many values for which there was no room.
	Fields     []FieldProfile `json:"fields"`
	Unprofiled int            `json:"unprofiled_fields,omitempty"`
	// Samples has one by the set key, or else one for each of a few fields that could be the key, the likeliest first.
	Samples []Sample `json:"samples,omitempty"`
}

// Repeats tells how many items are the same as another: by their key or, with none, in all but their times.
type Repeats struct {
	Key []string `json:"key,omitempty"`
	// Of counts the items that have the key.
	Of        int64 `json:"of"`
	Distinct  int64 `json:"distinct"`
	Estimated bool  `json:"estimated,omitempty"`
	// Most is how often the most repeated item occurs, Item names it, and Further are the next.
	// In a large feed they are the most repeated of a sample.
	Most          int64      `json:"most,omitempty"`
	MostEstimated bool       `json:"most_estimated,omitempty"`
	Item          string     `json:"item,omitempty"`
	Further       []Repeated `json:"further,omitempty"`
}

// Repeated is an item that occurs more than once. Its name may be empty.
type Repeated struct {
	Item      string `json:"item"`
	Times     int64  `json:"times"`
	Estimated bool   `json:"estimated,omitempty"`
}

// Listed gives the items that repeat, the most repeated first.
func (r *Repeats) Listed() []Repeated {
	if r.Most == 0 {
		return nil
	}
	return append([]Repeated{{Item: r.Item, Times: r.Most, Estimated: r.MostEstimated}}, r.Further...)
}

// Name is never empty.
func (r Repeated) Name() string { return cmp.Or(r.Item, "an item") }

// Often writes "15 times".
func (r Repeated) Often() string {
	if r.Estimated {
		return "about " + text.Plural(r.Times, "time")
	}
	return text.Plural(r.Times, "time")
}

// Stamp marks a field that may tell only when, or in which order, an item was scraped.
type Stamp string

// The stamps.
const (
	StampTime   Stamp = "time"
	StampDate   Stamp = "date"
	StampSerial Stamp = "serial"
	StampID     Stamp = "id"
)

// Trait is something that a value may have, and of which a field keeps an example.
type Trait string

// The traits.
const (
	TraitCommonest Trait = "commonest"
	TraitUsualSize Trait = "usual_size"
	TraitNoNumber  Trait = "no_number"
	TraitMarkup    Trait = "markup"
	TraitGarbled   Trait = "garbled"
	TraitBroken    Trait = "broken"
	// These are only faults of a category.
	TraitMissing  Trait = "missing"
	TraitOddShape Trait = "odd_shape"
)

// FieldProfile describes one field. Its counts are of items: a list has a trait or a value if any of its entries has.
type FieldProfile struct {
	Name   string   `json:"name"`
	Kinds  []string `json:"kinds,omitempty"`
	Values int64    `json:"values"`
	// Entries counts the values in all, if some item has several.
	Entries  int64  `json:"entries,omitempty"`
	Distinct int64  `json:"distinct,omitempty"`
	Digest   string `json:"digest,omitempty"`
	Stamp    Stamp  `json:"stamp,omitempty"`

	Numbers int64 `json:"numbers,omitempty"`
	// Formatted counts the amounts that are no plain numbers, such as "£51.77".
	Formatted int64 `json:"formatted,omitempty"`
	Markup    int64 `json:"markup,omitempty"`
	Garbled   int64 `json:"garbled,omitempty"`
	// Length is the mean of the values that are no numbers, in characters.
	Length int64 `json:"length,omitempty"`
	// Scale is the power of ten of the median size of the amounts, 0 apart.
	Scale *float64 `json:"scale,omitempty"`
	// ScaleBounds are the least and the most that chance could have made of Scale. An older profile has none.
	ScaleBounds *[2]float64 `json:"scale_bounds,omitempty"`
	Range       *Range      `json:"range,omitempty"`

	Forms
	// Equal counts the items in which a later field has the same value, if many do.
	Equal map[string]int64 `json:"equal,omitempty"`
	// Faults are the largest that are confined to a category.
	Faults []Fault `json:"faults,omitempty"`

	// Common counts the commonest values. AllCounted says that it holds every one, exactly, for segment_by.
	Common     map[string]int64  `json:"common,omitempty"`
	AllCounted bool              `json:"all_counted,omitempty"`
	Examples   map[Trait]Example `json:"examples,omitempty"`
	// Withheld says that it holds no value: Common is keyed by ValueID.
	Withheld bool `json:"withheld,omitempty"`

	// Expected is the ID of the expectation that Broken items break.
	Expected string `json:"expected,omitempty"`
	Broken   int64  `json:"broken,omitempty"`
}

// Forms are what a field's values look like. They count each entry of a list.
type Forms struct {
	// Shapes are patterns of characters, such as 9-9-9 and $9. Begins and Ends are those of the texts.
	Shapes Tally `json:"shapes,omitempty"`
	Begins Tally `json:"begins,omitempty"`
	Ends   Tally `json:"ends,omitempty"`
	Zeros  int64 `json:"zeros,omitempty"`
	// Sizes are those of the other amounts, Lengths those of the texts, and Lists count each item's entries.
	Sizes   *Histogram `json:"sizes,omitempty"`
	Lengths *Histogram `json:"lengths,omitempty"`
	Dates   *Histogram `json:"dates,omitempty"`
	Lists   *Histogram `json:"lists,omitempty"`
	// AmbiguousDates, such as 01/05/2026, are not among Dates.
	AmbiguousDates int64 `json:"ambiguous_dates,omitempty"`
}

// Fault is a trait that a field has in most items of one category, and far more seldom in the others.
type Fault struct {
	Trait Trait `json:"trait"`
	// By is the field that holds the category, or is empty for a part of a batch. ID is the ValueID of the category, which is empty in a pruned run.
	By       string `json:"by"`
	ID       string `json:"id"`
	Category string `json:"category,omitempty"`
	Items    int64  `json:"items"`
	Of       int64  `json:"of"`
}

// Range is that of a field's amounts.
type Range struct {
	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	Max    float64 `json:"max"`
}

// Example is one item's value.
type Example struct {
	Item  string `json:"item,omitempty"`
	Value string `json:"value"`
}

// ValueID stands for a value where that may not be kept. It is short, so that countless values share it.
func ValueID(value string) string {
	const idBytes = 3
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:idBytes])
}

// HasForms reports whether the profile is new enough for those, and for samples.
func (p *Profile) HasForms() bool { return p.Version > 1 }

// Field returns nil if the profile, which may be nil too, lacks the field.
func (p *Profile) Field(name string) *FieldProfile {
	if p == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(p.Fields, name, func(f FieldProfile, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !found {
		return nil
	}
	return &p.Fields[i]
}

// Commonest returns the keys of Common, the most frequent first.
func (f *FieldProfile) Commonest() []string {
	return slices.SortedFunc(maps.Keys(f.Common), func(a, b string) int {
		return cmp.Or(cmp.Compare(f.Common[b], f.Common[a]), strings.Compare(a, b))
	})
}

// Top counts the commonest value.
func (f *FieldProfile) Top() (most int64) {
	for _, count := range f.Common {
		most = max(most, count)
	}
	return most
}

// HoldsLabels reports whether the values could be the names of categories: not amounts or stamps.
func (f *FieldProfile) HoldsLabels() bool { return f.Scale == nil && f.Stamp == "" }

// AllEntries counts the values, each entry of a list among them.
func (f *FieldProfile) AllEntries() int64 { return max(f.Values, f.Entries) }

// IsVaried reports whether its items differ enough to tell anything of the field by what they share.
func (f *FieldProfile) IsVaried() bool {
	const fewest = 5
	return f.Distinct >= fewest && 2*f.Top() <= f.Values
}

// TellsWhen reports whether it holds times or dates.
func (f *FieldProfile) TellsWhen() bool { return f.Stamp == StampTime || f.Stamp == StampDate }

// Unlisted is the most items that a value can have if the profile does not list it.
func (f *FieldProfile) Unlisted() int64 {
	if f.AllCounted {
		return 0
	}
	rest, fewest := f.AllEntries(), f.Values
	for _, count := range f.Common {
		rest, fewest = rest-count, min(fewest, count)
	}
	if len(f.Common) == 0 {
		fewest = 1
	}
	if f.Entries == 0 { // of lists, Distinct counts the whole ones
		rest -= max(0, f.Distinct-int64(len(f.Common))-1)
	}
	return max(0, min(fewest, rest))
}

// ListSizes is Lists, even for a field in which no item has several entries.
func (f *FieldProfile) ListSizes() *Histogram {
	return cmp.Or(f.Lists, &Histogram{Counts: map[int]int64{0: f.Values}})
}

// FieldNames lists them in order.
func (p *Profile) FieldNames() (names []string) {
	for i := range p.Fields {
		names = append(names, p.Fields[i].Name)
	}
	return names
}

// ContentFields leaves out the stamps.
func (p *Profile) ContentFields() []string {
	return slices.DeleteFunc(p.FieldNames(), func(name string) bool { return p.Field(name).Stamp != "" })
}

// IsConfined reports whether a trait is a fault of some items: most of them have it, and under half as many of the others.
func IsConfined(count, of, others, ofOthers int64) bool {
	return 2*count > of && float64(count)/float64(of) > 2*float64(others)/float64(ofOthers)
}
