package crawl

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
)

// ProfileVersion names the shape and the meaning of a Profile.
const ProfileVersion = 1

// Limits on what a profile may hold.
const (
	MaxProfiledFields = 300
	MaxSegments       = 1000
	MaxValueBytes     = 60
	MaxItemNameBytes  = 120
)

// Profile describes the values in a run's items. It does not depend on their order.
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
}

// Repeats tells how many items are the same as another: by their key or, with none, in all but their times.
type Repeats struct {
	Key []string `json:"key,omitempty"`
	// Of counts the items that have the key.
	Of        int64 `json:"of"`
	Distinct  int64 `json:"distinct"`
	Estimated bool  `json:"estimated,omitempty"`
	// Most is how often the most repeated item occurs, and Item names it.
	Most int64  `json:"most,omitempty"`
	Item string `json:"item,omitempty"`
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
)

// FieldProfile describes one field. Every count is of items, and a list stands for one value.
type FieldProfile struct {
	Name     string   `json:"name"`
	Kinds    []string `json:"kinds,omitempty"`
	Values   int64    `json:"values"`
	Distinct int64    `json:"distinct,omitempty"`
	Digest   string   `json:"digest,omitempty"`
	Stamp    Stamp    `json:"stamp,omitempty"`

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

// HoldsLabels reports whether the values could be the names of categories: not amounts, stamps or lists.
func (f *FieldProfile) HoldsLabels() bool {
	return f.Scale == nil && f.Stamp == "" && !slices.Contains(f.Kinds, "list")
}
