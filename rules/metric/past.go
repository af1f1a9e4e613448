package metric

import (
	"slices"

	"crawlwatch/internal/crawl"
)

// Past is what is kept of the last good run, part by part. The zero value is that of a new source.
type Past struct {
	Fields  map[string]*Field `json:"fields,omitempty"`
	Content content           `json:"content,omitzero"`
	Items   sampled           `json:"items,omitzero"`
	Counts  counts            `json:"counts,omitzero"`
	Fresh   fresh             `json:"fresh,omitzero"`
	// InStep counts the runs in a row, up to a few, whose table took as many items as they told of. Until it has, it may be an upsert.
	InStep int `json:"in_step,omitempty"`
	// Version is that of the latest profile.
	Version int `json:"version,omitempty"`
	// FoundAt is when a run last had items, or else when the first one ended.
	FoundAt int64 `json:"found_at,omitempty"`
	Skips   skips `json:"skips,omitzero"`
	// Requests are those of the last run that made a usual number.
	Requests int64 `json:"requests,omitempty"`
	// SparseRuns counts the runs that named only the fields they missed.
	SparseRuns int `json:"sparse_runs,omitempty"`
}

// Field is what is kept of one field.
type Field struct {
	// Runs counts up to 2. New says that the fields have not been as usual since it came.
	Runs int  `json:"runs,omitempty"`
	New  bool `json:"new,omitempty"`
	// Complete says that it has been listed although no item lacked it.
	Complete bool `json:"complete,omitempty"`
	// Numbers and Amounts say that it has held some.
	Numbers bool `json:"numbers,omitempty"`
	Amounts bool `json:"amounts,omitempty"`
	// Identifies counts the latest good runs in a row whose items it told apart.
	Identifies int `json:"identifies,omitempty"`
	// Common and Categories are keyed by crawl.ValueID. Shifting says that a category has come or gone.
	Common     map[string]float64   `json:"common,omitempty"`
	Categories map[string]*category `json:"categories,omitempty"`
	Shifting   bool                 `json:"shifting,omitempty"`
	// Forms is nil until a good run has had enough values.
	Forms *forms `json:"forms,omitempty"`
}

var unknownField Field

// field is for reading, and is blank if nothing is kept.
func (p *Past) field(name string) *Field {
	if field := p.Fields[name]; field != nil {
		return field
	}
	return &unknownField
}

// Ended names a field, one category of it, or PartAdded of all, that is no longer measured.
type Ended struct{ Field, Part string }

// Learn takes in a batch whose figures have their fates.
func (p *Past) Learn(b *Batch) (gone []Ended) {
	run := b.Run
	p.Skips = p.Skips.with(run)
	if run.Status != crawl.OK {
		return nil
	}
	if run.Items != nil && (*run.Items > 0 || p.FoundAt == 0) {
		p.FoundAt = run.At().Unix()
	}
	if isSparse(run) && !b.IsEmpty() {
		p.SparseRuns++
	}
	if p.Fresh.learn(b) {
		gone = append(gone, Ended{Part: PartAdded})
	}
	p.learnUpsert(b)
	b = b.withoutAdded()
	if b.Profile != nil {
		p.Content.learn(b)
		p.Items.learn(b)
		p.Counts.learn(b)
	}
	gone = append(gone, p.learnFields(b)...)
	if b.Profile != nil {
		p.learnForms(b)
		p.Version = b.Profile.Version
	}
	for _, name := range b.replaced {
		gone = append(gone, Ended{Field: name})
	}
	for _, g := range gone {
		if g.Part == "" {
			delete(p.Fields, g.Field)
		}
	}
	return gone
}

// withoutAdded has the figures of the output as a whole, which come first.
func (b *Batch) withoutAdded() *Batch {
	end := slices.IndexFunc(b.Figures, func(f Figure) bool { return f.Part == PartAdded })
	if end < 0 {
		return b
	}
	whole := *b
	whole.Figures = b.Figures[:end]
	return &whole
}

func (p *Past) learnFields(b *Batch) (gone []Ended) {
	unfit, fieldsAsUsual, itemsRepeat := map[string]bool{}, true, false
	for i := range b.Figures {
		figure := &b.Figures[i]
		if figure.Fate == Unfit {
			unfit[figure.Field] = true
			fieldsAsUsual = fieldsAsUsual && figure.Name != Missing && figure.Name != Fields
			itemsRepeat = itemsRepeat || figure.Name == Repeats && figure.Doubt == ""
		}
	}
	for i := range b.Figures {
		figure := &b.Figures[i]
		field := p.Fields[figure.Field]
		switch {
		case figure.Name == Missing:
			field = p.learnPresence(b, figure, fieldsAsUsual)
			_, listed := b.Held(figure).Nulls[figure.Field]
			if !listed && !isSparse(b.Run) && figure.Fate == Usual && !b.isNamed(figure.Field) {
				gone = append(gone, Ended{Field: figure.Field})
			}
			if b.Profile != nil && !itemsRepeat && !unfit[figure.Field] {
				field.learnIdentity(b.Profile, b.Profile.Field(figure.Field))
			}
		case figure.Name == Requests && figure.Fate == Usual:
			p.Requests = figure.Count
		case field == nil || figure.Fate != Usual:
		case figure.Name == NoNumber:
			field.Numbers = true
		case figure.Name == NoAmount:
			field.Amounts = true
		case figure.Name == Commonest:
			field.Common = commonValues(b.Held(figure).Profile.Field(figure.Field))
		case figure.Name == Category && !b.learnCategory(field, figure):
			gone = append(gone, Ended{Field: figure.Field, Part: figure.Part})
		}
	}
	return gone
}

func (p *Past) learnPresence(b *Batch, missing *Figure, fieldsAsUsual bool) *Field {
	field := p.Fields[missing.Field]
	if field == nil {
		field = &Field{New: true}
		if p.Fields == nil {
			p.Fields = map[string]*Field{}
		}
		p.Fields[missing.Field] = field
	}
	_, listed := b.Held(missing).Nulls[missing.Field]
	field.Runs = min(field.Runs+1, 2)
	field.New = field.New && !fieldsAsUsual
	field.Complete = field.Complete || listed && missing.Count == 0
	return field
}
