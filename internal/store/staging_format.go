package store

import (
	"encoding/binary"

	"crawlwatch/internal/crawl"
)

// flatten appends a record as an import's temporary copy has it, beginning with its id. Only this process reads it back.
func (r *record) flatten(flat []byte) []byte {
	c := &r.Columns
	texts := []string{c.ID, c.Source, c.StartedAt, c.FinishedAt, string(c.Status), r.Detail, r.Output, r.AcceptedFindings, string(r.Contents)}
	for _, text := range texts {
		flat = append(binary.AppendVarint(flat, int64(len(text))), text...)
	}
	for _, number := range []int64{c.Items, c.Errors, c.HTTP429, flag(r.Excluded), flag(r.Accepted), flag(r.Presumed)} {
		flat = binary.AppendVarint(flat, number)
	}
	return flat
}

func flatID(flat []byte) []byte {
	size, start := binary.Varint(flat)
	return flat[start:][:size]
}

// clone lets go of the chunk that a record was read from.
func (r *record) clone() record { return (&flatReader{rest: string(r.flatten(nil))}).record() }

type flatReader struct{ rest string }

// record undoes flatten.
func (f *flatReader) record() (r record) {
	c := &r.Columns
	c.ID, c.Source, c.StartedAt, c.FinishedAt, c.Status = f.text(), f.text(), f.text(), f.text(), crawl.Status(f.text())
	r.Detail, r.Output, r.AcceptedFindings = f.text(), f.text(), f.text()
	r.Contents = append(r.Contents, f.text()...) // none stays nil, which is NULL
	c.Items, c.Errors, c.HTTP429 = f.number(), f.number(), f.number()
	r.Excluded, r.Accepted, r.Presumed = f.number() == 1, f.number() == 1, f.number() == 1
	return r
}

func (f *flatReader) number() int64 {
	number, size := binary.Varint([]byte(f.rest[:min(len(f.rest), binary.MaxVarintLen64)]))
	f.rest = f.rest[size:]
	return number
}

func (f *flatReader) text() string {
	size := f.number()
	text := f.rest[:size]
	f.rest = f.rest[size:]
	return text
}
