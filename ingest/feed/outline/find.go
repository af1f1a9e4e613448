package outline

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/text"
)

const (
	// long is more entries than one record usually has of anything.
	long = 10
	// manyFacts is more than an envelope usually says about itself.
	manyFacts = 4
)

// Hints are what is known besides the document.
type Hints struct {
	Key string // the user's feed_key
	// Standard is the key at which the document's standard keeps its items, as RSS does at channel.item.
	Standard string
	// OneOfSeveral says that the feed has other files, so that this one may well be a single item.
	OneOfSeveral bool
	// ListsVanish says that the format writes nothing at all for an empty list, as XML does.
	ListsVanish bool
	// Lenient says that a Key which names nothing is meant for another format, as one under [defaults] may be.
	Lenient bool
}

// candidate is a collection that may be the items.
type candidate struct {
	Place
	role role
	// counted says that a count beside it gives its size.
	counted bool
}

func (c candidate) isEmpty() bool { return c.Sample.Size == 0 }

func (c candidate) isLong() bool { return c.Sample.Size >= long }

func (c candidate) ofRecords() bool { return c.Layout == Columns || c.Sample.holdsRecords() }

func (c candidate) isFewValues() bool {
	return !c.ofRecords() && !c.isEmpty() && !c.isLong() && !c.counted
}

// size is what a message says of it. A sample of pages, of groups or of rows does not tell the number of items.
func (c candidate) size() string {
	ofLists := slices.ContainsFunc(c.Sample.Entries, (*Node).isList)
	switch {
	case len(c.Path) == 0:
		return "the whole file as one item"
	case c.inPages, ofLists && c.Path[len(c.Path)-1].Any:
		return "several lists"
	case ofLists && c.Layout == Entries:
		return "a list of " + text.Plural(c.Sample.Size, "list")
	}
	return text.Plural(c.Sample.Size, "item")
}

// nowhere is the place of the items in an envelope that has none.
var nowhere = Place{Layout: None, Sample: &Node{}}

// Find returns where a document's items are. If it cannot tell, the error names the candidates.
func Find(root *Node, hints Hints) (Place, error) {
	place, err := find(root, hints)
	entries := cmp.Or(place.Sample, &Node{}).Entries
	seenWhole := len(place.Path) == 0 && len(entries) > 0 && len(entries) < SampleSize
	isFirstAgain := func(entry *Node) bool { return reflect.DeepEqual(entry, entries[0]) }
	if err == nil && seenWhole && entries[0].isErrorReply() && all(entries, isFirstAgain) {
		return nowhere, nil
	}
	return place, err
}

func find(root *Node, hints Hints) (Place, error) {
	if hints.Key != "" {
		named, found := resolve(root, hints.Key)
		if found {
			return named, nil
		}
	}
	place, err := guess(root, hints)
	if hints.Standard != "" {
		standard, found := resolve(root, hints.Standard)
		if found {
			return standard, nil
		}
		if err != nil || place.Sample.Size <= 1 || !place.Sample.holdsRecords() || roleOf(place.Key()) >= part {
			place, err = nowhere, nil
		}
	}
	if hints.ListsVanish && !hints.OneOfSeveral && err == nil && place.Layout == Each && len(place.Path) == 0 {
		place = nowhere
		if root.namesItself() {
			err = fmt.Errorf("nothing in it repeats; if the whole file is one item, set feed_key to '%s'", WholeKey)
		}
	}
	switch {
	case hints.Key == "", hints.Lenient:
		return place, err
	case err != nil:
		return place, fmt.Errorf("it has nothing at the feed_key %q, and %w", hints.Key, err)
	case place.Sample.Size == 0: // an empty list is often left out
		return nowhere, nil
	}
	return place, fmt.Errorf("it has nothing at the feed_key %q; its items seem to be at %q", hints.Key, place.Key())
}

// FindSheet picks among the sheets of a workbook, which are the lists in root.
// A blank sheet is null, and only a sheet of remarks has entries.
func FindSheet(root *Node, key string) (Place, error) {
	named, found := resolve(root, key)
	if key != "" && found && len(named.Path) == 1 {
		return named, nil
	}
	if key != "" && key != WholeKey {
		return Place{}, fmt.Errorf("it has no sheet that the feed_key %q names", key)
	}
	var candidates []candidate
	for _, sheet := range only(root.Entries, func(sheet *Node) bool { return !sheet.isNull() }) {
		place := Place{Path: []Step{{Key: sheet.Key}}, Layout: Entries, Sample: sheet}
		c := candidate{Place: place, role: roleOf(sheet.Key)}
		if len(sheet.Entries) > 0 {
			c.role = failure
		}
		candidates = append(candidates, c)
	}
	if len(candidates) < len(root.Entries) { // a blank sheet may be that of a run that found nothing
		candidates = only(candidates, func(c candidate) bool { return c.role < failure })
	}
	if len(candidates) == 0 {
		return nowhere, nil
	}
	return choose(bestOf(candidates))
}

