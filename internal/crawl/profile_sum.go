package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Plus describes the items of two profiles together. It is nil unless both are there, and of one version.
// Counts add up exactly. Distinct values are estimated, and a tally lacks what was too rare for a part to list.
func (p *Profile) Plus(other *Profile) *Profile {
	sum := p.combined(other, 1)
	if sum == nil {
		return nil
	}
	if p.Sampled+other.Sampled > 0 {
		sum.Sampled = p.lookedAt() + other.lookedAt()
	}
	sum.Repeats = p.Repeats.plus(other.Repeats)
	for i := range p.Samples {
		if s := SampleBy(p.Samples[i].Key, other.Samples); s != nil {
			sum.Samples = append(sum.Samples, p.Samples[i].plus(s))
		}
	}
	return sum
}

// Less describes the items that were added to those of an earlier profile. It has no samples and no examples.
func (p *Profile) Less(earlier *Profile) *Profile {
	added := p.combined(earlier, -1)
	if added == nil {
		return nil
	}
	if p.Sampled > 0 { // as many items have left the sample as have joined it, which doubles the noise
		added.Sampled = max(added.Items*p.Sampled/p.Items/2, 1)
	}
	added.Item, added.Repeats = "", Repeats{Key: p.Repeats.Key, Of: added.Items, Distinct: added.Items}
	return added
}

func (p *Profile) lookedAt() int64 { return cmp.Or(p.Sampled, p.Items) }

// sign is 1 to add and -1 to subtract.
type sign int64

// of never gives less than 0, although estimates may.
func (s sign) of(a, b int64) int64 { return max(a+int64(s)*b, 0) }

func (p *Profile) combined(other *Profile, s sign) *Profile {
	if p == nil || other == nil || p.Version != other.Version {
		return nil
	}
	result := &Profile{
		Version: p.Version, Items: s.of(p.Items, other.Items), Digest: s.digest(p.Digest, other.Digest),
		Item: p.Item, Private: p.Private, Unprofiled: max(p.Unprofiled, other.Unprofiled),
	}
	names := append(p.FieldNames(), other.FieldNames()...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		own, others := p.Field(name), other.Field(name)
		if own == nil && p.Unprofiled > 0 || others == nil && other.Unprofiled > 0 {
			continue // that one may have had values, and no room for them
		}
		f := s.field(*cmp.Or(own, others.blank()), *cmp.Or(others, own.blank()), result.Items)
		if s > 0 && !f.Withheld {
			f.Examples = examplesOf(own, others, other.Item)
		}
		result.Fields = append(result.Fields, f)
	}
	return result
}

// blank is the field as a profile would have it whose items all lack it.
func (f *FieldProfile) blank() *FieldProfile {
	if f == nil {
		return nil
	}
	return &FieldProfile{Name: f.Name, AllCounted: f.AllCounted, Expected: f.Expected}
}

// digest is as short as the shorter one. An empty one is of no values.
func (s sign) digest(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	const bitsOfDigit = 4
	digits := min(len(a), len(b))
	first, _ := strconv.ParseUint(a, 16, 64) // the door lets only digits through
	second, _ := strconv.ParseUint(b, 16, 64)
	return fmt.Sprintf("%0*x", digits, (first+uint64(s)*second)&(1<<(bitsOfDigit*digits)-1))
}

func (s sign) field(a, b FieldProfile, items int64) FieldProfile {
	if a.Withheld || b.Withheld {
		a.dropValues()
		b.dropValues()
	}
	values := min(s.of(a.Values, b.Values), items)
	among := func(x, y int64) int64 { return min(s.of(x, y), values) }
	f := FieldProfile{
		Name: a.Name, Values: values, Digest: s.digest(a.Digest, b.Digest), Stamp: a.Stamp,
		Kinds:   slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Kinds, b.Kinds)))),
		Numbers: among(a.Numbers, b.Numbers), Markup: among(a.Markup, b.Markup), Garbled: among(a.Garbled, b.Garbled),
		Equal: counted(s, a.Equal, b.Equal), Common: counted(s, a.Common, b.Common),
		AllCounted: a.AllCounted && b.AllCounted, Withheld: a.Withheld,
		Forms: s.forms(&a, &b),
	}
	f.Formatted = min(s.of(a.Formatted, b.Formatted), values-f.Numbers)
	if b.Values > a.Values {
		f.Stamp = b.Stamp
	}
	if entries := s.of(a.AllEntries(), b.AllEntries()); entries > values {
		f.Entries = entries
	}
	if a.Expected == b.Expected {
		f.Expected, f.Broken = a.Expected, among(a.Broken, b.Broken)
	}
	if texts := values - f.Numbers; texts > 0 {
		f.Length = s.of(a.Length*(a.Values-a.Numbers), b.Length*(b.Values-b.Numbers)) / texts
	}
	if s > 0 {
		f.Faults, f.Distinct = faultsOfBoth(a.Faults, b.Faults), distinctInBoth(&a, &b)
	} else {
		f.discountUnlisted(&b)
		f.Distinct = a.Distinct - b.Distinct
	}
	if a.Distinct+b.Distinct > 0 {
		f.Distinct = min(max(f.Distinct, int64(len(f.Common)), 1), values)
	}
	if a.Scale != nil || b.Scale != nil {
		f.scaleBySizes()
	}
	return f
}

