package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// topBytes is how much of the top of a table is kept, to read its later rows by.
const topBytes = 16 << 10

// Splitter makes whole items of the stretches of a feed. An unfinished one waits for the next stretch.
type Splitter struct {
	waiting []*stream
	// items holds the latest parts, and rests the unfinished items.
	items, rests *Capture
}

// Parts returns the items that were finished in a stretch. They can be read until Release.
// With ended, nothing more will come, so whatever is unfinished is handed over too.
func (s *Splitter) Parts(stretch Stretch, ended bool) (parts []Part, err error) {
	streams := slices.DeleteFunc(s.waiting, func(old *stream) bool { return stretch.pieces[old] != nil || old.dropped.Load() })
	streams = append(streams, stretch.streams...)
	oldRests := s.rests
	s.waiting, s.rests = nil, nil
	defer func() {
		for _, from := range streams {
			if !slices.Contains(s.waiting, from) {
				from.rest = nil
			}
		}
		closeAll(oldRests, stretch.raw)
	}()
	if len(streams) == 0 {
		return nil, stretch.err
	}
	var restsErr error
	s.items, err = NewCapture()
	s.rests, restsErr = NewCapture()
	if err = errors.Join(err, restsErr); err != nil {
		return nil, cmp.Or(stretch.err, err)
	}
	anotherBegan := slices.ContainsFunc(stretch.streams, func(from *stream) bool { return from.layout == unknownLayout && from.rest == nil })
	for _, from := range streams {
		leftBehind := anotherBegan && stretch.pieces[from] == nil
		part, err := s.split(from, &stretch, ended || leftBehind)
		if err != nil {
			return nil, cmp.Or(stretch.err, fmt.Errorf("%s: %w", from.name, err))
		}
		if part.Content.Size() > part.Offset {
			parts = append(parts, part)
		}
	}
	for _, from := range s.waiting {
		if len(parts) == 0 && from.layout == documentLayout && stretch.pieces[from] != nil {
			stretch.Fail(fmt.Errorf("%s cannot be read until it is complete; have it written as JSON Lines or CSV, or in batches", from.name))
		}
	}
	return parts, stretch.err
}

// Release frees the space of the latest parts.
func (s *Splitter) Release() {
	closeAll(s.items)
	s.items = nil
}

func closeAll(captures ...*Capture) {
	for _, capture := range captures {
		if capture != nil {
			capture.Close()
		}
	}
}

func (s *Splitter) split(from *stream, stretch *Stretch, ended bool) (Part, error) {
	layout := from.layout
	if layout == unknownLayout {
		opening, _ := io.ReadAll(io.LimitReader(stretch.textOf(from), topBytes)) // copying it will fail too
		layout = layoutBy(from.name, opening)
	}
	if from.layout == documentLayout && from.rest == nil && slices.Contains(csvExtensions, extensionOf(from.name)) {
		return Part{}, errors.New("rows that are added to a compressed CSV cannot be read by slices; compress each file when it is complete")
	}
	if layout != rowsLayout {
		from.top = nil
	}
	// The blank is room for a closing bracket.
	text, err := s.items.add(bytes.NewReader(from.top), stretch.textOf(from), strings.NewReader(" "))
	if err != nil {
		return Part{}, err
	}
	_, start, _ := text.Outer()
	top, size := int64(len(from.top)), text.Size()-1
	whole := layout.wholeIn(io.NewSectionReader(text, top, size-top), from.name)
	if whole.end > 0 || layout == documentLayout {
		from.layout = layout
	}
	end := top + whole.end
	if ended || layout != documentLayout && size-end > MaxItemBytes {
		end, whole.inList = size, false
	}
	if layout == rowsLayout && top == 0 {
		first := layout.wholeIn(io.NewSectionReader(text, 0, min(end, topBytes)), from.name)
		from.top = readAt(text, 0, first.end)
	}
	if end < size || whole.inList {
		reopened := ""
		if whole.inList {
			reopened = "["
		}
		from.rest, err = s.rests.add(strings.NewReader(reopened), io.NewSectionReader(text, end, size-end))
		if err != nil {
			return Part{}, err
		}
		s.waiting = append(s.waiting, from)
	}
	if whole.strayComma > 0 {
		_, err = s.items.file.WriteAt([]byte{' '}, start+whole.strayComma)
	}
	if whole.inList && err == nil {
		_, err = s.items.file.WriteAt([]byte{']'}, start+end)
		end++
	}
	content := io.NewSectionReader(s.items.file, start, end)
	return Part{Path: from.name, Content: content, Offset: top, Printed: from.printed, Lines: layout == linesLayout}, err
}

// add appends some texts, and returns where they are.
func (c *Capture) add(texts ...io.Reader) (*io.SectionReader, error) {
	start := c.size
	size, err := io.Copy(c, io.MultiReader(texts...))
	return io.NewSectionReader(c.file, start, size), err
}