func guess(root *Node, hints Hints) (Place, error) {
	place, isCollection := asCollection(root)
	if isCollection {
		return place, nil
	}
	whole := candidate{Place: Place{Layout: Each, Sample: &Node{Size: 1, Entries: []*Node{root}}}}
	candidates := bestOf(candidatesIn(root))
	switch {
	case len(candidates) > 0 && candidates[0].role == usual:
		return choose(candidates)
	case root.namesItself():
		return recordOrEnvelope(whole, candidates, hints.OneOfSeveral)
	case len(candidates) > 0 && candidates[0].role == ordinary:
		isRecord := hints.OneOfSeveral && root.facts() >= manyFacts && !slices.ContainsFunc(candidates, candidate.isLong)
		if isRecord {
			return whole.Place, nil
		}
		if root.facts() > 1 && all(candidates, candidate.isFewValues) {
			return recordOrList(whole, candidates, hints.OneOfSeveral)
		}
		return choose(candidates)
	case slices.Contains(statedCounts(root), 0):
		return nowhere, nil
	case root.facts() > 1:
		return recordOrEnvelope(whole, candidates, hints.OneOfSeveral)
	case len(candidates) > 0 && candidates[0].role == part:
		return choose(candidates)
	case slices.ContainsFunc(candidates, candidate.ofRecords): // named like metadata, but there is nothing else
		return Place{}, ambiguous(candidates)
	case root.facts() == 0:
		return nowhere, nil
	}
	return whole.Place, nil
}

// recordOrEnvelope settles an object that says enough about itself to be an item, and may hold some too.
func recordOrEnvelope(whole candidate, candidates []candidate, oneOfSeveral bool) (Place, error) {
	if oneOfSeveral {
		candidates = only(candidates, func(c candidate) bool { return c.role == ordinary && c.counted && c.ofRecords() })
	}
	candidates = only(candidates, func(c candidate) bool {
		return c.role == ordinary && (c.ofRecords() || c.isEmpty()) || c.role <= part && c.isLong()
	})
	if len(candidates) == 0 {
		return whole.Place, nil
	}
	best := narrow(candidates)
	if len(best) == 1 && outweighsItsHolder(best[0]) {
		return levelOf(best[0])
	}
	return Place{}, ambiguous(append(candidates, whole))
}

// recordOrList settles an object with some facts and a few plain values, such as a flat and its amenities.
func recordOrList(whole candidate, candidates []candidate, oneOfSeveral bool) (Place, error) {
	if oneOfSeveral {
		return whole.Place, nil
	}
	return Place{}, ambiguous(append(candidates, whole))
}

// outweighsItsHolder reports whether a collection inside a record is likelier than the record to be the items.
func outweighsItsHolder(c candidate) bool {
	hasAddress := func(entry *Node) bool {
		return slices.ContainsFunc(entry.Entries, func(member *Node) bool { return strings.Contains(member.Text, "://") })
	}
	ofPages := most(c.Sample.Entries, func(entry *Node) bool { return entry.namesItself() && hasAddress(entry) })
	return c.role == usual || c.role == ordinary && (c.counted || c.ofRecords() && c.isLong() || ofPages)
}

// candidatesIn lists the collections in an object, at any depth.
func candidatesIn(holder *Node) (found []candidate) {
	counts := statedCounts(holder)
	for _, member := range holder.Entries {
		for _, c := range candidatesAt(member) {
			c.Place = c.under(Step{Key: member.Key})
			c.counted = c.counted || slices.Contains(counts, c.Sample.Size)
			if member.isList() {
				c.Names = namesBeside(holder)
			}
			found = append(found, c)
		}
	}
	return found
}