// counted leaves out what comes to nothing.
func counted[M ~map[K]int64, K comparable](s sign, a, b M) M {
	result := M{}
	maps.Copy(result, a)
	for key, count := range b {
		result[key] = s.of(a[key], count)
	}
	maps.DeleteFunc(result, func(_ K, count int64) bool { return count == 0 })
	if len(result) == 0 {
		return nil
	}
	return result
}

// AddCounts adds up two tables of counts. It is nil only if both are.
func AddCounts[K comparable](a, b map[K]int64) map[K]int64 {
	if a == nil && b == nil {
		return nil
	}
	sum := make(map[K]int64, len(a))
	maps.Copy(sum, a)
	for key, count := range b {
		sum[key] += count
	}
	return sum
}

func (s sign) forms(a, b *FieldProfile) Forms {
	forms := Forms{
		Shapes: counted(s, a.Shapes, b.Shapes), Begins: counted(s, a.Begins, b.Begins), Ends: counted(s, a.Ends, b.Ends),
		Zeros: s.of(a.Zeros, b.Zeros), AmbiguousDates: s.of(a.AmbiguousDates, b.AmbiguousDates),
		Sizes: s.histogram(a.Sizes, b.Sizes), Lengths: s.histogram(a.Lengths, b.Lengths), Dates: s.histogram(a.Dates, b.Dates),
	}
	if a.Lists != nil || b.Lists != nil {
		forms.Lists = s.histogram(a.ListSizes(), b.ListSizes())
	}
	return forms
}

func (s sign) histogram(a, b *Histogram) *Histogram {
	a, b = cmp.Or(a, &Histogram{}), cmp.Or(b, &Histogram{})
	shift := max(a.Shift, b.Shift)
	counts := counted(s, a.Widened(shift).Counts, b.Widened(shift).Counts)
	if counts == nil {
		return nil
	}
	return &Histogram{Shift: shift, Counts: counts}
}

// distinctInBoth takes the values that either part lists as they are, and the rest to be shared as often as they repeat.
func distinctInBoth(a, b *FieldProfile) int64 {
	rest := func(f *FieldProfile) (distinct, values int64) {
		return max(f.Distinct-int64(len(f.Common)), 0), max(f.Values-Total(f.Common), 0)
	}
	distinctA, valuesA := rest(a)
	distinctB, valuesB := rest(b)
	unique := min(float64(distinctA+distinctB)/float64(max(valuesA+valuesB, 1)), 1)
	listed := int64(len(AddCounts(a.Common, b.Common)))
	return listed + max(distinctA, distinctB) + int64(math.Round(unique*float64(min(distinctA, distinctB))))
}

// discountUnlisted keeps a value that has only just made it onto the list from passing for wholly new.
func (f *FieldProfile) discountUnlisted(earlier *FieldProfile) {
	unlisted := earlier.Unlisted()
	for value, count := range f.Common {
		if earlier.Common[value] == 0 {
			count -= unlisted
		}
		f.Common[value] = min(count, f.Values)
	}
	maps.DeleteFunc(f.Common, func(_ string, count int64) bool { return count <= 0 })
}

// scaleBySizes finds the median to within a bucket, and bounds it by what chance and the buckets allow.
func (f *FieldProfile) scaleBySizes() {
	sizes := f.Sizes.Total()
	if sizes == 0 || 2*(sizes+f.Zeros) < f.AllEntries() {
		return
	}
	powers := func(span Span) *[2]float64 {
		return &[2]float64{math.Log10(SizeAt(span.From)), math.Log10(SizeAt(span.To + 1))}
	}
	const half = 0.5
	median := powers(f.Sizes.Middle(half - half/float64(sizes)))
	f.Scale = new((median[0] + median[1]) / 2)
	f.ScaleBounds = powers(f.Sizes.Middle(max(half-1/math.Sqrt(float64(sizes)), 0)))
}

func faultsOfBoth(a, b []Fault) []Fault {
	faults := slices.Clone(a)
	for _, fault := range b {
		i := slices.IndexFunc(faults, func(f Fault) bool { return f.Trait == fault.Trait && f.By == fault.By && f.ID == fault.ID })
		if i < 0 {
			faults = append(faults, fault)
		} else {
			faults[i].Items, faults[i].Of = faults[i].Items+fault.Items, faults[i].Of+fault.Of
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(b.Items, a.Items) })
	return faults[:min(len(faults), MaxFaults)]
}

// examplesOf takes that of the commonest value from the field in which that is commoner. Either may be nil.
func examplesOf(own, other *FieldProfile, othersItem string) map[Trait]Example {
	own, other = cmp.Or(own, &FieldProfile{}), cmp.Or(other, &FieldProfile{})
	examples := map[Trait]Example{}
	maps.Copy(examples, own.Examples)
	for trait, example := range other.Examples {
		if _, has := examples[trait]; !has || trait == TraitCommonest && other.Top() > own.Top() {
			examples[trait] = Example{Item: cmp.Or(example.Item, othersItem), Value: example.Value}
		}
	}
	return examples
}

// plus takes no item to be in both.
func (r Repeats) plus(other Repeats) Repeats {
	if !slices.Equal(r.Key, other.Key) {
		return Repeats{}
	}
	sum := r
	if other.Most > r.Most {
		sum = other
	}
	sum.Of, sum.Distinct, sum.Estimated = r.Of+other.Of, r.Distinct+other.Distinct, r.Estimated || other.Estimated
	return sum
}
