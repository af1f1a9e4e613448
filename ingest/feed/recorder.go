package feed

import (
	"cmp"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// Recorder keeps what is written to a feed that never ends, one stretch of time after another.
type Recorder struct {
	mutex   sync.Mutex
	stretch Stretch
}

// Stretch is the bytes that were written in some time. They may begin and end inside an item.
type Stretch struct {
	Notes []string

	raw     *Capture // nil if there are none
	streams []*stream
	pieces  map[*stream][]extent
	err     error
}

type extent struct{ start, size int64 }

// stream is one file or output. Once it is recorded, only a Splitter uses what is in it.
type stream struct {
	name    string
	printed bool
	dropped atomic.Bool
	layout  layout
	// top is its first rows, which hold any header.
	top []byte
	// rest is the start of an item that was unfinished at the end of the last stretch.
	rest *io.SectionReader
}

// Printed returns the writer for what one program prints. A failure shows in the stretch.
func (r *Recorder) Printed(name string) io.Writer {
	return printedStream{recorder: r, stream: &stream{name: name, printed: true}}
}

type printedStream struct {
	recorder *Recorder
	stream   *stream
}

func (p printedStream) Write(chunk []byte) (int, error) {
	p.recorder.record(p.stream, chunk)
	return len(chunk), nil
}

func (r *Recorder) record(from *stream, chunk []byte) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := &r.stretch
	if s.raw == nil && s.err == nil {
		s.raw, s.err = NewCapture()
		s.pieces = map[*stream][]extent{}
	}
	if s.err != nil || len(chunk) == 0 {
		return
	}
	start := s.raw.size
	_, s.err = s.raw.Write(chunk)
	pieces := s.pieces[from]
	if pieces == nil {
		s.streams = append(s.streams, from)
	}
	if last := len(pieces) - 1; last >= 0 && pieces[last].start+pieces[last].size == start {
		pieces[last].size += int64(len(chunk))
		return
	}
	s.pieces[from] = append(pieces, extent{start: start, size: int64(len(chunk))})
}

// drop takes a stream out of the present stretch, and gives up its unfinished item.
func (r *Recorder) drop(old *stream) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	old.dropped.Store(true)
	delete(r.stretch.pieces, old)
	r.stretch.streams = slices.DeleteFunc(r.stretch.streams, func(s *stream) bool { return s == old })
}

func (r *Recorder) note(note string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.stretch.Notes) == 0 {
		r.stretch.Notes = []string{note}
	}
}

// Cut ends the present stretch and begins the next. A Splitter must be given each, in order.
func (r *Recorder) Cut() Stretch {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	ended := r.stretch
	r.stretch = Stretch{}
	return ended
}

// Fail says why a stretch is not all that was written. A nil cause changes nothing.
func (s *Stretch) Fail(cause error) { s.err = cmp.Or(s.err, cause) }

func (s *Stretch) textOf(from *stream) io.Reader {
	var readers []io.Reader
	if from.rest != nil {
		readers = append(readers, io.NewSectionReader(from.rest, 0, from.rest.Size()))
	}
	for _, piece := range s.pieces[from] {
		readers = append(readers, io.NewSectionReader(s.raw.file, piece.start, piece.size))
	}
	return io.MultiReader(readers...)
}