func candidatesAt(member *Node) []candidate {
	role := roleOf(member.Key)
	if member.isList() && usualElements[strings.ToLower(member.Key)] {
		role = usual
	}
	if role == failure || role == metadata && !member.isList() {
		return nil
	}
	place, isCollection := asCollection(member)
	if isCollection {
		c := candidate{Place: place, role: role}
		if role == usual && !c.isEmpty() && !c.ofRecords() {
			c.role = ordinary
		}
		return []candidate{c}
	}
	isBlank := member.isNull() || member.isObject() && member.Size == 0
	if isBlank && (isPlural(member.Key) || role == usual) {
		if member.isNull() && !isPlural(member.Key) { // a record may well have a field called data
			role = ordinary
		}
		return []candidate{{Place: Place{Layout: Entries, Sample: member}, role: role}}
	}
	inner := candidatesIn(member)
	if member.namesItself() {
		inner = only(inner, outweighsItsHolder)
	}
	if member.Lone && member.facts() > 0 && !slices.ContainsFunc(inner, func(c candidate) bool { return c.role <= ordinary }) {
		return []candidate{{Place: Place{Layout: Each, Sample: &Node{Size: 1, Entries: []*Node{member}}}, role: max(role, part)}}
	}
	if role == part {
		for i := range inner {
			inner[i].role = max(inner[i].role, part)
		}
	}
	return inner
}

// statedCounts reads members such as "total": 30, also from the metadata one level down.
func statedCounts(holder *Node) (counts []int) {
	for _, member := range holder.Entries {
		if member.isObject() && member.isMetadata() && roleOf(member.Key) != failure {
			counts = append(counts, statedCounts(member)...)
		}
		count, err := strconv.Atoi(member.Text)
		isCount := hasWord(member.Key, countWords) && !hasWord(member.Key, notItemWords) && roleOf(member.Key) < metadata
		if err == nil && isCount {
			counts = append(counts, count)
		}
	}
	return counts
}

// bestOf keeps the candidates whose names are the likeliest.
func bestOf(candidates []candidate) []candidate {
	best := failure
	for _, c := range candidates {
		best = min(best, c.role)
	}
	return only(candidates, func(c candidate) bool { return c.role == best })
}

func choose(candidates []candidate) (Place, error) {
	best := narrow(candidates)
	if len(best) > 1 {
		return Place{}, ambiguous(candidates)
	}
	return levelOf(best[0])
}

// levelOf refuses a tree, whose entries hold lists under the same key again: any of its levels may be the items.
func levelOf(top candidate) (Place, error) {
	if len(top.Path) == 0 {
		return top.Place, nil
	}
	step := top.Path[len(top.Path)-1]
	isBranch := func(entry *Node) bool {
		below := entry.Member(step.Key)
		return below != nil && below.isList() && below.holdsRecords()
	}
	levels := []candidate{top}
	for level := top; most(level.Sample.Entries, isBranch); levels = append(levels, level) {
		below := only(level.Sample.Entries, isBranch)[0].Member(step.Key)
		level.Place = Place{Path: append(slices.Clone(level.Path), step), Layout: Entries, Sample: below, inPages: true}
	}
	if len(levels) > 1 {
		return Place{}, ambiguous(levels)
	}
	return top.Place, nil
}

// narrow drops the rivals that the evidence rules out. An empty list stays in beside a short one:
// it may be the items of a run that found none.
func narrow(candidates []candidate) []candidate {
	prefer := func(holds func(candidate) bool) {
		if slices.ContainsFunc(candidates, holds) {
			candidates = only(candidates, holds)
		}
	}
	prefer(func(c candidate) bool { return c.counted })
	if slices.ContainsFunc(candidates, candidate.ofRecords) {
		prefer(func(c candidate) bool { return c.ofRecords() || c.isEmpty() })
	}
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.Layout == Entries && c.ofRecords() }) {
		prefer(func(c candidate) bool { return c.Layout == Entries || c.isLong() })
	}
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.role == usual || c.isLong() && c.ofRecords() }) {
		prefer(func(c candidate) bool { return !c.isEmpty() })
	}
	if all(candidates, candidate.isEmpty) {
		return candidates[:1]
	}
	return candidates
}

func ambiguous(candidates []candidate) error {
	const shown = 12
	var choices []string
	siblings := len(candidates) > 1
	for _, c := range candidates {
		choices = append(choices, fmt.Sprintf("'%s' (%s)", c.Key(), c.size()))
		siblings = siblings && len(c.Path) == 1 && c.Layout == Entries && !c.HoldsRows()
	}
	if len(choices) > shown {
		choices = append(choices[:shown], "…")
	}
	if siblings {
		choices = append(choices, "'*' (all lists together)")
	}
	return fmt.Errorf("it is not clear where its items are; set feed_key to %s", strings.Join(choices, " or "))
}
