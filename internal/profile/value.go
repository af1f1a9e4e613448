package profile

import (
	"bytes"
	"slices"

	"crawlwatch/internal/textfile"
)

// shape is what is known of a value without looking into it.
type shape struct {
	// kind is List or Object only if the field had nothing plain.
	kind Kind
	// several marks a list with more than one entry, and further each of those entries by itself.
	several, further bool
	isTime           bool
}

// value is a field's in the present item. Of a list it has the text of the first entry, and a hash of all.
type value struct {
	field  *Field
	text   []byte
	hash   uint64
	length int32
	// entries is counted only if there are several.
	entries int32
	shape
}

var (
	trueText   = []byte("true")
	falseText  = []byte("false")
	objectText = []byte("{…}")
)

// Add takes one value, whose text must stay as it is until the item ends. A field may have several
// in an item, as a list's entries do. A list or an object needs no text, and is Null if it is empty.
func (p *Profiler) Add(f *Field, kind Kind, text []byte) {
	if !kind.hasText() || !p.isOrdinary(f, text) {
		p.addAny(f, kind, text)
		return
	}
	v := p.nextValue(f, kind, text)
	v.hash, v.isTime = hashOf(text), isTime(text)
}

// AddCopy is Add for a text that is about to be written over.
func (p *Profiler) AddCopy(f *Field, kind Kind, text []byte) {
	hadText, further := f.lastItem == p.serial && p.values[f.slot].kind.isPlain(), len(p.further)
	p.Add(f, kind, text)
	switch {
	case len(p.further) > further:
		p.copyText(&p.further[len(p.further)-1], sampledTextBytes)
	case f.lastItem == p.serial && !hadText:
		p.copyText(&p.values[f.slot], MaxSampleBytes)
	}
}

func (p *Profiler) copyText(v *value, most int) {
	start := len(p.copies)
	p.copies = append(p.copies, v.text[:min(len(v.text), most)]...)
	v.text = p.copies[start:]
}

// AddTexts adds a row of CSV: each text to its field, unless that is nil. Spaces after a delimiter are no part of a text.
func (p *Profiler) AddTexts(fields []*Field, texts [][]byte) {
	for i, text := range texts[:len(fields)] {
		switch f := fields[i]; {
		case f == nil:
		case p.isOrdinary(f, text):
			v := p.nextValue(f, Text, text)
			v.hash, v.isTime = hashOf(text), isTime(text)
		default:
			p.addAny(f, Text, bytes.TrimLeft(text, " "))
		}
	}
}

// isOrdinary is the quick test for a field's first text in an item, which is not null and which no setting is about.
func (p *Profiler) isOrdinary(f *Field, text []byte) bool {
	return !p.mayBeNull(text) && f.lastItem != p.serial && !f.special
}

// nextValue leaves the hash and the test for a time to its caller, and so is small enough to be inlined.
func (p *Profiler) nextValue(f *Field, kind Kind, text []byte) *value {
	f.kinds.add(kind)
	f.lastItem, f.slot = p.serial, len(p.values)
	p.values = p.values[:f.slot+1] // enlist has made room
	v := &p.values[f.slot]
	v.field, v.text, v.length, v.kind, v.several = f, text, int32(len(text)), kind, false
	return v
}

func (p *Profiler) addAny(f *Field, kind Kind, text []byte) {
	switch {
	case f.ignored:
		return
	case kind == Null || kind.hasText() && p.mayBeNull(text) && p.isNull(text):
		f.kinds.add(Null)
		return
	case kind == True:
		text = trueText
	case kind == False:
		text = falseText
	}
	isFirst := f.lastItem != p.serial
	if isFirst {
		v := p.nextValue(f, kind, text)
		v.hash, v.isTime = hashOf(text), isTime(text)
	} else {
		p.addFurther(f, kind, text)
	}
	if f.watch == nil {
		return
	}
	if isFirst {
		f.watch.begin()
	}
	if kind == Object {
		text = objectText
	}
	f.watch.see(kind, text, hashOf(text))
}

func (p *Profiler) addFurther(f *Field, kind Kind, text []byte) {
	f.kinds.add(kind)
	v := &p.values[f.slot]
	switch {
	case !kind.isPlain():
	case v.kind.isPlain():
		if !v.several {
			v.several, v.entries = true, 1
			p.keepEntry(*v)
		}
		entry := value{field: f, text: text, hash: hashOf(text), length: int32(len(text)), shape: shape{kind: kind}}
		v.hash, v.entries = v.hash+entry.hash, v.entries+1
		if v.entries <= sampledEntries {
			p.keepEntry(entry)
		}
	default:
		v.text, v.length, v.kind = text, int32(len(text)), kind
		v.hash, v.isTime = hashOf(text), isTime(text)
	}
}

func (p *Profiler) keepEntry(entry value) {
	entry.several, entry.further, entry.isTime = false, true, isTime(entry.text)
	p.further = append(p.further, entry)
}

// opensNull has the bytes that a blank text or a NaN may begin with.
var opensNull = func() (opens [256]bool) {
	for c := range opens {
		opens[c] = c <= ' ' || c > '~' || c == 'N' || c == 'n'
	}
	return opens
}()

// mayBeNull is the quick test.
func (p *Profiler) mayBeNull(text []byte) bool {
	return len(text) == 0 || opensNull[text[0]] || p.options.NullValues != nil
}

func (p *Profiler) isNull(text []byte) bool {
	const windowsNoBreakSpace = "\xa0"
	text = bytes.TrimSpace(text)
	switch string(text) {
	case "", windowsNoBreakSpace, "NaN", "nan":
		return true
	}
	return slices.ContainsFunc(p.options.NullValues, func(null string) bool {
		// Windows-1252 is shorter than the same text in UTF-8.
		return string(text) == null || len(text) < len(null) && textfile.ToUTF8(text) == null
	})
}
